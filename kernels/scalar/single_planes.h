/* Planes made from points. A miss means invalid or degenerate input. */
#ifndef CAROM_SCALAR_SINGLE_PLANES_H
#define CAROM_SCALAR_SINGLE_PLANES_H

#include "single.h"

/* Adds the distance to a unit normal, as that was rounded. */
static inline answer through_point(answer plane, const float point[3]) {
    const double distance = evaluate(&plane, dot_of_floats(plane.values, point));
    plane.values[PLANE_DISTANCE] = plus_zero(narrow(distance));
    plane.hit = is_finite(plane.values[PLANE_DISTANCE]);
    return plane;
}

CAROM_OUTLINE answer rule_plane_from_points(const float *in) {
    answer plane = {.sure = true};
    if (!are_finite(in, TRIANGLE_FIELDS)) return plane;
    triangle_numbers triangle;
    measure_triangle(in, &triangle);
    if (decide(&plane, dot_of(triangle.normal, triangle.normal)) == 0) return plane;
    set_direction_of_numbers(&plane, triangle.normal, 1);
    return through_point(plane, in);
}

/* A normal, and a point. */
CAROM_OUTLINE answer rule_plane_from_point(const float *in) {
    answer plane = {.sure = true};
    if (!are_finite(in, 2 * POINT_FIELDS) || is_zero_vector(in)) return plane;
    set_direction_of_floats(&plane, in, 1);
    return through_point(plane, in + 3);
}

#endif
