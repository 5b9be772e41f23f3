/* Segments, and the lines through their ends. The first runs from a by r, and the second from a + q by s. */
#ifndef CAROM_SCALAR_RULE_SEGMENTS_H
#define CAROM_SCALAR_RULE_SEGMENTS_H

#include "rule_lines.h"
#include "rule_spheres.h"

enum { A_START = SEGMENT_START, A_END = SEGMENT_END };
enum { B_START = SEGMENT_FIELDS + SEGMENT_START, B_END = SEGMENT_FIELDS + SEGMENT_END };

CAROM_INLINE answer rule_valid_segment(const vfloat *in, uint32_t axes) {
    (void)axes;
    return answer_of(are_finite(in, SEGMENT_FIELDS), always());
}

CAROM_INLINE vmask is_valid_through(const vfloat *line) {
    const vmask is_point = both(equal(line[A_START + X], line[A_END + X]), equal(line[A_START + Y], line[A_END + Y]));
    return unless(are_finite(line, SEGMENT_FIELDS), is_point);
}

CAROM_INLINE answer rule_valid_through(const vfloat *in, uint32_t axes) {
    (void)axes;
    return answer_of(is_valid_through(in), always());
}

/* Where the two lines cross, in plain double, which nearly always suffices. */
typedef struct crossing {
    vfloat point[2];
    vmask accurate; /* they do cross, and the point is within an ulp */
    vmask inside;   /* if accurate: it certainly lies on both segments */
} crossing;

CAROM_INLINE vdouble wide_cross(const vdouble a[2], const vdouble b[2]) {
    return wide_sub(wide_mul(a[X], b[Y]), wide_mul(a[Y], b[X]));
}

/* The point is a + t r = a + q + u s, with t = (q x s) / (r x s) and u = (q x r) / (r x s).
 * With M = q^2 + r^2 + s^2, each cross product is off by at most E = 2^-52 M. While E < |r x s| / 2, t is off by at
 * most 2 E (1 + |t|) / |r x s|, and u likewise. drift doubles that factor, which covers the roundings that follow. The
 * bounds need no more than float, but nothing loose: they choose the stage that gives the point. */
CAROM_INLINE crossing estimate_crossing(const vfloat *in) {
    vdouble r[2], s[2], q[2];
    vfloat sizes[2], magnitude = splat(0x1p-100f);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 2; k++) {
        r[k] = wide_difference(in[A_END + k], in[A_START + k]);
        s[k] = wide_difference(in[B_END + k], in[B_START + k]);
        q[k] = wide_difference(in[B_START + k], in[A_START + k]);
        const vfloat along_a = sub(in[A_END + k], in[A_START + k]), along_b = sub(in[B_END + k], in[B_START + k]);
        const vfloat between = sub(in[B_START + k], in[A_START + k]);
        magnitude = add(magnitude, add(add(mul(along_a, along_a), mul(along_b, along_b)), mul(between, between)));
        sizes[k] = absolute(along_a);
    }
    const vdouble scale = wide_div(wide_splat(1), wide_cross(r, s)), t = wide_mul(wide_cross(q, s), scale);
    const vfloat near_t = narrow(t), near_u = narrow(wide_mul(wide_cross(q, r), scale)), half = splat(0.5f);
    const vfloat drift = mul(mul(magnitude, absolute(narrow(scale))), splat(0x1p-50f));
    const vfloat room = sub(splat(0.5f - 0x1p-22f), add(drift, drift));
    const vfloat demand = mul(mul(drift, splat(0x1p27f)), add(absolute(near_t), splat(1)));

    crossing result;
    result.inside = both(less(absolute(sub(near_t, half)), room), less(absolute(sub(near_u, half)), room));
    result.accurate = less(drift, half);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 2; k++) {
        result.point[k] = plus_zero(narrow(wide_add(widen(in[A_START + k]), wide_mul(t, r[k]))));
        result.accurate =
            both(result.accurate, at_most(mul(sizes[k], demand), minimum(splat(FLT_MAX), absolute(result.point[k]))));
    }
    return result;
}

/* Twice the signed area of a triangle. It is exactly 0, with no error, where point is one of the segment's ends. */
CAROM_INLINE number side_of(const vfloat *point, const vfloat *segment) {
    number start[2], end[2];
    offset_of(point, segment + SEGMENT_START, 2, start);
    offset_of(point, segment + SEGMENT_END, 2, end);
    return cross_2d(start, end);
}

/* One coordinate of the crossing: the ends of a, weighted by their sides of b. Returns where it is accurate. */
CAROM_OUTLINE vmask weigh_ends(const vfloat *in, uint32_t axis, const number *start_side, const number *end_side,
                               vfloat *out) {
    const number start = number_of(in[A_START + axis]), end = number_of(in[A_END + axis]);
    const number weighted = minor_of(&start, end_side, &end, start_side), total = minus(*end_side, *start_side);
    *out = quotient(weighted, total);
    return both(is_accurate(weighted), is_accurate(total));
}

CAROM_OUTLINE answer rule_through(const vfloat *in) {
    const vmask valid = both(is_valid_through(in), is_valid_through(in + B_START));
    number r[2], s[2];
    offset_of(in + A_START, in + A_END, 2, r);
    offset_of(in + B_START, in + B_END, 2, s);
    const sign turn = sign_of(cross_2d(r, s));
    const sign side = sign_of(side_of(in + A_START, in + B_START));
    const vmask cross = either(turn.positive, turn.negative), many = both(valid, both(is_zero(turn), is_zero(side)));
    const vmask sure = either(either(cross, both(turn.known, side.known)), opposite(valid));
    return with_many(answer_of(either(both(valid, cross), many), sure), many);
}

CAROM_OUTLINE answer rule_through_point(const vfloat *in) {
    answer meeting = rule_through(in);
    const vmask single = unless(meeting.hit, meeting.many);
    if (any(single)) {
        const number start_side = side_of(in + A_START, in + B_START), end_side = side_of(in + A_END, in + B_START);
        CAROM_UNROLL
        for (uint32_t k = 0; k < 2; k++) {
            const vmask accurate = weigh_ends(in, k, &start_side, &end_side, &meeting.values[k]);
            meeting.sure = unless(meeting.sure, unless(single, accurate));
        }
    }
    return with_single_point(meeting);
}

/* Segments meet if their bounding boxes do, and neither lies wholly on one side of the other. If all four ends are in
 * line, which includes segments that are points, they share the diagonal of the box that their boxes share. */
CAROM_OUTLINE answer segments_meet(const vfloat *in, bool wants_point) {
    vfloat shared_min[2];
    vmask possible = are_finite(in, 2 * SEGMENT_FIELDS), is_flat[2];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 2; k++) {
        const vfloat a0 = in[A_START + k], a1 = in[A_END + k], b0 = in[B_START + k], b1 = in[B_END + k];
        const vfloat shared_max = minimum(maximum(a0, a1), maximum(b0, b1));
        shared_min[k] = maximum(minimum(a0, a1), minimum(b0, b1));
        possible = both(possible, at_most(shared_min[k], shared_max));
        is_flat[k] = equal(shared_min[k], shared_max);
    }
    if (!any(possible)) return with_single_point(answer_of(never(), always()));

    const number start_side = side_of(in + A_START, in + B_START), end_side = side_of(in + A_END, in + B_START);
    const sign a0 = sign_of(start_side), a1 = sign_of(end_side);
    const sign b0 = sign_of(side_of(in + B_START, in + A_START)), b1 = sign_of(side_of(in + B_END, in + A_START));
    answer meeting = answer_of(unless(possible, either(on_one_side(a0, a1), on_one_side(b0, b1))), never());
    meeting.many = unless(both(meeting.hit, both(is_zero(a0), is_zero(a1))), both(is_flat[X], is_flat[Y]));
    meeting.sure = either(opposite(meeting.hit), both(both(a0.known, a1.known), both(b0.known, b1.known)));
    if (!wants_point) return meeting;

    CAROM_UNROLL
    for (uint32_t k = 0; k < 2; k++) {
        vfloat weighed;
        const vmask accurate = either(weigh_ends(in, k, &start_side, &end_side, &weighed), is_flat[k]);
        meeting.values[k] = choose(is_flat[k], plus_zero(shared_min[k]), weighed);
        meeting.sure = unless(meeting.sure, unless(meeting.hit, either(accurate, meeting.many)));
    }
    return with_single_point(meeting);
}

CAROM_OUTLINE answer rule_segments(const vfloat *in) { return segments_meet(in, false); }

/* Every hit comes here for its point, so the clear crossings take the short way. Which way a lane takes does not depend
 * on its neighbours. */
CAROM_OUTLINE answer rule_segments_point(const vfloat *in) {
    const crossing estimate = estimate_crossing(in);
    const vmask clear = both(estimate.accurate, estimate.inside);
    answer meeting = answer_of(clear, never());
    if (!all(clear)) meeting = segments_meet(in, true);
    meeting.hit = either(meeting.hit, clear);
    meeting.sure = either(meeting.sure, clear);
    meeting.values[X] = choose(clear, estimate.point[X], meeting.values[X]);
    meeting.values[Y] = choose(clear, estimate.point[Y], meeting.values[Y]);
    return meeting;
}

/* A sphere touches a segment if it holds an end, or if its centre is between the ends and near enough to the line. */
CAROM_OUTLINE answer rule_sphere_segment(const vfloat *in) {
    const vfloat *const segment = in + SPHERE_FIELDS;
    const vfloat start[3] = {segment[SEGMENT_START + X], segment[SEGMENT_START + Y], zero()};
    const vfloat end[3] = {segment[SEGMENT_END + X], segment[SEGMENT_END + Y], zero()};
    const vmask valid = both(is_valid_sphere(in), are_finite(segment, SEGMENT_FIELDS));
    number along[3], from_start[3], from_end[3];
    offset_of(start, end, 3, along);
    offset_of(start, in, 3, from_start);
    offset_of(end, in, 3, from_end);
    const sign past_start = sign_of(dot_of(from_start, along)), past_end = sign_of(dot_of(from_end, along));
    const vmask between = both(past_start.positive, past_end.negative);

    const vfloat nearer_end[3] = {choose(past_start.positive, end[X], start[X]),
                                  choose(past_start.positive, end[Y], start[Y]), zero()};
    answer touch = are_within(in, nearer_end, in[RADIUS], zero(), unless(valid, between));
    if (any(between)) {
        const number reach = minus(product(in[RADIUS], in[RADIUS]), product(in[Z], in[Z]));
        const number length = dot_of(along, along), side = cross_2d(along, from_start);
        const sign room = sign_of(minor_of(&reach, &length, &side, &side));
        touch.hit = either(touch.hit, unless(both(valid, between), room.negative));
        touch.sure = unless(touch.sure, unless(between, room.known));
    }
    touch.sure = either(both(touch.sure, both(past_start.known, past_end.known)), opposite(valid));
    return touch;
}

#endif
