/* The sides of planes, in float. */
#ifndef CAROM_BATCH_GUESS_PLANES_H
#define CAROM_BATCH_GUESS_PLANES_H

#include "guess.h"

/* The dot product is off by at most 3u |normal|_1 |point|_1, and the subtraction keeps the sign. The magnitude is
 * doubled, so that it overflows first. */
CAROM_INLINE answer guess_point_side(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat *const plane = in + POINT_FIELDS;
    const vfloat scale = add(mul(size_of(plane, 3), splat(2)), zero_or_nan(is_valid_plane(plane)));
    const vfloat depth = sub(plane[PLANE_DISTANCE], guess_dot(plane, in, 3));
    return answer_of(has_sign(depth), is_clear_of_zero(depth, mul(scale, size_of(in, 3)), 2));
}

/* Scales a plane to a unit normal, with at most 5u of error in each field. Returns whether that went well. */
CAROM_INLINE vmask guess_unit_plane(const vfloat *plane, vfloat unit[PLANE_FIELDS]) {
    const vfloat length = guess_dot(plane, plane, 3), scale = divide(splat(1), square_root(length));
    CAROM_UNROLL
    for (uint32_t k = 0; k < PLANE_FIELDS; k++)
        unit[k] = mul(plane[k], scale);
    return both(less(splat(UNDERFLOW_FLOOR), length), both(is_finite(length), is_finite(plane[PLANE_DISTANCE])));
}

/* How far a point is behind a unit plane. That is off by at most 9u (|point|_1 + |distance|), and so by at most
 * 9u (2 |point|_1 + the result): a distant plane does not widen the bound. */
CAROM_INLINE vfloat guess_depth(const vfloat *unit, vfloat x, vfloat y, vfloat z) {
    return sub_product(sub_product(sub_product(unit[PLANE_DISTANCE], unit[X], x), unit[Y], y), unit[Z], z);
}

CAROM_INLINE answer guess_sphere_frustum(const vfloat *in, uint32_t axes) {
    (void)axes;
    vmask usable = always();
    vfloat deepest = zero();
    CAROM_UNROLL
    for (size_t p = 0; p < FRUSTUM_PLANES; p++) {
        vfloat unit[PLANE_FIELDS];
        usable = both(usable, guess_unit_plane(in + SPHERE_FIELDS + p * PLANE_FIELDS, unit));
        const vfloat depth = guess_depth(unit, in[X], in[Y], in[Z]);
        deepest = p ? maximum(deepest, depth) : depth;
    }
    const vfloat gap = sub(deepest, in[RADIUS]);
    const vfloat magnitude = mul(add(size_of(in, 3), in[RADIUS]), add(splat(2), zero_or_nan(usable)));
    return answer_of(has_sign(gap), unless(is_clear_of_zero(gap, magnitude, 10), has_sign(in[RADIUS])));
}

/* An inverted box, or one with a NaN, is a miss whether or not the guess is sure. */
CAROM_INLINE answer guess_box_frustum(const vfloat *in, uint32_t axes) {
    (void)axes;
    vmask usable = always(), ordered = always();
    vfloat deepest = zero(), extent[3];
    CAROM_UNROLL
    for (size_t p = 0; p < FRUSTUM_PLANES; p++) {
        vfloat unit[PLANE_FIELDS];
        usable = both(usable, guess_unit_plane(in + BOX_FIELDS + p * PLANE_FIELDS, unit));
        const vfloat depth =
            guess_depth(unit, front_corner(in, unit, X), front_corner(in, unit, Y), front_corner(in, unit, Z));
        deepest = p ? maximum(deepest, depth) : depth;
    }
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        extent[k] = maximum(sub(zero(), in[BOX_MIN + k]), in[BOX_MAX + k]);
        ordered = both(ordered, at_most(in[BOX_MIN + k], in[BOX_MAX + k]));
    }
    const vfloat magnitude = mul(add(add(extent[X], extent[Y]), extent[Z]), add(splat(2), zero_or_nan(usable)));
    return answer_of(both(has_sign(deepest), ordered), is_clear_of_zero(deepest, magnitude, 10));
}

#endif
