/* The second stage's numbers: doubles that carry a bound on their own error.
 *
 * Each operation adds its true rounding error, not a worst case, so a result that is exact has error 0, and most ties
 * are settled here at vector speed. Value and error have the same bits on every target. Polynomials of floats up to
 * degree 6 neither overflow nor underflow. exact_number.h gives the same names without rounding. */
#ifndef CAROM_SCALAR_TRACKED_NUMBER_H
#define CAROM_SCALAR_TRACKED_NUMBER_H

#include "../simd/derived.h"

typedef struct number {
    vdouble value, error;
} number;

/* Knuth's two-sum. */
CAROM_INLINE vdouble rounding_of_sum(vdouble a, vdouble b, vdouble rounded) {
    const vdouble b_part = wide_sub(rounded, a);
    return wide_absolute(wide_add(wide_sub(a, wide_sub(rounded, b_part)), wide_sub(b, b_part)));
}

CAROM_INLINE vdouble rounding_of_difference(vdouble a, vdouble b, vdouble rounded) {
    const vdouble b_part = wide_sub(a, rounded);
    return wide_absolute(wide_add(wide_sub(a, wide_add(rounded, b_part)), wide_sub(b_part, b)));
}

/* Veltkamp's split: the leading 26 bits. */
CAROM_INLINE vdouble leading_half(vdouble a) {
    const vdouble scaled = wide_mul(a, wide_splat(0x1p27 + 1));
    return wide_sub(scaled, wide_sub(scaled, a));
}

/* One FMA, or else Dekker's product of halves, in which every step is exact. */
CAROM_INLINE vdouble rounding_of_product(vdouble a, vdouble b, vdouble rounded) {
    if (HAS_FMA) return wide_absolute(wide_sub_product(rounded, a, b));
    const vdouble a_high = leading_half(a), a_low = wide_sub(a, a_high);
    const vdouble b_high = leading_half(b), b_low = wide_sub(b, b_high);
    vdouble rest = wide_sub_product(rounded, a_high, b_high);
    rest = wide_sub_product(wide_sub_product(rest, a_low, b_high), a_high, b_low);
    return wide_absolute(wide_sub_product(rest, a_low, b_low));
}

/* Numbers from floats. */

CAROM_INLINE number number_of(vfloat a) { return (number){widen(a), wide_splat(0)}; }

CAROM_INLINE number sum(vfloat a, vfloat b) {
    const vdouble value = wide_add(widen(a), widen(b));
    return (number){value, rounding_of_sum(widen(a), widen(b), value)};
}

CAROM_INLINE number difference(vfloat a, vfloat b) {
    const vdouble value = wide_sub(widen(a), widen(b));
    return (number){value, rounding_of_difference(widen(a), widen(b), value)};
}

CAROM_INLINE number product(vfloat a, vfloat b) { return (number){wide_mul(widen(a), widen(b)), wide_splat(0)}; }

/* Numbers from numbers. */

CAROM_INLINE number plus(number a, number b) {
    const vdouble value = wide_add(a.value, b.value);
    return (number){value, wide_add(wide_add(a.error, b.error), rounding_of_sum(a.value, b.value, value))};
}

CAROM_INLINE number minus(number a, number b) {
    const vdouble value = wide_sub(a.value, b.value);
    return (number){value, wide_add(wide_add(a.error, b.error), rounding_of_difference(a.value, b.value, value))};
}

/* |(a + da)(b + db) - ab| <= (|a| + |da|) |db| + |b| |da| */
CAROM_INLINE number times(number a, number b) {
    const vdouble value = wide_mul(a.value, b.value);
    const vdouble carried = wide_add(wide_mul(wide_add(wide_absolute(a.value), a.error), b.error),
                                     wide_mul(wide_absolute(b.value), a.error));
    return (number){value, wide_add(carried, rounding_of_product(a.value, b.value, value))};
}

CAROM_INLINE number negated(number a) { return (number){wide_sub(wide_splat(0), a.value), a.error}; }

CAROM_INLINE number choose_number(vmask mask, number yes, number no) {
    return (number){wide_choose(mask, yes.value, no.value), wide_choose(mask, yes.error, no.error)};
}

CAROM_INLINE vdouble value_of(number a) { return a.value; }
CAROM_INLINE vdouble error_of(number a) { return a.error; }

#endif
