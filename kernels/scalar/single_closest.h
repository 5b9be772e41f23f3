/* The point of a shape that is closest to another point, which follows the shape. A miss means invalid input. */
#ifndef CAROM_SCALAR_SINGLE_CLOSEST_H
#define CAROM_SCALAR_SINGLE_CLOSEST_H

#include "rule_points.h"
#include "single.h"

static inline answer found_point(const float point[3], bool sure) {
    return (answer){
        .hit = true, .sure = sure, .values = {plus_zero(point[X]), plus_zero(point[Y]), plus_zero(point[Z])}};
}

/* start - direction * amount / scale */
CAROM_OUTLINE answer step_back(const float start[3], const number direction[3], number amount, number scale,
                               bool sure) {
    answer point = {.hit = true, .sure = sure};
    const double divisor = evaluate(&point, scale);
    for (uint32_t k = 0; k < 3; k++) {
        const number coordinate = number_of(start[k]);
        point.values[k] =
            plus_zero(narrow(evaluate(&point, minor_of(&coordinate, &scale, &direction[k], &amount)) / divisor));
    }
    return point;
}

CAROM_OUTLINE answer rule_sphere_closest(const float *in) {
    const float *const point = in + SPHERE_FIELDS;
    if (!is_valid_sphere(in) || !are_finite(point, 3)) return (answer){.sure = true};
    const answer inside = are_within(in, point, in[RADIUS], 0, true);
    if (inside.hit) return found_point(point, inside.sure);
    double offset[3];
    for (uint32_t k = 0; k < 3; k++)
        offset[k] = wide_difference(point[k], in[k]);
    const double scale = in[RADIUS] / sqrt(wide_dot(offset, offset));
    float surface[3];
    for (uint32_t k = 0; k < 3; k++)
        surface[k] = narrow(in[k] + offset[k] * scale);
    return found_point(surface, inside.sure);
}

CAROM_OUTLINE answer rule_box_closest(const float *in) {
    const float *const point = in + BOX_FIELDS;
    if (!is_valid_box(in, 3) || !are_finite(point, 3)) return (answer){.sure = true};
    float nearest[3];
    nearest_in_box(in, point, 3, nearest);
    return found_point(nearest, true);
}

CAROM_OUTLINE answer rule_obb_closest(const float *in) {
    const float *const point = in + OBB_FIELDS;
    const answer valid = rule_valid_obb(in);
    if (!valid.hit || !are_finite(point, 3)) return (answer){.sure = valid.sure};
    float point_first[POINT_FIELDS + OBB_FIELDS];
    memcpy(point_first, point, sizeof(float[POINT_FIELDS]));
    memcpy(point_first + POINT_FIELDS, in, sizeof(float[OBB_FIELDS]));
    const answer inside = rule_point_obb(point_first);
    if (inside.hit) return found_point(point, inside.sure);

    double offset[3], moved[3] = {0, 0, 0};
    for (uint32_t j = 0; j < 3; j++)
        offset[j] = wide_difference(point[j], in[j]);
    for (size_t k = 0; k < 3; k++) {
        const double axis[3] = {obb_axis(in, k)[X], obb_axis(in, k)[Y], obb_axis(in, k)[Z]};
        const double along =
            wide_minimum(wide_maximum(wide_dot(axis, offset), -in[OBB_HALF_SIZE + k]), in[OBB_HALF_SIZE + k]);
        for (uint32_t j = 0; j < 3; j++)
            moved[j] += along * axis[j];
    }
    const float surface[3] = {narrow(in[X] + moved[X]), narrow(in[Y] + moved[Y]), narrow(in[Z] + moved[Z])};
    return found_point(surface, inside.sure);
}

CAROM_OUTLINE answer rule_plane_closest(const float *in) {
    const float *const point = in + PLANE_FIELDS;
    if (!is_valid_plane(in) || !are_finite(point, 3)) return (answer){.sure = true};
    number normal[3];
    numbers_of(in, normal);
    return step_back(point, normal, height_above(in, point), dot_of_floats(in, in), true);
}

/* Of start + t * direction, for t in [0, limit]. */
CAROM_OUTLINE answer closest_along(const float start[3], const number direction[3], float limit, const float point[3]) {
    number offset[3];
    offset_of(start, point, 3, offset);
    const number along = dot_of(offset, direction), length = dot_of(direction, direction);
    answer choices = {.sure = true};
    if (decide(&choices, along) <= 0) return found_point(start, choices.sure);
    if (is_finite(limit) && decide(&choices, minus(along, times(number_of(limit), length))) >= 0)
        return step_back(start, direction, number_of(-limit), number_of(1), choices.sure);
    return step_back(start, direction, negated(along), length, choices.sure);
}

/* A segment in space. */
CAROM_OUTLINE answer rule_segment_closest(const float *in) {
    if (!are_finite(in, 3 * POINT_FIELDS)) return (answer){.sure = true};
    number direction[3];
    offset_of(in, in + 3, 3, direction);
    return closest_along(in, direction, 1, in + 6);
}

CAROM_OUTLINE answer rule_ray_closest(const float *in) {
    if (!is_valid_ray(in) || !are_finite(in + RAY_FIELDS, 3)) return (answer){.sure = true};
    number direction[3];
    numbers_of(in + RAY_DIRECTION, direction);
    return closest_along(in + RAY_ORIGIN, direction, in[RAY_LIMIT], in + RAY_FIELDS);
}

/* It is a corner if both edges lead away from the point there, on an edge if the point is beside that and not on its
 * inner side, and else on the face. A triangle with no area has no inner sides. */
CAROM_OUTLINE answer rule_triangle_closest(const float *in) {
    const float *const point = in + TRIANGLE_FIELDS;
    if (!are_finite(in, TRIANGLE_FIELDS + POINT_FIELDS)) return (answer){.sure = true};
    triangle_numbers triangle;
    measure_triangle(in, &triangle);
    answer choices = {.sure = true};
    number offsets[3][3];
    bool past_start[3], before_end[3];
    for (size_t k = 0; k < 3; k++) {
        const size_t previous = (k + 2) % 3;
        offset_of(in + 3 * k, point, 3, offsets[k]);
        past_start[k] = decide(&choices, dot_of(offsets[k], triangle.edges[k])) > 0;
        before_end[previous] = decide(&choices, dot_of(offsets[k], triangle.edges[previous])) < 0;
        if (!past_start[k] && !before_end[previous]) return found_point(in + 3 * k, choices.sure);
    }
    for (size_t k = 0; k < 3; k++) {
        if (!past_start[k] || !before_end[k]) continue;
        const number *const edge = triangle.edges[k];
        number side[3];
        cross_3d(edge, offsets[k], side);
        if (decide(&choices, dot_of(side, triangle.normal)) > 0) continue;
        return step_back(in + 3 * k, edge, negated(dot_of(offsets[k], edge)), dot_of(edge, edge), choices.sure);
    }
    const number height = dot_of(triangle.normal, offsets[0]);
    return step_back(point, triangle.normal, height, dot_of(triangle.normal, triangle.normal), choices.sure);
}

#endif
