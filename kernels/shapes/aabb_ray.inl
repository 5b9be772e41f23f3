/* A ray against a box, and two moving boxes, by the slab method of Kay and Kajiya, "Ray Tracing Complex Scenes" (1986).
 * Each problem comes down to a point t * velocity, which is inside while low <= t * velocity <= high on each axis. */
#ifndef CAROM_SHAPES_AABB_RAY_INL
#define CAROM_SHAPES_AABB_RAY_INL

#include "aabb.inl"
#include "ray.inl"

/* The time of entry in plain doubles, which is certain where the times of entering and leaving differ by more than the
 * tolerance. The caller makes that at least four times the relative error of a time, which comes from its two arguments
 * and two roundings.
 *
 * A time of 0 / 0 belongs to a point that rests on a face, and the NaN is dropped. A flat box is entered and left at
 * the same time, so for a certain hit each axis's entry is compared only with the exits of the other two. */
CAROM_INLINE answer estimate_box_time(const vdouble low[3], const vdouble high[3], const vdouble velocity[3],
                                      double tolerance, vfloat limit) {
    vdouble enters[3], leaves[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vdouble scale = f64_div(f64_splat(1), velocity[k]);
        const vmask backward = f64_less(scale, f64_splat(0));
        enters[k] = f64_maximum(f64_mul(f64_choose(backward, high[k], low[k]), scale), f64_splat(0));
        leaves[k] = f64_minimum(f64_mul(f64_choose(backward, low[k], high[k]), scale), widen(limit));
    }
    const vdouble enter = f64_maximum(f64_maximum(enters[X], enters[Y]), enters[Z]);
    const vdouble leave = f64_minimum(f64_minimum(leaves[X], leaves[Y]), leaves[Z]);
    const vmask misses = f64_less(f64_minimum(leave, f64_splat(DBL_MAX)), f64_scale(enter, 1 - tolerance));
    vmask hit = not(misses);
    if (!any(hit)) return time_answer(never(), always(), enter, limit);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vdouble others = f64_minimum(leaves[(k + 1) % 3], leaves[(k + 2) % 3]);
        hit = both(hit, f64_at_most(f64_scale(enters[k], 1 + tolerance), others));
    }
    return time_answer(hit, either(hit, misses), enter, limit);
}

/* Keeps the times at which box a, moving, touches box b. Face 2k is b's low face on axis k, and 2k + 1 its high one. */
CAROM_OUTLINE void clip_to_box(time_interval *times, const vfloat a_min[3], const vfloat a_max[3],
                               const number velocity[3], const vfloat *b) {
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat b_min = b[BOX_MIN + k], b_max = b[BOX_MAX + k];
        clip_interval(times, difference(b_min, a_max[k]), velocity[k], both(is_finite(b_min), is_finite(a_max[k])),
                      2 * k);
        clip_interval(times, difference(a_min[k], b_max), negated(velocity[k]),
                      both(is_finite(a_min[k]), is_finite(b_max)), 2 * k + 1);
    }
}

/* The exact times at which a ray is in a box. */
CAROM_INLINE void ray_in_box(const vfloat *box, const vfloat *ray, vmask valid, time_interval *out) {
    number direction[3];
    number_vector(ray + RAY_DIRECTION, direction);
    start_interval(valid, ray[RAY_LIMIT], out);
    clip_to_box(out, ray + RAY_ORIGIN, ray + RAY_ORIGIN, direction, box);
}

/* The slab test in float. Each time is off by 3u of itself (a difference, a reciprocal and a product), or by 6u where 1
 * / direction is subnormal. An axis is left out, by giving it a scale of NaN, if 1 / direction would overflow, or if
 * the origin is so large that a difference could. */
CAROM_INLINE answer filter_box_ray(const vfloat *in, uint32_t axes) {
    const vfloat *const ray = in + BOX_FIELDS;
    vfloat enter = zero(), leave = ray[RAY_LIMIT];
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++) {
        const vfloat origin = ray[RAY_ORIGIN + k], direction = ray[RAY_DIRECTION + k];
        const vmask invertible = either(equal(direction, zero()), at_most(splat(FLT_MIN), absolute(direction)));
        const vmask usable = both(invertible, less(absolute(origin), splat(0x1p100f))), backward = has_sign(direction);
        const vfloat scale = add(divide(splat(1), direction), zero_or_nan(usable));
        enter = maximum(mul(sub(choose(backward, in[BOX_MAX + k], in[BOX_MIN + k]), origin), scale), enter);
        leave = minimum(mul(sub(choose(backward, in[BOX_MIN + k], in[BOX_MAX + k]), origin), scale), leave);
    }
    return certain_miss(less(add_product(splat(FLT_MIN), leave, splat(1 + 0x1p-20f)), enter));
}

CAROM_OUTLINE answer predicate_box_ray(const vfloat *in) {
    const vfloat *const ray = in + BOX_FIELDS;
    const vmask valid = both(is_valid_box(in, 3), is_valid_ray(ray));
    vdouble low[3], high[3], direction[3];
    f64_offset(ray + RAY_ORIGIN, in + BOX_MIN, low);
    f64_offset(ray + RAY_ORIGIN, in + BOX_MAX, high);
    f64_vector(ray + RAY_DIRECTION, direction);
    const answer estimate = miss_unless(valid, estimate_box_time(low, high, direction, 0x1p-49, ray[RAY_LIMIT]));
    if (all(estimate.certain)) return estimate;
    time_interval times;
    ray_in_box(in, ray, not(estimate.certain), &times);
    return or_else(estimate, entry_time(&times, ray[RAY_LIMIT]));
}

/* Two moving boxes miss if their relative move does not close the gap on some axis. Rounding keeps the order of two
 * differences, so there is no error to bound. */
CAROM_INLINE answer filter_boxes_sweep(const vfloat *in, uint32_t axes) {
    const vfloat *const a = in, *const b = in + MOVING_BOX_FIELDS;
    vmask misses = never();
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++) {
        const vfloat move = sub(a[BOX_FIELDS + k], b[BOX_FIELDS + k]);
        misses = either(misses, less(maximum(move, zero()), sub(b[BOX_MIN + k], a[BOX_MAX + k])));
        misses = either(misses, less(sub(b[BOX_MAX + k], a[BOX_MIN + k]), minimum(move, zero())));
    }
    return certain_miss(misses);
}

CAROM_OUTLINE answer predicate_boxes_sweep(const vfloat *in) {
    const vfloat *const a = in, *const b = in + MOVING_BOX_FIELDS;
    const vfloat *const a_move = a + BOX_FIELDS, *const b_move = b + BOX_FIELDS;
    const vmask valid =
        both(both(is_valid_box(a, 3), is_valid_box(b, 3)), both(are_finite(a_move, 3), are_finite(b_move, 3)));
    vdouble low[3], high[3], velocity[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        low[k] = f64_difference(b[BOX_MIN + k], a[BOX_MAX + k]);
        high[k] = f64_difference(b[BOX_MAX + k], a[BOX_MIN + k]);
        velocity[k] = f64_difference(a_move[k], b_move[k]);
    }
    const answer estimate = miss_unless(valid, estimate_box_time(low, high, velocity, 0x1p-49, splat(1)));
    if (all(estimate.certain)) return estimate;

    number move[3];
    number_offset(b_move, a_move, move);
    time_interval times;
    start_interval(not(estimate.certain), splat(1), &times);
    clip_to_box(&times, a + BOX_MIN, a + BOX_MAX, move, b);
    return or_else(estimate, entry_time(&times, splat(1)));
}

#endif
