/* Whether a shape is valid. Nearly all are, so an early exit would gain nothing, and the conditions are joined by &. */
#ifndef BENCH_REFERENCE_VALIDATION_H
#define BENCH_REFERENCE_VALIDATION_H

#include "reference/vector.h"

static inline int plain_is_finite(float value) { return fabsf(value) < INFINITY; }

static inline int plain_are_finite(float a, float b, float c) {
    return plain_is_finite(a) & plain_is_finite(b) & plain_is_finite(c);
}

static inline int plain_point_is_valid(carom_point point) { return plain_are_finite(point.x, point.y, point.z); }

static inline int plain_sphere_is_valid(carom_sphere sphere) {
    return plain_point_is_valid(sphere_center(sphere)) & (sphere.radius >= 0) & (sphere.radius < INFINITY);
}

/* If both ends are the same infinity, the difference is NaN. */
static inline int plain_range_is_valid(float min, float max) { return max - min >= 0; }

static inline int plain_aabb_is_valid(carom_aabb box) {
    return plain_range_is_valid(box.min[0], box.max[0]) & plain_range_is_valid(box.min[1], box.max[1]) &
           plain_range_is_valid(box.min[2], box.max[2]);
}

static inline int plain_line_is_valid(carom_line line) {
    return plain_are_finite(line.a, line.b, line.c) & ((line.a != 0) | (line.b != 0));
}

static inline int plain_segment_is_valid(carom_segment segment) {
    return plain_are_finite(segment.x0, segment.y0, segment.x1) & plain_is_finite(segment.y1);
}

static inline int plain_line_through_is_valid(carom_segment points) {
    return plain_segment_is_valid(points) & ((points.x0 != points.x1) | (points.y0 != points.y1));
}

static inline int plain_triangle_is_valid(carom_triangle triangle) {
    return plain_point_is_valid(triangle.a) & plain_point_is_valid(triangle.b) & plain_point_is_valid(triangle.c);
}

static inline int plain_plane_is_valid(carom_plane plane) {
    return plain_point_is_valid(plane.normal) & plain_is_finite(plane.distance) &
           (vector_length_squared(plane.normal) != 0);
}

static inline int plain_obb_is_valid(carom_obb box) {
    const float volume = vector_dot(box.axes[0], vector_cross(box.axes[1], box.axes[2]));
    const float least_size = plain_min(plain_min(box.half_size.x, box.half_size.y), box.half_size.z);
    /* The volume is not finite if any axis is not. */
    return plain_point_is_valid(box.center) & plain_point_is_valid(box.half_size) & (least_size >= 0) &
           plain_is_finite(volume) & (volume != 0);
}

#endif
