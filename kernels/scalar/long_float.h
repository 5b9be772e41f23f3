/* Binary floating point with enough digits to hold any polynomial of floats up to degree 6, exactly. */
#ifndef CAROM_SCALAR_LONG_FLOAT_H
#define CAROM_SCALAR_LONG_FLOAT_H

#include "../base/bits.h"

/* A float's bits lie between 2^-149 and 2^128, so degree 6 spans 1662 bits, or 52 digits. The rest is room for the
 * carries of sums, and for the partly used end digits of two factors. */
enum { LONG_FLOAT_DIGITS = 60 };

/* The sum of digits[i] * 2^(32 * (exponent + i)). Neither end digit is 0, so zero has none. */
typedef struct long_float {
    int32_t length, exponent;
    bool negative;
    uint32_t digits[LONG_FLOAT_DIGITS];
} long_float;

/* NaN and the infinities become 0: a rule masks out the lanes that hold them. */
long_float carom_long_float_of(float value);

long_float carom_long_float_add(const long_float *a, const long_float *b, bool subtract);
long_float carom_long_float_multiply(const long_float *a, const long_float *b);

/* With the exact sign, and a relative error below 2^-51. */
double carom_long_float_value(const long_float *a);

#endif
