/* Boxes against boxes and points. Comparisons of floats are exact, so only infinities and NaN need care. */
#ifndef CAROM_SHAPES_AABB_INL
#define CAROM_SHAPES_AABB_INL

#include "../../batch/answer.inl"
#include "../../exact/float_filter.inl"
#include "aabb.h"

/* Whether [min, max] holds a real number. Subtracting, unlike comparing, also refuses [inf, inf] and [-inf, -inf]. */
CAROM_INLINE vmask is_interval(vfloat min, vfloat max) { return at_most(zero(), sub(max, min)); }

CAROM_INLINE vmask is_valid_box(const vfloat *box, uint32_t axes) {
    vmask valid = always();
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++)
        valid = both(valid, is_interval(box[BOX_MIN + k], box[BOX_MAX + k]));
    return valid;
}

CAROM_INLINE answer validate_box(const vfloat *in, uint32_t axes) {
    return answer_of(is_valid_box(in, axes), always());
}

/* Whether two boxes touch, if both are known to be valid. */
CAROM_INLINE vmask valid_boxes_touch(const vfloat *a, const vfloat *b, uint32_t axes) {
    vmask touch = always();
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++)
        touch = both(both(touch, at_most(a[BOX_MIN + k], b[BOX_MAX + k])), at_most(b[BOX_MIN + k], a[BOX_MAX + k]));
    return touch;
}

/* Whether any box a touches a finite box b. minimum and maximum pass on a NaN of a, so an invalid a misses. */
CAROM_INLINE vmask touches_finite_box(const vfloat *a, const vfloat *b, uint32_t axes) {
    vmask share = always();
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++) {
        const vmask on_axis = at_most(maximum(b[BOX_MIN + k], a[BOX_MIN + k]), minimum(b[BOX_MAX + k], a[BOX_MAX + k]));
        share = k ? both(share, on_axis) : on_axis;
    }
    return share;
}

/* Certain wherever b is finite. The sum of the products min * max is finite only if every field of b is. */
CAROM_INLINE answer filter_boxes(const vfloat *in, uint32_t axes) {
    vfloat b[BOX_FIELDS];
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++) {
        b[BOX_MIN + k] = loaded_once(in[BOX_FIELDS + BOX_MIN + k]);
        b[BOX_MAX + k] = loaded_once(in[BOX_FIELDS + BOX_MAX + k]);
    }
    const vfloat total = f32_dot_over(b + BOX_MIN, b + BOX_MAX, axes);
    return answer_of(touches_finite_box(in, b, axes), is_finite(total));
}

/* Two boxes touch if their intersection is a valid box. minimum and maximum pass on a NaN of a, but drop one of b. */
CAROM_OUTLINE answer predicate_boxes(const vfloat *in) {
    const vfloat *const a = in, *const b = in + BOX_FIELDS;
    vmask b_is_ordered = always(), share = always();
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat min = maximum(b[BOX_MIN + k], a[BOX_MIN + k]), max = minimum(b[BOX_MAX + k], a[BOX_MAX + k]);
        share = both(share, is_interval(min, max));
        b_is_ordered = both(b_is_ordered, at_most(b[BOX_MIN + k], b[BOX_MAX + k]));
    }
    return answer_of(both(share, b_is_ordered), always());
}

/* Cuts a probe down to the finite floats, which changes no answer. The compiler hoists this out of the loop. */
CAROM_INLINE void make_probe_finite(const vfloat *probe, uint32_t axes, vfloat finite[BOX_FIELDS]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++) {
        finite[BOX_MIN + k] = maximum(probe[BOX_MIN + k], splat(-FLT_MAX));
        finite[BOX_MAX + k] = minimum(probe[BOX_MAX + k], splat(FLT_MAX));
    }
}

/* Boxes against one box. An invalid probe is made empty. */
CAROM_INLINE answer filter_box_probe(const vfloat *in, uint32_t axes) {
    vfloat finite[BOX_FIELDS];
    make_probe_finite(in + BOX_FIELDS, axes, finite);
    finite[BOX_MIN + X] = choose(is_valid_box(in + BOX_FIELDS, axes), finite[BOX_MIN + X], splat(INFINITY));
    return answer_of(touches_finite_box(in, finite, axes), always());
}

/* Points against one box. An invalid probe is given a NaN, so that it holds no point. */
CAROM_INLINE answer filter_point_box(const vfloat *in, uint32_t axes) {
    vfloat finite[BOX_FIELDS];
    make_probe_finite(in + POINT_FIELDS, axes, finite);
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
