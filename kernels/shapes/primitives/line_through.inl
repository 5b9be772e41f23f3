/* Where the lines through the ends of two segments meet. In the formulas the first segment runs from a to a + r, and
 * the second from a + q to a + q + s. */
#ifndef CAROM_SHAPES_LINE_THROUGH_INL
#define CAROM_SHAPES_LINE_THROUGH_INL

#include "../../exact/grid.inl"
#include "../../exact/number.inl"
#include "line.inl"
#include "segment.h"

enum { A_START = SEGMENT_START, A_END = SEGMENT_END };
enum { B_START = SEGMENT_FIELDS + SEGMENT_START, B_END = SEGMENT_FIELDS + SEGMENT_END };

CAROM_INLINE vmask are_same_point(const vfloat a[2], const vfloat b[2]) {
    return both(equal(a[X], b[X]), equal(a[Y], b[Y]));
}

CAROM_INLINE vmask is_valid_line_through(const vfloat *line) {
    return and_not(are_finite(line, SEGMENT_FIELDS), are_same_point(line + SEGMENT_START, line + SEGMENT_END));
}

CAROM_INLINE answer validate_line_through(const vfloat *in, uint32_t axes) {
    (void)axes;
    return answer_of(is_valid_line_through(in), always());
}

/* Where the two lines cross, in plain double, which nearly always suffices. */
typedef struct crossing {
    vfloat point[2];
    vmask accurate; /* they do cross, and the point is within an ulp */
} crossing;

/* The point is p = a + t r, with t = (q x s) / (r x s).
 *
 * Let M = (|r|_1 + |q|_1) |s|_1, K = M / |r x s| and e = 2^-53. Each cross product is off by at most 4e M, and so t by
 * 4e K (1 + |t|). As t r = p - a and K >= 1, each coordinate of p is then off by at most 8e K (|r| + |a| + |p|).
 *
 * `condition` is 2K in float, where r x s is off by at most 4u M. If it is below 2^21, K is at most 2/3 of it. The test
 * of each coordinate then keeps the error below 2^-27 |p|. M is doubled so that it overflows first, and has a floor
 * that covers underflow. Every target rounds these operations alike, since the test chooses which stage gives the
 * point. */
CAROM_INLINE crossing estimate_crossing(const vfloat *in) {
    vfloat near_r[2], near_s[2], near_q[2];
    f32_offset_over(in + A_START, in + A_END, 2, near_r);
    f32_offset_over(in + B_START, in + B_END, 2, near_s);
    f32_offset_over(in + A_START, in + B_START, 2, near_q);
    const vfloat s_size = f32_l1_norm(near_s, 2), span = add(f32_l1_norm(near_r, 2), f32_l1_norm(near_q, 2));
    const vfloat turn = sub(mul(near_r[X], near_s[Y]), mul(near_r[Y], near_s[X]));
    const vfloat condition = divide(add(mul(span, add(s_size, s_size)), splat(UNDERFLOW_FLOOR)), absolute(turn));
    crossing result = {{zero(), zero()}, less(condition, splat(0x1p21f))};

    vdouble r[2], s[2], q[2];
    f64_offset_over(in + A_START, in + A_END, 2, r);
    f64_offset_over(in + B_START, in + B_END, 2, s);
    f64_offset_over(in + A_START, in + B_START, 2, q);
    const vdouble t = f64_div(f64_cross_2d(q, s), f64_cross_2d(r, s));
    CAROM_UNROLL
    for (uint32_t k = 0; k < 2; k++) {
        const vfloat size = add(absolute(near_r[k]), absolute(in[A_START + k]));
        const vfloat least = mul(size, mul(condition, splat(0x1p-23f)));
        result.point[k] = plus_zero(narrow(f64_add(widen(in[A_START + k]), f64_mul(t, r[k]))));
        result.accurate = both(result.accurate, at_most(least, minimum(splat(FLT_MAX), absolute(result.point[k]))));
    }
    return result;
}

/* The lines cross if r x s is not 0. Each of its two products carries 2u from its rounded factors, and u of its own. */
CAROM_INLINE answer filter_through(const vfloat *in, uint32_t axes) {
    (void)axes;
    vfloat r[2], s[2];
    f32_offset_over(in + A_START, in + A_END, 2, r);
    f32_offset_over(in + B_START, in + B_END, 2, s);
    const vfloat left = mul(r[X], s[Y]), right = mul(r[Y], s[X]);
    return answer_of(always(), is_clear_of_zero(sub(left, right), add(absolute(left), absolute(right)), 4));
}

CAROM_INLINE answer filter_through_point(const vfloat *in, uint32_t axes) {
    (void)axes;
    const crossing estimate = estimate_crossing(in);
    return with_point(answer_of(always(), estimate.accurate), estimate.point[X], estimate.point[Y]);
}

/* Lines that do not cross are the same line if a point of one lies on the other. */
CAROM_ESTIMATE answer estimate_through(const vfloat *in) {
    const rounded_offset r = rounded_offset_of(in + A_START, in + A_END);
    const rounded_offset s = rounded_offset_of(in + B_START, in + B_END);
    const rounded_offset q = rounded_offset_of(in + A_START, in + B_START);
    vmask turn_known, side_known;
    const vmask cross = is_nonzero(rounded_cross(&r, &s, &turn_known));
    const vmask apart = is_nonzero(rounded_cross(&q, &s, &side_known));
    const vmask invalid = either(are_same_point(in + A_START, in + A_END), are_same_point(in + B_START, in + B_END));
    const vmask same = not(either(either(cross, apart), invalid));
    return with_many(answer_of(either(cross, same), both(turn_known, either(cross, side_known))), same);
}

/* Decides the parallel lines that the filter left. Where the filter is certain its point is kept, so that every target
 * gives the same bits. */
CAROM_ESTIMATE answer estimate_through_point(const vfloat *in) {
    answer meeting = estimate_through(in);
    const vmask parallel = and_not(meeting.certain, and_not(meeting.hit, meeting.many));
    if (all(parallel)) return with_single_point(meeting);
    const crossing estimate = estimate_crossing(in);
    meeting = with_many(answer_of(either(estimate.accurate, meeting.hit), either(estimate.accurate, parallel)),
                        both(parallel, meeting.many));
    return with_single_point(with_point(meeting, estimate.point[X], estimate.point[Y]));
}

/* Twice the signed area of the triangle of a point and a segment. It is 0 with no error if the point is an end. */
CAROM_INLINE number side_of(const vfloat *point, const vfloat *segment) {
    number start[2], end[2];
    number_offset_over(point, segment + SEGMENT_START, 2, start);
    number_offset_over(point, segment + SEGMENT_END, 2, end);
    return number_cross_2d(start, end);
}

/* One coordinate of the crossing, as the mean of a's ends weighted by their sides of b. Returns where it is
 * accurate. */
CAROM_OUTLINE vmask weigh_ends(const vfloat *in, uint32_t axis, const number *start_side, const number *end_side,
                               vfloat *out) {
    const number start = number_of(in[A_START + axis]), end = number_of(in[A_END + axis]);
    const number weighted = minor_of(&start, end_side, &end, start_side), total = minus(*end_side, *start_side);
    *out = quotient(weighted, total);
    return both(is_accurate(weighted), is_accurate(total));
}

CAROM_OUTLINE answer predicate_through(const vfloat *in) {
    const vmask valid = both(is_valid_line_through(in), is_valid_line_through(in + B_START));
    number r[2], s[2];
    number_offset_over(in + A_START, in + A_END, 2, r);
    number_offset_over(in + B_START, in + B_END, 2, s);
    const sign turn = sign_of(number_cross_2d(r, s));
    const sign side = sign_of(side_of(in + A_START, in + B_START));
    const vmask cross = either(turn.positive, turn.negative), many = both(valid, both(is_zero(turn), is_zero(side)));
    const vmask certain = either(either(cross, both(turn.known, side.known)), not(valid));
    return with_many(answer_of(either(both(valid, cross), many), certain), many);
}

CAROM_OUTLINE answer predicate_through_point(const vfloat *in) {
    answer meeting = predicate_through(in);
    const vmask single = and_not(meeting.hit, meeting.many);
    if (any(single)) {
        const number start_side = side_of(in + A_START, in + B_START), end_side = side_of(in + A_END, in + B_START);
        CAROM_UNROLL
        for (uint32_t k = 0; k < 2; k++) {
            const vmask accurate = weigh_ends(in, k, &start_side, &end_side, &meeting.values[k]);
            meeting.certain = and_not(meeting.certain, and_not(single, accurate));
        }
    }
    return with_single_point(meeting);
}

#endif
