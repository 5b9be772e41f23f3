/* A ray against a capsule. The float filter finds the misses, and each hit is then timed as a moving sphere with no
 * radius. */
#ifndef CAROM_SHAPES_CAPSULE_RAY_INL
#define CAROM_SHAPES_CAPSULE_RAY_INL

#include "../distance/proximity.h"
#include "../pairs/filters/capsules.inl"
#include "../primitives/ray.h"

/* The ray is cut where it has certainly passed the capsule, with an eighth to spare for rounding. It is then a
 * segment like any other. */
CAROM_INLINE answer filter_capsule_ray(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat *const ray = in + CAPSULE_FIELDS, *const direction = ray + RAY_DIRECTION;
    vfloat to_a[3], to_b[3];
    f32_offset(ray + RAY_ORIGIN, in + CAPSULE_A, to_a);
    f32_offset(ray + RAY_ORIGIN, in + CAPSULE_B, to_b);
    const vfloat furthest = add(maximum(f32_l1_norm(to_a, 3), f32_l1_norm(to_b, 3)), in[CAPSULE_RADIUS]);
    const vfloat speed = maximum(maximum(absolute(direction[X]), absolute(direction[Y])), absolute(direction[Z]));
    const vfloat t = minimum(add_product(splat(FLT_MIN), divide(furthest, speed), splat(1.125f)), ray[RAY_LIMIT]);
    const vfloat move[3] = {mul(t, direction[X]), mul(t, direction[Y]), mul(t, direction[Z])};
    const answer touch = filter_core_capsule(ray + RAY_ORIGIN, move, zero(), in);
    return certain_miss(and_not(touch.certain, touch.hit));
}

/* The search for a time branches, so it is left to the last stage, which takes one element at a time. */
CAROM_OUTLINE answer predicate_capsule_ray(const vfloat *in) {
#ifdef CAROM_EXACT_STAGE
    const float *const ray = in + CAPSULE_FIELDS;
    float path[PATH_FIELDS];
    path_of_ray(ray, path);
    const float t = carom_time_of_impact(CAROM_SHAPE_CAPSULE, in, path);
    return with_time(answer_of(is_finite(t), true), t);
#else
    (void)in;
    return certain_miss(never());
#endif
}

#endif
