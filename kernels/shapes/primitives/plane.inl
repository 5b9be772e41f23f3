/* The side of a plane on which a point lies, and spheres and boxes against a frustum of planes. */
#ifndef CAROM_SHAPES_PLANE_INL
#define CAROM_SHAPES_PLANE_INL

#include "plane.h"
#include "sphere.inl"

CAROM_INLINE vmask is_valid_plane(const vfloat *plane) {
    return and_not(are_finite(plane, PLANE_FIELDS), is_zero_vector(plane));
}

CAROM_INLINE answer validate_plane(const vfloat *in, uint32_t axes) {
    (void)axes;
    return answer_of(is_valid_plane(in), always());
}

/* How far a point is in front of a plane, times the length of the normal. */
CAROM_INLINE number height_above(const vfloat *plane, const vfloat point[3]) {
    return minus(inlined_dot_of_floats(plane, point), number_of(plane[PLANE_DISTANCE]));
}

/* The dot product is off by at most 3u |normal|_1 |point|_1, and the subtraction keeps the sign. The magnitude is
 * doubled, so that it overflows first. */
CAROM_INLINE answer filter_point_side(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat *const plane = in + POINT_FIELDS;
    const vfloat scale = add(mul(f32_l1_norm(plane, 3), splat(2)), zero_or_nan(is_valid_plane(plane)));
    const vfloat depth = sub(plane[PLANE_DISTANCE], f32_dot(plane, in));
    return answer_of(has_sign(depth), is_clear_of_zero(depth, mul(scale, f32_l1_norm(in, 3)), 2));
}

/* The predicate is short enough to serve as the estimate too. */
CAROM_INLINE answer predicate_point_side(const vfloat *in) {
    const vfloat *const plane = in + POINT_FIELDS;
    const vmask valid = both(are_finite(in, POINT_FIELDS), is_valid_plane(plane));
    const sign side = sign_of(height_above(plane, in));
    return with_many(answer_of(and_not(valid, side.negative), either(side.known, not(valid))),
                     either(is_zero(side), not(valid)));
}

/* Scales a frustum's plane to a unit normal, with at most 5u of error in each field. Returns whether that went well. A
 * plane with no normal has all of space on one side, and so is infinitely far away. */
CAROM_INLINE vmask normalize_plane(const vfloat *plane, vfloat unit[PLANE_FIELDS]) {
    const vmask is_at_infinity = is_zero_vector(plane);
    const vfloat length = choose(is_at_infinity, splat(1), f32_dot(plane, plane));
    const vfloat scale = divide(splat(1), square_root(length)), distance = plane[PLANE_DISTANCE];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        unit[k] = mul(plane[k], scale);
    unit[PLANE_DISTANCE] =
        choose(is_at_infinity, choose(less(zero(), distance), splat(INFINITY), splat(-INFINITY)), mul(distance, scale));
    return both(less(splat(UNDERFLOW_FLOOR), length), both(is_finite(length), is_finite(distance)));
}

/* How far a point is behind a unit plane. The error is at most 9u (|point|_1 + |distance|). As |distance| is at most
 * |point|_1 + |result|, that is at most 9u (2 |point|_1 + |result|), so a distant plane does not widen the bound. */
CAROM_INLINE vfloat depth_behind(const vfloat *unit, vfloat x, vfloat y, vfloat z) {
    return sub_product(sub_product(sub_product(unit[PLANE_DISTANCE], unit[X], x), unit[Y], y), unit[Z], z);
}

/* A sphere passes unless its centre is behind some plane by more than its radius. */
CAROM_INLINE answer filter_sphere_frustum(const vfloat *in, uint32_t axes) {
    (void)axes;
    vmask usable = always();
    vfloat deepest = zero();
    CAROM_UNROLL
    for (size_t p = 0; p < FRUSTUM_PLANES; p++) {
        vfloat unit[PLANE_FIELDS];
        usable = both(usable, normalize_plane(in + SPHERE_FIELDS + p * PLANE_FIELDS, unit));
        const vfloat depth = depth_behind(unit, in[X], in[Y], in[Z]);
        deepest = p ? maximum(deepest, depth) : depth;
    }
    const vfloat gap = sub(deepest, in[RADIUS]);
    const vfloat magnitude = mul(add(f32_l1_norm(in, 3), in[RADIUS]), add(splat(2), zero_or_nan(usable)));
    return answer_of(has_sign(gap), and_not(is_clear_of_zero(gap, magnitude, 10), has_sign(in[RADIUS])));
}

/* Whether floats show that the plane is finite, and that in every lane the point comes within the reach of its front
 * side, so that a predicate can skip the plane. The bound is that of filter_point_side, with a fourth term. */
CAROM_INLINE bool all_reach_front_of(const vfloat *plane, const vfloat point[3], vfloat reach) {
    const vfloat slope = maximum(maximum(absolute(plane[X]), absolute(plane[Y])), absolute(plane[Z]));
    const vfloat height = sub(f32_add_dot(mul(reach, slope), plane, point, 3), plane[PLANE_DISTANCE]);
    const vfloat bound = error_bound(mul(add(slope, slope), add(f32_l1_norm(point, 3), reach)), 3);
    return all(both(less(bound, height), less(height, splat(INFINITY))));
}

/* A sphere is behind a plane if its centre is, and by more than its radius. */
CAROM_OUTLINE answer predicate_sphere_frustum(const vfloat *in) {
    const number radius_squared = product(in[RADIUS], in[RADIUS]);
    vmask passes = is_valid_sphere(in), known = always();
    CAROM_KEEP_LOOP
    for (size_t p = 0; p < FRUSTUM_PLANES; p++) {
        const vfloat *const plane = in + SPHERE_FIELDS + p * PLANE_FIELDS;
        if (all_reach_front_of(plane, in, in[RADIUS])) continue;
        passes = both(passes, are_finite(plane, PLANE_FIELDS));
        const number height = height_above(plane, in);
        const sign side = sign_of(height);
        const number length = dot_of_floats(plane, plane);
        const sign reach = sign_of(minor_of(&radius_squared, &length, &height, &height));
        passes = and_not(passes, both(side.negative, reach.negative));
        known = both(known, either(and_not(side.known, side.negative), and_not(reach.known, reach.negative)));
    }
    return answer_of(passes, either(known, not(passes)));
}

/* The coordinate of the corner of a box that is furthest in front of a plane. */
CAROM_INLINE vfloat front_corner(const vfloat *box, const vfloat *plane, uint32_t axis) {
    return choose(has_sign(plane[axis]), box[BOX_MIN + axis], box[BOX_MAX + axis]);
}

/* A box passes unless its front corner is behind some plane. An inverted box, or one with a NaN, never hits. */
CAROM_INLINE answer filter_box_frustum(const vfloat *in, uint32_t axes) {
    (void)axes;
    vmask usable = always(), ordered = always();
    vfloat deepest = zero(), extent[3];
    CAROM_UNROLL
    for (size_t p = 0; p < FRUSTUM_PLANES; p++) {
        vfloat unit[PLANE_FIELDS];
        usable = both(usable, normalize_plane(in + BOX_FIELDS + p * PLANE_FIELDS, unit));
        const vfloat depth =
            depth_behind(unit, front_corner(in, unit, X), front_corner(in, unit, Y), front_corner(in, unit, Z));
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

/* A box is behind a plane if its front corner is. An infinite coordinate of that corner puts it in front, unless the
 * normal is 0 on that axis. */
CAROM_OUTLINE answer predicate_box_frustum(const vfloat *in) {
    vmask passes = is_valid_box(in, 3), known = always();
    CAROM_KEEP_LOOP
    for (size_t p = 0; p < FRUSTUM_PLANES; p++) {
        const vfloat *const plane = in + BOX_FIELDS + p * PLANE_FIELDS;
        vfloat corner[3];
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++)
            corner[k] = choose(equal(plane[k], zero()), zero(), front_corner(in, plane, k));
        if (all_reach_front_of(plane, corner, zero())) continue;
        passes = both(passes, are_finite(plane, PLANE_FIELDS));
        const vmask bounded = are_finite(corner, 3);
        const sign side = sign_of(height_above(plane, corner));
        passes = and_not(passes, both(bounded, side.negative));
        known = and_not(known, and_not(bounded, side.known));
    }
    return answer_of(passes, either(known, not(passes)));
}

#endif
