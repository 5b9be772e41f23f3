/* The plain kernels that have early exits, written again without them, since a compiler vectorises only such loops.
 * The auto baselines use these. A kernel whose plain version has no branch needs nothing here. */
#ifndef BENCH_REFERENCE_BRANCH_FREE_H
#define BENCH_REFERENCE_BRANCH_FREE_H

#include "reference/reference.h"

static inline int branch_free_aabb_overlaps(carom_aabb a, carom_aabb b) {
    return (a.min[0] <= b.max[0]) & (b.min[0] <= a.max[0]) & (a.min[1] <= b.max[1]) & (b.min[1] <= a.max[1]) &
           (a.min[2] <= b.max[2]) & (b.min[2] <= a.max[2]);
}

static inline int branch_free_aabb_contains(carom_aabb box, carom_point point) {
    return branch_free_aabb_overlaps(box, plain_aabb_between(point, point));
}

static inline int branch_free_obb_contains(carom_obb box, carom_point point) {
    const carom_vector reach = vector_abs(vector_in_obb_axes(vector_sub(point, box.center), box));
    return (reach.x <= box.half_size.x) & (reach.y <= box.half_size.y) & (reach.z <= box.half_size.z);
}

static inline int branch_free_triangle_2d_contains(carom_triangle_2d triangle, carom_point point) {
    const plain_barycentric at = plain_barycentric_2d(triangle, point);
    return (at.u >= 0) & (at.v >= 0) & (at.u + at.v <= 1);
}

static inline int branch_free_sphere_in_frustum(carom_sphere sphere, plain_frustum view) {
    return (int)plain_sphere_reaches_front(sphere, view.left) & plain_sphere_reaches_front(sphere, view.right) &
           plain_sphere_reaches_front(sphere, view.bottom) & plain_sphere_reaches_front(sphere, view.top) &
           plain_sphere_reaches_front(sphere, view.nearest) & plain_sphere_reaches_front(sphere, view.furthest);
}

static inline int branch_free_aabb_in_frustum(carom_aabb box, plain_frustum view) {
    return (int)plain_aabb_reaches_front(box, view.left) & plain_aabb_reaches_front(box, view.right) &
           plain_aabb_reaches_front(box, view.bottom) & plain_aabb_reaches_front(box, view.top) &
           plain_aabb_reaches_front(box, view.nearest) & plain_aabb_reaches_front(box, view.furthest);
}

static inline int branch_free_segment_intersect(carom_segment a, carom_segment b, float point[2]) {
    const plain_crossing at = plain_cross_segments(a, b);
    const float size = fabsf(at.determinant), sign = copysignf(1, at.determinant);
    const float s = at.along_a * sign, t = at.along_b * sign;
    const int hit = (size > 0) & (s >= 0) & (s <= size) & (t >= 0) & (t <= size);
    plain_crossing_point(a, at, hit, point);
    return hit;
}

static inline carom_contact branch_free_sphere_contact(carom_sphere a, carom_sphere b) {
    const carom_vector offset = vector_sub(sphere_center(b), sphere_center(a));
    const float reach = a.radius + b.radius, squared = vector_length_squared(offset), distance = sqrtf(squared);
    const bool hit = squared <= reach * reach;
    return (carom_contact){hit ? reach - distance : -INFINITY, vector_scale(offset, hit ? 1 / distance : 0)};
}

static inline float branch_free_enter_sphere(carom_point center, float radius, carom_vector velocity, float max_t) {
    const float a = vector_length_squared(velocity), b = vector_dot(center, velocity);
    const float discriminant = b * b - a * (vector_length_squared(center) - radius * radius);
    const float root = sqrtf(plain_max(discriminant, 0)), inverse = 1 / a;
    return plain_first_time((plain_span){(b - root) * inverse, discriminant < 0 ? -1 : (b + root) * inverse}, max_t);
}

static inline float branch_free_sphere_raycast(carom_sphere sphere, carom_ray ray) {
    const carom_point center = vector_sub(sphere_center(sphere), vector_from(ray.origin));
    return branch_free_enter_sphere(center, sphere.radius, vector_from(ray.direction), ray.max_t);
}

static inline float branch_free_sphere_sweep(carom_sphere a, carom_vector a_move, carom_sphere b, carom_vector b_move) {
    const carom_point center = vector_sub(sphere_center(b), sphere_center(a));
    return branch_free_enter_sphere(center, a.radius + b.radius, vector_sub(a_move, b_move), 1);
}

static inline float branch_free_triangle_raycast(carom_triangle triangle, carom_ray ray) {
    const carom_vector ab = vector_sub(triangle.b, triangle.a), ac = vector_sub(triangle.c, triangle.a);
    const carom_vector direction = vector_from(ray.direction), offset = vector_sub(vector_from(ray.origin), triangle.a);
    const carom_vector p = vector_cross(direction, ac), q = vector_cross(offset, ab);
    const float inverse = 1 / vector_dot(ab, p), t = vector_dot(ac, q) * inverse;
    const float u = vector_dot(offset, p) * inverse, v = vector_dot(direction, q) * inverse;
    const int inside = (u >= 0) & (v >= 0) & (u + v <= 1);
    return plain_first_time((plain_span){t, inside ? t : -1}, ray.max_t);
}

#endif
