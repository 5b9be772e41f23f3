/* Lines ax + by = c, by Cramer's rule. */
#ifndef CAROM_SCALAR_RULE_LINES_H
#define CAROM_SCALAR_RULE_LINES_H

#include "rule.h"

CAROM_INLINE vmask is_valid_line(const vfloat *line) {
    return unless(are_finite(line, LINE_FIELDS), both(equal(line[LINE_A], zero()), equal(line[LINE_B], zero())));
}

CAROM_INLINE answer rule_valid_line(const vfloat *in, uint32_t axes) {
    (void)axes;
    return answer_of(is_valid_line(in), always());
}

/* The determinant of two columns of two lines. Both products are exact in double, so it has the exact sign, is rounded
 * once, and has the same bits with or without FMA. That leaves nothing for a later stage. */
CAROM_INLINE vdouble lines_minor(const vfloat *in, uint32_t left, uint32_t right) {
    const vfloat *const p = in, *const q = in + LINE_FIELDS;
    return wide_sub_product(wide_mul(widen(p[left]), widen(q[right])), widen(p[right]), widen(q[left]));
}

CAROM_INLINE vmask is_nonzero(vdouble a) { return wide_less(wide_splat(0), wide_absolute(a)); }

/* Where lines that are not parallel cross. Four roundings in double are far less than an ulp of a float. */
CAROM_INLINE void lines_crossing(const vfloat *in, vfloat point[2]) {
    const vdouble scale = wide_div(wide_splat(1), lines_minor(in, LINE_A, LINE_B));
    point[X] = plus_zero(narrow(wide_mul(lines_minor(in, LINE_C, LINE_B), scale)));
    point[Y] = plus_zero(narrow(wide_mul(lines_minor(in, LINE_A, LINE_C), scale)));
}

/* Makes the point NaN unless it is the only one that is shared. */
CAROM_INLINE answer with_single_point(answer meeting) {
    const vmask single = unless(meeting.hit, meeting.many);
    meeting.values[X] = choose(single, meeting.values[X], splat(standard_nan()));
    meeting.values[Y] = choose(single, meeting.values[Y], splat(standard_nan()));
    return meeting;
}

CAROM_OUTLINE answer rule_lines(const vfloat *in) {
    const vmask valid = both(is_valid_line(in), is_valid_line(in + LINE_FIELDS));
    const vmask cross = is_nonzero(lines_minor(in, LINE_A, LINE_B));
    const vmask differ =
        either(is_nonzero(lines_minor(in, LINE_C, LINE_B)), is_nonzero(lines_minor(in, LINE_A, LINE_C)));
    answer meeting = with_many(answer_of(never(), always()), unless(valid, either(cross, differ)));
    meeting.hit = either(both(valid, cross), meeting.many);
    if (any(cross)) lines_crossing(in, meeting.values);
    return with_single_point(meeting);
}

#endif
