/* Axis-aligned boxes and rectangles. */
#ifndef CAROM_AABBS_H
#define CAROM_AABBS_H

#include "pairs.h"
#include "points.h"

CAROM_BEGIN

/* A view of the caller's arrays, count floats each. With min[2] and max[2] NULL they are rectangles at z = 0.
 * Valid: no NaN, min <= max, min < +inf and max > -inf. */
typedef struct carom_aabbs {
    const float *min[3], *max[3];
    uint32_t count;
} carom_aabbs;

typedef struct carom_aabb {
    float min[3], max[3];
} carom_aabb;

/* CAROM_INVALID_SHAPE if any box is invalid. first may be NULL. */
CAROM_API carom_status carom_aabbs_validate(const carom_aabbs *set, carom_invalid *first);

/* a[i] against b[i], into bit i % 8 of hits[i / 8]. hits has (count + 7) / 8 bytes; spare bits become 0. */
CAROM_API carom_status carom_aabbs_overlap(const carom_aabbs *a, const carom_aabbs *b, uint8_t *hits);

/* One against many. indices has room for set->count, and its first *found are the hits, in ascending order. */
CAROM_API carom_status carom_aabbs_query(const carom_aabbs *set, carom_aabb probe, uint32_t *indices, uint32_t *found);

/* Keeps the candidates (a[pair.a], b[pair.b]) that hit, in order. kept has room for all candidates, and may be
 * candidates.items. */
CAROM_API carom_status carom_aabbs_filter(const carom_aabbs *a, const carom_aabbs *b, carom_pairs candidates,
                                          carom_pair *kept, size_t *found);

/* Every pair (a < b) of one set, by testing them all: for small sets. *found is the total; if it exceeds capacity,
 * pairs holds the first capacity of them and the status is CAROM_LIMIT_EXCEEDED. */
CAROM_API carom_status carom_aabbs_all_pairs(const carom_aabbs *set, carom_pair *pairs, size_t capacity, size_t *found);

/* Likewise every (index in a, index in b). */
CAROM_API carom_status carom_aabbs_all_pairs_between(const carom_aabbs *a, const carom_aabbs *b, carom_pair *pairs,
                                                     size_t capacity, size_t *found);

/* The points in a box, with the buffers of carom_aabbs_query. */
CAROM_API carom_status carom_points_query_aabb(const carom_points *set, carom_aabb probe, uint32_t *indices,
                                               uint32_t *found);

/* One pair, for code that has no batch. */
CAROM_API bool carom_aabb_overlaps(carom_aabb a, carom_aabb b);
CAROM_API bool carom_aabb_contains(carom_aabb box, carom_point point);

/* center - |half_size| and center + |half_size|, each rounded to the nearest float. A NaN in gives an invalid box. */
CAROM_API carom_aabb carom_aabb_from_center(carom_point center, carom_vector half_size);

/* From two opposite corners, in any order. A NaN in gives an invalid box. */
CAROM_API carom_aabb carom_aabb_from_corners(carom_point a, carom_point b);

/* Within 1 ulp; NaN for an invalid box. On an axis that is unbounded at both ends the centre is 0. */
CAROM_API carom_point carom_aabb_center(carom_aabb box);
CAROM_API carom_vector carom_aabb_half_size(carom_aabb box);

/* Exact. */
CAROM_API carom_status carom_aabb_closest_point(carom_aabb box, carom_point point, carom_point *out);

CAROM_END

#endif
