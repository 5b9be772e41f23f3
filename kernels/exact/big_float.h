/* Binary floating point with enough digits to hold any polynomial of floats up to a fixed degree, exactly. */
#ifndef CAROM_EXACT_BIG_FLOAT_H
#define CAROM_EXACT_BIG_FLOAT_H

#include "../base/bits.h"

/* The highest degree of any predicate: that of a capsule against an edge of an oriented box. */
enum { BIG_FLOAT_DEGREE = 14 };

/* The bits of a float lie between 2^-149 and 2^128, and sums of floats carry into a few more. A product also needs room
 * for the partly used digits at both ends of both factors. */
enum { BITS_PER_DEGREE = 149 + 128 + 3, BIG_FLOAT_DIGITS = (BIG_FLOAT_DEGREE * BITS_PER_DEGREE + 31) / 32 + 4 };

/* The sum of digits[i] * 2^(32 * (exponent + i)). Neither end digit is 0, so zero has no digits. */
typedef struct big_float_digits {
    int32_t length, exponent;
    bool negative;
    uint32_t digits[BIG_FLOAT_DIGITS];
} big_float_digits;

/* The array of one makes the result of a call addressable (C11 6.2.4), so that add(multiply(a, b).at, c) copies
 * nothing. */
typedef struct big_float {
    big_float_digits at[1];
} big_float;

/* value * 2^(32 * scale). NaN and the infinities become 0: a predicate masks out the lanes that hold them. */
big_float carom_big_float_of(float value, int32_t scale);

big_float carom_big_float_add(const big_float_digits *a, const big_float_digits *b, bool subtract);
big_float carom_big_float_multiply(const big_float_digits *a, const big_float_digits *b);

/* With the exact sign. Between 2^-960 and 2^960, which holds any polynomial up to degree 6, the relative error is below
 * 2^-51. Beyond that range only the sign has a meaning. */
double carom_big_float_value(const big_float_digits *a);

#endif
