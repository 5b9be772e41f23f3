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

/* Separating axes: with m twice the offset between the midpoints, the segments cross if |m x r| and |m x s| are both
 * below |r x s|, and are apart if either is above it.
 * With R = |r|_1 + |s|_1, a coordinate of m is off by at most 2u (|m|_1 + R). So m x r and m x s are off by at most
 * 5u R (|m|_1 + R), and r x s by u R^2. */
CAROM_INLINE answer guess_segments(const vfloat *in, uint32_t axes) {
    (void)axes;
    vfloat r[2], s[2], starts[2], ends[2];
    guess_offset(in + A_START, in + A_END, 2, r);
    guess_offset(in + B_START, in + B_END, 2, s);
    guess_offset(in + A_START, in + B_START, 2, starts);
    guess_offset(in + A_END, in + B_END, 2, ends);
    const vfloat m[2] = {add(starts[X], ends[X]), add(starts[Y], ends[Y])};
    const vfloat gap = sub(maximum(absolute(cross(m, r)), absolute(cross(m, s))), absolute(cross(r, s)));
    const vfloat size = add(size_of(r, 2), size_of(s, 2));
    return answer_of(has_sign(gap), is_clear_of_zero(gap, mul(size, add(size, size_of(m, 2))), 7));
}

/* Float is too coarse for the point, so only the misses end here. */
CAROM_INLINE answer guess_segments_point(const vfloat *in, uint32_t axes) {
    const answer relation = guess_segments(in, axes);
    return with_single_point(answer_of(never(), unless(relation.sure, relation.hit)));
}

#endif
