/* Boxes. Comparisons of floats are exact, so no exact numbers are needed. */
#ifndef CAROM_SCALAR_RULE_AABBS_H
#define CAROM_SCALAR_RULE_AABBS_H

#include "rule.h"

/* Whether [min, max] holds a real number. Subtracting, unlike comparing, also refuses [inf, inf] and [-inf, -inf]. */
CAROM_INLINE vmask is_interval(vfloat min, vfloat max) { return at_most(zero(), sub(max, min)); }

CAROM_INLINE vmask is_valid_box(const vfloat *box, uint32_t axes) {
    vmask valid = always();
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++)
        valid = both(valid, is_interval(box[BOX_MIN + k], box[BOX_MAX + k]));
    return valid;
}

CAROM_INLINE answer rule_valid_box(const vfloat *in, uint32_t axes) {
    return answer_of(is_valid_box(in, axes), always());
}

/* Two boxes touch if their intersection is a valid box. minimum and maximum pass on a NaN of a, but drop one of b. */
CAROM_OUTLINE answer rule_boxes(const vfloat *in) {
    const vfloat *const a = in, *const b = in + BOX_FIELDS;
    vmask b_is_ordered = always(), share = always();
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat min = maximum(b[BOX_MIN + k], a[BOX_MIN + k]), max = minimum(b[BOX_MAX + k], a[BOX_MAX + k]);
        share = both(share, is_interval(min, max));
        b_is_ordered = both(b_is_ordered, at_most(b[BOX_MIN + k], b[BOX_MAX + k]));
    }
    return answer_of(both(share, b_is_ordered), always());
}

/* The same for boxes that are known to be valid, at half the cost. */
CAROM_INLINE vmask valid_boxes_touch(const vfloat *a, const vfloat *b, uint32_t axes) {
    vmask touch = always();
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++)
        touch = both(both(touch, at_most(a[BOX_MIN + k], b[BOX_MAX + k])), at_most(b[BOX_MIN + k], a[BOX_MAX + k]));
    return touch;
}

#endif
