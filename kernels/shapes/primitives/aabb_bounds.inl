/* Making boxes: the rounding that the bounds of every shape share, a box from its centre, and the bounds of a moving
 * box. */
#ifndef CAROM_SHAPES_AABB_BOUNDS_INL
#define CAROM_SHAPES_AABB_BOUNDS_INL

#include "../../batch/rounding.h"
#include "aabb.inl"

CAROM_INLINE vfloat value_or_nan(vmask valid, vfloat value) {
    return choose(valid, plus_zero(value), splat(standard_nan()));
}

/* What to add to the bits of a float that is not 0, to get the next float above it. */
CAROM_INLINE vint step_upward(vfloat a) {
    const vint sign = shift_right(as_int(a), 31);
    return int_sub(int_splat(1), int_add(sign, sign));
}

/* a + b, rounded toward +infinity. The sum to nearest fell short if subtracting one term leaves less than the other.
 * One of the two subtractions is exact; the other can hide a shortfall, but cannot invent one. An inexact sum is not 0,
 * so the next float is one step away in its bits. */
CAROM_INLINE vfloat add_upward(vfloat a, vfloat b) {
    const vfloat nearest = add(a, b);
    const vmask fell_short = either(less(sub(nearest, a), b), less(sub(nearest, b), a));
    return choose(fell_short, as_float(int_add(as_int(nearest), step_upward(nearest))), nearest);
}

CAROM_INLINE vfloat add_downward(vfloat a, vfloat b) {
    const vfloat nearest = add(a, b);
    const vmask overshot = either(less(b, sub(nearest, a)), less(a, sub(nearest, b)));
    return choose(overshot, as_float(int_sub(as_int(nearest), step_upward(nearest))), nearest);
}

/* The answer of a bounds kernel: the box, which must hold no -0, or all NaN for an invalid shape. */
CAROM_INLINE answer box_or_nan(vmask valid, const vfloat box[BOX_FIELDS]) {
    answer result = answer_of(valid, always());
    CAROM_UNROLL
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        result.values[k] = choose(valid, box[k], splat(standard_nan()));
    return result;
}

CAROM_INLINE answer plus_zero_box_or_nan(vmask valid, vfloat box[BOX_FIELDS]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        box[k] = plus_zero(box[k]);
    return box_or_nan(valid, box);
}

/* The smallest box around center +- reach. It holds no -0: a sum is -0 only if both its terms are, and the reach must
 * not be. */
CAROM_INLINE void bound_reach(const vfloat center[3], const vfloat reach[3], vfloat box[BOX_FIELDS]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        box[BOX_MIN + k] = add_downward(center[k], sub(zero(), reach[k]));
        box[BOX_MAX + k] = add_upward(center[k], reach[k]);
    }
}

CAROM_INLINE answer construct_centered_box(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat *const center = in, *const half_size = in + 3;
    answer box = answer_of(never(), always());
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat min = sub(center[k], absolute(half_size[k])), max = add(center[k], absolute(half_size[k]));
        box.values[BOX_MIN + k] = value_or_nan(equal(min, min), min);
        box.values[BOX_MAX + k] = value_or_nan(equal(max, max), max);
    }
    return box;
}

/* The smallest box that holds `start` all along its move. */
CAROM_INLINE answer bound_path(const vfloat start[BOX_FIELDS], const vfloat move[3], vmask valid) {
    vfloat box[BOX_FIELDS];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        box[BOX_MIN + k] = add_downward(start[BOX_MIN + k], minimum(move[k], zero()));
        box[BOX_MAX + k] = add_upward(start[BOX_MAX + k], maximum(move[k], zero()));
    }
    return box_or_nan(both(valid, are_finite(move, 3)), box);
}

CAROM_INLINE answer construct_moving_box_bounds(const vfloat *in, uint32_t axes) {
    (void)axes;
    return bound_path(in, in + BOX_FIELDS, is_valid_box(in, 3));
}

CAROM_INLINE answer construct_box_bounds(const vfloat *in, uint32_t axes) {
    (void)axes;
    vfloat box[BOX_FIELDS];
    memcpy(box, in, sizeof box);
    return plus_zero_box_or_nan(is_valid_box(in, 3), box);
}

/* Whether an UPWARD_LOOP rounds upward on this target. The functions that end in _upward are for such a loop alone.
 * One lane also serves single shapes, for which a change of mode would cost more than it saves. */
#define ROUNDS_UPWARD (HAS_UPWARD_MODE && LANES > 1)

/* A box as its high faces and its negated low faces, so that rounding upward moves every face outward. */
typedef struct outward_box {
    vfloat below[3], above[3];
} outward_box;

CAROM_INLINE void extend_upward(outward_box *box, const vfloat move[3]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        box->below[k] = sub(box->below[k], minimum(move[k], zero()));
        box->above[k] = add(box->above[k], maximum(move[k], zero()));
    }
}

/* The answer of a bounds kernel. Subtracting from +0 gives no -0, and the high faces must hold none. */
CAROM_INLINE answer finish_upward(vmask valid, const outward_box *faces) {
    const vfloat origin = splat(opaque_zero());
    vfloat box[BOX_FIELDS];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        box[BOX_MIN + k] = sub(origin, faces->below[k]);
        box[BOX_MAX + k] = faces->above[k];
    }
    if (CAROM_RARELY(!all(valid))) return box_or_nan(valid, box);
    answer result = answer_of(valid, always());
    CAROM_UNROLL
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        result.values[k] = box[k];
    return result;
}

CAROM_INLINE answer bound_moving_box_upward(const vfloat *in, uint32_t axes) {
    if (!ROUNDS_UPWARD) return construct_moving_box_bounds(in, axes);
    const vfloat origin = splat(opaque_zero());
    outward_box box;
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        box.below[k] = sub(origin, in[BOX_MIN + k]);
        box.above[k] = in[BOX_MAX + k];
    }
    extend_upward(&box, in + BOX_FIELDS);
    return finish_upward(both(is_valid_box(in, 3), are_finite(in + BOX_FIELDS, 3)), &box);
}

#endif
