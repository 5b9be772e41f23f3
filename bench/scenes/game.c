#include "scenes/game.h"

#include "scenes/level.h"

#include <math.h>

/* A path reaches this far to each side of its middle. A character walks it at 3 m/s, and the others roll at 1 m/s. */
static const float half_path = 0.5f, radius = 0.3f, skin = 0.02f;
enum { CHARACTER_FRAMES = 20, ROLLING_FRAMES = 60 };

typedef struct game_path {
    float middle[3], x, z; /* x and z are its direction */
    uint32_t phase;
} game_path;

game game_make(memory_pool *memory, uint32_t body_count) {
    enum { BODIES_IN_ROOM = 50 };
    const uint32_t rooms = (body_count + BODIES_IN_ROOM - 1) / BODIES_IN_ROOM;
    game made = {.triangle_count = rooms * LEVEL_ROOM_TRIANGLES,
                 .body_count = body_count,
                 .character_count = (body_count + 3) / 4};
    made.triangles = pool_allocate(memory, made.triangle_count, sizeof *made.triangles);
    made.paths = pool_allocate(memory, body_count, sizeof *made.paths);
    made.bodies = pool_allocate(memory, body_count, sizeof *made.bodies);
    made.sweeps = pool_allocate(memory, made.character_count, sizeof *made.sweeps);
    made.rays = pool_allocate(memory, made.character_count, RAYS_PER_CHARACTER * sizeof *made.rays);
    random_state random = {6};
    for (uint32_t i = 0; i < made.triangle_count; i++) {
        float c[MOST_SHAPE_FIELDS];
        level_triangle(&random, i, made.triangle_count, c);
        made.triangles[i] = (carom_triangle){{c[0], c[1], c[2]}, {c[3], c[4], c[5]}, {c[6], c[7], c[8]}};
    }
    for (game_path *path = made.paths; path < made.paths + body_count; path++) {
        level_place(&random, made.triangle_count, half_path + radius + skin, path->middle);
        const float tangent = random_float(&random, -1, 1); /* of half the angle from x */
        path->x = (1 - tangent * tangent) / (1 + tangent * tangent);
        path->z = 2 * tangent / (1 + tangent * tangent);
        path->phase = random_below(&random, 2 * ROLLING_FRAMES);
    }
    return made;
}

/* The point of the floor that a body has reached, if it takes that many frames from one end of its path to the other.
 */
static carom_point place_on(const game_path *path, uint32_t frame_number, uint32_t frames) {
    const float share = fabsf((float)((frame_number + path->phase) % (2 * frames)) / (float)frames - 1);
    const float along = half_path * (2 * share - 1);
    const float x = path->middle[0] + along * path->x, z = path->middle[2] + along * path->z;
    return (carom_point){x, level_height(x, z), z};
}

/* A character sweeps its capsule through the next frame's step, pressed down at 4 m/s, and looks to four sides. */
static void advance_character(game *self, uint32_t i) {
    const game_path *const path = &self->paths[i];
    const carom_point at = place_on(path, self->frame_number, CHARACTER_FRAMES);
    const carom_point next = place_on(path, self->frame_number + 1, CHARACTER_FRAMES);
    const float low = at.y + radius + 2 * skin;
    self->bodies[i] =
        (carom_geometry){CAROM_SHAPE_CAPSULE, {.capsule = {{at.x, low, at.z}, {at.x, low + 1.2f, at.z}, radius}}};
    self->sweeps[i] = (carom_sweep){self->bodies[i], {next.x - at.x, -4.0f / 60, next.z - at.z}, skin};
    float x = path->x, z = path->z;
    for (uint32_t k = 0; k < RAYS_PER_CHARACTER; k++) {
        self->rays[RAYS_PER_CHARACTER * i + k] = (carom_ray){{at.x, at.y + 1.6f, at.z}, {x, -0.1f * (float)k, z}, 50};
        const float turned_x = -z;
        z = x;
        x = turned_x;
    }
}

/* A ball or a crate has sunk by 1 cm, as it would in a solver. */
static carom_geometry rolling_body(const game *self, uint32_t i) {
    const game_path *const path = &self->paths[i];
    const carom_point at = place_on(path, self->frame_number, ROLLING_FRAMES);
    const carom_point center = {at.x, at.y + radius - 0.01f, at.z};
    if (i % 2) return (carom_geometry){CAROM_SHAPE_SPHERE, {.sphere = {center.x, center.y, center.z, radius}}};
    const carom_obb crate = {
        center, {radius, radius, radius}, {{path->x, 0, path->z}, {0, 1, 0}, {-path->z, 0, path->x}}};
    return (carom_geometry){CAROM_SHAPE_OBB, {.obb = crate}};
}

void game_advance(game *self) {
    self->frame_number++;
    for (uint32_t i = 0; i < self->character_count; i++)
        advance_character(self, i);
    for (uint32_t i = self->character_count; i < self->body_count; i++)
        self->bodies[i] = rolling_body(self, i);
}
