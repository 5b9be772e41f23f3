/* Still scenes of shapes other than boxes, for the call that pairs true shapes. */
#include "scenes/registry.h"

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

#define PARTICLES .make = make_particle, .equal = true, .shape = SHAPE_SPHERES, .forms = ONLY_3D

const recipe shape_recipes[] = {
    {"particles1", PARTICLES, .volume = ONE_PAIR_EACH},
    {"particles10", PARTICLES, .volume = ONE_PAIR_EACH / 10},
    {"particles30", PARTICLES, .volume = ONE_PAIR_EACH / 30},
    {"grains", .make = make_grain, .volume = 3, .shape = SHAPE_SPHERES, .forms = ONLY_3D},
    {"sticks", .make = make_stick, .volume = 0.5, .shape = SHAPE_SEGMENTS, .forms = ONLY_2D},
    {"capsules", .make = make_capsule, .volume = 2, .shape = SHAPE_CAPSULES, .forms = ONLY_3D},
    {"sheet", .make = make_sheet, .shape = SHAPE_TRIANGLES, .forms = ONLY_3D},
    {0},
};
