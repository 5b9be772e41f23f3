/* Balls fall on a floor and bounce. Frames take uneven times; the simulation spends that time in fixed steps, so the
 * bounces do not depend on the frame rate. The balls are put straight from the game's own array of structs. */
#include "check.h"

enum { FLOOR_ID = 0, BALLS = 3 };

static const float gravity = 9.8f, step_seconds = 1.0f / 120;

typedef struct ball {
    uint32_t id;
    float x, y, radius, speed;
} ball;

static void simulate(carom_world *world, ball *balls, int step) {
    for (ball *it = balls; it < balls + BALLS; it++) {
        it->y += (it->speed - gravity * step_seconds / 2) * step_seconds;
        it->speed -= gravity * step_seconds;
    }
    const carom_spheres circles = {&balls->x, &balls->y, NULL, &balls->radius, BALLS};
    check(carom_world_put_spheres_strided(world, &balls->id, &circles, sizeof(ball)));

    carom_events events;
    check(carom_world_step(world, &events));
    for (size_t i = 0; i < events.enter.count; i++) {
        const carom_pair pair = events.enter.items[i]; /* a < b, so the floor is always a */
        if (pair.a != FLOOR_ID) continue;
        balls[pair.b - 1].speed *= -0.8f;
        printf("%.2f s: ball %u bounces\n", (float)step * step_seconds, (unsigned)pair.b);
    }
}

int main(void) {
    carom_world *world;
    check(carom_world_create(NULL, &world));

    /* The floor is put once. After that it costs nothing. */
    const uint32_t floor_id = FLOOR_ID;
    const carom_geometry floor_shape = {CAROM_SHAPE_AABB, {.aabb = {{-10, -1, 0}, {10, 0, 0}}}};
    check(carom_world_put_each(world, &floor_id, &floor_shape, 1));

    ball balls[BALLS] = {{1, -2, 1, 0.1f, 0}, {2, 0, 2, 0.1f, 0}, {3, 2, 4, 0.1f, 0}};
    float unspent = 0;
    for (int frame = 0, step = 0; frame < 60; frame++) {
        const float delta_time = frame % 7 == 0 ? 0.05f : 0.016f; /* a game would read its clock */
        unspent += delta_time;
        while (unspent >= step_seconds) {
            simulate(world, balls, ++step);
            unspent -= step_seconds;
        }
    }
    carom_world_destroy(world);
}
