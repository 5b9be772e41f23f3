/* The numbers of the last stage: the operations of bounded_double.inl on big floats, one lane wide and with no
 * rounding. */
#ifndef CAROM_EXACT_BIG_NUMBER_INL
#define CAROM_EXACT_BIG_NUMBER_INL

#include "big_float.h"

typedef big_float number;

static inline number number_of(vfloat a) { return carom_big_float_of(a); }
static inline number plus(number a, number b) { return carom_big_float_add(&a, &b, false); }
static inline number minus(number a, number b) { return carom_big_float_add(&a, &b, true); }
static inline number times(number a, number b) { return carom_big_float_multiply(&a, &b); }
static inline number sum(vfloat a, vfloat b) { return plus(number_of(a), number_of(b)); }
static inline number difference(vfloat a, vfloat b) { return minus(number_of(a), number_of(b)); }
static inline number product(vfloat a, vfloat b) { return times(number_of(a), number_of(b)); }
static inline number negated(number a) { return minus(number_of(0), a); }
static inline number choose_number(vmask mask, number yes, number no) { return mask ? yes : no; }
static inline vdouble value_of(number a) { return carom_big_float_value(&a); }

/* The rounding of value_of keeps the sign, and is far below what is_accurate allows. */
static inline vdouble error_of(number a) {
    (void)a;
    return 0;
}

#endif
