/* A point against one shape. */
#ifndef BENCH_REFERENCE_POINTS_H
#define BENCH_REFERENCE_POINTS_H

#include "reference/vector.h"

static inline bool plain_sphere_contains(carom_sphere sphere, carom_point point) {
    return vector_length_squared(vector_sub(point, sphere_center(sphere))) <= sphere.radius * sphere.radius;
}

static inline bool plain_aabb_contains(carom_aabb box, carom_point point) {
    return box.min[0] <= point.x && point.x <= box.max[0] && box.min[1] <= point.y && point.y <= box.max[1] &&
           box.min[2] <= point.z && point.z <= box.max[2];
}

static inline bool plain_obb_contains(carom_obb box, carom_point point) {
    const carom_vector offset = vector_sub(point, box.center);
    return fabsf(vector_dot(offset, box.axes[0])) <= box.half_size.x &&
           fabsf(vector_dot(offset, box.axes[1])) <= box.half_size.y &&
           fabsf(vector_dot(offset, box.axes[2])) <= box.half_size.z;
}

/* The weights of a triangle's second and third corners. */
typedef struct plain_barycentric {
    float u, v;
} plain_barycentric;

static inline plain_barycentric plain_barycentric_2d(carom_triangle_2d triangle, carom_point point) {
    const float x = point.x - triangle.x0, y = point.y - triangle.y0;
    const float x1 = triangle.x1 - triangle.x0, y1 = triangle.y1 - triangle.y0;
    const float x2 = triangle.x2 - triangle.x0, y2 = triangle.y2 - triangle.y0;
    const float inverse = 1 / (x1 * y2 - y1 * x2);
    return (plain_barycentric){(x * y2 - y * x2) * inverse, (x1 * y - y1 * x) * inverse};
}

static inline bool plain_triangle_2d_contains(carom_triangle_2d triangle, carom_point point) {
    const plain_barycentric at = plain_barycentric_2d(triangle, point);
    return at.u >= 0 && at.v >= 0 && at.u + at.v <= 1;
}

/* A sum, since a branch on the side would be mispredicted half of the time. */
static inline carom_side plain_point_side(carom_point point, carom_plane plane) {
    const float height = vector_dot(point, plane.normal) - plane.distance;
    return (carom_side)((height > 0) * CAROM_SIDE_FRONT + (height == 0) * CAROM_SIDE_ON);
}

/* By the Voronoi region of the triangle in which the point lies. */
static inline carom_point plain_triangle_closest_point(carom_triangle t, carom_point point) {
    const carom_vector ab = vector_sub(t.b, t.a), ac = vector_sub(t.c, t.a);
    const carom_vector from_a = vector_sub(point, t.a), from_b = vector_sub(point, t.b),
                       from_c = vector_sub(point, t.c);
    const float a_on_ab = vector_dot(ab, from_a), a_on_ac = vector_dot(ac, from_a);
    if (a_on_ab <= 0 && a_on_ac <= 0) return t.a;
    const float b_on_ab = vector_dot(ab, from_b), b_on_ac = vector_dot(ac, from_b);
    if (b_on_ab >= 0 && b_on_ac <= b_on_ab) return t.b;
    const float c_weight = a_on_ab * b_on_ac - b_on_ab * a_on_ac;
    if (c_weight <= 0 && a_on_ab >= 0 && b_on_ab <= 0)
        return vector_add(t.a, vector_scale(ab, a_on_ab / (a_on_ab - b_on_ab)));
    const float c_on_ab = vector_dot(ab, from_c), c_on_ac = vector_dot(ac, from_c);
    if (c_on_ac >= 0 && c_on_ab <= c_on_ac) return t.c;
    const float b_weight = c_on_ab * a_on_ac - a_on_ab * c_on_ac;
    if (b_weight <= 0 && a_on_ac >= 0 && c_on_ac <= 0)
        return vector_add(t.a, vector_scale(ac, a_on_ac / (a_on_ac - c_on_ac)));
    const float a_weight = b_on_ab * c_on_ac - c_on_ab * b_on_ac, past_b = b_on_ac - b_on_ab,
                before_c = c_on_ab - c_on_ac;
    if (a_weight <= 0 && past_b >= 0 && before_c >= 0)
        return vector_add(t.b, vector_scale(vector_sub(t.c, t.b), past_b / (past_b + before_c)));
    const float scale = 1 / (a_weight + b_weight + c_weight);
    return vector_add(t.a, vector_add(vector_scale(ab, b_weight * scale), vector_scale(ac, c_weight * scale)));
}

#endif
