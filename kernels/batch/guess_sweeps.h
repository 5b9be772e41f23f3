/* The moving shapes that surely miss each other, in float. Invalid shapes miss, so they need no care. */
#ifndef CAROM_BATCH_GUESS_SWEEPS_H
#define CAROM_BATCH_GUESS_SWEEPS_H

#include "guess_spheres.h"

CAROM_INLINE answer guess_spheres_sweep(const vfloat *in, uint32_t axes) {
    const vfloat *const a = in, *const b = in + MOVING_SPHERE_FIELDS;
    vfloat center[3], velocity[3];
    guess_offset(a, b, axes, center);
    guess_offset(b + SPHERE_FIELDS, a + SPHERE_FIELDS, axes, velocity);
    const passing nearest = guess_passing_once(center, velocity, add(a[RADIUS], b[RADIUS]), axes, axes);
    return sure_miss(less(nearest.bound, nearest.gap));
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
