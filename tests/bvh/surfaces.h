/* Meshes of squares, with y up. */
#ifndef TESTS_BVH_SURFACES_H
#define TESTS_BVH_SURFACES_H

#include "../support/literals.h"
#include "aimed_queries.h"

#include "placed_meshes.h"

/* Appends side^2 cells that fill the parallelogram with that corner and those edges. Their diagonals and the order of
 * their corners vary, since no answer may depend on those. */
static inline void add_sheet(shape_set *set, carom_point corner, carom_vector u, carom_vector v, uint32_t side) {
    const shape_set grown = new_shape_set(CAROM_SHAPE_TRIANGLE, set->count + 2 * side * side);
    for (uint32_t i = 0; i < set->count; i++)
        set_shape_at(&grown, i, shape_at(set, i));
    for (uint32_t i = 0; i < 2 * side * side; i++) {
        const uint32_t cell = i / 2, first = draw_below(&(uint64_t){cell}, 4) + 2 * (i % 2), step = i % 3 ? 1 : 2;
        float fields[9];
        for (uint32_t c = 0; c < 3; c++) {
            const uint32_t around = (first + c * step % 3) % 4;
            const uint32_t column = cell % side + (around == 1 || around == 2), row = cell / side + around / 2;
            fields[3 * c] = (float)(corner.x + ((double)u.x * column + (double)v.x * row) / side);
            fields[3 * c + 1] = (float)(corner.y + ((double)u.y * column + (double)v.y * row) / side);
            fields[3 * c + 2] = (float)(corner.z + ((double)u.z * column + (double)v.z * row) / side);
        }
        set_shape_at(&grown, set->count + i, geometry_of(CAROM_SHAPE_TRIANGLE, fields));
    }
    free(set->fields);
    *set = grown;
}

/* The square from -half to half at y = 0. */
static inline shape_set make_floor(float half, uint32_t side) {
    shape_set set = {CAROM_SHAPE_TRIANGLE, 0, NULL};
    add_sheet(&set, (carom_point){-half, 0, -half}, (carom_vector){2 * half, 0, 0}, (carom_vector){0, 0, 2 * half},
              side);
    return set;
}

/* The subject owns the triangles. */
static inline subject new_mesh(shape_set triangles) {
    subject tested = new_subject(create_mesh(&triangles), triangles);
    tested.is_mesh = true;
    return tested;
}

static inline void free_mesh(subject *tested) {
    free_subject(tested);
    carom_bvh_destroy((carom_bvh *)tested->bvh);
    free(tested->sets[0].fields);
}

/* Four instances of the floor from -2 to 2, each turned its own way, which together reach from -4 to 4. */
static inline placed_meshes new_tiled_floor(const subject *tile) {
    const carom_instance instances[4] = {{tile->bvh, {{1, 0, 0, -2}, {0, 1, 0, 0}, {0, 0, 1, -2}}, 0, 1},
                                         {tile->bvh, {{0, 0, 1, 2}, {0, 1, 0, 0}, {-1, 0, 0, -2}}, 0, 1},
                                         {tile->bvh, {{-1, 0, 0, -2}, {0, 1, 0, 0}, {0, 0, 1, 2}}, 0, 1},
                                         {tile->bvh, {{1, 0, 0, 2}, {0, -1, 0, 0}, {0, 0, -1, 2}}, 0, 1}};
    carom_bvh *bvh;
    assert_ok(carom_bvh_create_instances(NULL, instances, 4, &bvh));
    return place_meshes(bvh, instances, (const shape_set *const[]){tile->sets, tile->sets, tile->sets, tile->sets}, 4);
}

static inline void free_tiled_floor(placed_meshes *tiles) {
    carom_bvh_destroy((carom_bvh *)tiles->tested.bvh);
    free_placed_meshes(tiles);
}

/* The last two are boxes that stand on an edge and on a corner. If those sink in beside a seam, the shortest move out
 * of each triangle is aslant. */
enum { BODIES = 8, FIRST_TILTED = 6 };

/* Bodies that reach from 0.5 to 1.5 to each side of (x, z), with their lowest point at the height y. */
static inline carom_geometry body_at(uint32_t kind, float x, float y, float z) {
    const carom_geometry bodies[BODIES] = {
        SPHERE(0, 0.5f, 0, 0.5f),
        CAPSULE({0, 0.5f, 0}, {0, 1.5f, 0}, 0.5f),
        CAPSULE({-0.5f, 0.5f, -0.25f}, {0.5f, 0.5f, 0.25f}, 0.5f),
        CAPSULE({-0.5f, 0.5f, 0.25f}, {0.5f, 0.75f, 0}, 0.5f),
        BOX({-0.5f, 0, -0.5f}, {0.5f, 2, 0.5f}),
        OBB({0, 0.5f, 0}, {0.75f, 0.5f, 0.5f}, {{0.6f, 0, 0.8f}, {0, 1, 0}, {-0.8f, 0, 0.6f}}),
        OBB({0, 0.7f, 0}, {0.5f, 0.5f, 0.5f}, {{0.6f, 0.8f, 0}, {-0.8f, 0.6f, 0}, {0, 0, 1}}),
        OBB({0, 0.75f, 0}, {0.45f, 0.45f, 0.45f},
            {{2 / 3.f, 1 / 3.f, 2 / 3.f}, {1 / 3.f, 2 / 3.f, -2 / 3.f}, {-2 / 3.f, 2 / 3.f, 1 / 3.f}})};
    return moved_by(bodies[kind], (carom_vector){x, y, z}, 1);
}

/* Within reach of 0: anywhere, on a line of a grid of eighths, or just beside one. */
static inline float draw_near_seam(uint64_t *seed, float reach) {
    const float value = draw_between(seed, -reach, reach), line = roundf(value * 2) / (draw_below(seed, 2) ? 2 : 8);
    const uint32_t way = draw_below(seed, 4);
    return way < 2 ? value : way == 2 ? line : line + ldexpf(value, -8 - (int)draw_below(seed, 16));
}

#endif
