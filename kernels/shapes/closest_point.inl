/* The point of a shape that is closest to a given point. The inputs are the shape and then the point. A miss means
 * that they are invalid. */
#ifndef CAROM_SHAPES_CLOSEST_POINT_INL
#define CAROM_SHAPES_CLOSEST_POINT_INL

#include "one_lane.inl"
#include "plane.inl"
#include "ray.inl"
#include "triangle.inl"

static inline answer found_point(const float point[3], bool certain) {
    return (answer){
        .hit = true, .certain = certain, .values = {plus_zero(point[X]), plus_zero(point[Y]), plus_zero(point[Z])}};
}

/* The point start - direction * amount / scale. Each coordinate is one quotient, so nothing cancels after rounding. */
CAROM_OUTLINE answer point_along(const float start[3], const number direction[3], number amount, number scale,
                                 bool certain) {
    answer point = {.hit = true, .certain = certain};
    const double divisor = evaluate(&point, scale);
    for (uint32_t k = 0; k < 3; k++) {
        const number coordinate = number_of(start[k]);
        point.values[k] =
            plus_zero(narrow(evaluate(&point, minor_of(&coordinate, &scale, &direction[k], &amount)) / divisor));
    }
    return point;
}

CAROM_OUTLINE answer construct_sphere_closest(const float *in) {
    const float *const point = in + SPHERE_FIELDS;
    if (!is_valid_sphere(in) || !are_finite(point, 3)) return (answer){.certain = true};
    const answer inside = are_within(in, point, in[RADIUS], 0, true);
    if (inside.hit) return found_point(point, inside.certain);
    double offset[3];
    for (uint32_t k = 0; k < 3; k++)
        offset[k] = f64_difference(point[k], in[k]);
    const double scale = in[RADIUS] / sqrt(f64_dot(offset, offset));
    float surface[3];
    for (uint32_t k = 0; k < 3; k++)
        surface[k] = narrow(in[k] + offset[k] * scale);
    return found_point(surface, inside.certain);
}

CAROM_OUTLINE answer construct_box_closest(const float *in) {
    const float *const point = in + BOX_FIELDS;
    if (!is_valid_box(in, 3) || !are_finite(point, 3)) return (answer){.certain = true};
    float nearest[3];
    nearest_in_box(in, point, 3, nearest);
    return found_point(nearest, true);
}

CAROM_OUTLINE answer construct_plane_closest(const float *in) {
    const float *const point = in + PLANE_FIELDS;
    if (!is_valid_plane(in) || !are_finite(point, 3)) return (answer){.certain = true};
    number normal[3];
    number_vector(in, normal);
    return point_along(point, normal, height_above(in, point), dot_of_floats(in, in), true);
}

/* The closest point among start + t * direction, for t in [0, limit]. */
CAROM_OUTLINE answer closest_along(const float start[3], const number direction[3], float limit, const float point[3]) {
    number offset[3];
    number_offset(start, point, offset);
    const number along = number_dot(offset, direction), length = number_dot(direction, direction);
    answer choices = {.certain = true};
    if (decide_sign(&choices, along) <= 0) return found_point(start, choices.certain);
    if (is_finite(limit) && decide_sign(&choices, minus(along, times(number_of(limit), length))) >= 0)
        return point_along(start, direction, number_of(-limit), number_of(1), choices.certain);
    return point_along(start, direction, negated(along), length, choices.certain);
}

/* A segment in space. */
CAROM_OUTLINE answer construct_segment_closest(const float *in) {
    if (!are_finite(in, 3 * POINT_FIELDS)) return (answer){.certain = true};
    number direction[3];
    number_offset(in, in + 3, direction);
    return closest_along(in, direction, 1, in + 6);
}

CAROM_OUTLINE answer construct_ray_closest(const float *in) {
    if (!is_valid_ray(in) || !are_finite(in + RAY_FIELDS, 3)) return (answer){.certain = true};
    number direction[3];
    number_vector(in + RAY_DIRECTION, direction);
    return closest_along(in + RAY_ORIGIN, direction, in[RAY_LIMIT], in + RAY_FIELDS);
}

/* Finds the point's Voronoi region, as in section 5.1.5 of Ericson, "Real-Time Collision Detection". A corner is
 * closest if both its edges lead away from the point. An edge is closest if the point lies between its ends and not on
 * its inner side. Otherwise the face is. A triangle with no area has no inner sides, and so never gets that far. */
CAROM_OUTLINE answer construct_triangle_closest(const float *in) {
    const float *const point = in + TRIANGLE_FIELDS;
    if (!are_finite(in, TRIANGLE_FIELDS + POINT_FIELDS)) return (answer){.certain = true};
    triangle_numbers triangle;
    measure_triangle(in, &triangle);
    answer choices = {.certain = true};
    number offsets[3][3];
    bool past_start[3], before_end[3];
    for (size_t k = 0; k < 3; k++) {
        const size_t previous = (k + 2) % 3;
        number_offset(in + 3 * k, point, offsets[k]);
        past_start[k] = decide_sign(&choices, number_dot(offsets[k], triangle.edges[k])) > 0;
        before_end[previous] = decide_sign(&choices, number_dot(offsets[k], triangle.edges[previous])) < 0;
        if (!past_start[k] && !before_end[previous]) return found_point(in + 3 * k, choices.certain);
    }
    for (size_t k = 0; k < 3; k++) {
        if (!past_start[k] || !before_end[k]) continue;
        const number *const edge = triangle.edges[k];
        number side[3];
        number_cross(edge, offsets[k], side);
        if (decide_sign(&choices, number_dot(side, triangle.normal)) > 0) continue;
        return point_along(in + 3 * k, edge, negated(number_dot(offsets[k], edge)), number_dot(edge, edge),
                           choices.certain);
    }
    const number height = number_dot(triangle.normal, offsets[0]);
    return point_along(point, triangle.normal, height, number_dot(triangle.normal, triangle.normal), choices.certain);
}

#endif
