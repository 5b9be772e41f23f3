/* The numbers of the last stage: the operations of bounded_double.inl on big floats, one lane wide and with no
 * rounding. Those that take numbers are macros, because a big float is too large to pass by value. */
#ifndef CAROM_EXACT_BIG_NUMBER_INL
#define CAROM_EXACT_BIG_NUMBER_INL

#include "big_float.h"

typedef big_float number;

#define number_of(a) carom_big_float_of(a, 0)
#define plus(a, b) carom_big_float_add((a).at, (b).at, false)
#define minus(a, b) carom_big_float_add((a).at, (b).at, true)
#define times(a, b) carom_big_float_multiply((a).at, (b).at)
#define negated(a) minus(number_of(0), a)
#define choose_number(mask, yes, no) ((mask) ? (yes) : (no))
#define value_of(a) carom_big_float_value((a).at)

/* The rounding of value_of keeps the sign, and is far below what is_accurate allows. */
#define error_of(a) ((void)(a), 0.0)

CAROM_OUTLINE number sum(vfloat a, vfloat b) { return plus(number_of(a), number_of(b)); }
CAROM_OUTLINE number difference(vfloat a, vfloat b) { return minus(number_of(a), number_of(b)); }
CAROM_OUTLINE number product(vfloat a, vfloat b) { return times(number_of(a), number_of(b)); }

static inline number far_number(void) { return carom_big_float_of(0x1p8f, 26); }

static inline vmask fits_degree_14(const vfloat *inputs, uint32_t count) {
    (void)inputs, (void)count;
    return true;
}

#endif
