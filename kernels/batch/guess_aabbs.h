/* Boxes against boxes, in fewer steps than rule_boxes takes. */
#ifndef CAROM_BATCH_GUESS_AABBS_H
#define CAROM_BATCH_GUESS_AABBS_H

#include "guess.h"

/* Right if b is finite. minimum and maximum pass on a NaN of a. */
CAROM_INLINE vmask touches_finite_box(const vfloat *a, const vfloat *b, uint32_t axes) {
    vmask share = always();
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++) {
        const vmask on_axis = at_most(maximum(b[BOX_MIN + k], a[BOX_MIN + k]), minimum(b[BOX_MAX + k], a[BOX_MAX + k]));
        share = k ? both(share, on_axis) : on_axis;
    }
    return share;
}

/* The sum of the products of min and max is finite only if they all are. */
CAROM_INLINE answer guess_boxes(const vfloat *in, uint32_t axes) {
    const vfloat *const b = in + BOX_FIELDS;
    const vfloat total = guess_dot(b + BOX_MIN, b + BOX_MAX, axes);
    return answer_of(touches_finite_box(in, b, axes), is_finite(total));
}

/* A probe is cut down to the finite floats, or made empty if it is invalid. Those steps leave the loop. */
CAROM_INLINE answer guess_box_probe(const vfloat *in, uint32_t axes) {
    const vfloat *const probe = in + BOX_FIELDS;
    const vmask valid = is_valid_box(probe, axes);
    vfloat finite[BOX_FIELDS];
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++) {
        finite[BOX_MIN + k] = choose(valid, maximum(probe[BOX_MIN + k], splat(-FLT_MAX)), splat(INFINITY));
        finite[BOX_MAX + k] = minimum(probe[BOX_MAX + k], splat(FLT_MAX));
    }
    return answer_of(touches_finite_box(in, finite, axes), always());
}

#endif
