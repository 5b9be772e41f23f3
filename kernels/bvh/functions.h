/* The loops of the trees that are compiled once per target. They expect the default floating-point mode. */
#ifndef CAROM_BVH_FUNCTIONS_H
#define CAROM_BVH_FUNCTIONS_H

#include "../dispatch/dispatch.h"
#include "building/kd_order.h"
#include "building/sah_split.h"
#include "traverse/fleet.h"
#include "traverse/regions.h"
#include <carom/geometry.h>

/* The most ids in a list for sort_lists. */
enum { SHORT_LIST = 24 };

/* Up to a node's width of rays, each with a shape that it may hit. The shapes are of one kind, and their fields lie
 * NODE_WIDTH floats apart. */
typedef struct ray_candidates {
    uint32_t count;
    uint32_t rays[NODE_WIDTH]; /* indices */
    float fields[TRIANGLE_FIELDS * NODE_WIDTH];
} ray_candidates;

/* The last members of a carom_hit, padded to the eight floats that store_octets writes. */
typedef struct hit_values {
    uint32_t unused;
    float t;
    carom_point point;
    carom_vector normal;
} hit_values;

/* A bit for each candidate that is certainly a hit, and for each that is left to its kernel. */
typedef struct estimated_hits {
    uint32_t hits, uncertain;
} estimated_hits;

typedef struct sphere_ranks {
    uint64_t ranks[LARGEST_LEAF];
    uint32_t count;
    uint32_t doubtful; /* a bit for each lane */
} sphere_ranks;

typedef struct bvh_functions {
    bool (*traverse_regions)(region_traversal *traversal, const tree_view *in); /* false if it was stopped */
    ordered_function *next_leaf[FROM_POINT + 1];                                /* by ordered_kind */
    void (*choose_visits)(fleet *flights);
    void (*make_visits)(fleet *flights);

    /* The estimates of the shapes' own kernels, for triangles, spheres or boxes. The values are those of the hits. */
    estimated_hits (*estimate_hits)(carom_shape shape, const ray_candidates *candidates, const carom_ray *rays,
                                    hit_values out[NODE_WIDTH]);

    /* Places a node's width of triangles, whose fields lie that many floats apart, each by its own 12 floats. */
    void (*place_triangles)(const float *transforms, float *corners);
    void (*place_node)(const placement *placed, const node *in, node *out);
    void (*place_leaf)(const leaf_view *leaf, placed_leaf *out);
    /* List i is the ids from starts[i] to starts[i + 1], and goes to the same place in sorted. starts goes on to a
     * multiple of NODE_WIDTH lists, and both arrays of ids have room for SHORT_LIST more. */
    void (*sort_lists)(const uint32_t *ids, const uint32_t *starts, uint32_t lists, uint32_t *sorted);

    void (*kd_order)(kd_point *points, uint32_t count, axis_weights weights, bool is_hurried, kd_scratch scratch);

    /* Splits more than leaf_size items in two, and moves the left part to the front. Neither part is empty, and if it
     * is asked to be even, neither has less than a quarter. */
    void (*sah_split)(sah_box *items, uint32_t count, uint32_t leaf_size, bool evenly, sah_halves *out);
} bvh_functions;

extern const bvh_functions carom_bvh_scalar, carom_bvh_vec128, carom_bvh_avx2;

/* The ranks of some lanes of a leaf of spheres, by their distances from a point. It leaves a lane in doubt unless its
 * distance is certain and below the limit. */
void carom_estimate_ranks(const tree_view *in, leaf_arrival leaf, const float point[3], float limit, sphere_ranks *out);

/* An instance's transform, for one triangle, and for one box around triangles. */
void carom_place_triangle(const placement *placed, float corners[TRIANGLE_FIELDS]);
void carom_place_box(const placement *placed, const float box[BOX_FIELDS], float out[BOX_FIELDS]);

/* A node is one AVX2 vector, and the same code compiled for AVX-512 gains too little to be worth its size. */
#define carom_bvh_avx512 carom_bvh_avx2

CAROM_INLINE const bvh_functions *current_bvh_functions(void) {
    static const bvh_functions *const tables[] = {TABLES_OF_ALL_TARGETS(carom_bvh)};
    return tables[current_target()];
}

#endif
