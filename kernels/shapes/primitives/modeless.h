/* The two commonest single tests, without reading the floating-point mode, which would take longer than they do.
 *
 * Integer compares first find each float to be 0, or of a size from 2^-30 to 2^60. Their differences and the squares of
 * those then neither overflow nor underflow, so only the mode's rounding can matter. A shape is about one 128-bit
 * vector, which GNU C has on every CPU. Other compilers take the general way. */
#ifndef CAROM_SHAPES_MODELESS_H
#define CAROM_SHAPES_MODELESS_H

#include "aabb.h"
#include "sphere.h"

typedef enum quick_answer { QUICK_MISS, QUICK_HIT, QUICK_UNKNOWN } quick_answer;

#if defined(__GNUC__) && (defined(CAROM_X86) || defined(CAROM_NEON))

typedef float float_quad __attribute__((vector_size(16)));
typedef uint32_t bits_quad __attribute__((vector_size(16)));
typedef uint64_t word_pair __attribute__((vector_size(16)));

/* Two floats from each place. They arrive in pairs, and a wider load would wait for those to be stored. */
CAROM_INLINE float_quad join_pairs(const void *first, const void *second) {
    typedef double double_pair __attribute__((vector_size(16)));
    double pairs[2];
    memcpy(&pairs[0], first, sizeof *pairs);
    memcpy(&pairs[1], second, sizeof *pairs);
    return (float_quad)(double_pair){pairs[0], pairs[1]};
}

/* The sign bit is set in each lane that is outside the range. */
CAROM_INLINE bits_quad flag_extremes(float_quad values) {
    const bits_quad sizes = (bits_quad)values & 0x7FFFFFFF;
    return (float_bits(0x1p60f) - sizes) | ((sizes - float_bits(0x1p-30f)) & -sizes);
}

CAROM_INLINE bool has_flag(bits_quad flags) {
    return (((word_pair)flags)[0] | ((word_pair)flags)[1]) & UINT64_C(0x8000000080000000);
}

/* This is filter_within, whose 9u another rounding at most doubles. */
CAROM_INLINE quick_answer spheres_touch_in_any_mode(const carom_sphere *a, const carom_sphere *b) {
    const bits_quad radius_sign = {0, 0, 0, 0x80000000};
    const float_quad first = join_pairs(&a->x, &a->z), second = join_pairs(&b->x, &b->z);
    const bits_quad negative_radii = ((bits_quad)first | (bits_quad)second) & radius_sign;
    if (CAROM_RARELY(has_flag(flag_extremes(first) | flag_extremes(second) | negative_radii))) return QUICK_UNKNOWN;
    const float_quad lengths = first - (float_quad)((bits_quad)second | radius_sign), squares = lengths * lengths;
    const float gap = (squares[X] + squares[Y]) + (squares[Z] - squares[RADIUS]);
    if (CAROM_RARELY(fabsf(gap) <= squares[RADIUS] * (20 * 0x1p-24f))) return QUICK_UNKNOWN;
    return (quick_answer)(float_bits(gap) >> 31);
}

/* Two boxes touch if no low face of either is above a high face of either. No branch depends on that, since it is often
 * a toss-up. */
CAROM_INLINE quick_answer boxes_touch_in_any_mode(const carom_aabb *a, const carom_aabb *b) {
    float_quad a_front, b_front;
    memcpy(&a_front, a, sizeof a_front);
    memcpy(&b_front, b, sizeof b_front);
    const float_quad backs = join_pairs(&a->max[Y], &b->max[Y]);
    if (CAROM_RARELY(has_flag(flag_extremes(a_front) | flag_extremes(b_front) | flag_extremes(backs))))
        return QUICK_UNKNOWN;
    const float_quad a_low = {a_front[0], a_front[0], a_front[1], a_front[2]},
                     b_low = {b_front[0], b_front[0], b_front[1], b_front[2]};
    const float_quad a_high = {a_front[3], a_front[3], backs[0], backs[1]},
                     b_high = {b_front[3], b_front[3], backs[2], backs[3]};
    return (quick_answer)!has_flag(
        (bits_quad)((a_high < a_low) | (a_high < b_low) | (b_high < a_low) | (b_high < b_low)));
}

#else

#define spheres_touch_in_any_mode(a, b) QUICK_UNKNOWN
#define boxes_touch_in_any_mode(a, b) QUICK_UNKNOWN

#endif

#endif
