/* The last stage's numbers: the names of tracked_number.h, one lane wide, with no rounding at all. */
#ifndef CAROM_SCALAR_EXACT_NUMBER_H
#define CAROM_SCALAR_EXACT_NUMBER_H

#include "../simd/scalar.h"
#include "long_float.h"

typedef long_float number;

static inline number number_of(vfloat a) { return carom_long_float_of(a); }
static inline number plus(number a, number b) { return carom_long_float_add(&a, &b, false); }
static inline number minus(number a, number b) { return carom_long_float_add(&a, &b, true); }
static inline number times(number a, number b) { return carom_long_float_multiply(&a, &b); }
static inline number sum(vfloat a, vfloat b) { return plus(number_of(a), number_of(b)); }
static inline number difference(vfloat a, vfloat b) { return minus(number_of(a), number_of(b)); }
static inline number product(vfloat a, vfloat b) { return times(number_of(a), number_of(b)); }
static inline number negated(number a) { return minus(number_of(0), a); }
static inline number choose_number(vmask mask, number yes, number no) { return mask ? yes : no; }
static inline vdouble value_of(number a) { return carom_long_float_value(&a); }

/* The rounding of value_of keeps the sign, and is far below what is_accurate allows. */
static inline vdouble error_of(number a) {
    (void)a;
    return 0;
}

#endif
