/* A triangle, and a ray. */
#ifndef CAROM_SCALAR_RULE_TRIANGLE_RAYS_H
#define CAROM_SCALAR_RULE_TRIANGLE_RAYS_H

#include "rule_bounds.h"
#include "rule_rays.h"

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
CAROM_OUTLINE answer triangle_time(const vfloat *in, vmask valid) {
    const vfloat *const ray = in + TRIANGLE_FIELDS;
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

/* The same in plain double, for a ray that clearly crosses the plane. A triple product is off by at most 8 * 2^-53 of
 * the product of its vectors' sizes, and the sizes of two edges multiply to at most a quarter of the square of their
 * sum. */
CAROM_INLINE answer estimate_triangle_time(const vfloat *in) {
    const vfloat *const ray = in + TRIANGLE_FIELDS;
    vdouble ab[3], ca[3], offset[3], direction[3], normal[3], across[3];
    wide_offset(in + TRIANGLE_A, in + TRIANGLE_B, ab);
    wide_offset(in + TRIANGLE_C, in + TRIANGLE_A, ca);
    wide_offset(in + TRIANGLE_A, ray + RAY_ORIGIN, offset);
    wide_vector(ray + RAY_DIRECTION, direction);
    wide_cross_3d(ca, ab, normal);
    wide_cross_3d(offset, direction, across);
    const vdouble height = wide_dot(normal, offset), rate = wide_dot(normal, direction);
    const vdouble first = wide_dot(ab, across), last = wide_dot(ca, across),
                  middle = wide_sub(wide_sub(rate, first), last);

    const vdouble edges = wide_add(wide_size(ab, 3), wide_size(ca, 3)), area = wide_mul(edges, edges);
    const vdouble distance = wide_size(offset, 3), speed = wide_size(direction, 3);
    const vdouble bound = wide_scale(wide_mul(wide_mul(edges, speed), wide_add(edges, distance)), 0x1p-49);
    const vdouble least = wide_minimum(wide_minimum(first, middle), last),
                  most = wide_maximum(wide_maximum(first, middle), last);
    const vdouble inside = wide_maximum(least, wide_scale(most, -1));
    const vmask accurate = both(survives(height, wide_mul(area, distance)), survives(rate, wide_mul(area, speed)));
    answer time = estimate_crossing_time(height, rate, ray[RAY_LIMIT]);
    time.sure = both(time.sure, both(accurate, wide_less(bound, inside)));
    return miss_unless(opposite(wide_less(inside, wide_scale(bound, -1))), time);
}

CAROM_OUTLINE answer rule_triangle_ray(const vfloat *in) {
    const vmask valid = both(are_finite(in, TRIANGLE_FIELDS), is_valid_ray(in + TRIANGLE_FIELDS));
    const answer estimate = miss_unless(valid, estimate_triangle_time(in));
    if (all(estimate.sure)) return estimate;
    return or_else(estimate, triangle_time(in, opposite(estimate.sure)));
}

#endif
