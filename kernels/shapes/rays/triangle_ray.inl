/* A ray against a triangle. */
#ifndef CAROM_SHAPES_TRIANGLE_RAY_INL
#define CAROM_SHAPES_TRIANGLE_RAY_INL

#include "../primitives/triangle.inl"
#include "aabb_ray.inl"
#include "plane_ray.inl"
#include "triangle_ray_ties.inl"

/* Projected to the plane of two axes, the ray's line misses if all corners are on one side of it. Each side is off by
 * at most 3u |direction|_1 |corner - origin|_1. */
CAROM_INLINE vmask misses_in_projection(const vfloat *in, size_t first_axis, size_t second_axis) {
    const vfloat *const origin = in + TRIANGLE_FIELDS + RAY_ORIGIN, *const along = in + TRIANGLE_FIELDS + RAY_DIRECTION;
    const vfloat direction[2] = {along[first_axis], along[second_axis]};
    vfloat sides[3], size = zero();
    CAROM_UNROLL
    for (size_t corner = 0; corner < 3; corner++) {
        const vfloat offset[2] = {sub(in[3 * corner + first_axis], origin[first_axis]),
                                  sub(in[3 * corner + second_axis], origin[second_axis])};
        sides[corner] = f32_cross_2d(direction, offset);
        size = add(size, f32_l1_norm(offset, 2));
    }
    const vfloat least = minimum(minimum(sides[0], sides[1]), sides[2]),
                 most = maximum(maximum(sides[0], sides[1]), sides[2]);
    const vfloat speed = mul(f32_l1_norm(direction, 2), splat(2));
    return less(error_bound(mul(size, speed), 2), maximum(least, sub(zero(), most)));
}

CAROM_INLINE answer filter_flat_triangle_ray(const vfloat *in) { return certain_miss(misses_in_projection(in, X, Y)); }

/* A second float filter, for where every side of filter_triangle_ray is 0: a ray in the triangle's plane, a ray with no
 * direction, or a triangle that is a point. It tries each projection, and then the triangle's bounds. */
CAROM_OUTLINE vmask misses_edge_on(const vfloat *in) {
    vmask misses = never();
    CAROM_KEEP_LOOP
    for (size_t axis = 0; axis < 3; axis++) {
        misses = either(misses, misses_in_projection(in, axis, axis == Z ? X : axis + 1));
        if (all(misses)) return misses;
    }
    vfloat box_and_ray[BOX_FIELDS + RAY_FIELDS];
    bound_corners(in, box_and_ray);
    CAROM_UNROLL
    for (uint32_t k = 0; k < RAY_FIELDS; k++)
        box_and_ray[BOX_FIELDS + k] = in[TRIANGLE_FIELDS + k];
    return either(misses, filter_box_ray(box_and_ray, 3).certain);
}

/* The ray's line misses if it passes left of one edge and right of another, as in triangle_time. A side is a triple
 * product, which is off by at most 10u of the product of its vectors' lengths. With E^2 the sum of the squares of two
 * edges, the third side is then off by at most 20u |direction| E sqrt(|offset|^2 + E^2). Floors under E and the speed
 * cover underflow, and a ceiling on the speed lets nothing overflow unseen. */
CAROM_INLINE answer filter_triangle_ray(const vfloat *in, uint32_t axes) {
    if (axes == 2) return filter_flat_triangle_ray(in);
    const vfloat *const ray = in + TRIANGLE_FIELDS, *const direction = ray + RAY_DIRECTION;
    vfloat ab[3], ca[3], offset[3], across[3], aside[3];
    f32_offset(in + TRIANGLE_A, in + TRIANGLE_B, ab);
    f32_offset(in + TRIANGLE_C, in + TRIANGLE_A, ca);
    f32_offset(in + TRIANGLE_A, ray + RAY_ORIGIN, offset);
    f32_cross(offset, direction, across);
    f32_cross(ab, direction, aside);
    const vfloat first = f32_dot(ab, across), last = f32_dot(ca, across);
    const vfloat middle = sub(sub(f32_dot(ca, aside), first), last);
    const vfloat least = minimum(minimum(first, middle), last), most = maximum(maximum(first, middle), last);
    const vfloat edges = f32_add_dot(f32_add_dot(splat(0x1p-60f), ab, ab, 3), ca, ca, 3),
                 length = f32_l1_norm(direction, 3);
    const vfloat speed = add(add(length, splat(0x1p-60f)), zero_or_nan(less(length, splat(0x1p60f))));
    const vfloat bound =
        mul(square_root(mul(edges, f32_add_dot(edges, offset, offset, 3))), mul(speed, splat(24 * 0x1p-24f)));
    return certain_miss(less(bound, minimum(most, negative(least))));
}

/* The exact times at which a ray in a triangle's plane is inside it. A point of that plane is inside if its projection
 * along each axis is inside the triangle's. Where the triangle projects to a segment or a point, its edges allow the
 * whole line, and the bounding box cuts off the rest. Faces 0 to 2 are the edges, if the triangle has an area. */
CAROM_OUTLINE void ray_along_triangle(const vfloat *corners, const triangle_numbers *triangle, const vfloat *ray,
                                      vmask valid, time_interval *out) {
    start_interval(valid, ray[RAY_LIMIT], out);
    number direction[3];
    number_vector(ray + RAY_DIRECTION, direction);
    CAROM_KEEP_LOOP
    for (uint32_t edge = 0; edge < 3; edge++) {
        number offset[3], gaps[3], rates[3];
        number_offset(ray + RAY_ORIGIN, corners + (size_t)3 * edge, offset);
        number_cross(triangle->edges[edge], offset, gaps);
        number_cross(triangle->edges[edge], direction, rates);
        CAROM_KEEP_LOOP
        for (uint32_t k = 0; k < 3; k++) {
            const sign turn = sign_of(triangle->normal[k]);
            const number gap = choose_number(turn.negative, negated(gaps[k]), gaps[k]);
            const number rate = choose_number(turn.negative, negated(rates[k]), rates[k]);
            out->known = and_not(out->known, and_not(out->remains, turn.known));
            clip_interval(out, gap, rate, not(both(is_zero(sign_of(gap)), is_zero(sign_of(rate)))), edge);
        }
    }
    vfloat box[BOX_FIELDS];
    bound_corners(corners, box);
    clip_to_box(out, ray + RAY_ORIGIN, ray + RAY_ORIGIN, direction, box);
}

/* A ray that crosses the plane is inside unless it passes left of one edge and right of another. Two triangles agree
 * on the side of an edge that they share, so no ray slips between them. */
CAROM_OUTLINE answer time_through_triangle(const vfloat *in, const triangle_numbers *triangle, vmask valid,
                                           vmask *in_plane) {
    const vfloat *const ray = in + TRIANGLE_FIELDS;
    number offset[3], direction[3], across[3];
    number_offset(in + TRIANGLE_A, ray + RAY_ORIGIN, offset);
    number_vector(ray + RAY_DIRECTION, direction);
    number_cross(offset, direction, across);
    const number height = number_dot(triangle->normal, offset), rate = number_dot(triangle->normal, direction);
    const number first = number_dot(triangle->edges[0], across), last = number_dot(triangle->edges[2], across);
    const sign sides[3] = {sign_of(first), sign_of(minus(minus(rate, first), last)), sign_of(last)};
    const vmask left = either(either(sides[0].positive, sides[1].positive), sides[2].positive);
    const vmask right = either(either(sides[0].negative, sides[1].negative), sides[2].negative);
    const sign start = sign_of(height), closing = sign_of(rate);

    answer through = crossing_time(&height, &rate, ray[RAY_LIMIT]);
    const vmask known = both(both(sides[0].known, sides[1].known), both(sides[2].known, is_not_zero(closing)));
    through.certain = and_not(through.certain, and_not(through.hit, known));
    through = miss_unless(and_not(valid, both(left, right)), through);
    *in_plane = and_not(both(is_zero(start), is_zero(closing)), through.certain);
    return through;
}

CAROM_OUTLINE answer triangle_time(const vfloat *in, vmask valid) {
    const vfloat *const ray = in + TRIANGLE_FIELDS;
    triangle_numbers triangle;
    vmask in_plane;
    measure_triangle(in, &triangle);
    const answer through = time_through_triangle(in, &triangle, valid, &in_plane);
    if (!any(in_plane)) return through;
    time_interval times;
    ray_along_triangle(in, &triangle, ray, in_plane, &times);
    answer along = entry_time(&times, ray[RAY_LIMIT]);
    along.certain = both(along.certain, in_plane);
    return or_else(through, along);
}

/* A ray and the plane of a triangle, in plain doubles. The ray is in the plane when height + t * rate is 0. */
typedef struct triangle_crossing {
    vdouble ab[3], ca[3], offset[3], direction[3], normal[3], height, rate;
    vdouble edges, distance, speed; /* the 1-norms of both edges together, of the offset and of the direction */
    vmask has_accurate_height, has_accurate_rate; /* within 2^-30 of themselves */
} triangle_crossing;

/* A triple product is off by at most 8 * 2^-53 of the product of its vectors' 1-norms, and the norms of two edges
 * multiply to at most a quarter of the square of their sum. */
CAROM_INLINE void measure_crossing(const vfloat *in, triangle_crossing *out) {
    const vfloat *const ray = in + TRIANGLE_FIELDS;
    f64_offset(in + TRIANGLE_A, in + TRIANGLE_B, out->ab);
    f64_offset(in + TRIANGLE_C, in + TRIANGLE_A, out->ca);
    f64_offset(in + TRIANGLE_A, ray + RAY_ORIGIN, out->offset);
    f64_vector(ray + RAY_DIRECTION, out->direction);
    f64_cross(out->ca, out->ab, out->normal);
    out->height = f64_dot(out->normal, out->offset);
    out->rate = f64_dot(out->normal, out->direction);
    out->edges = f64_add(f64_l1_norm(out->ab, 3), f64_l1_norm(out->ca, 3));
    out->distance = f64_l1_norm(out->offset, 3);
    out->speed = f64_l1_norm(out->direction, 3);
    const vdouble area = f64_mul(out->edges, out->edges);
    out->has_accurate_height = cancels_little(out->height, f64_mul(area, out->distance));
    out->has_accurate_rate = cancels_little(out->rate, f64_mul(area, out->speed));
}

/* The time at which the ray crosses the triangle's plane, inside the triangle or not. */
CAROM_INLINE answer estimate_plane_of_triangle(const triangle_crossing *path, vfloat limit) {
    answer time = estimate_crossing_time(path->height, path->rate, limit);
    time.certain = both(time.certain, both(path->has_accurate_height, path->has_accurate_rate));
    return time;
}

/* triangle_time in plain double, for a ray that clearly crosses the plane. The sides are triple products too. plane
 * gets the time at the plane, inside the triangle or not. */
CAROM_INLINE answer estimate_triangle_time(const vfloat *in, answer *plane) {
    triangle_crossing path;
    measure_crossing(in, &path);
    vdouble across[3];
    f64_cross(path.offset, path.direction, across);
    const vdouble first = f64_dot(path.ab, across), last = f64_dot(path.ca, across);
    const vdouble middle = f64_sub(f64_sub(path.rate, first), last);
    const vdouble bound =
        f64_scale(f64_mul(f64_mul(path.edges, path.speed), f64_add(path.edges, path.distance)), 0x1p-49);
    const vdouble least = f64_minimum(f64_minimum(first, middle), last),
                  most = f64_maximum(f64_maximum(first, middle), last);
    const vdouble inside = f64_maximum(least, f64_scale(most, -1));
    answer time = *plane = estimate_plane_of_triangle(&path, in[TRIANGLE_FIELDS + RAY_LIMIT]);
    time.certain = both(time.certain, f64_less(bound, inside));
    return miss_unless(not(f64_less(inside, f64_scale(bound, -1))), time);
}

CAROM_INLINE vmask is_valid_triangle_ray(const vfloat *in) {
    return both(are_finite(in, TRIANGLE_FIELDS), is_valid_ray(in + TRIANGLE_FIELDS));
}

/* Takes over the lanes that estimate_triangle_time left. plane is its time at the triangle's plane. */
CAROM_OUTLINE answer estimate_triangle_ties(const vfloat *in, const answer *plane, vmask wanted) {
    const vfloat *const ray = in + TRIANGLE_FIELDS;
    answer time = certain_miss(never());
    corner_view view;
    view_corners(in, &view);
    if (any(both(wanted, plane->certain))) {
        const answer inside = passes_inside(&view, ray + RAY_DIRECTION, wanted);
        time = miss_unless(inside.hit, *plane);
        time.certain = both(plane->certain, inside.certain);
    }
    CAROM_KEEP_LOOP
    for (size_t k = 0; k < 3; k++) {
        const vfloat rises[4] = {view.rounded[0][k], view.rounded[1][k], view.rounded[2][k], ray[RAY_DIRECTION + k]};
        const vmask is_level = equal(f32_l1_norm(rises, 4), zero());
        if (!any(both(is_level, wanted))) continue;
        answer level = time_in_level_plane(&view, (k + 1) % 3, (k + 2) % 3, ray[RAY_LIMIT]);
        level.certain = both(level.certain, is_level);
        time = or_else(time, level);
    }
    return any(and_not(wanted, time.certain)) ? miss_unless(not(misses_edge_on(in)), time) : time;
}

CAROM_ESTIMATE answer estimate_triangle_ray(const vfloat *in) {
    answer plane;
    const answer time = miss_unless(is_valid_triangle_ray(in), estimate_triangle_time(in, &plane));
    if (all(time.certain)) return time;
    vfloat copy[TRIANGLE_FIELDS + RAY_FIELDS]; /* so that the common case keeps its inputs in registers */
    CAROM_UNROLL
    for (uint32_t k = 0; k < TRIANGLE_FIELDS + RAY_FIELDS; k++)
        copy[k] = in[k];
    const answer plane_copy = plane;
    return or_else(time, estimate_triangle_ties(copy, &plane_copy, not(time.certain)));
}

CAROM_OUTLINE answer solve_triangle_ray(const vfloat *in) { return triangle_time(in, is_valid_triangle_ray(in)); }

CAROM_OUTLINE answer predicate_triangle_ray(const vfloat *in) {
    return estimate_or_solve(estimate_triangle_ray, solve_triangle_ray, in);
}

#endif
