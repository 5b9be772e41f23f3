/* The normal where a ray enters a shape. */
#ifndef CAROM_SCALAR_SINGLE_NORMALS_H
#define CAROM_SCALAR_SINGLE_NORMALS_H

#include "single.h"

/* Starts a normal, which stays zero unless the ray enters the shape. */
static inline bool is_entered(answer time, answer *normal) {
    *normal = (answer){.hit = time.hit, .sure = time.sure};
    return time.sure && time.hit && time.values[0] > 0;
}

/* With the names of first_time.h, a times the radius to the point is (m x v) x v - sqrt(discriminant) v. The two parts
 * are at right angles, so nothing cancels. */
CAROM_OUTLINE answer rule_sphere_normal(const float *in) {
    const float *const direction = in + SPHERE_FIELDS + RAY_DIRECTION;
    answer normal;
    if (!is_entered(rule_sphere_ray(in), &normal)) return normal;
    if (in[RADIUS] == 0) {
        set_direction_of_floats(&normal, direction, -1);
        return normal;
    }
    approach path;
    ray_approach(in, in + SPHERE_FIELDS, &path);
    number velocity[3], aside[3];
    numbers_of(direction, velocity);
    cross_3d(velocity, path.across, aside);
    const double root = sqrt(fabs(evaluate(&normal, path.discriminant)));
    double inward[3];
    for (uint32_t k = 0; k < 3; k++)
        inward[k] = evaluate(&normal, aside[k]) + root * direction[k];
    set_direction(&normal, inward, -1);
    return normal;
}

/* -1 for a low face, and 1 for a high one. */
static inline float face_direction(const span *times) { return (uint32_t)times->face % 2 ? 1.0f : -1.0f; }

CAROM_OUTLINE answer rule_box_normal(const float *in) {
    const float *const ray = in + BOX_FIELDS;
    span times;
    ray_in_box(in, ray, is_valid_box(in, 3) && is_valid_ray(ray), &times);
    answer normal = {.hit = times.open, .sure = times.known};
    if (times.open && times.face >= 0) normal.values[(uint32_t)times.face / 2] = face_direction(&times);
    return normal;
}

CAROM_OUTLINE answer rule_obb_normal(const float *in) {
    span times;
    ray_in_obb(in, in + OBB_FIELDS, &times);
    answer normal = {.hit = times.open, .sure = times.known};
    if (times.open && times.face >= 0)
        set_direction_of_floats(&normal, obb_axis(in, (uint32_t)times.face / 2), face_direction(&times));
    return normal;
}

CAROM_OUTLINE answer rule_plane_normal(const float *in) {
    answer normal;
    if (is_entered(rule_plane_ray(in), &normal))
        set_direction_of_floats(&normal, in, decide(&normal, height_above(in, in + PLANE_FIELDS + RAY_ORIGIN)));
    return normal;
}

CAROM_OUTLINE answer rule_triangle_normal(const float *in) {
    const float *const ray = in + TRIANGLE_FIELDS;
    answer normal;
    if (!is_entered(rule_triangle_ray(in), &normal)) return normal;
    triangle_numbers triangle;
    measure_triangle(in, &triangle);
    number direction[3], outward[3];
    numbers_of(ray + RAY_DIRECTION, direction);
    const int closing = decide(&normal, dot_of(triangle.normal, direction));
    if (closing != 0) {
        set_direction_of_numbers(&normal, triangle.normal, -closing);
    } else if (decide(&normal, dot_of(triangle.normal, triangle.normal)) == 0) {
        set_direction_of_floats(&normal, ray + RAY_DIRECTION, -1);
    } else {
        span times;
        ray_along_triangle(in, &triangle, ray, true, &times);
        if (!normal.sure || !times.known) return (answer){.sure = false};
        cross_3d(triangle.edges[(uint32_t)times.face], triangle.normal, outward);
        set_direction_of_numbers(&normal, outward, 1);
    }
    return normal;
}

#endif
