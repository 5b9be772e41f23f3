/* The distance from a point to any shape, as the nearest query gives it, and the closest point of a capsule. */
#ifndef CAROM_SHAPES_POINT_DISTANCE_INL
#define CAROM_SHAPES_POINT_DISTANCE_INL

#include "../primitives/sphere.inl"
#include "hull.inl"
#include "proximity.h"

/* Returns whether the point is outside the shape, and if so how it lies to the core. Both are valid. */
static bool measure_from_point(carom_shape shape, const float *fields, const float point[3], nearness *near,
                               double *radius) {
    static const double origin[3] = {0, 0, 0};
    hull target;
    make_hull(shape, fields, point, 0, &target);
    *near = measure_nearness(&target, origin);
    *radius = target.radius;
    if (near->upper_bound + near->error < target.radius) return false;
    if (near->lower_bound - near->error > target.radius) return true;
    const float sphere[SPHERE_FIELDS] = {point[X], point[Y], point[Z], 0};
    return !carom_fields_overlap(CAROM_SHAPE_SPHERE, sphere, shape, fields);
}

/* The true distance is above 0, and at most estimate + error. Returns a radius with which a sphere at the point reaches
 * the shape: the float nearest to the estimate, or the next float, or else that bound rounded up. Only a radius within
 * the error of the estimate needs an exact test. */
static float round_distance_up(carom_shape shape, const float *fields, const float point[3], double estimate,
                               double error) {
    const double bound = estimate + error;
    const uint32_t nearest = float_bits(max_f32((float)estimate, 0x1p-149f));
    for (uint32_t bits = nearest; bits <= nearest + 1; bits++) {
        const float radius = float_of_bits(bits), sphere[SPHERE_FIELDS] = {point[X], point[Y], point[Z], radius};
        if (radius >= bound) return radius;
        if (radius >= estimate - error && carom_fields_overlap(CAROM_SHAPE_SPHERE, sphere, shape, fields))
            return radius;
    }
    return round_upward(bound);
}

/* From a point that faces a side of the box, the distance is one difference, and often a float. */
static float distance_to_box(const float *box, const float point[3]) {
    double excess[3];
    float nearest[3];
    uint32_t outside = 0;
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        nearest[k] = clamp(point[k], box[BOX_MIN + k], box[BOX_MAX + k]);
        excess[k] = f64_difference(point[k], nearest[k]);
        outside |= (uint32_t)(float_bits(point[k] - nearest[k]) << 1 != 0) << k;
    }
    if (outside & (outside - 1)) {
        const double length = f64_length(excess); /* within four roundings */
        return round_distance_up(CAROM_SHAPE_AABB, box, point, length, length * 0x1p-50);
    }
    const uint32_t axis = outside / 2;
    return plus_zero(add_upward(maximum(point[axis], nearest[axis]), -minimum(point[axis], nearest[axis])));
}

float carom_distance_to_point(carom_shape shape, const float *fields, const float point[3]) {
    if (shape == CAROM_SHAPE_SPHERE) {
        const answer estimated = estimate_sphere_distance(fields, point);
        if (estimated.certain && is_valid_sphere(fields)) return estimated.values[0];
    }
    if (!are_finite_floats(point, POINT_FIELDS) || !is_valid_shape(shape, fields)) return INFINITY;
    if (shape == CAROM_SHAPE_AABB) return distance_to_box(fields, point);
    nearness near;
    double radius;
    if (!measure_from_point(shape, fields, point, &near, &radius)) return 0;
    return round_distance_up(shape, fields, point, near.upper_bound - radius, near.error);
}

kernel_result carom_single_capsule_closest(const float *in) {
    const float *const point = in + CAPSULE_FIELDS;
    kernel_result closest = {.code = are_finite_floats(point, POINT_FIELDS) && is_valid_shape(CAROM_SHAPE_CAPSULE, in)};
    if (!closest.code) return closest;
    nearness near;
    double radius;
    const bool moves = measure_from_point(CAROM_SHAPE_CAPSULE, in, point, &near, &radius) && near.upper_bound > radius;
    for (uint32_t k = 0; k < 3; k++)
        closest.values[k] =
            round_to_float(moves ? point[k] + near.direction[k] * (near.upper_bound - radius) : point[k]);
    return closest;
}

#endif
