/* Segments, triangles and boxes of either kind against each other. Each test leaves at the first separating axis. */
#ifndef BENCH_REFERENCE_POLYHEDRA_H
#define BENCH_REFERENCE_POLYHEDRA_H

#include "reference/vector.h"

static inline carom_vector aabb_center(carom_aabb box) {
    return vector_scale(vector_add(vector_from(box.min), vector_from(box.max)), 0.5F);
}
static inline carom_vector aabb_half_size(carom_aabb box) {
    return vector_scale(vector_sub(vector_from(box.max), vector_from(box.min)), 0.5F);
}
static inline carom_point point_in_obb_frame(carom_point point, carom_obb box) {
    return vector_in_obb_axes(vector_sub(point, box.center), box);
}

/* The functions that take a half size test against the box of that size around the origin. */

/* How far the box reaches along the cross products of an edge with x, y and z. */
static inline carom_vector plain_reach_across(carom_vector edge, carom_vector half) {
    const carom_vector size = vector_abs(edge);
    return (carom_vector){half.y * size.z + half.z * size.y, half.z * size.x + half.x * size.z,
                          half.x * size.y + half.y * size.x};
}

static inline bool plain_is_within(carom_vector v, carom_vector limit) {
    return fabsf(v.x) <= limit.x && fabsf(v.y) <= limit.y && fabsf(v.z) <= limit.z;
}

static inline bool plain_segment_overlaps_centered(carom_point a, carom_point b, carom_vector half) {
    const carom_vector along = vector_scale(vector_sub(b, a), 0.5F), middle = vector_add(a, along);
    return plain_is_within(middle, vector_add(half, vector_abs(along))) &&
           plain_is_within(vector_cross(middle, along), plain_reach_across(along, half));
}

static inline bool plain_ranges_meet(carom_vector low, carom_vector high, carom_vector limit) {
    return low.x <= limit.x && high.x >= -limit.x && low.y <= limit.y && high.y >= -limit.y && low.z <= limit.z &&
           high.z >= -limit.z;
}

static inline bool plain_edge_axes_meet(carom_point start, carom_point end, carom_point apex, carom_vector half) {
    const carom_vector edge = vector_sub(end, start), p = vector_cross(start, edge), q = vector_cross(apex, edge);
    return plain_ranges_meet(vector_min(p, q), vector_max(p, q), plain_reach_across(edge, half));
}

static inline bool plain_triangle_overlaps_centered(carom_point a, carom_point b, carom_point c, carom_vector half) {
    if (!plain_ranges_meet(vector_min(vector_min(a, b), c), vector_max(vector_max(a, b), c), half)) return false;
    const carom_vector normal = vector_cross(vector_sub(b, a), vector_sub(c, a));
    return fabsf(vector_dot(normal, a)) <= vector_dot(vector_abs(normal), half) &&
           plain_edge_axes_meet(a, b, c, half) && plain_edge_axes_meet(b, c, a, half) &&
           plain_edge_axes_meet(c, a, b, half);
}

/* The cross products of x, y and z with one axis of the other box. The small term keeps parallel edges from giving a
 * false axis. */
static inline bool plain_box_edge_axes_meet(carom_point center, carom_vector axis, carom_vector own_reach,
                                            carom_vector half) {
    const carom_vector padded = vector_add(vector_abs(axis), (carom_vector){1e-6F, 1e-6F, 1e-6F});
    return plain_is_within(vector_cross(center, axis), vector_add(own_reach, plain_reach_across(padded, half)));
}

static inline bool plain_obb_overlaps_centered(carom_obb box, carom_vector half) {
    const carom_vector u = vector_abs(box.axes[0]), v = vector_abs(box.axes[1]), w = vector_abs(box.axes[2]),
                       own = box.half_size;
    const carom_vector reach =
        vector_add(vector_add(vector_scale(u, own.x), vector_scale(v, own.y)), vector_scale(w, own.z));
    return plain_is_within(box.center, vector_add(half, reach)) &&
           plain_is_within(
               vector_in_obb_axes(box.center, box),
               vector_add(own, (carom_vector){vector_dot(u, half), vector_dot(v, half), vector_dot(w, half)})) &&
           plain_box_edge_axes_meet(box.center, box.axes[0], vector_add(vector_scale(w, own.y), vector_scale(v, own.z)),
                                    half) &&
           plain_box_edge_axes_meet(box.center, box.axes[1], vector_add(vector_scale(u, own.z), vector_scale(w, own.x)),
                                    half) &&
           plain_box_edge_axes_meet(box.center, box.axes[2], vector_add(vector_scale(v, own.x), vector_scale(u, own.y)),
                                    half);
}

static inline bool plain_segment_overlaps_aabb(carom_segment_3d segment, carom_aabb box) {
    const carom_point center = aabb_center(box);
    return plain_segment_overlaps_centered(vector_sub(segment.start, center), vector_sub(segment.end, center),
                                           aabb_half_size(box));
}

static inline bool plain_segment_overlaps_obb(carom_segment_3d segment, carom_obb box) {
    return plain_segment_overlaps_centered(point_in_obb_frame(segment.start, box), point_in_obb_frame(segment.end, box),
                                           box.half_size);
}

static inline bool plain_triangle_overlaps_aabb(carom_triangle t, carom_aabb box) {
    const carom_point center = aabb_center(box);
    return plain_triangle_overlaps_centered(vector_sub(t.a, center), vector_sub(t.b, center), vector_sub(t.c, center),
                                            aabb_half_size(box));
}

static inline bool plain_triangle_overlaps_obb(carom_triangle t, carom_obb box) {
    return plain_triangle_overlaps_centered(point_in_obb_frame(t.a, box), point_in_obb_frame(t.b, box),
                                            point_in_obb_frame(t.c, box), box.half_size);
}

static inline bool plain_obb_overlaps_aabb(carom_obb a, carom_aabb b) {
    a.center = vector_sub(a.center, aabb_center(b));
    return plain_obb_overlaps_centered(a, aabb_half_size(b));
}

static inline carom_obb obb_in_obb_frame(carom_obb a, carom_obb b) {
    return (carom_obb){
        point_in_obb_frame(a.center, b),
        a.half_size,
        {vector_in_obb_axes(a.axes[0], b), vector_in_obb_axes(a.axes[1], b), vector_in_obb_axes(a.axes[2], b)}};
}

static inline bool plain_obb_overlaps(carom_obb a, carom_obb b) {
    return plain_obb_overlaps_centered(obb_in_obb_frame(a, b), b.half_size);
}

/* The tests of triangles leave out those that lie in one plane. */

static inline carom_vector triangle_normal(carom_triangle t) {
    return vector_cross(vector_sub(t.b, t.a), vector_sub(t.c, t.a));
}

/* The heights of three corners over a triangle's plane. */
static inline carom_vector plain_heights_over(carom_triangle corners, carom_triangle plane, carom_vector normal) {
    return (carom_vector){vector_dot(normal, vector_sub(corners.a, plane.a)),
                          vector_dot(normal, vector_sub(corners.b, plane.a)),
                          vector_dot(normal, vector_sub(corners.c, plane.a))};
}

static inline bool plain_line_passes_through(carom_point start, carom_vector along, carom_triangle t) {
    const carom_vector a = vector_sub(t.a, start), b = vector_sub(t.b, start), c = vector_sub(t.c, start),
                       across = vector_cross(along, c);
    const float u = vector_dot(b, across), v = -vector_dot(a, across);
    return u * v >= 0 && (u + v) * vector_dot(a, vector_cross(along, b)) >= 0;
}

static inline bool plain_segment_overlaps_triangle(carom_segment_3d segment, carom_triangle t) {
    const carom_vector normal = triangle_normal(t);
    return vector_dot(normal, vector_sub(segment.start, t.a)) * vector_dot(normal, vector_sub(segment.end, t.a)) <= 0 &&
           plain_line_passes_through(segment.start, vector_sub(segment.end, segment.start), t);
}

typedef struct plain_interval {
    float low, high;
} plain_interval;

/* Where the two edges from the corner that is alone on its side cross the plane, along the line that both planes share.
 */
static inline plain_interval plain_crossings(float alone, float p, float q, float alone_height, float p_height,
                                             float q_height) {
    const float s = alone + (p - alone) * alone_height / (alone_height - p_height),
                t = alone + (q - alone) * alone_height / (alone_height - q_height);
    return (plain_interval){plain_min(s, t), plain_max(s, t)};
}

static inline plain_interval plain_triangle_interval(carom_triangle t, carom_vector heights, carom_vector line) {
    const float a = vector_dot(t.a, line), b = vector_dot(t.b, line), c = vector_dot(t.c, line);
    if (heights.x * heights.y > 0) return plain_crossings(c, a, b, heights.z, heights.x, heights.y);
    if (heights.x * heights.z > 0) return plain_crossings(b, a, c, heights.y, heights.x, heights.z);
    if (heights.y * heights.z > 0 || heights.x != 0) return plain_crossings(a, b, c, heights.x, heights.y, heights.z);
    if (heights.y != 0) return plain_crossings(b, a, c, heights.y, heights.x, heights.z);
    return plain_crossings(c, a, b, heights.z, heights.x, heights.y);
}

/* The interval test: each must cross the other's plane, and the two stretches must overlap. */
static inline bool plain_triangle_overlaps(carom_triangle a, carom_triangle b) {
    const carom_vector b_normal = triangle_normal(b), a_heights = plain_heights_over(a, b, b_normal);
    if (a_heights.x * a_heights.y > 0 && a_heights.x * a_heights.z > 0) return false;
    const carom_vector a_normal = triangle_normal(a), b_heights = plain_heights_over(b, a, a_normal);
    if (b_heights.x * b_heights.y > 0 && b_heights.x * b_heights.z > 0) return false;
    const carom_vector line = vector_cross(a_normal, b_normal);
    const plain_interval first = plain_triangle_interval(a, a_heights, line),
                         second = plain_triangle_interval(b, b_heights, line);
    return first.low <= second.high && second.low <= first.high;
}

#endif
