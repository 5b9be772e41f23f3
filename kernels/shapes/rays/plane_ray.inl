/* A ray against a plane. */
#ifndef CAROM_SHAPES_PLANE_RAY_INL
#define CAROM_SHAPES_PLANE_RAY_INL

#include "../primitives/plane.inl"
#include "../primitives/ray.inl"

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

/* The time -height / rate in plain double, where both arguments are within 2^-30 of themselves. That error is far less
 * than half an ulp of a float, so a time that rounds to a float below the limit is below it, and likewise above. A time
 * that rounds to the limit or to 0 is left uncertain. */
CAROM_INLINE answer estimate_crossing_time(vdouble height, vdouble rate, vfloat limit) {
    const vfloat t = negative(narrow(f64_div(height, rate)));
    const vmask hit = both(less(zero(), t), less(t, limit)), misses = either(less(t, zero()), less(limit, t));
    return with_time(answer_of(hit, either(hit, misses)), choose(hit, t, splat(INFINITY)));
}

/* Whether a . b - c is at least 2^-21 of the sum of the sizes of its products. Float can tell, as it is off by at most
 * 2^-22 of that sum, and the floor covers underflow. Nothing is loose, since this chooses the stage that gives t. */
CAROM_INLINE vmask dot_cancels_little(const vfloat a[3], const vfloat b[3], vfloat c) {
    const vfloat terms[3] = {mul(a[X], b[X]), mul(a[Y], b[Y]), mul(a[Z], b[Z])};
    const vfloat result = sub(add(add(terms[X], terms[Y]), terms[Z]), c);
    return less(maximum(splat(FLT_MIN), mul(f32_l1_norm(terms, 3), splat(0x1p-20f))), absolute(result));
}

/* is_exact_difference for doubles. */
CAROM_INLINE vmask f64_is_exact_difference(vdouble a, vdouble b) {
    const vdouble rounded = f64_sub(a, b);
    const vdouble lost[2] = {f64_sub(f64_add(rounded, b), a), f64_sub(f64_sub(a, rounded), b)};
    return f64_at_most(f64_l1_norm(lost, 2), f64_splat(0));
}

/* Each dot product is off by at most 2^-52 of the sum of the sizes of its products. A normal that is 0 or not finite is
 * never accurate, and a distance that is not finite gives no hit. The filter knows the rays that run beside a plane.
 *
 * On a grid, the height and the rate are exact, and the rate is short enough to be multiplied by the limit. That
 * decides a ray that starts or ends on the plane. */
CAROM_ESTIMATE answer estimate_plane_ray(const vfloat *in) {
    const vfloat *const ray = in + PLANE_FIELDS;
    vdouble normal[3], origin[3], direction[3];
    f64_vector(in, normal);
    f64_vector(ray + RAY_ORIGIN, origin);
    f64_vector(ray + RAY_DIRECTION, direction);
    const vdouble along_normal = f64_dot(normal, origin), distance = widen(in[PLANE_DISTANCE]), none = f64_splat(0);
    const vdouble height = f64_sub(along_normal, distance), rate = f64_dot(normal, direction);
    answer time = estimate_crossing_time(height, rate, ray[RAY_LIMIT]);
    time.certain = both(time.certain, both(dot_cancels_little(in, ray + RAY_ORIGIN, in[PLANE_DISTANCE]),
                                           dot_cancels_little(in, ray + RAY_DIRECTION, zero())));
    if (all(time.certain)) return time;
    const vmask on_grid =
        both(fits_grid(in, 3, 14), both(fits_grid(ray + RAY_ORIGIN, 3, 23), fits_grid(ray + RAY_DIRECTION, 3, 14)));
    const vmask exact = and_not(both(on_grid, f64_is_exact_difference(along_normal, distance)), is_zero_vector(in));
    const vdouble last = f64_add(height, f64_mul(widen(ray[RAY_LIMIT]), rate));
    const vmask hit = either(f64_at_most(f64_absolute(height), none), f64_at_most(f64_mul(height, last), none));
    const vmask is_valid = at_most(zero(), ray[RAY_LIMIT]);
    time = or_else(time, time_answer(both(hit, is_valid), exact, f64_div(f64_scale(height, -1), rate), ray[RAY_LIMIT]));
    return all(time.certain) ? time : miss_unless(not(filter_plane_ray(in, 3).certain), time);
}

CAROM_OUTLINE answer solve_plane_ray(const vfloat *in) {
    const vfloat *const ray = in + PLANE_FIELDS;
    const number height = height_above(in, ray + RAY_ORIGIN), rate = dot_of_floats(in, ray + RAY_DIRECTION);
    return miss_unless(both(is_valid_plane(in), is_valid_ray(ray)), crossing_time(&height, &rate, ray[RAY_LIMIT]));
}

CAROM_OUTLINE answer predicate_plane_ray(const vfloat *in) {
    return estimate_or_solve(estimate_plane_ray, solve_plane_ray, in);
}

#endif
