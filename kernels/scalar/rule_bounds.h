/* Boxes made from other shapes. */
#ifndef CAROM_SCALAR_RULE_BOUNDS_H
#define CAROM_SCALAR_RULE_BOUNDS_H

#include "rule_obbs.h"
#include "rule_spheres.h"

CAROM_INLINE vfloat value_or_nan(vmask valid, vfloat value) {
    return choose(valid, plus_zero(value), splat(standard_nan()));
}

CAROM_INLINE vint step_upward(vfloat a) {
    return as_int(choose(has_sign(a), as_float(int_splat(UINT32_MAX)), as_float(int_splat(1))));
}

/* a + b, rounded toward +infinity. Of the two subtractions that undo the sum, one is exact, and the other can hide a
 * shortfall but not invent one. A sum that is rounded is not 0, so the next float is one step away in its bits. */
CAROM_INLINE vfloat add_upward(vfloat a, vfloat b) {
    const vfloat nearest = add(a, b);
    const vmask fell_short = either(less(sub(nearest, a), b), less(sub(nearest, b), a));
    return choose(fell_short, as_float(int_add(as_int(nearest), step_upward(nearest))), nearest);
}

CAROM_INLINE vfloat add_downward(vfloat a, vfloat b) {
    const vfloat nearest = add(a, b);
    const vmask overshot = either(less(b, sub(nearest, a)), less(a, sub(nearest, b)));
    return choose(overshot, as_float(int_sub(as_int(nearest), step_upward(nearest))), nearest);
}

CAROM_INLINE answer rule_centered_box(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat *const center = in, *const half_size = in + 3;
    answer box = answer_of(never(), always());
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat min = sub(center[k], absolute(half_size[k])), max = add(center[k], absolute(half_size[k]));
        box.values[BOX_MIN + k] = value_or_nan(equal(min, min), min);
        box.values[BOX_MAX + k] = value_or_nan(equal(max, max), max);
    }
    return box;
}

/* The box holds no -0. */
CAROM_INLINE answer box_or_nan(vmask valid, const vfloat box[BOX_FIELDS]) {
    answer result = answer_of(valid, always());
    CAROM_UNROLL
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        result.values[k] = choose(valid, box[k], splat(standard_nan()));
    return result;
}

CAROM_INLINE answer tidy_box_or_nan(vmask valid, vfloat box[BOX_FIELDS]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        box[k] = plus_zero(box[k]);
    return box_or_nan(valid, box);
}

/* A sum is -0 only if both its terms are, and the reach never is. */
CAROM_INLINE void bound_reach(const vfloat center[3], const vfloat reach[3], vfloat box[BOX_FIELDS]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        box[BOX_MIN + k] = add_downward(center[k], sub(zero(), reach[k]));
        box[BOX_MAX + k] = add_upward(center[k], reach[k]);
    }
}

CAROM_INLINE void bound_sphere(const vfloat *sphere, vfloat box[BOX_FIELDS]) {
    const vfloat radius = plus_zero(sphere[RADIUS]), reach[3] = {radius, radius, radius};
    bound_reach(sphere, reach, box);
}

CAROM_INLINE answer rule_sphere_bounds(const vfloat *in, uint32_t axes) {
    (void)axes;
    vfloat box[BOX_FIELDS];
    bound_sphere(in, box);
    return box_or_nan(is_valid_sphere(in), box);
}

CAROM_INLINE answer rule_segment_bounds(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat *const start = in + SEGMENT_START, *const end = in + SEGMENT_END;
    vfloat box[BOX_FIELDS] = {minimum(start[X], end[X]), minimum(start[Y], end[Y]), zero(),
                              maximum(start[X], end[X]), maximum(start[Y], end[Y]), zero()};
    return tidy_box_or_nan(are_finite(in, SEGMENT_FIELDS), box);
}

CAROM_INLINE void bound_corners(const vfloat *corners, vfloat box[BOX_FIELDS]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        box[BOX_MIN + k] = minimum(minimum(corners[TRIANGLE_A + k], corners[TRIANGLE_B + k]), corners[TRIANGLE_C + k]);
        box[BOX_MAX + k] = maximum(maximum(corners[TRIANGLE_A + k], corners[TRIANGLE_B + k]), corners[TRIANGLE_C + k]);
    }
}

CAROM_INLINE answer rule_triangle_bounds(const vfloat *in, uint32_t axes) {
    (void)axes;
    vfloat box[BOX_FIELDS];
    bound_corners(in, box);
    return tidy_box_or_nan(are_finite(in, TRIANGLE_FIELDS), box);
}

/* The corners lie at the centre + the sum of +-half_size[k] edge[k] / volume. The terms of the reach have one sign, so
 * it is as accurate as the volume, and widening it by 2^-27 makes it safe. */
CAROM_OUTLINE answer bound_obb(const vfloat *in, vdouble volume, vmask valid) {
    const vdouble scale = wide_div(wide_splat(1 + 0x1p-27), wide_absolute(volume));
    vdouble edges[3][3];
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++)
        obb_edge(in, k, edges[k]);
    const vdouble half_size[3] = {widen(in[OBB_HALF_SIZE + X]), widen(in[OBB_HALF_SIZE + Y]),
                                  widen(in[OBB_HALF_SIZE + Z])};
    vfloat reach[3], box[BOX_FIELDS];
    CAROM_UNROLL
    for (uint32_t j = 0; j < 3; j++) {
        const vdouble slopes[3] = {wide_absolute(edges[0][j]), wide_absolute(edges[1][j]), wide_absolute(edges[2][j])};
        const vdouble wanted = wide_mul(wide_dot(slopes, half_size), scale);
        const vfloat nearest = absolute(narrow(wanted));
        reach[j] = choose(wide_less(widen(nearest), wanted), as_float(int_add(as_int(nearest), int_splat(1))), nearest);
    }
    bound_reach(in, reach, box);
    return box_or_nan(valid, box);
}

CAROM_OUTLINE answer rule_obb_bounds(const vfloat *in) {
    const vmask fields = has_valid_obb_fields(in);
    const number volume = obb_volume(in);
    answer box = bound_obb(in, value_of(volume), both(fields, is_not_zero(sign_of(volume))));
    box.sure = either(is_accurate(volume), opposite(fields));
    return box;
}

CAROM_INLINE answer bound_path(const vfloat start[BOX_FIELDS], const vfloat move[3], vmask valid) {
    vfloat box[BOX_FIELDS];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        box[BOX_MIN + k] = add_downward(start[BOX_MIN + k], minimum(move[k], zero()));
        box[BOX_MAX + k] = add_upward(start[BOX_MAX + k], maximum(move[k], zero()));
    }
    return box_or_nan(both(valid, are_finite(move, 3)), box);
}

CAROM_INLINE answer rule_moving_sphere_bounds(const vfloat *in, uint32_t axes) {
    (void)axes;
    vfloat start[BOX_FIELDS];
    bound_sphere(in, start);
    return bound_path(start, in + SPHERE_FIELDS, is_valid_sphere(in));
}

CAROM_INLINE answer rule_moving_box_bounds(const vfloat *in, uint32_t axes) {
    (void)axes;
    return bound_path(in, in + BOX_FIELDS, is_valid_box(in, 3));
}

#endif
