/* Rays and sweeps. Each function for a ray returns the first t at which the ray is in the shape, or infinity. */
#ifndef BENCH_REFERENCE_RAYS_H
#define BENCH_REFERENCE_RAYS_H

#include "reference/vector.h"

/* The times during which a moving point is in a shape. */
typedef struct plain_span {
    float enter, leave;
} plain_span;

static inline float plain_first_time(plain_span inside, float max_t) {
    const float first = plain_max(inside.enter, 0);
    return first <= plain_min(inside.leave, max_t) ? first : INFINITY;
}

/* For a point that starts at the origin: the roots of |t velocity - center|^2 = radius^2. */
static inline float plain_enter_sphere(carom_point center, float radius, carom_vector velocity, float max_t) {
    const float a = vector_length_squared(velocity), b = vector_dot(center, velocity);
    const float discriminant = b * b - a * (vector_length_squared(center) - radius * radius);
    if (discriminant < 0) return INFINITY;
    const float root = sqrtf(discriminant), inverse = 1 / a;
    return plain_first_time((plain_span){(b - root) * inverse, (b + root) * inverse}, max_t);
}

static inline plain_span plain_slab(float min, float max, float velocity) {
    const float inverse = 1 / velocity, at_min = min * inverse, at_max = max * inverse;
    return (plain_span){plain_min(at_min, at_max), plain_max(at_min, at_max)};
}

static inline plain_span plain_common_span(plain_span a, plain_span b) {
    return (plain_span){plain_max(a.enter, b.enter), plain_min(a.leave, b.leave)};
}

/* The slab test, for a point that starts at the origin. In 2D the slab of z would be 0 / 0, so it is left out. */
static inline float plain_enter_box(carom_point min, carom_point max, carom_vector velocity, float max_t, bool is_3d) {
    plain_span inside = plain_common_span(plain_slab(min.x, max.x, velocity.x), plain_slab(min.y, max.y, velocity.y));
    if (is_3d) inside = plain_common_span(inside, plain_slab(min.z, max.z, velocity.z));
    return plain_first_time(inside, max_t);
}

static inline float plain_sphere_raycast(carom_sphere sphere, carom_ray ray) {
    const carom_point center = vector_sub(sphere_center(sphere), vector_from(ray.origin));
    return plain_enter_sphere(center, sphere.radius, vector_from(ray.direction), ray.max_t);
}

static inline float plain_aabb_raycast(carom_aabb box, carom_ray ray, bool is_3d) {
    const carom_point origin = vector_from(ray.origin);
    return plain_enter_box(vector_sub(vector_from(box.min), origin), vector_sub(vector_from(box.max), origin),
                           vector_from(ray.direction), ray.max_t, is_3d);
}

static inline float plain_obb_raycast(carom_obb box, carom_ray ray) {
    const carom_point center = vector_in_obb_axes(vector_sub(box.center, vector_from(ray.origin)), box);
    return plain_enter_box(vector_sub(center, box.half_size), vector_add(center, box.half_size),
                           vector_in_obb_axes(vector_from(ray.direction), box), ray.max_t, true);
}

static inline float plain_plane_raycast(carom_plane plane, carom_ray ray) {
    const float gap = plane.distance - vector_dot(plane.normal, vector_from(ray.origin));
    const float t = gap / vector_dot(plane.normal, vector_from(ray.direction));
    return plain_first_time((plain_span){t, t}, ray.max_t);
}

/* The method of Moller and Trumbore (1997). */
static inline float plain_triangle_raycast(carom_triangle triangle, carom_ray ray) {
    const carom_vector ab = vector_sub(triangle.b, triangle.a), ac = vector_sub(triangle.c, triangle.a);
    const carom_vector direction = vector_from(ray.direction), offset = vector_sub(vector_from(ray.origin), triangle.a);
    const carom_vector p = vector_cross(direction, ac);
    const float inverse = 1 / vector_dot(ab, p), u = vector_dot(offset, p) * inverse;
    if (u < 0 || u > 1) return INFINITY;
    const carom_vector q = vector_cross(offset, ab);
    const float v = vector_dot(direction, q) * inverse;
    if (v < 0 || u + v > 1) return INFINITY;
    const float t = vector_dot(ac, q) * inverse;
    return plain_first_time((plain_span){t, t}, ray.max_t);
}

/* The time of impact of two moving shapes, from 0 to 1, or infinity. Each casts the relative move of a as a ray against
 * the Minkowski difference of the shapes. */

static inline float plain_sphere_sweep(carom_sphere a, carom_vector a_move, carom_sphere b, carom_vector b_move) {
    const carom_point center = vector_sub(sphere_center(b), sphere_center(a));
    return plain_enter_sphere(center, a.radius + b.radius, vector_sub(a_move, b_move), 1);
}

static inline float plain_aabb_sweep(carom_aabb a, carom_vector a_move, carom_aabb b, carom_vector b_move, bool is_3d) {
    const carom_point min = vector_sub(vector_from(b.min), vector_from(a.max));
    const carom_point max = vector_sub(vector_from(b.max), vector_from(a.min));
    return plain_enter_box(min, max, vector_sub(a_move, b_move), 1, is_3d);
}

#endif
