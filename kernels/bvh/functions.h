/* The loops of the trees that are compiled once per target. They expect the default floating-point mode. */
#ifndef CAROM_BVH_FUNCTIONS_H
#define CAROM_BVH_FUNCTIONS_H

#include "../dispatch/dispatch.h"
#include "building/kd_order.h"
#include "building/sah_split.h"
#include "traverse/traversal.h"

typedef struct bvh_functions {
    bool (*traverse_boxes)(const box_traversal *traversal); /* false if the visitor stopped it */
    void (*traverse_region)(region_traversal *traversal, const tree_view *in);
    ordered_function *next_for_moving_box, *next_for_point;
    ordered_function *next_among_spheres, *next_among_triangles,
        *next_among_nodes; /* for a tame ray, in leaves of those formats */

    void (*kd_order)(kd_point *points, uint32_t count, axis_weights weights, bool is_hurried, kd_scratch scratch);

    /* Splits more than leaf_size items in two, and moves the left part to the front. Neither part is empty, and if it
     * is asked to be even, neither has less than a quarter. */
    void (*sah_split)(sah_box *items, uint32_t count, uint32_t leaf_size, bool evenly, sah_halves *out);
} bvh_functions;

extern const bvh_functions carom_bvh_scalar, carom_bvh_vec128, carom_bvh_avx2;

/* A node is one AVX2 vector, so AVX-512 has nothing to add. */
#define carom_bvh_avx512 carom_bvh_avx2

CAROM_INLINE const bvh_functions *current_bvh_functions(void) {
    static const bvh_functions *const tables[] = {TABLES_OF_ALL_TARGETS(carom_bvh)};
    return tables[current_target()];
}

#endif
