/* Binary floating point with enough digits to hold any polynomial of floats up to degree 6, exactly. */
#ifndef CAROM_EXACT_BIG_FLOAT_H
#define CAROM_EXACT_BIG_FLOAT_H

#include "../base/bits.h"

/* A float's bits lie between 2^-149 and 2^128, so degree 6 spans 1662 bits, or 52 digits. The rest is room for the
 * carries of sums, and for the partly used end digits of two factors. */
enum { BIG_FLOAT_DIGITS = 60 };

/* The sum of digits[i] * 2^(32 * (exponent + i)). Neither end digit is 0, so zero has none. */
typedef struct big_float {
    int32_t length, exponent;
    bool negative;
    uint32_t digits[BIG_FLOAT_DIGITS];
} big_float;

/* NaN and the infinities become 0: a predicate masks out the lanes that hold them. */
big_float carom_big_float_of(float value);

big_float carom_big_float_add(const big_float *a, const big_float *b, bool subtract);
big_float carom_big_float_multiply(const big_float *a, const big_float *b);

/* With the exact sign, and a relative error below 2^-51. */
double carom_big_float_value(const big_float *a);

#endif
