/* The moving shapes that surely miss each other, in float. Invalid shapes miss, so they need no care. */
#ifndef CAROM_BATCH_GUESS_SWEEPS_H
#define CAROM_BATCH_GUESS_SWEEPS_H

#include "guess.h"

/* With the names of first_time.h and w = a t for the nearest t, they miss if a c > w (2 b - w). There |t v| <= |m|, so
 * the dot products, each 5u off, move that by at most 20u a m . m, and the other steps by 12u a m . m. A floor under a
 * keeps it from 0, and twice that floor makes up for it and for underflow. An m . m that overflows becomes NaN. */
CAROM_INLINE answer guess_spheres_sweep(const vfloat *in, uint32_t axes) {
    const vfloat *const first = in, *const second = in + MOVING_SPHERE_FIELDS;
    vfloat center[3], velocity[3];
    guess_offset(first, second, axes, center);
    guess_offset(second + SPHERE_FIELDS, first + SPHERE_FIELDS, axes, velocity);
    const vfloat reach = add(first[RADIUS], second[RADIUS]), distance = guess_dot(center, center, axes);
    const vfloat a = add_dot(splat(0x1p-60f), velocity, velocity, axes), b = guess_dot(center, velocity, axes);
    const vfloat c = sub_product(sub_product(distance, distance, splat(40 * 0x1p-24f)), reach, reach);
    const vfloat w = clamp(b, zero(), a);
    return sure_miss(less(add_product(mul(a, splat(0x1p-59f)), w, add(b, sub(b, w))), mul(a, c)));
}

/* They miss if the move does not close the gap on some axis. Rounding keeps order, so there is no error to bound. */
CAROM_INLINE answer guess_boxes_sweep(const vfloat *in, uint32_t axes) {
    const vfloat *const a = in, *const b = in + MOVING_BOX_FIELDS;
    vmask misses = never();
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++) {
        const vfloat move = sub(a[BOX_FIELDS + k], b[BOX_FIELDS + k]);
        misses = either(misses, less(maximum(move, zero()), sub(b[BOX_MIN + k], a[BOX_MAX + k])));
        misses = either(misses, less(sub(b[BOX_MAX + k], a[BOX_MIN + k]), minimum(move, zero())));
    }
    return sure_miss(misses);
}

#endif
