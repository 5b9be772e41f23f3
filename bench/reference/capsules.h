/* Spheres and capsules against the other shapes, by the closest points of their cores. */
#ifndef BENCH_REFERENCE_CAPSULES_H
#define BENCH_REFERENCE_CAPSULES_H

#include "reference/points.h"
#include "reference/polyhedra.h"

static inline bool plain_is_near(carom_vector offset, float reach) {
    return vector_length_squared(offset) <= reach * reach;
}

static inline carom_vector plain_point_to_segment(carom_point point, carom_point a, carom_point b) {
    const carom_vector along = vector_sub(b, a), start = vector_sub(a, point);
    return vector_add(start,
                      vector_scale(along, plain_clamp(-vector_dot(start, along) / vector_length_squared(along), 0, 1)));
}

/* The shortest vector from the segment ab to the segment cd. */
static inline carom_vector plain_segment_to_segment(carom_point a, carom_point b, carom_point c, carom_point d) {
    const carom_vector first = vector_sub(b, a), second = vector_sub(d, c), offset = vector_sub(c, a);
    const float first_length = vector_length_squared(first), second_length = vector_length_squared(second);
    const float shared = vector_dot(first, second), on_first = vector_dot(offset, first),
                on_second = vector_dot(offset, second);
    float s = plain_clamp(
        (on_first * second_length - on_second * shared) / (first_length * second_length - shared * shared), 0, 1);
    const float t = plain_clamp((s * shared - on_second) / second_length, 0, 1);
    s = plain_clamp((t * shared + on_first) / first_length, 0, 1);
    return vector_sub(vector_add(offset, vector_scale(second, t)), vector_scale(first, s));
}

static inline bool plain_sphere_overlaps_capsule(carom_sphere sphere, carom_capsule capsule) {
    return plain_is_near(plain_point_to_segment(sphere_center(sphere), capsule.a, capsule.b),
                         sphere.radius + capsule.radius);
}

static inline bool plain_capsule_overlaps(carom_capsule a, carom_capsule b) {
    return plain_is_near(plain_segment_to_segment(a.a, a.b, b.a, b.b), a.radius + b.radius);
}

static inline bool plain_segment_overlaps_capsule(carom_segment_3d segment, carom_capsule capsule) {
    return plain_capsule_overlaps((carom_capsule){segment.start, segment.end, 0}, capsule);
}

/* From the box of that half size around the origin. */
static inline carom_vector plain_excess(carom_point point, carom_vector half) {
    return vector_sub(point, vector_min(vector_max(point, vector_scale(half, -1)), half));
}

static inline bool plain_sphere_overlaps_obb(carom_sphere sphere, carom_obb box) {
    return plain_is_near(plain_excess(point_in_obb_frame(sphere_center(sphere), box), box.half_size), sphere.radius);
}

/* The slope of the squared distance along the core is linear between the times at which the core crosses a face's
 * plane. This narrows the range to two neighbouring ones, and takes the zero between them. */
static inline bool plain_capsule_overlaps_centered(carom_point a, carom_point b, float radius, carom_vector half) {
    if (!plain_segment_overlaps_centered(a, b, vector_add(half, (carom_vector){radius, radius, radius}))) return false;
    const carom_vector along = vector_sub(b, a), at_a = plain_excess(a, half), at_b = plain_excess(b, half);
    if (plain_is_near(at_a, radius) || plain_is_near(at_b, radius)) return true;
    float low = 0, high = 1, low_slope = vector_dot(at_a, along), high_slope = vector_dot(at_b, along);
    if (low_slope >= 0 || high_slope <= 0) return false;
    const float times[6] = {(-half.x - a.x) / along.x, (half.x - a.x) / along.x,  (-half.y - a.y) / along.y,
                            (half.y - a.y) / along.y,  (-half.z - a.z) / along.z, (half.z - a.z) / along.z};
    for (int k = 0; k < 6; k++) {
        if (!(low < times[k] && times[k] < high)) continue;
        const carom_vector excess = plain_excess(vector_add(a, vector_scale(along, times[k])), half);
        if (plain_is_near(excess, radius)) return true;
        const float slope = vector_dot(excess, along);
        *(slope < 0 ? &low : &high) = times[k];
        *(slope < 0 ? &low_slope : &high_slope) = slope;
    }
    const float t = low + (high - low) * low_slope / (low_slope - high_slope);
    return plain_is_near(plain_excess(vector_add(a, vector_scale(along, t)), half), radius);
}

static inline bool plain_capsule_overlaps_aabb(carom_capsule capsule, carom_aabb box) {
    const carom_point center = aabb_center(box);
    return plain_capsule_overlaps_centered(vector_sub(capsule.a, center), vector_sub(capsule.b, center), capsule.radius,
                                           aabb_half_size(box));
}

static inline bool plain_capsule_overlaps_obb(carom_capsule capsule, carom_obb box) {
    return plain_capsule_overlaps_centered(point_in_obb_frame(capsule.a, box), point_in_obb_frame(capsule.b, box),
                                           capsule.radius, box.half_size);
}

static inline carom_vector plain_point_to_triangle(carom_point point, carom_triangle t) {
    return vector_sub(plain_triangle_closest_point(t, point), point);
}

/* Whether both ends are further than the radius from the triangle's plane, on one side. */
static inline bool plain_clears_plane(carom_capsule capsule, carom_triangle t) {
    const carom_vector normal = triangle_normal(t);
    const float a = vector_dot(normal, vector_sub(capsule.a, t.a)), b = vector_dot(normal, vector_sub(capsule.b, t.a));
    return a * b > 0 && plain_min(a * a, b * b) > capsule.radius * capsule.radius * vector_length_squared(normal);
}

static inline bool plain_sphere_overlaps_triangle(carom_sphere sphere, carom_triangle t) {
    const carom_point center = sphere_center(sphere);
    return !plain_clears_plane((carom_capsule){center, center, sphere.radius}, t) &&
           plain_is_near(plain_point_to_triangle(center, t), sphere.radius);
}

static inline bool plain_capsule_overlaps_triangle(carom_capsule c, carom_triangle t) {
    if (plain_clears_plane(c, t)) return false;
    return plain_is_near(plain_segment_to_segment(c.a, c.b, t.a, t.b), c.radius) ||
           plain_is_near(plain_segment_to_segment(c.a, c.b, t.b, t.c), c.radius) ||
           plain_is_near(plain_segment_to_segment(c.a, c.b, t.c, t.a), c.radius) ||
           plain_is_near(plain_point_to_triangle(c.a, t), c.radius) ||
           plain_is_near(plain_point_to_triangle(c.b, t), c.radius) ||
           plain_segment_overlaps_triangle((carom_segment_3d){c.a, c.b}, t);
}

static inline carom_vector vector_shorter(carom_vector u, carom_vector v) {
    return vector_length_squared(u) < vector_length_squared(v) ? u : v;
}

/* The shorter of the move so far, and of the two along an axis that part the capsule's core from the triangle. */
static inline carom_contact plain_shorter_exit(carom_contact best, carom_capsule c, carom_triangle t,
                                               carom_vector axis) {
    const carom_vector unit = vector_scale(axis, 1 / sqrtf(vector_length_squared(axis)));
    const float a = vector_dot(unit, c.a), b = vector_dot(unit, c.b), p = vector_dot(unit, t.a),
                q = vector_dot(unit, t.b), r = vector_dot(unit, t.c);
    const float forward = c.radius + plain_max(a, b) - plain_min(plain_min(p, q), r),
                backward = c.radius + plain_max(plain_max(p, q), r) - plain_min(a, b);
    if (forward < best.depth) best = (carom_contact){forward, unit};
    return backward < best.depth ? (carom_contact){backward, vector_scale(unit, -1)} : best;
}

static inline carom_contact plain_capsule_triangle_contact(carom_capsule c, carom_triangle t) {
    const carom_contact miss = {-INFINITY, {0, 0, 0}};
    if (plain_clears_plane(c, t)) return miss;
    if (plain_segment_overlaps_triangle((carom_segment_3d){c.a, c.b}, t)) {
        const carom_vector along = vector_sub(c.b, c.a);
        carom_contact best = plain_shorter_exit((carom_contact){INFINITY, {1, 0, 0}}, c, t, triangle_normal(t));
        best = plain_shorter_exit(best, c, t, vector_cross(along, vector_sub(t.b, t.a)));
        best = plain_shorter_exit(best, c, t, vector_cross(along, vector_sub(t.c, t.b)));
        return plain_shorter_exit(best, c, t, vector_cross(along, vector_sub(t.a, t.c)));
    }
    carom_vector shortest = vector_shorter(plain_point_to_triangle(c.a, t), plain_point_to_triangle(c.b, t));
    shortest = vector_shorter(shortest, plain_segment_to_segment(c.a, c.b, t.a, t.b));
    shortest = vector_shorter(shortest, plain_segment_to_segment(c.a, c.b, t.b, t.c));
    shortest = vector_shorter(shortest, plain_segment_to_segment(c.a, c.b, t.c, t.a));
    if (!plain_is_near(shortest, c.radius)) return miss;
    const float distance = sqrtf(vector_length_squared(shortest));
    return (carom_contact){c.radius - distance, vector_scale(shortest, 1 / distance)};
}

#endif
