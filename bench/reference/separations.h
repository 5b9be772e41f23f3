/* The distance or depth, the normal and a point, for each pair of shapes. A sphere or a capsule goes by the closest
 * points of its core, and if that touches the other shape, by separating axes. */
#ifndef BENCH_REFERENCE_SEPARATIONS_H
#define BENCH_REFERENCE_SEPARATIONS_H

#include "reference/separating_axes.h"

/* From the separation of two cores to that of the shapes around them. */
static inline carom_separation plain_with_radii(carom_separation cores, float a, float b) {
    return (carom_separation){cores.distance - a - b, cores.normal, vector_add_scaled(cores.point, cores.normal, a)};
}

static inline carom_separation plain_link_separation(plain_link link, float a_radius, float b_radius) {
    const float length = sqrtf(vector_length_squared(link.offset));
    const carom_vector normal = length > 0 ? vector_scale(link.offset, 1 / length) : plain_unit_axes[1];
    return plain_with_radii((carom_separation){length, normal, link.start}, a_radius, b_radius);
}

static inline plain_link plain_link_between(carom_point start, carom_point end) {
    return (plain_link){start, vector_sub(end, start)};
}

static inline carom_capsule plain_segment_as_capsule(carom_segment s) {
    return (carom_capsule){{s.x0, s.y0, 0}, {s.x1, s.y1, 0}, 0};
}

/* Spheres, capsules and segments against each other. */

static inline carom_separation plain_sphere_sphere_separation(carom_sphere a, carom_sphere b) {
    return plain_link_separation(plain_link_between(sphere_center(a), sphere_center(b)), a.radius, b.radius);
}

static inline carom_separation plain_capsule_sphere_separation(carom_capsule a, carom_sphere b) {
    const carom_vector back = plain_point_to_segment(sphere_center(b), a.a, a.b);
    return plain_link_separation((plain_link){vector_add(sphere_center(b), back), vector_scale(back, -1)}, a.radius,
                                 b.radius);
}

static inline carom_separation plain_capsule_capsule_separation(carom_capsule a, carom_capsule b) {
    return plain_link_separation(plain_link_segments(a.a, a.b, b.a, b.b), a.radius, b.radius);
}

static inline carom_separation plain_segment_sphere_separation(carom_segment a, carom_sphere b) {
    return plain_capsule_sphere_separation(plain_segment_as_capsule(a), b);
}

static inline carom_separation plain_segment_capsule_separation(carom_segment a, carom_capsule b) {
    return plain_capsule_capsule_separation(plain_segment_as_capsule(a), b);
}

/* Segments that cross part soonest by the end that is nearest to the other's line. Ends 0 and 1 are those of b. */
static inline carom_separation plain_segment_segment_separation(carom_segment a, carom_segment b) {
    const float x[4] = {b.x0, b.x1, a.x0, a.x1}, y[4] = {b.y0, b.y1, a.y0, a.y1};
    const float across_x[2] = {a.y0 - a.y1, b.y0 - b.y1}, across_y[2] = {a.x1 - a.x0, b.x1 - b.x0};
    float heights[4];
    plain_axis best = plain_no_axis;
    for (int end = 0; end < 4; end++) {
        const int line = end / 2, on_line = 2 - 2 * line;
        heights[end] = across_x[line] * (x[end] - x[on_line]) + across_y[line] * (y[end] - y[on_line]);
        best = plain_try_axis(best, end, -fabsf(heights[end]),
                              across_x[line] * across_x[line] + across_y[line] * across_y[line]);
    }
    if (plain_max(heights[0] * heights[1], heights[2] * heights[3]) >= 0)
        return plain_segment_capsule_separation(a, plain_segment_as_capsule(b));
    const int end = plain_axis_number(best), line = end / 2;
    const float is_end_of_b = (float)(1 - line),
                length = sqrtf(across_x[line] * across_x[line] + across_y[line] * across_y[line]);
    const float scale = copysignf(1 / length, heights[end] * (1 - 2 * is_end_of_b)),
                distance = -fabsf(heights[end] * scale);
    const carom_vector normal = {across_x[line] * scale, across_y[line] * scale, 0};
    return (carom_separation){distance, normal,
                              vector_add_scaled((carom_point){x[end], y[end], 0}, normal, -distance * is_end_of_b)};
}

/* Triangles. */

static inline carom_separation plain_triangle_sphere_separation(carom_triangle a, carom_sphere b) {
    const carom_point center = sphere_center(b);
    return plain_link_separation(plain_link_between(plain_triangle_closest_point(a, center), center), 0, b.radius);
}

static inline plain_link plain_shorter_link(plain_link a, plain_link b) {
    return vector_length_squared(a.offset) < vector_length_squared(b.offset) ? a : b;
}

/* The face is nearest only if it lies under the core's crossing of its plane, or else under the lower end. */
static inline carom_separation plain_triangle_capsule_separation(carom_triangle t, carom_capsule c) {
    const carom_vector normal = triangle_normal(t);
    const float p = vector_dot(normal, vector_sub(c.a, t.a)), q = vector_dot(normal, vector_sub(c.b, t.a));
    if (p * q > 0) {
        const carom_point ends[2] = {c.a, c.b}, lower = ends[fabsf(q) < fabsf(p)];
        if (plain_line_passes_through(lower, normal, t)) {
            const carom_vector up = plain_normal_along(normal, p);
            const float height = vector_dot(up, vector_sub(lower, t.a));
            return (carom_separation){height - c.radius, up, vector_add_scaled(lower, up, -height)};
        }
    } else if (plain_line_passes_through(c.a, vector_sub(c.b, c.a), t)) {
        return plain_with_radii(plain_triangle_polygon_separation(t, (carom_point[]){c.a, c.b}, 2), 0, c.radius);
    }
    plain_link shortest = plain_link_segments(t.a, t.b, c.a, c.b);
    shortest = plain_shorter_link(shortest, plain_link_segments(t.b, t.c, c.a, c.b));
    shortest = plain_shorter_link(shortest, plain_link_segments(t.c, t.a, c.a, c.b));
    return plain_link_separation(shortest, 0, c.radius);
}

static inline carom_contact plain_capsule_triangle_contact(carom_capsule c, carom_triangle t) {
    const carom_contact miss = {-INFINITY, {0, 0, 0}};
    if (plain_clears_plane(c, t)) return miss;
    const carom_separation found = plain_triangle_capsule_separation(t, c);
    return found.distance > 0 ? miss : (carom_contact){-found.distance, vector_scale(found.normal, -1)};
}

static inline carom_separation plain_triangle_segment_separation(carom_triangle a, carom_segment b) {
    return plain_triangle_polygon_separation(a, (carom_point[]){{b.x0, b.y0, 0}, {b.x1, b.y1, 0}}, 2);
}

static inline carom_separation plain_triangle_triangle_separation(carom_triangle a, carom_triangle b) {
    return plain_triangle_polygon_separation(a, (carom_point[]){b.a, b.b, b.c}, 3);
}

/* The box of a half size around the origin. */

/* Of the first two or three axes, the one with the widest gap. */
static inline int plain_widest_gap(carom_vector gaps, int dimensions) {
    const int of_two = gaps.y > gaps.x;
    return dimensions == 3 && gaps.z > plain_max(gaps.x, gaps.y) ? 2 : of_two;
}

static inline carom_separation plain_centered_sphere_separation(carom_vector half, carom_point center, float radius,
                                                                int dimensions) {
    const plain_link link = plain_link_between(plain_clamp_to_box(center, half), center);
    if (vector_length_squared(link.offset) > 0) return plain_link_separation(link, 0, radius);
    const carom_vector gaps = vector_sub(vector_abs(center), half),
                       axis = plain_unit_axes[plain_widest_gap(gaps, dimensions)];
    const carom_vector normal = vector_copysign(axis, center);
    const float gap = vector_dot(gaps, axis);
    return (carom_separation){gap - radius, normal, vector_add_scaled(center, normal, -gap)};
}

static inline carom_separation plain_centered_capsule_separation(carom_vector half, carom_point a, carom_point b,
                                                                 float radius) {
    if (plain_segment_overlaps_centered(a, b, half))
        return plain_with_radii(plain_centered_segment_separation(half, a, b), 0, radius);
    const carom_point nearest = plain_approach_box(a, b, half, 0);
    return plain_link_separation(plain_link_between(plain_clamp_to_box(nearest, half), nearest), 0, radius);
}

/* Axis-aligned boxes. */

static inline carom_separation plain_from_aabb_frame(carom_separation local, carom_aabb box) {
    return (carom_separation){local.distance, local.normal, vector_add(local.point, aabb_center(box))};
}

static inline carom_point point_in_aabb_frame(carom_point point, carom_aabb box) {
    return vector_sub(point, aabb_center(box));
}

static inline carom_separation plain_aabb_sphere_separation(carom_aabb a, carom_sphere b) {
    const carom_point center = point_in_aabb_frame(sphere_center(b), a);
    return plain_from_aabb_frame(plain_centered_sphere_separation(aabb_half_size(a), center, b.radius, 3), a);
}

/* The same in 2D. */
static inline carom_separation plain_tile_circle_separation(carom_aabb a, carom_sphere b) {
    const carom_point center = point_in_aabb_frame(sphere_center(b), a);
    const carom_separation s =
        plain_from_aabb_frame(plain_centered_sphere_separation(aabb_half_size(a), center, b.radius, 2), a);
    return (carom_separation){s.distance, {s.normal.x, s.normal.y, 0}, {s.point.x, s.point.y, 0}};
}

static inline carom_separation plain_aabb_capsule_separation(carom_aabb a, carom_capsule b) {
    const carom_point start = point_in_aabb_frame(b.a, a), end = point_in_aabb_frame(b.b, a);
    return plain_from_aabb_frame(plain_centered_capsule_separation(aabb_half_size(a), start, end, b.radius), a);
}

static inline carom_separation plain_aabb_segment_separation(carom_aabb a, carom_segment b) {
    const carom_capsule core = plain_segment_as_capsule(b);
    const carom_point start = point_in_aabb_frame(core.a, a), end = point_in_aabb_frame(core.b, a);
    return plain_from_aabb_frame(plain_centered_segment_separation(aabb_half_size(a), start, end), a);
}

static inline carom_separation plain_aabb_triangle_separation(carom_aabb a, carom_triangle b) {
    const carom_triangle local = {point_in_aabb_frame(b.a, a), point_in_aabb_frame(b.b, a),
                                  point_in_aabb_frame(b.c, a)};
    return plain_from_aabb_frame(plain_centered_triangle_separation(aabb_half_size(a), local), a);
}

static inline carom_separation plain_aabb_obb_separation(carom_aabb a, carom_obb b) {
    b.center = point_in_aabb_frame(b.center, a);
    return plain_from_aabb_frame(plain_centered_obb_separation(aabb_half_size(a), b), a);
}

static inline carom_separation plain_aabb_aabb_separation(carom_aabb a, carom_aabb b) {
    const carom_vector half = aabb_half_size(a), center = point_in_aabb_frame(aabb_center(b), a);
    const carom_vector gaps = vector_sub(vector_abs(center), vector_add(half, aabb_half_size(b)));
    const carom_vector axis = plain_unit_axes[plain_widest_gap(gaps, 3)], normal = vector_copysign(axis, center);
    const carom_point on_face = plain_clamp_to_box(vector_add(center, vector_multiply(normal, half)), half);
    return plain_from_aabb_frame((carom_separation){vector_dot(gaps, axis), normal, on_face}, a);
}

/* Oriented boxes. */

static inline carom_separation plain_from_obb_frame(carom_separation local, carom_obb box) {
    return (carom_separation){local.distance, vector_from_axes(local.normal, box.axes),
                              vector_add(vector_from_axes(local.point, box.axes), box.center)};
}

static inline carom_separation plain_obb_sphere_separation(carom_obb a, carom_sphere b) {
    const carom_point center = point_in_obb_frame(sphere_center(b), a);
    return plain_from_obb_frame(plain_centered_sphere_separation(a.half_size, center, b.radius, 3), a);
}

static inline carom_separation plain_obb_capsule_separation(carom_obb a, carom_capsule b) {
    const carom_point start = point_in_obb_frame(b.a, a), end = point_in_obb_frame(b.b, a);
    return plain_from_obb_frame(plain_centered_capsule_separation(a.half_size, start, end, b.radius), a);
}

static inline carom_separation plain_obb_segment_separation(carom_obb a, carom_segment b) {
    const carom_capsule core = plain_segment_as_capsule(b);
    const carom_point start = point_in_obb_frame(core.a, a), end = point_in_obb_frame(core.b, a);
    return plain_from_obb_frame(plain_centered_segment_separation(a.half_size, start, end), a);
}

static inline carom_separation plain_obb_triangle_separation(carom_obb a, carom_triangle b) {
    const carom_triangle local = {point_in_obb_frame(b.a, a), point_in_obb_frame(b.b, a), point_in_obb_frame(b.c, a)};
    return plain_from_obb_frame(plain_centered_triangle_separation(a.half_size, local), a);
}

static inline carom_separation plain_obb_obb_separation(carom_obb a, carom_obb b) {
    return plain_from_obb_frame(plain_centered_obb_separation(a.half_size, obb_in_obb_frame(b, a)), a);
}

#endif
