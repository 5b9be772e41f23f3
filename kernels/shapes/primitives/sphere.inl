/* Spheres against spheres, points and boxes; their contacts and their bounds. */
#ifndef CAROM_SHAPES_SPHERE_INL
#define CAROM_SHAPES_SPHERE_INL

#include "../../exact/grid.inl"
#include "../../exact/number.inl"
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

/* filter_within, and also the ties whose arithmetic is exact in double. In the lanes of `reach_is_exact`, the reach
 * must be the true one and not negative.
 *
 * Let q be an ulp of the reach. If every coordinate of the offset is exact and a multiple of q, every square is a
 * multiple of q^2. With no coordinate above twice the reach, no partial sum reaches 2^53 q^2, so nothing is rounded. If
 * one is above that, rounding cannot hide the miss. */
CAROM_INLINE answer estimate_within(const vfloat *a, const vfloat *b, vfloat reach, vfloat radii,
                                    vmask reach_is_exact) {
    vmask exact = reach_is_exact;
    vdouble spare = f64_mul(widen(reach), widen(reach));
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        vfloat offset;
        exact = both(exact, exact_step(b[k], a[k], &offset));
        exact = both(exact, is_multiple_of_ulp(offset, reach));
        spare = f64_sub_product(spare, widen(offset), widen(offset));
    }
    const vmask certain = all(exact) ? exact : either(exact, filter_within(a, b, reach, radii, 3).certain);
    return answer_of(f64_at_most(f64_splat(0), spare), certain);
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

/* Subtracting the larger term from a sum is exact, and leaves the smaller one only if the sum was. */
CAROM_ESTIMATE answer estimate_spheres(const vfloat *in) {
    const vfloat *const a = in, *const b = in + SPHERE_FIELDS, reach = add(a[RADIUS], b[RADIUS]);
    const vfloat smaller = minimum(a[RADIUS], b[RADIUS]), larger = maximum(a[RADIUS], b[RADIUS]);
    return estimate_within(a, b, reach, smaller, both(at_most(zero(), smaller), equal(sub(reach, larger), smaller)));
}

CAROM_OUTLINE answer predicate_spheres(const vfloat *in) {
    const vfloat *const a = in, *const b = in + SPHERE_FIELDS;
    return are_within(a, b, a[RADIUS], b[RADIUS], both(is_valid_sphere(a), is_valid_sphere(b)));
}

CAROM_INLINE answer filter_point_sphere(const vfloat *in, uint32_t axes) {
    const vfloat *const sphere = in + POINT_FIELDS;
    return filter_within(in, sphere, probe_radius(sphere), zero(), axes);
}

CAROM_ESTIMATE answer estimate_point_sphere(const vfloat *in) {
    const vfloat *const sphere = in + POINT_FIELDS;
    return estimate_within(in, sphere, probe_radius(sphere), zero(), always());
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

CAROM_INLINE answer estimate_sphere_touches_box(const vfloat *sphere, const vfloat *box) {
    vfloat nearest[3];
    nearest_in_box(box, sphere, 3, nearest);
    answer touch = estimate_within(sphere, nearest, sphere[RADIUS], sphere[RADIUS], at_most(zero(), sphere[RADIUS]));
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        touch.hit = both(touch.hit, at_most(box[BOX_MIN + k], box[BOX_MAX + k]));
    return touch;
}

CAROM_ESTIMATE answer estimate_sphere_box(const vfloat *in) {
    return estimate_sphere_touches_box(in, in + SPHERE_FIELDS);
}

CAROM_ESTIMATE answer estimate_box_sphere(const vfloat *in) { return estimate_sphere_touches_box(in + BOX_FIELDS, in); }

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
 * depth. Adding 2^-400 to x gives equal centres the normal (1, 0, 0), and is too little to show in any other result. */
CAROM_INLINE answer with_contact(const vfloat *in, answer touch) {
    touch.values[CONTACT_DEPTH] = splat(-INFINITY);
    if (!any(touch.hit)) return touch;
    const vfloat *const a = in, *const b = in + SPHERE_FIELDS;
    vdouble offset[3];
    f64_offset(a, b, offset);
    offset[X] = f64_add(offset[X], f64_splat(0x1p-400));
    const vdouble square = f64_dot(offset, offset), distance = f64_square_root(square);
    const vdouble scale = f64_mul(distance, f64_div(f64_splat(1), square)); /* need not wait for the root to divide */
    const vfloat depth = narrow(f64_sub(f64_add(widen(a[RADIUS]), widen(b[RADIUS])), distance));
    touch.values[CONTACT_DEPTH] = choose(touch.hit, clamp(depth, zero(), splat(FLT_MAX)), splat(-INFINITY));
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        touch.values[CONTACT_NORMAL + k] = choose(touch.hit, plus_zero(narrow(f64_mul(offset[k], scale))), zero());
    return touch;
}

CAROM_INLINE answer filter_contact(const vfloat *in, uint32_t axes) {
    return with_contact(in, filter_spheres(in, axes));
}

CAROM_ESTIMATE answer estimate_contact(const vfloat *in) { return with_contact(in, estimate_spheres(in)); }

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

#if LANES == 1
/* Whether a sphere's surface is exactly that far from a point, as it often is on a grid. False if the doubles round. */
CAROM_OUTLINE bool is_exactly_at(const float *sphere, const float point[3], float distance) {
    const float reach = distance + sphere[RADIUS];
    bool is_exact = is_exact_difference(distance, -sphere[RADIUS]);
    double total = 0;
    for (uint32_t k = 0; k < 3; k++) {
        const double offset = sphere[k] - point[k], square = offset * offset, sum = total + square;
        is_exact &= is_exact_difference(sphere[k], point[k]) && sum - total == square && sum - square == total;
        total = sum;
    }
    return is_exact && total == (double)reach * reach;
}

/* The distance from a point to a valid sphere, rounded up. The gap in doubles is off by at most five roundings of the
 * length. It is uncertain on overflow, and where a float lies that near to the gap without being it. */
CAROM_INLINE answer estimate_sphere_distance(const float *sphere, const float point[3]) {
    double offset[3];
    f64_offset(point, sphere, offset);
    const double length = sqrt(f64_dot(offset, offset)), gap = length - sphere[RADIUS], error = length * 0x1p-50;
    if (gap <= -error) return answer_of(true, true);
    const float nearest = (float)gap;
    const double left_over = gap - nearest;
    if (CAROM_RARELY(!(fabs(left_over) > error)))
        return with_time(answer_of(true, nearest >= 0 && is_exactly_at(sphere, point, nearest)), plus_zero(nearest));
    const float upward = round_upward(gap);
    return with_time(answer_of(true, upward < INFINITY), upward);
}
#endif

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

CAROM_INLINE outward_box sphere_faces_upward(const vfloat *sphere) {
    const vfloat radius = absolute(sphere[RADIUS]);
    return (outward_box){{sub(radius, sphere[X]), sub(radius, sphere[Y]), sub(radius, sphere[Z])},
                         {add(radius, sphere[X]), add(radius, sphere[Y]), add(radius, sphere[Z])}};
}

CAROM_INLINE answer bound_sphere_upward(const vfloat *in, uint32_t axes) {
    if (!ROUNDS_UPWARD) return construct_sphere_bounds(in, axes);
    const outward_box box = sphere_faces_upward(in);
    return finish_upward(is_valid_sphere(in), &box);
}

CAROM_INLINE answer bound_moving_sphere_upward(const vfloat *in, uint32_t axes) {
    if (!ROUNDS_UPWARD) return construct_moving_sphere_bounds(in, axes);
    outward_box box = sphere_faces_upward(in);
    extend_upward(&box, in + SPHERE_FIELDS);
    return finish_upward(both(are_finite(in, MOVING_SPHERE_FIELDS), at_most(zero(), in[RADIUS])), &box);
}

#endif
