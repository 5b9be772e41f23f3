/* Oriented boxes. */
#ifndef CAROM_OBBS_H
#define CAROM_OBBS_H

#include "aabbs.h"

CAROM_BEGIN

/* The points p with |axes[k] . (p - center)| <= component k of half_size, for each k. The axes are mostly unit vectors
 * at right angles, but need not be: the answers are exact for the axes as they are given.
 * Valid: all finite, half sizes >= 0, and the axes not in one plane. A rectangle has axes[2] = (0, 0, 1). */
typedef struct carom_obb {
    carom_point center;
    carom_vector half_size, axes[3];
} carom_obb;

/* A view of the caller's arrays, count floats each. axes[k][j] is coordinate j of axis k.
 * For rectangles in the plane z = 0, leave all seven of these NULL: center[2], half_size[2], axes[0][2], axes[1][2]
 * and the three arrays of axes[2]. */
typedef struct carom_obbs {
    const float *center[3], *half_size[3], *axes[3][3];
    uint32_t count;
} carom_obbs;

/* A rotation. (0, 0, 0, 1) is none. It need not have length 1, but must not be zero. */
typedef struct carom_quaternion {
    float x, y, z, w;
} carom_quaternion;

/* CAROM_INVALID_SHAPE if any box is invalid. first may be NULL. */
CAROM_API carom_status carom_obbs_validate(const carom_obbs *set, carom_invalid *first);

/* The points in a box. indices has room for set->count, and its first *found are the hits, in ascending order. */
CAROM_API carom_status carom_points_query_obb(const carom_points *set, carom_obb probe, uint32_t *indices,
                                              uint32_t *found);

/* One point, for code that has no batch. */
CAROM_API bool carom_obb_contains(carom_obb box, carom_point point);

/* The axes are x, y and z rotated, each coordinate within 2^-24. A negative half size counts as positive. */
CAROM_API carom_status carom_obb_from_quaternion(carom_point center, carom_vector half_size, carom_quaternion rotation,
                                                 carom_obb *out);

/* A box around it; NaN for an invalid one. Each face lies at most 2 ulps + 2^-22 of its distance from the centre
 * outside the smallest such box. */
CAROM_API carom_aabb carom_obb_bounds(carom_obb box);

/* Each coordinate is within 1 ulp, whatever the lengths of the axes and the angles between them. */
CAROM_API carom_status carom_obb_closest_point(carom_obb box, carom_point point, carom_point *out);

CAROM_END

#endif
