/* Triangles. The order of the corners does not matter. */
#ifndef CAROM_TRIANGLES_H
#define CAROM_TRIANGLES_H

#include "aabbs.h"

CAROM_BEGIN

/* Valid: all finite. If the corners are in line, it is the segment or the point that they span. */
typedef struct carom_triangle {
    carom_point a, b, c;
} carom_triangle;

/* Likewise, at z = 0. */
typedef struct carom_triangle_2d {
    float x0, y0, x1, y1, x2, y2;
} carom_triangle_2d;

/* A view of the caller's arrays, count floats each. With a[2], b[2] and c[2] NULL they lie at z = 0. */
typedef struct carom_triangles {
    const float *a[3], *b[3], *c[3];
    uint32_t count;
} carom_triangles;

/* CAROM_INVALID_SHAPE if any triangle is invalid. first may be NULL. */
CAROM_API carom_status carom_triangles_validate(const carom_triangles *set, carom_invalid *first);

/* The points in a triangle; set z to NULL to test their shadows on z = 0. indices has room for set->count, and its
 * first *found are the hits, in ascending order. */
CAROM_API carom_status carom_points_query_triangle_2d(const carom_points *set, carom_triangle_2d probe,
                                                      uint32_t *indices, uint32_t *found);

/* One point, for code that has no batch. */
CAROM_API bool carom_triangle_2d_contains(carom_triangle_2d triangle, carom_point point);

/* The smallest box around it; NaN for an invalid triangle. */
CAROM_API carom_aabb carom_triangle_bounds(carom_triangle triangle);
CAROM_API carom_aabb carom_triangle_2d_bounds(carom_triangle_2d triangle);

/* Each coordinate is within 1 ulp. */
CAROM_API carom_status carom_triangle_closest_point(carom_triangle triangle, carom_point point, carom_point *out);
CAROM_API carom_status carom_triangle_2d_closest_point(carom_triangle_2d triangle, carom_point point, carom_point *out);

CAROM_END

#endif
