/* A ray against a plane. */
#ifndef CAROM_SHAPES_PLANE_RAY_INL
#define CAROM_SHAPES_PLANE_RAY_INL

#include "plane.inl"
#include "ray.inl"

/* The ray misses if both its ends are on one side of the plane. Where the limit is above 1, and perhaps infinite, the
 * far end's depth is divided by it, which keeps its sign.
 *
 * Let K be the sum of the 1-norms of the origin and of the move so scaled. The far end is off by at most 6u K. Near the
 * plane, |distance| is no larger than the other terms, so each depth is off by at most 14u |normal|_1 K. The magnitude
 * is doubled, so that it overflows before a depth does. */
CAROM_INLINE answer filter_plane_ray(const vfloat *in, uint32_t axes) {
    const vfloat *const ray = in + PLANE_FIELDS;
    const vfloat start_share = minimum(divide(splat(1), absolute(ray[RAY_LIMIT])), splat(1));
    vfloat move[3], back_to_start[3], back_to_end[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++) {
        move[k] = mul(ray[RAY_DIRECTION + k], minimum(ray[RAY_LIMIT], splat(1)));
        back_to_start[k] = negative(ray[RAY_ORIGIN + k]);
        back_to_end[k] = sub(mul(back_to_start[k], start_share), move[k]);
    }
    const vfloat size = add(add(f32_l1_norm(back_to_start, axes), f32_l1_norm(move, axes)), splat(UNDERFLOW_FLOOR));
    const vfloat first = f32_add_dot(in[PLANE_DISTANCE], in, back_to_start, axes);
    const vfloat last = f32_add_dot(mul(in[PLANE_DISTANCE], start_share), in, back_to_end, axes);
    const vfloat clearance = maximum(minimum(first, last), negative(maximum(first, last)));
    return certain_miss(less(error_bound(mul(f32_l1_norm(in, axes), add(size, size)), 8), clearance));
}

/* The exact time at which height + t * rate is 0. There is one if the ray starts on the plane, or if it moves toward
 * the plane and does not end on the side where it started. */
CAROM_OUTLINE answer crossing_time(const number *height, const number *rate, vfloat limit) {
    const time_fraction end = time_fraction_of(limit);
    const number fall = negated(*rate);
    const sign first = sign_of(*height), closing = sign_of(*rate);
    const sign last = sign_of(minor_of(height, &end.rate, &end.gap, &fall));
    const vmask toward = either(both(first.positive, closing.negative), both(first.negative, closing.positive));
    const vmask crosses = and_not(toward, on_one_side(first, last));
    const vmask accurate = both(last.known, both(is_accurate(*height), is_accurate(*rate)));
    const vmask certain = either(is_zero(first), and_not(both(first.known, closing.known), and_not(crosses, accurate)));
    const vdouble t = f64_div(value_of(*height), value_of(fall));
    return time_answer(either(is_zero(first), crosses), certain, t, limit);
}

/* The time -height / rate in plain double, where both arguments are within 2^-30 of themselves. It is certain unless
 * the time is too near the limit to tell. */
CAROM_INLINE answer estimate_crossing_time(vdouble height, vdouble rate, vfloat limit) {
    const vdouble t = f64_div(f64_scale(height, -1), rate);
    const vmask hit = both(f64_at_most(f64_splat(0), t), f64_less(f64_scale(t, 1 + 0x1p-28), widen(limit)));
    const vmask misses = either(f64_less(t, f64_splat(0)), f64_less(widen(limit), f64_scale(t, 1 - 0x1p-28)));
    return time_answer(hit, either(hit, misses), t, limit);
}

CAROM_OUTLINE answer predicate_plane_ray(const vfloat *in) {
    const vfloat *const ray = in + PLANE_FIELDS;
    vdouble normal[3], origin[3], direction[3];
    f64_vector(in, normal);
    f64_vector(ray + RAY_ORIGIN, origin);
    f64_vector(ray + RAY_DIRECTION, direction);
    const vdouble above = f64_sub(f64_dot(normal, origin), widen(in[PLANE_DISTANCE])),
                  closing = f64_dot(normal, direction);
    answer estimate = estimate_crossing_time(above, closing, ray[RAY_LIMIT]);
    estimate.certain = both(estimate.certain, both(cancels_little(above, f64_absolute_dot(normal, origin)),
                                                   cancels_little(closing, f64_absolute_dot(normal, direction))));
    estimate = miss_unless(both(is_valid_plane(in), is_valid_ray(ray)), estimate);
    if (all(estimate.certain)) return estimate;
    const number height = height_above(in, ray + RAY_ORIGIN), rate = dot_of_floats(in, ray + RAY_DIRECTION);
    return or_else(estimate, crossing_time(&height, &rate, ray[RAY_LIMIT]));
}

#endif
