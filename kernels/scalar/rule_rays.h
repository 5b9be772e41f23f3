/* A sphere, a box or a plane, and a ray. */
#ifndef CAROM_SCALAR_RULE_RAYS_H
#define CAROM_SCALAR_RULE_RAYS_H

#include "first_time.h"
#include "rule_obbs.h"
#include "rule_planes.h"

CAROM_INLINE vmask is_valid_ray(const vfloat *ray) {
    return both(are_finite(ray, RAY_LIMIT), at_most(zero(), ray[RAY_LIMIT]));
}

CAROM_INLINE void ray_approach(const vfloat *sphere, const vfloat *ray, approach *out) {
    const number radius = number_of(sphere[RADIUS]);
    number center[3], direction[3];
    offset_of(ray + RAY_ORIGIN, sphere, 3, center);
    numbers_of(ray + RAY_DIRECTION, direction);
    approach_sphere(center, direction, &radius, out);
}

CAROM_OUTLINE answer rule_sphere_ray(const vfloat *in) {
    const vfloat *const ray = in + SPHERE_FIELDS;
    const vmask valid = both(is_valid_sphere(in), is_valid_ray(ray));
    vdouble center[3], direction[3];
    wide_offset(ray + RAY_ORIGIN, in, center);
    wide_vector(ray + RAY_DIRECTION, direction);
    const answer estimate =
        miss_unless(valid, estimate_sphere_time(center, direction, widen(in[RADIUS]), ray[RAY_LIMIT]));
    if (all(estimate.sure)) return estimate;
    approach path;
    ray_approach(in, ray, &path);
    return or_else(estimate, sphere_time(&path, ray[RAY_LIMIT]));
}

CAROM_INLINE void ray_in_box(const vfloat *box, const vfloat *ray, vmask valid, span *out) {
    number direction[3];
    numbers_of(ray + RAY_DIRECTION, direction);
    start_span(valid, ray[RAY_LIMIT], out);
    clip_to_box(out, ray + RAY_ORIGIN, ray + RAY_ORIGIN, direction, box);
}

CAROM_OUTLINE answer rule_box_ray(const vfloat *in) {
    const vfloat *const ray = in + BOX_FIELDS;
    const vmask valid = both(is_valid_box(in, 3), is_valid_ray(ray));
    vdouble low[3], high[3], direction[3];
    wide_offset(ray + RAY_ORIGIN, in + BOX_MIN, low);
    wide_offset(ray + RAY_ORIGIN, in + BOX_MAX, high);
    wide_vector(ray + RAY_DIRECTION, direction);
    const answer estimate = miss_unless(valid, estimate_box_time(low, high, direction, 0x1p-49, ray[RAY_LIMIT]));
    if (all(estimate.sure)) return estimate;
    span times;
    ray_in_box(in, ray, opposite(estimate.sure), &times);
    return or_else(estimate, span_time(&times, ray[RAY_LIMIT]));
}

/* The faces are numbered as in clip_to_box. */
CAROM_OUTLINE void ray_in_obb(const vfloat *box, const vfloat *ray, span *out) {
    const answer valid = rule_valid_obb(box);
    start_span(both(valid.hit, is_valid_ray(ray)), ray[RAY_LIMIT], out);
    out->known = valid.sure;
    number offset[3], center[3];
    offset_of(ray + RAY_ORIGIN, box, 3, offset);
    along_obb_axes(box, offset, center);
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        const number half_size = number_of(box[OBB_HALF_SIZE + k]);
        const number rate = dot_of_floats(obb_axis(box, k), ray + RAY_DIRECTION);
        clip_span(out, minus(center[k], half_size), rate, always(), 2 * k);
        clip_span(out, negated(plus(center[k], half_size)), negated(rate), always(), 2 * k + 1);
    }
}

/* Each dot product is off by at most 4 * 2^-53 of the sum of the sizes of its terms. Where little of that cancels, the
 * arguments of estimate_box_time are within 2^-31 of themselves. */
CAROM_INLINE answer estimate_obb_time(const vfloat *box, const vfloat *ray) {
    vdouble volume, offset[3], direction[3], low[3], high[3], rates[3];
    vmask accurate = estimate_obb_volume(box, &volume);
    wide_offset(ray + RAY_ORIGIN, box, offset);
    wide_vector(ray + RAY_DIRECTION, direction);
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        vdouble axis[3];
        wide_vector(obb_axis(box, k), axis);
        const vdouble center = wide_dot(axis, offset), half_size = widen(box[OBB_HALF_SIZE + k]);
        low[k] = wide_sub(center, half_size);
        high[k] = wide_add(center, half_size);
        rates[k] = wide_dot(axis, direction);
        const vdouble nearer = wide_minimum(wide_absolute(low[k]), wide_absolute(high[k]));
        accurate = both(accurate, both(survives(nearer, wide_dot_size(axis, offset)),
                                       survives(rates[k], wide_dot_size(axis, direction))));
    }
    answer time = estimate_box_time(low, high, rates, 0x1p-28, ray[RAY_LIMIT]);
    time.sure = both(time.sure, accurate);
    return miss_unless(both(has_valid_obb_fields(box), is_valid_ray(ray)), time);
}

CAROM_OUTLINE answer rule_obb_ray(const vfloat *in) {
    const answer estimate = estimate_obb_time(in, in + OBB_FIELDS);
    if (all(estimate.sure)) return estimate;
    span times;
    ray_in_obb(in, in + OBB_FIELDS, &times);
    return or_else(estimate, span_time(&times, in[OBB_FIELDS + RAY_LIMIT]));
}

/* When height + t * rate is 0: at the start, or if the other end of the ray is not on the same side. */
CAROM_OUTLINE answer crossing_time(const number *height, const number *rate, vfloat limit) {
    const moment end = moment_of(limit);
    const number fall = negated(*rate);
    const sign first = sign_of(*height), closing = sign_of(*rate);
    const sign last = sign_of(minor_of(height, &end.rate, &end.gap, &fall));
    const vmask toward = either(both(first.positive, closing.negative), both(first.negative, closing.positive));
    const vmask crosses = unless(toward, on_one_side(first, last));
    const vmask accurate = both(last.known, both(is_accurate(*height), is_accurate(*rate)));
    const vmask sure = either(is_zero(first), unless(both(first.known, closing.known), unless(crosses, accurate)));
    const vdouble t = wide_div(value_of(*height), value_of(fall));
    return timed(either(is_zero(first), crosses), sure, t, limit);
}

/* The time -height / rate, where each is within 2^-30 of itself, and the lanes in which that is clearly in reach or
 * not. */
CAROM_INLINE answer estimate_crossing_time(vdouble height, vdouble rate, vfloat limit) {
    const vdouble t = wide_div(wide_scale(height, -1), rate);
    const vmask hit = both(wide_at_most(wide_splat(0), t), wide_less(wide_scale(t, 1 + 0x1p-28), widen(limit)));
    const vmask misses = either(wide_less(t, wide_splat(0)), wide_less(widen(limit), wide_scale(t, 1 - 0x1p-28)));
    return timed(hit, either(hit, misses), t, limit);
}

CAROM_OUTLINE answer rule_plane_ray(const vfloat *in) {
    const vfloat *const ray = in + PLANE_FIELDS;
    vdouble normal[3], origin[3], direction[3];
    wide_vector(in, normal);
    wide_vector(ray + RAY_ORIGIN, origin);
    wide_vector(ray + RAY_DIRECTION, direction);
    const vdouble above = wide_sub(wide_dot(normal, origin), widen(in[PLANE_DISTANCE])),
                  closing = wide_dot(normal, direction);
    answer estimate = estimate_crossing_time(above, closing, ray[RAY_LIMIT]);
    estimate.sure = both(estimate.sure, both(survives(above, wide_dot_size(normal, origin)),
                                             survives(closing, wide_dot_size(normal, direction))));
    estimate = miss_unless(both(is_valid_plane(in), is_valid_ray(ray)), estimate);
    if (all(estimate.sure)) return estimate;
    const number height = height_above(in, ray + RAY_ORIGIN), rate = dot_of_floats(in, ray + RAY_DIRECTION);
    return or_else(estimate, crossing_time(&height, &rate, ray[RAY_LIMIT]));
}

#endif
