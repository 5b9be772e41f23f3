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

#endif
