/* Boxes and points against boxes. Comparisons are exact, so only infinities need care. */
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
    vfloat b[BOX_FIELDS];
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++) {
        b[BOX_MIN + k] = loaded_once(in[BOX_FIELDS + BOX_MIN + k]);
        b[BOX_MAX + k] = loaded_once(in[BOX_FIELDS + BOX_MAX + k]);
    }
    const vfloat total = guess_dot(b + BOX_MIN, b + BOX_MAX, axes);
    return answer_of(touches_finite_box(in, b, axes), is_finite(total));
}

/* Cuts a probe down to the finite floats. These steps leave the loop. */
CAROM_INLINE void cut_probe(const vfloat *probe, uint32_t axes, vfloat finite[BOX_FIELDS]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++) {
        finite[BOX_MIN + k] = maximum(probe[BOX_MIN + k], splat(-FLT_MAX));
        finite[BOX_MAX + k] = minimum(probe[BOX_MAX + k], splat(FLT_MAX));
    }
}

CAROM_INLINE answer guess_box_probe(const vfloat *in, uint32_t axes) {
    vfloat finite[BOX_FIELDS];
    cut_probe(in + BOX_FIELDS, axes, finite);
    finite[BOX_MIN + X] = choose(is_valid_box(in + BOX_FIELDS, axes), finite[BOX_MIN + X], splat(INFINITY));
    return answer_of(touches_finite_box(in, finite, axes), always());
}

/* An invalid probe gets a NaN. */
CAROM_INLINE answer guess_point_box(const vfloat *in, uint32_t axes) {
    vfloat finite[BOX_FIELDS];
    cut_probe(in + POINT_FIELDS, axes, finite);
    finite[BOX_MAX + X] = add(finite[BOX_MAX + X], zero_or_nan(is_valid_box(in + POINT_FIELDS, axes)));
    vmask inside = always();
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++) {
        const vfloat coordinate = loaded_once(in[k]);
        const vfloat min = finite[BOX_MIN + k], max = finite[BOX_MAX + k];
        const vmask on_axis = HAS_SLOW_MASKS ? equal(clamp(coordinate, min, max), coordinate)
                                             : both(at_most(min, coordinate), at_most(coordinate, max));
        inside = k ? both(inside, on_axis) : on_axis;
    }
    return answer_of(inside, always());
}

#endif
