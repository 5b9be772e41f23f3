/* Spheres against spheres, points and boxes; their contacts and their bounds. */
#ifndef CAROM_SHAPES_SPHERE_INL
#define CAROM_SHAPES_SPHERE_INL

#include "../exact/number.inl"
#include "aabb_bounds.inl"
#include "sphere.h"

CAROM_INLINE vmask is_valid_sphere(const vfloat *sphere) {
    return both(are_finite(sphere, SPHERE_FIELDS), at_most(zero(), sphere[RADIUS]));
}

CAROM_INLINE answer validate_sphere(const vfloat *in, uint32_t axes) {
    (void)axes;
    return answer_of(is_valid_sphere(in), always());
}

/* Whether |a - b| <= reach, by the sign of |a - b|^2 - reach^2. Each square carries 2u from its rounded input and u of
 * its own, and the three sums add 3u. The sign is in doubt only where the two sides are about equal, and there the
 * error is at most 9u reach^2. A sum that overflows is a true miss. A lane in which `radii` has its sign bit set is
 * uncertain, which is how negative radii reach the predicate. */
CAROM_INLINE answer filter_within(const vfloat *a, const vfloat *b, vfloat reach, vfloat radii, uint32_t axes) {
    vfloat offset[3];
    f32_offset_over(b, a, axes, offset);
    const vfloat limit = mul(reach, reach), gap = f32_add_dot(negative(limit), offset, offset, axes);
    return answer_of(has_sign(gap), is_clear_and_unsigned(gap, error_bound(limit, 12), radii));
}

/* |a - b| <= a_radius + b_radius, in the valid lanes. */
CAROM_OUTLINE answer are_within(const vfloat a[3], const vfloat b[3], vfloat a_radius, vfloat b_radius, vmask valid) {
    number spare = squared(sum(a_radius, b_radius));
    for (uint32_t k = 0; k < 3; k++)
        spare = minus(spare, squared(difference(a[k], b[k])));
    const sign room = sign_of(spare);
    return answer_of(and_not(valid, room.negative), either(room.known, not(valid)));
}

CAROM_INLINE answer filter_spheres(const vfloat *in, uint32_t axes) {
    const vfloat *const a = in, *const b = in + SPHERE_FIELDS;
    const vfloat a_radius = loaded_once(a[RADIUS]), b_radius = loaded_once(b[RADIUS]);
    return filter_within(a, b, add(a_radius, b_radius), as_float(int_or(as_int(a_radius), as_int(b_radius))), axes);
}

/* The probe's radius, or NaN if that is negative. */
CAROM_INLINE vfloat probe_radius(const vfloat *probe) {
    return add(probe[RADIUS], zero_or_nan(at_most(zero(), probe[RADIUS])));
}

CAROM_INLINE answer filter_sphere_probe(const vfloat *in, uint32_t axes) {
    const vfloat *const probe = in + SPHERE_FIELDS, radius = loaded_once(in[RADIUS]);
    return filter_within(in, probe, add(radius, probe_radius(probe)), radius, axes);
}

CAROM_OUTLINE answer predicate_spheres(const vfloat *in) {
    const vfloat *const a = in, *const b = in + SPHERE_FIELDS;
    return are_within(a, b, a[RADIUS], b[RADIUS], both(is_valid_sphere(a), is_valid_sphere(b)));
}

CAROM_INLINE answer filter_point_sphere(const vfloat *in, uint32_t axes) {
    const vfloat *const sphere = in + POINT_FIELDS;
    return filter_within(in, sphere, probe_radius(sphere), zero(), axes);
}

CAROM_OUTLINE answer predicate_point_sphere(const vfloat *in) {
    const vfloat *const sphere = in + POINT_FIELDS;
    return are_within(in, sphere, zero(), sphere[RADIUS], both(are_finite(in, POINT_FIELDS), is_valid_sphere(sphere)));
}

/* A sphere touches a box if it holds the box's point that is nearest to its centre. */
CAROM_INLINE answer filter_sphere_touches_box(const vfloat *sphere, const vfloat *box, uint32_t axes) {
    vfloat center[3], nearest[3];
    vmask ordered = always();
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++) {
        const vfloat min = loaded_once(box[BOX_MIN + k]), max = loaded_once(box[BOX_MAX + k]);
        center[k] = loaded_once(sphere[k]);
        nearest[k] = clamp(center[k], min, max);
        ordered = k ? both(ordered, at_most(min, max)) : at_most(min, max);
    }
    answer touch = filter_within(center, nearest, sphere[RADIUS], sphere[RADIUS], axes);
    touch.hit = both(touch.hit, ordered);
    return touch;
}

CAROM_INLINE answer filter_sphere_box(const vfloat *in, uint32_t axes) {
    return filter_sphere_touches_box(in, in + SPHERE_FIELDS, axes);
}

CAROM_INLINE answer filter_box_sphere(const vfloat *in, uint32_t axes) {
    return filter_sphere_touches_box(in + BOX_FIELDS, in, axes);
}

/* The point of a valid box that is nearest to a finite point. It is finite, and involves no rounding. */
CAROM_INLINE void nearest_in_box(const vfloat *box, const vfloat *point, uint32_t axes, vfloat nearest[3]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++)
        nearest[k] = clamp(point[k], box[BOX_MIN + k], box[BOX_MAX + k]);
}

CAROM_INLINE answer sphere_touches_box(const vfloat *sphere, const vfloat *box) {
    vfloat nearest[3];
    nearest_in_box(box, sphere, 3, nearest);
    const vmask valid = both(is_valid_sphere(sphere), is_valid_box(box, 3));
    return are_within(sphere, nearest, sphere[RADIUS], zero(), valid);
}

CAROM_OUTLINE answer predicate_sphere_box(const vfloat *in) { return sphere_touches_box(in, in + SPHERE_FIELDS); }

CAROM_OUTLINE answer predicate_box_sphere(const vfloat *in) { return sphere_touches_box(in + BOX_FIELDS, in); }

/* Adds the depth and the normal to the answer of whether two spheres touch. Every stage computes them here, in plain
 * double. The distance carries 4 roundings, and only that error can be magnified by the subtraction that gives the
 * depth. */
CAROM_INLINE answer with_contact(const vfloat *in, answer touch) {
    touch.values[CONTACT_DEPTH] = splat(-INFINITY);
    if (!any(touch.hit)) return touch;
    const vfloat *const a = in, *const b = in + SPHERE_FIELDS;
    const vdouble offset[3] = {f64_difference(b[X], a[X]), f64_difference(b[Y], a[Y]), f64_difference(b[Z], a[Z])};
    const vdouble distance = f64_square_root(f64_dot(offset, offset)), scale = f64_div(f64_splat(1), distance);
    const vfloat depth = narrow(f64_sub(f64_add(widen(a[RADIUS]), widen(b[RADIUS])), distance));
    touch.values[CONTACT_DEPTH] = choose(touch.hit, clamp(depth, zero(), splat(FLT_MAX)), splat(-INFINITY));
    const vmask apart = both(touch.hit, f64_less(f64_splat(0), distance));
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat fixed = k == X ? choose(touch.hit, splat(1), zero()) : zero();
        touch.values[CONTACT_NORMAL + k] = choose(apart, plus_zero(narrow(f64_mul(offset[k], scale))), fixed);
    }
    return touch;
}

CAROM_INLINE answer filter_contact(const vfloat *in, uint32_t axes) {
    return with_contact(in, filter_spheres(in, axes));
}

CAROM_OUTLINE answer predicate_contact(const vfloat *in) { return with_contact(in, predicate_spheres(in)); }

/* The squared distance less the squared reach, and a bound on its error. */
typedef struct closest_approach {
    vfloat gap, bound;
} closest_approach;

/* Compares the distance from t * velocity to the centre with the reach, where t is the caller's float estimate of the
 * nearest time. With D that distance and L the length of the path, the offset is off by at most 6u D + 13u L, the error
 * of t included. So its square is off by at most 32u D^2 + 13u L^2. `travel` must be at least L^2, and must not be
 * finite if an overflow of centre . velocity has changed t. */
CAROM_INLINE closest_approach filter_closest_approach(const vfloat *center, const vfloat *velocity, vfloat t,
                                                      vfloat travel, vfloat reach, uint32_t axes) {
    vfloat offset[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++)
        offset[k] = sub_product(center[k], t, velocity[k]);
    const vfloat limit = mul(reach, reach), gap = f32_add_dot(negative(limit), offset, offset, axes);
    return (closest_approach){gap, add_product(error_bound(travel, 16), limit, splat(40 * 0x1p-24f))};
}

CAROM_INLINE void bound_sphere(const vfloat *sphere, vfloat box[BOX_FIELDS]) {
    const vfloat radius = plus_zero(sphere[RADIUS]), reach[3] = {radius, radius, radius};
    bound_reach(sphere, reach, box);
}

CAROM_INLINE answer construct_sphere_bounds(const vfloat *in, uint32_t axes) {
    (void)axes;
    vfloat box[BOX_FIELDS];
    bound_sphere(in, box);
    return box_or_nan(is_valid_sphere(in), box);
}

CAROM_INLINE answer construct_moving_sphere_bounds(const vfloat *in, uint32_t axes) {
    (void)axes;
    vfloat start[BOX_FIELDS];
    bound_sphere(in, start);
    return bound_path(start, in + SPHERE_FIELDS, is_valid_sphere(in));
}

#endif
