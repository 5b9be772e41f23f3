/* Where two lines ax + by = c meet, by Cramer's rule. */
#ifndef CAROM_SHAPES_LINE_INL
#define CAROM_SHAPES_LINE_INL

#include "../../batch/answer.inl"
#include "line.h"

CAROM_INLINE vmask is_valid_line(const vfloat *line) {
    return and_not(are_finite(line, LINE_FIELDS), both(equal(line[LINE_A], zero()), equal(line[LINE_B], zero())));
}

CAROM_INLINE answer validate_line(const vfloat *in, uint32_t axes) {
    (void)axes;
    return answer_of(is_valid_line(in), always());
}

/* The determinant of two columns of the two lines' coefficients. Both products are exact in double, so it is rounded
 * once, has the exact sign, and has the same bits with or without FMA. Lines therefore never need big floats. */
CAROM_INLINE vdouble lines_minor(const vfloat *in, uint32_t left, uint32_t right) {
    const vfloat *const p = in, *const q = in + LINE_FIELDS;
    return f64_sub_product(f64_mul(widen(p[left]), widen(q[right])), widen(p[right]), widen(q[left]));
}

CAROM_INLINE vmask is_nonzero(vdouble a) { return f64_less(f64_splat(0), f64_absolute(a)); }

/* Where lines that are not parallel cross. Four roundings in double are far less than an ulp of a float. */
CAROM_INLINE void lines_crossing(const vfloat *in, vfloat point[2]) {
    const vdouble scale = f64_div(f64_splat(1), lines_minor(in, LINE_A, LINE_B));
    point[X] = plus_zero(narrow(f64_mul(lines_minor(in, LINE_C, LINE_B), scale)));
    point[Y] = plus_zero(narrow(f64_mul(lines_minor(in, LINE_A, LINE_C), scale)));
}

/* Makes the point NaN unless it is the only one that is shared. */
CAROM_INLINE answer with_single_point(answer meeting) {
    const vmask single = and_not(meeting.hit, meeting.many);
    meeting.values[X] = choose(single, meeting.values[X], splat(standard_nan()));
    meeting.values[Y] = choose(single, meeting.values[Y], splat(standard_nan()));
    return meeting;
}

/* Equal products round to equal floats, so lines whose rounded products differ do cross, and there is no error to
 * bound. total - total is 0 if every input is finite, and else NaN. */
CAROM_INLINE answer filter_lines(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat *const p = in, *const q = in + LINE_FIELDS;
    const vfloat determinant = sub(mul(p[LINE_A], q[LINE_B]), mul(p[LINE_B], q[LINE_A]));
    const vfloat total = add(add(p[LINE_C], q[LINE_C]), determinant);
    return answer_of(always(), less(sub(total, total), absolute(determinant)));
}

/* Parallel lines, and a NaN or an infinity in any input, all leave a coordinate that is not finite. */
CAROM_INLINE answer filter_lines_point(const vfloat *in, uint32_t axes) {
    (void)axes;
    answer meeting = answer_of(always(), never());
    lines_crossing(in, meeting.values);
    meeting.certain = is_finite(add(meeting.values[X], meeting.values[Y]));
    return meeting;
}

/* Always certain, since every minor has its exact sign. */
CAROM_ESTIMATE answer estimate_lines(const vfloat *in) {
    const vmask valid = both(is_valid_line(in), is_valid_line(in + LINE_FIELDS));
    const vmask cross = is_nonzero(lines_minor(in, LINE_A, LINE_B));
    const vmask differ = is_nonzero(
        f64_add(f64_absolute(lines_minor(in, LINE_C, LINE_B)), f64_absolute(lines_minor(in, LINE_A, LINE_C))));
    const vmask same = and_not(valid, either(cross, differ));
    return with_many(answer_of(either(both(valid, cross), same), always()), same);
}

CAROM_ESTIMATE answer estimate_lines_point(const vfloat *in) {
    answer meeting = estimate_lines(in);
    if (any(and_not(meeting.hit, meeting.many))) lines_crossing(in, meeting.values);
    return with_single_point(meeting);
}

#endif
