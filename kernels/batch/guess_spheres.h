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

#endif
