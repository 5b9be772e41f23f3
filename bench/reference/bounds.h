/* The box around a shape. These round to nearest, so unlike the library's a box may be too small by a rounding. */
#ifndef BENCH_REFERENCE_BOUNDS_H
#define BENCH_REFERENCE_BOUNDS_H

#include "reference/vector.h"

static inline carom_aabb plain_aabb_between(carom_point min, carom_point max) {
    return (carom_aabb){{min.x, min.y, min.z}, {max.x, max.y, max.z}};
}

static inline carom_aabb plain_aabb_around(carom_point center, carom_vector reach) {
    return plain_aabb_between(vector_sub(center, reach), vector_add(center, reach));
}

static inline carom_aabb plain_aabb_from_center(carom_point center, carom_vector half_size) {
    return plain_aabb_around(center, vector_abs(half_size));
}

static inline carom_aabb plain_sphere_bounds(carom_sphere sphere) {
    return plain_aabb_around(sphere_center(sphere), (carom_vector){sphere.radius, sphere.radius, sphere.radius});
}

static inline carom_aabb plain_segment_bounds(carom_segment segment) {
    const carom_point start = {segment.x0, segment.y0, 0}, end = {segment.x1, segment.y1, 0};
    return plain_aabb_between(vector_min(start, end), vector_max(start, end));
}

static inline carom_aabb plain_triangle_bounds(carom_triangle triangle) {
    return plain_aabb_between(vector_min(vector_min(triangle.a, triangle.b), triangle.c),
                              vector_max(vector_max(triangle.a, triangle.b), triangle.c));
}

static inline carom_aabb plain_obb_bounds(carom_obb box) {
    const carom_vector x = vector_scale(vector_abs(box.axes[0]), box.half_size.x);
    const carom_vector y = vector_scale(vector_abs(box.axes[1]), box.half_size.y);
    const carom_vector z = vector_scale(vector_abs(box.axes[2]), box.half_size.z);
    return plain_aabb_around(box.center, vector_add(vector_add(x, y), z));
}

static inline carom_aabb plain_aabb_sweep_bounds(carom_aabb box, carom_vector move) {
    const carom_point min = vector_from(box.min), max = vector_from(box.max);
    return plain_aabb_between(vector_min(min, vector_add(min, move)), vector_max(max, vector_add(max, move)));
}

static inline carom_aabb plain_sphere_sweep_bounds(carom_sphere sphere, carom_vector move) {
    return plain_aabb_sweep_bounds(plain_sphere_bounds(sphere), move);
}

#endif
