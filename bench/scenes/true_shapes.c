#include "scenes/true_shapes.h"

#include "common/memory.h"
#include "scenes/generator.h"

#include <math.h>

static void make_particle(random_state *random, uint32_t index, uint32_t count, float fields[MOST_SHAPE_FIELDS]) {
    (void)random, (void)index, (void)count;
    fields[3] = 0.5f;
}

/* Most grains are small, and a few are 30 times as large: the share above a radius falls with its square. */
static void make_grain(random_state *random, uint32_t index, uint32_t count, float fields[MOST_SHAPE_FIELDS]) {
    (void)index, (void)count;
    fields[3] = (float)(0.2 / sqrt(random_between(random, 0.001, 1)));
}

static void make_stick(random_state *random, uint32_t index, uint32_t count, float fields[MOST_SHAPE_FIELDS]) {
    (void)index, (void)count;
    for (int k = 0; k < 2; k++)
        fields[2 + k] = fields[k] + random_float(random, -1.5, 1.5);
}

static void make_capsule(random_state *random, uint32_t index, uint32_t count, float fields[MOST_SHAPE_FIELDS]) {
    (void)index, (void)count;
    for (int k = 0; k < 3; k++)
        fields[3 + k] = fields[k] + random_float(random, -1, 1);
    fields[6] = 0.3f;
}

/* A crumpled sheet of squares, two triangles each. Nearly all triangles whose bounds overlap share a corner. */
static void make_sheet(random_state *random, uint32_t index, uint32_t count, float fields[MOST_SHAPE_FIELDS]) {
    (void)random;
    const uint32_t side = (uint32_t)ceil(sqrt(count / 2.0)), u = index / 2 % side, v = index / 2 / side;
    const uint32_t corners[3][2] = {{u + 1, v}, {u, v + 1}, {u + index % 2, v + index % 2}};
    for (size_t c = 0; c < 3; c++) {
        random_state vertex = {(uint64_t)corners[c][0] << 32 | corners[c][1]};
        const double center[3] = {corners[c][0], corners[c][1], 0.2 * corners[c][0] + 0.3 * corners[c][1]};
        for (size_t k = 0; k < 3; k++)
            fields[3 * c + k] = (float)(center[k] + random_between(&vertex, -0.2, 0.2));
    }
}

/* A sphere of diameter 1 touches those whose centres lie in a volume of 4 pi / 3, and each pair counts once. */
#define ONE_PAIR_EACH 2.0944

const shape_recipe shape_recipes[] = {
    {"particles1", CAROM_SHAPE_SPHERE, 3, ONE_PAIR_EACH, true, make_particle},
    {"particles10", CAROM_SHAPE_SPHERE, 3, ONE_PAIR_EACH / 10, true, make_particle},
    {"particles30", CAROM_SHAPE_SPHERE, 3, ONE_PAIR_EACH / 30, true, make_particle},
    {"grains", CAROM_SHAPE_SPHERE, 3, 3, false, make_grain},
    {"sticks", CAROM_SHAPE_SEGMENT, 2, 0.5, false, make_stick},
    {"capsules", CAROM_SHAPE_CAPSULE, 3, 2, false, make_capsule},
    {"sheet", CAROM_SHAPE_TRIANGLE, 3, 1, false, make_sheet},
    {NULL, CAROM_SHAPE_AABB, 0, 0, false, NULL},
};

static carom_geometries view_of_fields(carom_shape shape, float *const f[MOST_SHAPE_FIELDS], uint32_t count) {
    switch (shape) {
    case CAROM_SHAPE_SPHERE:
        return (carom_geometries){shape, {.spheres = {f[0], f[1], f[2], f[3], count}}};
    case CAROM_SHAPE_SEGMENT:
        return (carom_geometries){shape, {.segments = {f[0], f[1], f[2], f[3], count}}};
    case CAROM_SHAPE_CAPSULE:
        return (carom_geometries){shape, {.capsules = {{f[0], f[1], f[2]}, {f[3], f[4], f[5]}, f[6], count}}};
    default:
        return (carom_geometries){shape,
                                  {.triangles = {{f[0], f[1], f[2]}, {f[3], f[4], f[5]}, {f[6], f[7], f[8]}, count}}};
    }
}

shape_scene shape_scene_make(const shape_recipe *chosen, uint32_t count) {
    const generator space = {.dimensions = chosen->dimensions};
    const double side = generator_root(&space, chosen->volume * count);
    shape_scene made = {.arrays = memory_allocate((size_t)count * MOST_SHAPE_FIELDS, sizeof(float))};
    float *arrays[MOST_SHAPE_FIELDS];
    for (size_t k = 0; k < MOST_SHAPE_FIELDS; k++)
        arrays[k] = made.arrays + k * count;
    random_state random = {1};
    for (uint32_t i = 0; i < count; i++) {
        float fields[MOST_SHAPE_FIELDS] = {0};
        for (int k = 0; k < 3; k++)
            fields[k] = random_float(&random, 0, side);
        chosen->make(&random, i, count, fields);
        for (size_t k = 0; k < MOST_SHAPE_FIELDS; k++)
            arrays[k][i] = fields[k];
    }
    made.shapes = view_of_fields(chosen->shape, arrays, count);
    return made;
}
