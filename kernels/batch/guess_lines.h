/* Lines and segments, in float. The names r, s and q are those of rule_segments.h. */
#ifndef CAROM_BATCH_GUESS_LINES_H
#define CAROM_BATCH_GUESS_LINES_H

#include "guess.h"

/* Equal products round to equal floats, so lines whose rounded products differ do cross: there is no error to bound.
 * The total is finite only if every input is. */
CAROM_INLINE answer guess_lines(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat *const p = in, *const q = in + LINE_FIELDS;
    const vfloat determinant = sub(mul(p[LINE_A], q[LINE_B]), mul(p[LINE_B], q[LINE_A]));
    const vfloat total = add(add(p[LINE_C], q[LINE_C]), determinant);
    return answer_of(always(), less(sub(total, total), absolute(determinant)));
}

/* Parallel lines, and a NaN or an infinity in any input, all leave a coordinate that is not finite. */
CAROM_INLINE answer guess_lines_point(const vfloat *in, uint32_t axes) {
    (void)axes;
    answer meeting = answer_of(always(), never());
    lines_crossing(in, meeting.values);
    meeting.sure = is_finite(add(meeting.values[X], meeting.values[Y]));
    return meeting;
}

/* Each product of r x s carries 2u from its inputs and u of its own. */
CAROM_INLINE answer guess_through(const vfloat *in, uint32_t axes) {
    (void)axes;
    vfloat r[2], s[2];
    guess_offset(in + A_START, in + A_END, 2, r);
    guess_offset(in + B_START, in + B_END, 2, s);
    const vfloat left = mul(r[X], s[Y]), right = mul(r[Y], s[X]);
    return answer_of(always(), is_clear_of_zero(sub(left, right), add(absolute(left), absolute(right)), 4));
}

CAROM_INLINE answer guess_through_point(const vfloat *in, uint32_t axes) {
    (void)axes;
    const crossing estimate = estimate_crossing(in);
    return with_point(answer_of(always(), estimate.accurate), estimate.point[X], estimate.point[Y]);
}

/* Separating axes: with m the offset between the midpoints, the segments cross if |m x r| and |m x s| are both below
 * |r x s| / 2, and are apart if either is above it. m x r is q x r - (r x s) / 2, and likewise for s.
 * A cross product is off by at most 4u of the product of the lengths, so the gap by at most 7u (q^2 + r^2 + s^2). */
CAROM_INLINE answer guess_segments(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat start[2] = {loaded_once(in[A_START + X]), loaded_once(in[A_START + Y])};
    vfloat r[2], s[2], q[2];
    guess_offset(start, in + A_END, 2, r);
    guess_offset(in + B_START, in + B_END, 2, s);
    guess_offset(start, in + B_START, 2, q);
    const vfloat half_s[2] = {mul(s[X], splat(0.5f)), mul(s[Y], splat(0.5f))};
    const vfloat room = cross(r, half_s);
    const vfloat beside_a = sub_product(add_product(negative(room), q[X], r[Y]), q[Y], r[X]);
    const vfloat beside_b = sub_product(add_product(negative(room), q[X], s[Y]), q[Y], s[X]);
    const vfloat gap = sub(maximum(absolute(beside_a), absolute(beside_b)), absolute(room));
    const vfloat magnitude = add_dot(add_dot(guess_dot(s, s, 2), r, r, 2), q, q, 2);
    return answer_of(has_sign(gap), is_clear_of_zero(gap, magnitude, 8));
}

/* Float is too coarse for the point, so only the misses end here. */
CAROM_INLINE answer guess_segments_point(const vfloat *in, uint32_t axes) {
    const answer relation = guess_segments(in, axes);
    return with_single_point(answer_of(never(), unless(relation.sure, relation.hit)));
}

#endif
