/* Planes made from points. A miss means invalid or degenerate input. */
#ifndef CAROM_SHAPES_PLANE_FROM_POINTS_INL
#define CAROM_SHAPES_PLANE_FROM_POINTS_INL

#include "../one_lane.inl"
#include "plane.h"
#include "triangle.inl"

/* Completes a plane whose unit normal is set, so that with the rounded normal it passes through the point. */
static inline answer through_point(answer plane, const float point[3]) {
    const double distance = evaluate(&plane, dot_of_floats(plane.values, point));
    plane.values[PLANE_DISTANCE] = plus_zero(narrow(distance));
    plane.hit = is_finite(plane.values[PLANE_DISTANCE]);
    return plane;
}

CAROM_OUTLINE answer construct_plane_from_points(const float *in) {
    answer plane = {.certain = true};
    if (!are_finite(in, TRIANGLE_FIELDS)) return plane;
    triangle_numbers triangle;
    measure_triangle(in, &triangle);
    if (decide_sign(&plane, number_dot(triangle.normal, triangle.normal)) == 0) return plane;
    set_direction_of_numbers(&plane, triangle.normal, 1);
    return through_point(plane, in);
}

/* The inputs are a normal and a point. */
CAROM_OUTLINE answer construct_plane_from_point(const float *in) {
    answer plane = {.certain = true};
    if (!are_finite(in, 2 * POINT_FIELDS) || is_zero_vector(in)) return plane;
    set_direction_of_floats(&plane, in, 1);
    return through_point(plane, in + 3);
}

#endif
