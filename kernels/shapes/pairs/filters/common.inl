/* What the float filters of capsules, triangles and oriented boxes share.
 *
 * Each of them works on offsets from one point of the pair, and measures a signed distance between the shapes. Its
 * error is a few roundings of the pair's size: the sum of the sizes of those offsets' coordinates, half sizes and
 * radii. The size is NaN or infinite if any input is, which leaves the filter uncertain.
 *
 * Shapes with flat sides are measured along the axes of the separating axis theorem. Round shapes are measured
 * between the closest points of their cores: the point or segment that the radius grows from.
 *
 * The files of this folder are compiled twice: in floats as the first stage, and in doubles for the near ties that
 * those leave. See ../ties/. */
#ifndef CAROM_SHAPES_FILTERS_COMMON_INL
#define CAROM_SHAPES_FILTERS_COMMON_INL

#include "../../../batch/answer.inl"
#include "../../../exact/float_filter.inl"
#include "../../primitives/capsule.h"
#include "../../primitives/segment.h"

#ifndef IN_DOUBLES
#define IN_DOUBLES 0
#endif

CAROM_INLINE void capsule_of_segment(const vfloat *segment, vfloat capsule[CAPSULE_FIELDS]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 2; k++) {
        capsule[CAPSULE_A + k] = segment[SEGMENT_START + k];
        capsule[CAPSULE_B + k] = segment[SEGMENT_END + k];
    }
    capsule[CAPSULE_A + Z] = capsule[CAPSULE_B + Z] = capsule[CAPSULE_RADIUS] = zero();
}

/* size + 2^-30, so that no product of lengths underflows to any effect. Scaling by 2^88 and back makes it infinite
 * from 2^40 on, so that no product of up to three lengths overflows unseen. */
CAROM_INLINE vfloat guarded_size(vfloat size) {
    return mul(add_product(splat(0x1p58f), size, splat(0x1p88f)), splat(0x1p-88f));
}

CAROM_INLINE vfloat roundings_of(vfloat size, float roundings) { return mul(size, splat(roundings * UNIT_ROUNDOFF)); }

/* Rounds to a multiple of 2^-60, at the cost of two roundings. A difference of such coordinates is 0, or else large
 * enough to be multiplied by another without underflow. */
CAROM_INLINE vfloat snap(vfloat coordinate) { return sub(add(coordinate, splat(0x1p-36f)), splat(0x1p-36f)); }

/* Takes one more axis into the largest separation so far. Dividing by |axis|_1 makes the gap a distance, whose error
 * does not grow as the axis shrinks. Parallel edges give a zero axis, which proves nothing: its 0 / 0 is dropped. */
CAROM_INLINE vfloat with_axis(vfloat separation, vfloat gap, vfloat axis_size) {
    return maximum(divide(gap, axis_size), separation);
}

/* The shapes touch if their separation is at most 0. */
CAROM_INLINE answer filter_separation(vfloat separation, vfloat bound) {
    return answer_of(has_sign(separation), less(bound, absolute(separation)));
}

/* The early exit of a filter whose first axes have parted every lane. */
CAROM_INLINE bool are_all_apart(vfloat separation, vfloat bound) { return all(less(bound, separation)); }
CAROM_INLINE answer all_miss(void) { return answer_of(never(), always()); }

/* Whether a distance, which is known within the bound, is at most the reach. */
CAROM_INLINE answer filter_distance(vfloat distance_squared, vfloat reach, vfloat bound) {
    const vfloat gap = sub_product(distance_squared, reach, reach);
    return answer_of(has_sign(gap), less(mul(bound, add(add(reach, reach), bound)), absolute(gap)));
}

/* The same, from a guess at the closest points whose quality need not be known. Any two points of the cores prove a hit
 * if they are near enough, and any direction proves a miss if the cores are far enough apart along it. A poor guess
 * only proves neither. gap is the distance between the cores along the direction, times the direction's length. */
CAROM_INLINE answer filter_witness(vfloat distance_squared, const vfloat direction[3], vfloat gap, vfloat reach,
                                   vfloat bound) {
    const vfloat inner = maximum(zero(), sub(reach, bound));
    const vfloat length = square_root(f32_add_dot(splat(FLT_MIN), direction, direction, 3));
    const vmask hit = less(distance_squared, mul(inner, inner));
    return answer_of(hit, either(hit, less(mul(add(reach, bound), length), gap)));
}

/* How far the range from least to most lies from 0. It is negative if 0 is inside. */
CAROM_INLINE vfloat gap_from_zero(vfloat least, vfloat most) { return maximum(least, negative(most)); }
CAROM_INLINE vfloat span_gap_from_zero(vfloat a, vfloat b) { return gap_from_zero(minimum(a, b), maximum(a, b)); }

/* 0 for a finite value, and else NaN. Added to a size or a bound, it leaves the filter uncertain. */
CAROM_INLINE vfloat nan_unless_finite(vfloat value) { return sub(value, value); }

/* Whether all three corners have the same coordinate k. */
CAROM_INLINE vmask is_level_triangle(const vfloat *corners, size_t k) {
    return both(equal(corners[k], corners[3 + k]), equal(corners[k], corners[6 + k]));
}

CAROM_INLINE vfloat clamp_to_unit(vfloat t) { return clamp(t, zero(), splat(1)); }

CAROM_INLINE answer miss_where(vmask invalid, answer filtered) {
    filtered.hit = and_not(filtered.hit, invalid);
    return filtered;
}

#endif
