/* Capsules: whether they are valid, and their bounds. */
#ifndef CAROM_SHAPES_CAPSULE_INL
#define CAROM_SHAPES_CAPSULE_INL

#include "aabb_bounds.inl"
#include "capsule.h"

CAROM_INLINE vmask is_valid_capsule(const vfloat *capsule) {
    return both(are_finite(capsule, CAPSULE_FIELDS), at_most(zero(), capsule[CAPSULE_RADIUS]));
}

CAROM_INLINE void bound_core(const vfloat *capsule, vfloat box[BOX_FIELDS]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        box[BOX_MIN + k] = minimum(capsule[CAPSULE_A + k], capsule[CAPSULE_B + k]);
        box[BOX_MAX + k] = maximum(capsule[CAPSULE_A + k], capsule[CAPSULE_B + k]);
    }
}

CAROM_INLINE answer validate_capsule(const vfloat *in, uint32_t axes) {
    (void)axes;
    return answer_of(is_valid_capsule(in), always());
}

CAROM_INLINE answer construct_capsule_bounds(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat radius = plus_zero(in[CAPSULE_RADIUS]);
    vfloat box[BOX_FIELDS];
    bound_core(in, box);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        box[BOX_MIN + k] = add_downward(box[BOX_MIN + k], sub(zero(), radius));
        box[BOX_MAX + k] = add_upward(box[BOX_MAX + k], radius);
    }
    return box_or_nan(is_valid_capsule(in), box);
}

#endif
