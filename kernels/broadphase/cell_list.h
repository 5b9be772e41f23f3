/* The cell list, for the pairs within a set of spheres of like size: the linked-cell method of molecular dynamics, with
 * sorted arrays in place of links.
 *
 * Two axes, u and v, are cut into rows that are at least the largest diameter wide. The third axis is cut into bins,
 * which are finer if the spheres are dense. Sorted by row and then by bin, the later neighbours of a sphere are five
 * runs of the arrays: one in its own row, and one in each of the four rows that come next. No sphere is copied twice.
 *
 * The sort has two levels, so that each works within the cache. The partition deals the spheres to tiles of
 * consecutive rows, and each tile is then sorted by counting. */
#ifndef CAROM_BROADPHASE_CELL_LIST_H
#define CAROM_BROADPHASE_CELL_LIST_H

#include "output.h"

/* The most spheres that may be too large for the rows. Each is tested against all the others. */
enum { LARGE_LIMIT = 32 };

/* What one pass over the valid spheres finds. */
typedef struct sphere_measures {
    carom_aabb window;                        /* input: centres outside it are outliers */
    float radius_limit;                       /* input: a sphere with a greater radius is large */
    carom_aabb centers;                       /* the bounds of the centres, without the outliers */
    float smallest, largest;                  /* of the radii, without the large spheres */
    uint32_t large_count, large[LARGE_LIMIT]; /* the pass stops once the count passes LARGE_LIMIT */
} sphere_measures;

typedef struct cell_list {
    quantizer across[2], along;        /* their steps are the rows on u and on v, and the bins */
    uint32_t rows[2], bins;            /* row (u, v) has the number u * rows[1] + v */
    uint32_t bins_in_reach;            /* two spheres that touch are at most this many bins apart */
    uint32_t tile_shifts[2], tiles[2]; /* row (u, v) is in tile (u >> tile_shifts[0], v >> tile_shifts[1]) */
    float reach;                       /* the largest diameter */

    /* Where each bin begins in the arrays. Each row has one more entry, which is where the row ends. */
    uint32_t *starts;

    /* The spheres in order, with PADDING spare items after each tile. radius is NULL if all are equal. */
    float *center[3], *radius;
    uint32_t *ids;
} cell_list;

/* The number of a tile's first row. Tile number tiles[0] * tiles[1] begins after the last row. */
CAROM_INLINE uint32_t first_row_of(const cell_list *cells, uint32_t tile) {
    const uint32_t u = min_u32(tile / cells->tiles[1] << cells->tile_shifts[0], cells->rows[0]);
    return u * cells->rows[1] + (tile % cells->tiles[1] << cells->tile_shifts[1]);
}

CAROM_INLINE uint32_t *starts_of_row(const cell_list *cells, uint32_t row) {
    return cells->starts + (size_t)row * (cells->bins + 1);
}

/* Consecutive spheres of a row have nearly the same neighbours, so a cluster of this many is tested against each vector
 * that is loaded. A larger cluster needs fewer loads and branches for each member, but makes each run longer. */
enum { CLUSTER = 4 };

/* The spheres that each member of a cluster is tested against before the hits become pairs. More make that step
 * cheaper, and take more cache. */
enum { TEST_ROOM = 1024 };

/* One entry of the log of tests. The cluster that begins at sphere `cluster` was tested against the vector that begins
 * at sphere `at`. Bits MEMBER_BITS * k and up of hits are the lanes that member k may touch. */
enum { MEMBER_BITS = 16 };
typedef struct vector_test {
    uint64_t hits;
    uint32_t cluster, at;
} vector_test;

/* Each member has its own list of hits, so that their order does not depend on the width of a vector. The sphere with
 * the id list[i] may touch its owner, the member whose id is list[OWNERS + i]. The padding takes the whole vectors that
 * are written past the last hit. */
enum { OWNERS = TEST_ROOM + 5 * PADDING };

/* The search first logs a batch of tests, and then lists their hits. If it did both at once, each load would wait for a
 * store whose address depends on the test before. */
typedef struct cell_workspace {
    _Alignas(CACHE_LINE) vector_test tests[TEST_ROOM + PADDING];
    uint32_t lists[CLUSTER][2 * OWNERS];
} cell_workspace;

#endif
