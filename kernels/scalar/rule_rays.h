/* A shape, and a ray. */
#ifndef CAROM_SCALAR_RULE_RAYS_H
#define CAROM_SCALAR_RULE_RAYS_H

#include "first_time.h"
#include "rule_bounds.h"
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
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        center[k] = wide_difference(in[k], ray[RAY_ORIGIN + k]);
        direction[k] = widen(ray[RAY_DIRECTION + k]);
    }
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
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        low[k] = wide_difference(in[BOX_MIN + k], ray[RAY_ORIGIN + k]);
        high[k] = wide_difference(in[BOX_MAX + k], ray[RAY_ORIGIN + k]);
        direction[k] = widen(ray[RAY_DIRECTION + k]);
    }
    const answer estimate = miss_unless(valid, estimate_box_time(low, high, direction, ray[RAY_LIMIT]));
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

CAROM_OUTLINE answer rule_obb_ray(const vfloat *in) {
    span times;
    ray_in_obb(in, in + OBB_FIELDS, &times);
    return span_time(&times, in[OBB_FIELDS + RAY_LIMIT]);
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

CAROM_OUTLINE answer rule_plane_ray(const vfloat *in) {
    const vfloat *const ray = in + PLANE_FIELDS;
    const number height = height_above(in, ray + RAY_ORIGIN), rate = dot_of_floats(in, ray + RAY_DIRECTION);
    return miss_unless(both(is_valid_plane(in), is_valid_ray(ray)), crossing_time(&height, &rate, ray[RAY_LIMIT]));
}

/* Edge k runs from corner k to the next. */
typedef struct triangle_numbers {
    number edges[3][3], normal[3];
} triangle_numbers;

CAROM_OUTLINE void measure_triangle(const vfloat *corners, triangle_numbers *out) {
    for (size_t k = 0; k < 3; k++)
        offset_of(corners + 3 * k, corners + 3 * ((k + 1) % 3), 3, out->edges[k]);
    cross_3d(out->edges[0], out->edges[1], out->normal);
}

/* For a ray in a triangle's plane. A point of that plane is inside if its shadow along each axis is inside the
 * triangle's. Where that shadow is a segment or a point, its edges leave the whole line, and the bounding box the rest.
 * Faces 0 to 2 are the edges, if the triangle has an area. */
CAROM_OUTLINE void ray_along_triangle(const vfloat *corners, const triangle_numbers *triangle, const vfloat *ray,
                                      vmask valid, span *out) {
    start_span(valid, ray[RAY_LIMIT], out);
    number direction[3];
    numbers_of(ray + RAY_DIRECTION, direction);
    CAROM_KEEP_LOOP
    for (uint32_t edge = 0; edge < 3; edge++) {
        number offset[3], gaps[3], rates[3];
        offset_of(ray + RAY_ORIGIN, corners + (size_t)3 * edge, 3, offset);
        cross_3d(triangle->edges[edge], offset, gaps);
        cross_3d(triangle->edges[edge], direction, rates);
        CAROM_KEEP_LOOP
        for (uint32_t k = 0; k < 3; k++) {
            const sign turn = sign_of(triangle->normal[k]);
            const number gap = choose_number(turn.negative, negated(gaps[k]), gaps[k]);
            const number rate = choose_number(turn.negative, negated(rates[k]), rates[k]);
            out->known = unless(out->known, unless(out->open, turn.known));
            clip_span(out, gap, rate, opposite(both(is_zero(sign_of(gap)), is_zero(sign_of(rate)))), edge);
        }
    }
    vfloat box[BOX_FIELDS];
    bound_corners(corners, box);
    clip_to_box(out, ray + RAY_ORIGIN, ray + RAY_ORIGIN, direction, box);
}

/* A ray that crosses the plane is inside unless it passes left of one edge and right of another. Two triangles agree
 * on the side of an edge that they share, so no ray slips between them. */
CAROM_OUTLINE answer rule_triangle_ray(const vfloat *in) {
    const vfloat *const ray = in + TRIANGLE_FIELDS;
    const vmask valid = both(are_finite(in, TRIANGLE_FIELDS), is_valid_ray(ray));
    triangle_numbers triangle;
    measure_triangle(in, &triangle);
    number offset[3], direction[3], across[3];
    offset_of(in + TRIANGLE_A, ray + RAY_ORIGIN, 3, offset);
    numbers_of(ray + RAY_DIRECTION, direction);
    cross_3d(offset, direction, across);
    const number height = dot_of(triangle.normal, offset), rate = dot_of(triangle.normal, direction);
    const number first = dot_of(triangle.edges[0], across), last = dot_of(triangle.edges[2], across);
    const sign sides[3] = {sign_of(first), sign_of(minus(minus(rate, first), last)), sign_of(last)};
    const vmask left = either(either(sides[0].positive, sides[1].positive), sides[2].positive);
    const vmask right = either(either(sides[0].negative, sides[1].negative), sides[2].negative);
    const sign start = sign_of(height), closing = sign_of(rate);

    answer through = crossing_time(&height, &rate, ray[RAY_LIMIT]);
    const vmask known = both(both(sides[0].known, sides[1].known), both(sides[2].known, is_not_zero(closing)));
    through.sure = unless(through.sure, unless(through.hit, known));
    through = miss_unless(unless(valid, both(left, right)), through);
    const vmask in_plane = unless(both(is_zero(start), is_zero(closing)), through.sure);
    if (!any(in_plane)) return through;
    span times;
    ray_along_triangle(in, &triangle, ray, in_plane, &times);
    answer along = span_time(&times, ray[RAY_LIMIT]);
    along.sure = both(along.sure, in_plane);
    return or_else(through, along);
}

#endif
