/* Helpers for the kernels that only ever run on one element. With one lane they are plain C, and may branch. */
#ifndef CAROM_SHAPES_ONE_LANE_INL
#define CAROM_SHAPES_ONE_LANE_INL

#include "../batch/answer.inl"
#include "../exact/number.inl"

/* The sign of a: -1, 0 or 1. If that is not known, the result is marked uncertain. */
static inline int decide_sign(answer *result, number a) {
    const sign found = sign_of(a);
    result->certain = result->certain && found.known;
    return found.positive - found.negative;
}

/* The value of a. Unless its relative error is at most 2^-28, the result is marked uncertain. */
static inline double evaluate(answer *result, number a) {
    result->certain = result->certain && is_accurate(a);
    return value_of(a);
}

/* Sets the first three values to a vector that is not zero, scaled to the length 1 or -1. */
CAROM_OUTLINE void set_direction(answer *result, const double v[3], double length) {
    const double largest = f64_maximum(f64_maximum(fabs(v[X]), fabs(v[Y])), fabs(v[Z]));
    const double scaled[3] = {v[X] / largest, v[Y] / largest, v[Z] / largest};
    const double factor = length / sqrt(f64_dot(scaled, scaled));
    for (uint32_t k = 0; k < 3; k++)
        result->values[k] = plus_zero(narrow(scaled[k] * factor));
}

static inline void set_direction_of_floats(answer *result, const float v[3], double length) {
    const double wide[3] = {v[X], v[Y], v[Z]};
    set_direction(result, wide, length);
}

static inline void set_direction_of_numbers(answer *result, const number v[3], double length) {
    const double values[3] = {evaluate(result, v[X]), evaluate(result, v[Y]), evaluate(result, v[Z])};
    set_direction(result, values, length);
}

#endif
