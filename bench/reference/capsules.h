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

/* The shortest way from one shape to another. */
typedef struct plain_link {
    carom_point start;
    carom_vector offset;
} plain_link;

/* From the segment ab to the segment cd. */
static inline plain_link plain_link_segments(carom_point a, carom_point b, carom_point c, carom_point d) {
    const carom_vector first = vector_sub(b, a), second = vector_sub(d, c), offset = vector_sub(c, a);
    const float first_length = vector_length_squared(first), second_length = vector_length_squared(second);
    const float shared = vector_dot(first, second), on_first = vector_dot(offset, first),
                on_second = vector_dot(offset, second);
    float s = plain_clamp(
        (on_first * second_length - on_second * shared) / (first_length * second_length - shared * shared), 0, 1);
    const float t = plain_clamp((s * shared - on_second) / second_length, 0, 1);
    s = plain_clamp((t * shared + on_first) / first_length, 0, 1);
    return (plain_link){vector_add_scaled(a, first, s),
                        vector_sub(vector_add_scaled(offset, second, t), vector_scale(first, s))};
}

static inline carom_vector plain_segment_to_segment(carom_point a, carom_point b, carom_point c, carom_point d) {
    return plain_link_segments(a, b, c, d).offset;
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

/* The nearest point of the box of that half size around the origin, and the way from there. */
static inline carom_point plain_clamp_to_box(carom_point point, carom_vector half) {
    return vector_min(vector_max(point, vector_scale(half, -1)), half);
}

static inline carom_vector plain_excess(carom_point point, carom_vector half) {
    return vector_sub(point, plain_clamp_to_box(point, half));
}

static inline bool plain_sphere_overlaps_obb(carom_sphere sphere, carom_obb box) {
    return plain_is_near(plain_excess(point_in_obb_frame(sphere_center(sphere), box), box.half_size), sphere.radius);
}

/* The point of the segment ab that is nearest to the box, or the first that is found within reach of it.
 *
 * The slope of the squared distance along the segment is linear between the times at which it crosses a face's plane.
 * This narrows the range to two neighbouring ones, and takes the zero between them. */
static inline carom_point plain_approach_box(carom_point a, carom_point b, carom_vector half, float reach) {
    const carom_vector along = vector_sub(b, a), at_a = plain_excess(a, half), at_b = plain_excess(b, half);
    float low = 0, high = 1, low_slope = vector_dot(at_a, along), high_slope = vector_dot(at_b, along);
    if (plain_is_near(at_a, reach) || low_slope >= 0) return a;
    if (plain_is_near(at_b, reach) || high_slope <= 0) return b;
    const float times[6] = {(-half.x - a.x) / along.x, (half.x - a.x) / along.x,  (-half.y - a.y) / along.y,
                            (half.y - a.y) / along.y,  (-half.z - a.z) / along.z, (half.z - a.z) / along.z};
    for (int k = 0; k < 6; k++) {
        if (!(low < times[k] && times[k] < high)) continue;
        const carom_point point = vector_add_scaled(a, along, times[k]);
        const carom_vector excess = plain_excess(point, half);
        if (plain_is_near(excess, reach)) return point;
        const float slope = vector_dot(excess, along);
        *(slope < 0 ? &low : &high) = times[k];
        *(slope < 0 ? &low_slope : &high_slope) = slope;
    }
    return vector_add_scaled(a, along, low + (high - low) * low_slope / (low_slope - high_slope));
}

static inline bool plain_capsule_overlaps_centered(carom_point a, carom_point b, float radius, carom_vector half) {
    return plain_segment_overlaps_centered(a, b, vector_add(half, (carom_vector){radius, radius, radius})) &&
           plain_is_near(plain_excess(plain_approach_box(a, b, half, radius), half), radius);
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

#endif
