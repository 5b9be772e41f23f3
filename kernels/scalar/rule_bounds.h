/* Boxes made from other shapes. */
#ifndef CAROM_SCALAR_RULE_BOUNDS_H
#define CAROM_SCALAR_RULE_BOUNDS_H

#include "rule_spheres.h"

CAROM_INLINE vfloat value_or_nan(vmask valid, vfloat value) {
    return choose(valid, plus_zero(value), splat(standard_nan()));
}

/* a + b, rounded toward +infinity. Of the two subtractions that undo the sum, one is exact, and the other can hide a
 * shortfall but not invent one. A sum that is rounded is not 0, so the next float up is one step away in its bits. */
CAROM_INLINE vfloat add_upward(vfloat a, vfloat b) {
    const vfloat nearest = add(a, b);
    const vmask fell_short = either(less(sub(nearest, a), b), less(sub(nearest, b), a));
    const vint step = int_sub(int_splat(1), shift_left(shift_right(as_int(nearest), 31), 1));
    return choose(fell_short, as_float(int_add(as_int(nearest), step)), nearest);
}

CAROM_INLINE answer rule_centered_box(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat *const center = in, *const half_size = in + 3;
    answer box = {.sure = always()};
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat min = sub(center[k], absolute(half_size[k])), max = add(center[k], absolute(half_size[k]));
        box.values[BOX_MIN + k] = value_or_nan(equal(min, min), min);
        box.values[BOX_MAX + k] = value_or_nan(equal(max, max), max);
    }
    return box;
}

CAROM_INLINE answer rule_sphere_bounds(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vmask valid = is_valid_sphere(in);
    answer box = {.sure = always()};
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        box.values[BOX_MIN + k] = value_or_nan(valid, sub(zero(), add_upward(sub(zero(), in[k]), in[RADIUS])));
        box.values[BOX_MAX + k] = value_or_nan(valid, add_upward(in[k], in[RADIUS]));
    }
    return box;
}

CAROM_INLINE answer rule_segment_bounds(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vmask valid = are_finite(in, SEGMENT_FIELDS);
    answer box = {.sure = always()};
    CAROM_UNROLL
    for (uint32_t k = 0; k < 2; k++) {
        box.values[BOX_MIN + k] = value_or_nan(valid, minimum(in[SEGMENT_START + k], in[SEGMENT_END + k]));
        box.values[BOX_MAX + k] = value_or_nan(valid, maximum(in[SEGMENT_START + k], in[SEGMENT_END + k]));
    }
    box.values[BOX_MIN + Z] = box.values[BOX_MAX + Z] = value_or_nan(valid, zero());
    return box;
}

#endif
