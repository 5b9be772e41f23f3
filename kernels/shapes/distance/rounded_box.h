/* A simple shape around any other, from which queries and tolerances take its place and size. */
#ifndef CAROM_SHAPES_ROUNDED_BOX_H
#define CAROM_SHAPES_ROUNDED_BOX_H

#include "../geometry.h"

/* All within radius of a box. It is the shape itself for a sphere, an axis-aligned box or an upright capsule. */
typedef struct rounded_box {
    carom_aabb core;
    float radius;
    float size;               /* its longest side */
    float largest_coordinate; /* of its core. Both leave out what is infinite */
} rounded_box;

/* An infinity turns into NaN, which max_f32 drops. */
CAROM_INLINE float larger_if_finite(float value, float so_far) { return max_f32(fabsf(value) + value * 0, so_far); }

/* Returns false if the shape is invalid. It expects the default floating-point mode. */
CAROM_INLINE bool make_rounded_box(const carom_geometry *shape, rounded_box *out) {
    const float *const fields = fields_of(shape);
    bool is_valid;
    if (shape->shape == CAROM_SHAPE_SPHERE || shape->shape == CAROM_SHAPE_CAPSULE) {
        const float *const end = shape->shape == CAROM_SHAPE_SPHERE ? fields : fields + CAPSULE_B;
        out->radius = end[RADIUS];
        float nan_if_invalid = out->radius * 0;
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            out->core.min[k] = min_f32(fields[k], end[k]);
            out->core.max[k] = max_f32(fields[k], end[k]);
            nan_if_invalid += fields[k] * 0 + end[k] * 0;
        }
        is_valid = out->radius >= nan_if_invalid;
    } else {
        memcpy(&out->core, carom_shape_kernels[shape->shape].bounds.single(fields).values, sizeof out->core);
        out->radius = 0;
        is_valid = !isnan(out->core.min[X]);
    }
    float longest = 0, largest = 0;
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        longest = larger_if_finite(out->core.max[k] - out->core.min[k], longest);
        largest = larger_if_finite(out->core.min[k], larger_if_finite(out->core.max[k], largest));
    }
    out->size = min_f32(longest + 2 * out->radius, FLT_MAX);
    out->largest_coordinate = largest;
    return is_valid;
}

#endif
