/* Points and vectors, and the rules for all functions that take single shapes by value.
 *
 * A function that makes a shape or finds a closest point returns CAROM_INVALID_SHAPE for invalid or degenerate input,
 * and CAROM_INVALID_ARGUMENT if out is NULL; *out is then unchanged. Shapes are solid: a point inside one is its own
 * closest point. A value that is "within 1 ulp" of the exact one is infinite on overflow. */
#ifndef CAROM_POINTS_H
#define CAROM_POINTS_H

#include "base.h"

CAROM_BEGIN

typedef struct carom_vector {
    float x, y, z;
} carom_vector;

/* A view of the caller's arrays, count floats each. With z NULL they lie at z = 0. */
typedef struct carom_vectors {
    const float *x, *y, *z;
    uint32_t count;
} carom_vectors;

/* Valid: all finite. */
typedef carom_vector carom_point;
typedef carom_vectors carom_points;

/* CAROM_INVALID_SHAPE if any point is invalid. first may be NULL. */
CAROM_API carom_status carom_points_validate(const carom_points *set, carom_invalid *first);

CAROM_END

#endif
