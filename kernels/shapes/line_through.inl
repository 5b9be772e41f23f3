/* Where the lines through the ends of two segments meet. In the formulas the first segment runs from a to a + r, and
 * the second from a + q to a + q + s. */
#ifndef CAROM_SHAPES_LINE_THROUGH_INL
#define CAROM_SHAPES_LINE_THROUGH_INL

#include "../exact/float_filter.inl"
#include "../exact/number.inl"
#include "line.inl"
#include "segment.h"

enum { A_START = SEGMENT_START, A_END = SEGMENT_END };
enum { B_START = SEGMENT_FIELDS + SEGMENT_START, B_END = SEGMENT_FIELDS + SEGMENT_END };

CAROM_INLINE vmask is_valid_line_through(const vfloat *line) {
    const vmask is_point = both(equal(line[A_START + X], line[A_END + X]), equal(line[A_START + Y], line[A_END + Y]));
    return and_not(are_finite(line, SEGMENT_FIELDS), is_point);
}

CAROM_INLINE answer validate_line_through(const vfloat *in, uint32_t axes) {
    (void)axes;
    return answer_of(is_valid_line_through(in), always());
}

/* Where the two lines cross, in plain double, which nearly always suffices. */
typedef struct crossing {
    vfloat point[2];
    vmask accurate; /* they do cross, and the point is within an ulp */
    vmask inside;   /* if accurate: it certainly lies on both segments */
} crossing;

/* The point is a + t r = a + q + w s, with t = (q x s) / (r x s) and w = (q x r) / (r x s).
 *
 * With M = q^2 + r^2 + s^2, each cross product is off by at most E = 2^-52 M. While E < |r x s| / 2, t is off by at
 * most (1 + |t|) 2E / |r x s|, and w likewise. `drift` is twice the factor 2E / |r x s|, which covers the roundings
 * that follow. A coordinate is accurate if the error of t moves it by at most 2^-27 of itself.
 *
 * Float is enough for these bounds, but no loose operation may be used: they choose the stage that gives the point. */
CAROM_INLINE crossing estimate_crossing(const vfloat *in) {
    vdouble r[2], s[2], q[2];
    vfloat sizes[2], magnitude = splat(0x1p-100f);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 2; k++) {
        r[k] = f64_difference(in[A_END + k], in[A_START + k]);
        s[k] = f64_difference(in[B_END + k], in[B_START + k]);
        q[k] = f64_difference(in[B_START + k], in[A_START + k]);
        const vfloat along_a = sub(in[A_END + k], in[A_START + k]), along_b = sub(in[B_END + k], in[B_START + k]);
        const vfloat between = sub(in[B_START + k], in[A_START + k]);
        magnitude = add(magnitude, add(add(mul(along_a, along_a), mul(along_b, along_b)), mul(between, between)));
        sizes[k] = absolute(along_a);
    }
    const vdouble scale = f64_div(f64_splat(1), f64_cross_2d(r, s)), t = f64_mul(f64_cross_2d(q, s), scale);
    const vfloat near_t = narrow(t), near_w = narrow(f64_mul(f64_cross_2d(q, r), scale)), half = splat(0.5f);
    const vfloat drift = mul(mul(magnitude, absolute(narrow(scale))), splat(0x1p-50f));
    const vfloat room = sub(splat(0.5f - 0x1p-22f), add(drift, drift));
    const vfloat demand = mul(mul(drift, splat(0x1p27f)), add(absolute(near_t), splat(1)));

    crossing result;
    result.inside = both(less(absolute(sub(near_t, half)), room), less(absolute(sub(near_w, half)), room));
    result.accurate = less(drift, half);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 2; k++) {
        result.point[k] = plus_zero(narrow(f64_add(widen(in[A_START + k]), f64_mul(t, r[k]))));
        result.accurate =
            both(result.accurate, at_most(mul(sizes[k], demand), minimum(splat(FLT_MAX), absolute(result.point[k]))));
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

/* Lines that do not cross are the same line if a point of one lies on the other. */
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
