/* Spheres and circles. */
#ifndef CAROM_SPHERES_H
#define CAROM_SPHERES_H

#include "aabbs.h"

CAROM_BEGIN

/* A view of the caller's arrays, count floats each. With z NULL they are circles at z = 0.
 * Valid: all finite, and radius >= 0. */
typedef struct carom_spheres {
    const float *x, *y, *z, *radius;
    uint32_t count;
} carom_spheres;

typedef struct carom_sphere {
    float x, y, z, radius;
} carom_sphere;

/* CAROM_INVALID_SHAPE if any sphere is invalid. first may be NULL. */
CAROM_API carom_status carom_spheres_validate(const carom_spheres *set, carom_invalid *first);

/* a[i] against b[i], into bit i % 8 of hits[i / 8]. hits has (count + 7) / 8 bytes; spare bits become 0. */
CAROM_API carom_status carom_spheres_overlap(const carom_spheres *a, const carom_spheres *b, uint8_t *hits);

/* One against many. indices has room for set->count, and its first *found are the hits, in ascending order. */
CAROM_API carom_status carom_spheres_query(const carom_spheres *set, carom_sphere probe, uint32_t *indices,
                                           uint32_t *found);

/* Keeps the candidates (a[pair.a], b[pair.b]) that hit, in order. kept has room for all candidates, and may be
 * candidates.items. */
CAROM_API carom_status carom_spheres_filter(const carom_spheres *a, const carom_spheres *b, carom_pairs candidates,
                                            carom_pair *kept, size_t *found);

/* Every pair (a < b) of one set, by testing them all: for small sets. *found is the total; if it exceeds capacity,
 * pairs holds the first capacity of them and the status is CAROM_LIMIT_EXCEEDED. */
CAROM_API carom_status carom_spheres_all_pairs(const carom_spheres *set, carom_pair *pairs, size_t capacity,
                                               size_t *found);

/* Likewise every (index in a, index in b). */
CAROM_API carom_status carom_spheres_all_pairs_between(const carom_spheres *a, const carom_spheres *b,
                                                       carom_pair *pairs, size_t capacity, size_t *found);

/* Spheres against boxes, with the buffers of the functions above. */
CAROM_API carom_status carom_spheres_overlap_aabbs(const carom_spheres *a, const carom_aabbs *b, uint8_t *hits);
CAROM_API carom_status carom_spheres_filter_aabbs(const carom_spheres *a, const carom_aabbs *b, carom_pairs candidates,
                                                  carom_pair *kept, size_t *found);
CAROM_API carom_status carom_spheres_query_aabb(const carom_spheres *set, carom_aabb probe, uint32_t *indices,
                                                uint32_t *found);
CAROM_API carom_status carom_aabbs_query_sphere(const carom_aabbs *set, carom_sphere probe, uint32_t *indices,
                                                uint32_t *found);

/* The points in a sphere, with the buffers of carom_spheres_query. */
CAROM_API carom_status carom_points_query_sphere(const carom_points *set, carom_sphere probe, uint32_t *indices,
                                                 uint32_t *found);

/* One pair, for code that has no batch. */
CAROM_API bool carom_sphere_overlaps(carom_sphere a, carom_sphere b);
CAROM_API bool carom_sphere_overlaps_aabb(carom_sphere a, carom_aabb b);
CAROM_API bool carom_sphere_contains(carom_sphere sphere, carom_point point);

CAROM_API carom_sphere carom_sphere_from_center(carom_point center, float radius);

/* The smallest float box around it; NaN for an invalid sphere. */
CAROM_API carom_aabb carom_sphere_bounds(carom_sphere sphere);

/* Each coordinate is within 1 ulp + 2^-48 radius. */
CAROM_API carom_status carom_sphere_closest_point(carom_sphere sphere, carom_point point, carom_point *out);

CAROM_END

#endif
