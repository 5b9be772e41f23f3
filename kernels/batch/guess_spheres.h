/* Spheres against spheres and boxes, in float. */
#ifndef CAROM_BATCH_GUESS_SPHERES_H
#define CAROM_BATCH_GUESS_SPHERES_H

#include "guess.h"

/* |a - b|^2 - reach^2. Each square carries 2u from its rounded input and u of its own, and two sums add 2u more:
 * at most 5u (|a - b|^2 + reach^2) in all. */
CAROM_INLINE answer guess_within(const vfloat *a, const vfloat *b, vfloat reach, uint32_t axes) {
    vfloat distance = mul(sub(a[X], b[X]), sub(a[X], b[X]));
    CAROM_UNROLL
    for (uint32_t k = 1; k < axes; k++)
        distance = add_product(distance, sub(a[k], b[k]), sub(a[k], b[k]));
    const vfloat gap = sub_product(distance, reach, reach);
    return (answer){.hit = has_sign(gap), .sure = is_clear_of_zero(gap, add_product(distance, reach, reach), 6)};
}

CAROM_INLINE answer guess_spheres(const vfloat *in, uint32_t axes) {
    const vfloat *const a = in, *const b = in + SPHERE_FIELDS;
    answer touch = guess_within(a, b, add(a[RADIUS], b[RADIUS]), axes);
    touch.sure = unless(touch.sure, has_sign(as_float(int_or(as_int(a[RADIUS]), as_int(b[RADIUS])))));
    return touch;
}

CAROM_INLINE answer guess_sphere_touches_box(const vfloat *sphere, const vfloat *box, uint32_t axes) {
    vfloat nearest[3];
    nearest_in_box(box, sphere, axes, nearest);
    answer touch = guess_within(sphere, nearest, sphere[RADIUS], axes);
    touch.sure = unless(touch.sure, has_sign(sphere[RADIUS]));
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++)
        touch.hit = both(touch.hit, at_most(box[BOX_MIN + k], box[BOX_MAX + k]));
    return touch;
}

CAROM_INLINE answer guess_sphere_box(const vfloat *in, uint32_t axes) {
    return guess_sphere_touches_box(in, in + SPHERE_FIELDS, axes);
}

CAROM_INLINE answer guess_box_sphere(const vfloat *in, uint32_t axes) {
    return guess_sphere_touches_box(in + BOX_FIELDS, in, axes);
}

CAROM_INLINE answer guess_contact(const vfloat *in, uint32_t axes) { return with_contact(in, guess_spheres(in, axes)); }

/* Whether t * velocity comes within reach of the centre m for t in [0, limit]: the least of
 * m . m - reach^2 - t (2 m . v - t v . v). Where it is least, |t v| <= |m|. So the three dot products, each 5u off,
 * move it by at most 20u m . m, and the remaining steps by 7u m . m + 5u reach^2.
 * distance is m . m. speed is v . v, which must be at least FLT_MIN, and at least UNDERFLOW_FLOOR if the limit is above
 * 1. With a limit of 1, adding FLT_MIN to it moves the result by no more than that. */
CAROM_INLINE answer guess_passing(vfloat distance, vfloat toward, vfloat speed, vfloat limit, vfloat reach) {
    const vfloat t = clamp(mul(toward, divide(splat(1), speed)), zero(), limit);
    const vfloat gained = mul(t, add(toward, sub_product(toward, t, speed)));
    const vfloat gap = sub(sub_product(distance, reach, reach), gained);
    const vfloat magnitude = add_product(add(distance, add(gained, splat(UNDERFLOW_FLOOR))), reach, reach);
    return (answer){.hit = has_sign(gap), .sure = is_clear_of_zero(gap, magnitude, 32)};
}

CAROM_INLINE answer guess_sphere_segment(const vfloat *in, uint32_t axes) {
    const vfloat *const segment = in + SPHERE_FIELDS;
    vfloat center[3] = {zero(), zero(), in[Z]}, along[2];
    guess_offset(segment + SEGMENT_START, in, 2, center);
    guess_offset(segment + SEGMENT_START, segment + SEGMENT_END, 2, along);
    answer touch = guess_passing(guess_dot(center, center, axes), guess_dot(center, along, 2),
                                 add(guess_dot(along, along, 2), splat(FLT_MIN)), splat(1), in[RADIUS]);
    touch.sure = unless(touch.sure, has_sign(in[RADIUS]));
    return touch;
}

#endif
