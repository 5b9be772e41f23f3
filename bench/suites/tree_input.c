#include "suites/trees.h"

#include "scenes/level.h"
#include "suites/kernels/shapes.h"

#include <math.h>
#include <string.h>

/* Gives equal corners one vertex. Vertices come in the order of their first use, as in most meshes. */
static tree_input join_corners(memory_pool *memory, const float *positions, uint32_t triangles) {
    const size_t count = (size_t)3 * triangles, slots = 2 * count;
    uint32_t *const indices = pool_allocate(memory, count + 1, sizeof *indices);
    float *const vertices = pool_allocate(memory, 3 * count + 1, sizeof *vertices);
    uint32_t *const table = memory_allocate(slots, sizeof *table), vertex_count = 0; /* 1 + a vertex, or 0 */
    for (size_t i = 0; i < count; i++) {
        uint32_t bits[3];
        memcpy(bits, positions + 3 * i, sizeof bits);
        size_t slot = (size_t)(digest_add(digest_add(0, bits[0]), (uint64_t)bits[1] << 32 | bits[2]) % slots);
        while (table[slot] && memcmp(bits, (const void *)(vertices + (size_t)3 * (table[slot] - 1)), sizeof bits) != 0)
            slot = (slot + 1) % slots;
        if (!table[slot]) {
            memcpy(vertices + (size_t)3 * vertex_count, bits, sizeof bits);
            table[slot] = ++vertex_count;
        }
        indices[i] = table[slot] - 1;
    }
    free(table);
    return (tree_input){OF_TRIANGLES, triangles, vertex_count, vertices, .indices = indices};
}

/* A coarse form of the scene "ball". */
static const tree_input *make_prop(memory_pool *memory) {
    enum { TRIANGLES = 1200 };
    uint32_t dimensions;
    const recipe *const ball = recipe_find(FAMILY_TREES, "ball", &dimensions);
    float *const positions = pool_allocate(memory, (size_t)9 * TRIANGLES, sizeof *positions);
    for (uint32_t i = 0; i < TRIANGLES; i++)
        ball->make(NULL, i, TRIANGLES, positions + (size_t)9 * i);
    tree_input *const prop = pool_allocate(memory, 1, sizeof *prop);
    *prop = join_corners(memory, positions, TRIANGLES);
    return prop;
}

/* Fills the sphere with a prop, which is given half a turn around a random axis. */
static prop_place place_prop(random_state *random, const float sphere[4]) {
    float axis[3];
    draw_direction(random, true, axis);
    prop_place place;
    for (size_t row = 0; row < 3; row++) {
        for (size_t k = 0; k < 3; k++)
            place.transform[row][k] = sphere[3] * (2 * axis[row] * axis[k] - (row == k ? 1.0f : 0.0f));
        place.transform[row][3] = sphere[row];
    }
    return place;
}

/* Props lie about on the floor of the level. In a scene of spheres, each sphere gives way to one. */
static void add_props(memory_pool *memory, tree_scene *self) {
    enum { PROPS_PER_THOUSAND_TRIANGLES = 3 };
    tree_input *const input = &self->input;
    random_state random = {3};
    input->prop = make_prop(memory);
    input->place_count = self->is_level ? (input->count + 999) / 1000 * PROPS_PER_THOUSAND_TRIANGLES : input->count;
    prop_place *const places = pool_allocate(memory, input->place_count, sizeof *places);
    for (size_t i = 0; i < input->place_count; i++) {
        float on_floor[4] = {0, 0, 0, random_float(&random, 0.5, 1)};
        if (self->is_level) level_place(&random, input->count, on_floor[3], on_floor);
        on_floor[1] += on_floor[3];
        places[i] = place_prop(&random, self->is_level ? on_floor : input->vertices + 4 * i);
    }
    input->places = places;
    if (!self->is_level) input->count = 0;
}

tree_scene tree_scene_make(trial *run, tree_content content) {
    const bool is_mesh = run->shapes.shape == SHAPE_TRIANGLES;
    const uint32_t count = run->shapes.count;
    const size_t fields = shape_field_count(run->shapes.shape);
    float *const structs = pool_allocate(&run->memory, fields * count + 1, sizeof *structs);
    for (size_t i = 0; i < fields * count; i++)
        structs[i] = run->shapes.columns[i % fields][i / fields];
    tree_scene made = {.input = is_mesh ? join_corners(&run->memory, structs, count)
                                        : (tree_input){.count = count, .vertex_count = count, .vertices = structs},
                       .is_level = run->row->recipe && run->row->recipe->variant == TREE_LEVEL,
                       .bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}};
    made.input.content = content;
    if (content == OF_PROPS || content == OF_MOVED_PROPS) add_props(&run->memory, &made);
    for (size_t k = 0; k < 3; k++) {
        for (size_t i = 0; i < made.input.vertex_count; i++) {
            const float value = made.input.vertices[(is_mesh ? 3 : 4) * i + k];
            made.bounds.min[k] = fminf(made.bounds.min[k], value);
            made.bounds.max[k] = fmaxf(made.bounds.max[k], value);
        }
        made.size = fmaxf(made.size, made.bounds.max[k] - made.bounds.min[k]);
    }
    return made;
}

/* It looks down the z axis, from far enough away to see all. */
static tree_probe camera_ray(const tree_scene *self, uint32_t i, uint32_t count, uint32_t tile_side) {
    const uint32_t side = (uint32_t)sqrt(count), tile = i / tile_side / tile_side, tiles = side / tile_side;
    const uint32_t column = tile % tiles * tile_side + i % tile_side;
    const uint32_t line = tile / tiles * tile_side + i / tile_side % tile_side;
    const carom_aabb box = self->bounds;
    const carom_ray ray = {{(box.min[0] + box.max[0]) / 2, (box.min[1] + box.max[1]) / 2, box.max[2] + self->size},
                           {((float)column + 0.5f) / (float)side * 0.75f - 0.375f,
                            ((float)line + 0.5f) / (float)side * 0.75f - 0.375f, -1},
                           INFINITY};
    return (tree_probe){ray, 0};
}

/* A character is a capsule 1.8 high, which has sunk a little into the floor, and may lean on a wall. It looks about
 * from its eyes, for 50. Its short move is a sphere that goes from its waist towards the floor, up to 2 away. */
static tree_probe character_probe(uint32_t triangles, probe_pattern pattern, random_state *random) {
    const float radius = 0.3f, sunk = 0.02f;
    float at[3], heading[3];
    level_place(random, triangles, radius - sunk, at);
    draw_direction(random, true, heading);
    if (pattern == RANDOM_RAYS)
        return (tree_probe){{{at[0], at[1] + 1.6f, at[2]}, {heading[0], heading[1] / 4, heading[2]}, 50}, 0};
    if (pattern == ON_SURFACE) return (tree_probe){{{at[0], at[1] + radius - sunk, at[2]}, {0, 1.2f, 0}, 1}, radius};
    return (tree_probe){{{at[0], at[1] + 0.9f, at[2]}, {2 * heading[0], heading[1] / 2 - 0.6f, 2 * heading[2]}, 1},
                        radius};
}

/* It starts up to 0.3 above the floor, and goes in any direction, between level and 27 degrees down. */
static tree_probe stride_probe(uint32_t triangles, float half_axis, random_state *random) {
    const float radius = 0.3f;
    float at[3], heading[3];
    level_place(random, triangles, radius, at);
    draw_direction(random, false, heading);
    const float lift = random_float(random, 0, 0.3), dip = random_float(random, 0, 0.5);
    const float scale = 1 / sqrtf(1 + dip * dip);
    return (tree_probe){
        {{at[0], at[1] + lift + radius + half_axis, at[2]}, {heading[0] * scale, -dip * scale, heading[1] * scale}, 1},
        radius};
}

/* A sphere's radius is a hundredth of the scene. A capsule is five radii long, and a move is twenty-five. */
tree_probe tree_scene_probe(const tree_scene *self, probe_pattern pattern, uint32_t i, uint32_t count,
                            random_state *random) {
    if (pattern == CAMERA_RAYS || pattern == CAMERA_TILES)
        return camera_ray(self, i, count, pattern == CAMERA_TILES ? 4 : 1);
    if (pattern == LOW_STRIDES || pattern == TALL_STRIDES)
        return stride_probe(self->input.count, pattern == TALL_STRIDES ? BODY_HALF_AXIS : 0, random);
    if (self->is_level) return character_probe(self->input.count, pattern, random);
    tree_probe probe = {.ray.max_t = pattern == RANDOM_RAYS ? INFINITY : 1};
    probe.radius = pattern == RANDOM_RAYS ? 0 : pattern == AROUND ? 1 : self->size / 100;
    const size_t vertex = random_below(random, self->input.vertex_count);
    draw_direction(random, true, probe.ray.direction);
    for (size_t k = 0; k < 3; k++) {
        probe.ray.origin[k] = pattern == ON_SURFACE ? self->input.vertices[3 * vertex + k]
                                                    : random_float(random, self->bounds.min[k], self->bounds.max[k]);
        if (pattern != RANDOM_RAYS) probe.ray.direction[k] *= probe.radius * (pattern == ON_SURFACE ? 5.0f : 25.0f);
    }
    return probe;
}
