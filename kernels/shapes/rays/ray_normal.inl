/* The normal where a ray enters a shape. */
#ifndef CAROM_SHAPES_RAY_NORMAL_INL
#define CAROM_SHAPES_RAY_NORMAL_INL

#include "../one_lane.inl"
#include "obb_ray.inl"
#include "ray_entry.inl"
#include "segment_ray.inl"

/* Sets the normal to zero, and returns whether the ray certainly enters the shape from outside. */
static inline bool is_entered(answer time, answer *normal) {
    *normal = (answer){.hit = time.hit, .certain = time.certain};
    return time.certain && time.hit && time.values[0] > 0;
}

/* With the names of sphere_ray.inl, the vector from the centre to the point of entry is ((m x v) x v -
 * sqrt(discriminant) v) / a. The two parts are at right angles, so nothing cancels. */
CAROM_OUTLINE answer construct_sphere_normal(const float *in) {
    const float *const direction = in + SPHERE_FIELDS + RAY_DIRECTION;
    answer normal;
    if (!is_entered(predicate_sphere_ray(in), &normal)) return normal;
    const answer estimated = estimate_sphere_normal(in);
    if (estimated.certain) return estimated;
    if (in[RADIUS] == 0) {
        set_direction_of_floats(&normal, direction, -1);
        return normal;
    }
    sphere_quadratic path;
    ray_sphere_quadratic(in, in + SPHERE_FIELDS, &path);
    number velocity[3], aside[3];
    number_vector(direction, velocity);
    number_cross(velocity, path.across, aside);
    const double root = sqrt(fabs(evaluate(&normal, path.discriminant)));
    double inward[3];
    for (uint32_t k = 0; k < 3; k++)
        inward[k] = evaluate(&normal, aside[k]) + root * direction[k];
    set_direction(&normal, inward, -1);
    return normal;
}

/* -1 for a low face, and 1 for a high one. */
static inline float face_direction(const time_interval *times) { return (uint32_t)times->face % 2 ? 1.0f : -1.0f; }

CAROM_OUTLINE answer construct_box_normal(const float *in) {
    const float *const ray = in + BOX_FIELDS;
    time_interval times;
    ray_in_box(in, ray, is_valid_box(in, 3) && is_valid_ray(ray), &times);
    answer normal = {.hit = times.remains, .certain = times.known};
    if (times.remains && times.face >= 0) normal.values[(uint32_t)times.face / 2] = face_direction(&times);
    return normal;
}

CAROM_OUTLINE answer construct_obb_normal(const float *in) {
    time_interval times;
    ray_in_obb(in, in + OBB_FIELDS, &times);
    answer normal = {.hit = times.remains, .certain = times.known};
    if (times.remains && times.face >= 0)
        set_direction_of_floats(&normal, obb_axis(in, (uint32_t)times.face / 2), face_direction(&times));
    return normal;
}

CAROM_OUTLINE answer construct_plane_normal(const float *in) {
    answer normal;
    if (is_entered(predicate_plane_ray(in), &normal))
        set_direction_of_floats(&normal, in, decide_sign(&normal, height_above(in, in + PLANE_FIELDS + RAY_ORIGIN)));
    return normal;
}

/* At right angles to the segment, in its plane. A ray that neither side faces gets its own reversed direction. */
CAROM_OUTLINE answer solve_segment_normal(const float *in) {
    const float *const direction = in + SEGMENT_FIELDS + RAY_DIRECTION;
    answer normal = {.hit = true, .certain = true};
    number along[2], velocity[3];
    number_offset_over(in + SEGMENT_START, in + SEGMENT_END, 2, along);
    number_vector(direction, velocity);
    const int closing = decide_sign(&normal, number_cross_2d(along, velocity));
    const number leftward[3] = {negated(along[Y]), along[X], number_of(0)};
    if (closing != 0)
        set_direction_of_numbers(&normal, leftward, -closing);
    else
        set_direction_of_floats(&normal, direction, -1);
    return normal;
}

CAROM_OUTLINE answer construct_segment_normal(const float *in) {
    answer normal;
    return is_entered(predicate_segment_ray(in), &normal) ? solve_segment_normal(in) : normal;
}

/* The face's normal, turned against the ray. A ray in the triangle's plane gets the outward normal of the edge that it
 * crosses, or its own reversed direction if the triangle has no area. */
CAROM_OUTLINE answer solve_triangle_normal(const float *in) {
    const float *const ray = in + TRIANGLE_FIELDS;
    answer normal = {.hit = true, .certain = true};
    triangle_numbers triangle;
    measure_triangle(in, &triangle);
    number direction[3], outward[3];
    number_vector(ray + RAY_DIRECTION, direction);
    const int closing = decide_sign(&normal, number_dot(triangle.normal, direction));
    if (closing != 0) {
        set_direction_of_numbers(&normal, triangle.normal, -closing);
    } else if (decide_sign(&normal, number_dot(triangle.normal, triangle.normal)) == 0) {
        set_direction_of_floats(&normal, ray + RAY_DIRECTION, -1);
    } else {
        time_interval times;
        ray_along_triangle(in, &triangle, ray, true, &times);
        if (!normal.certain || !times.known) return (answer){.certain = false};
        number_cross(triangle.edges[(uint32_t)times.face], triangle.normal, outward);
        set_direction_of_numbers(&normal, outward, 1);
    }
    return normal;
}

CAROM_OUTLINE answer construct_triangle_normal(const float *in) {
    answer normal;
    if (!is_entered(predicate_triangle_ray(in), &normal)) return normal;
    normal = estimate_triangle_normal(in);
    return normal.certain ? normal : solve_triangle_normal(in);
}

#endif
