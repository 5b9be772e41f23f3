/* The numbers of the second stage: doubles that carry a bound on their own error.
 *
 * Each operation adds the rounding error that it really made, not a worst case. A result that is exact therefore has
 * error 0, and most ties are decided here, at vector speed. Value and error have the same bits on every target.
 * Polynomials of floats up to degree 7 neither overflow nor underflow.
 *
 * The errors come from the error-free transformations in section 2 of Shewchuk, "Adaptive Precision Floating-Point
 * Arithmetic and Fast Robust Geometric Predicates" (1997). */
#ifndef CAROM_EXACT_BOUNDED_DOUBLE_INL
#define CAROM_EXACT_BOUNDED_DOUBLE_INL

#include "../simd/derived.inl"

typedef struct number {
    vdouble value, error;
} number;

/* Knuth's two-sum. */
CAROM_INLINE vdouble rounding_of_sum(vdouble a, vdouble b, vdouble rounded) {
    const vdouble b_part = f64_sub(rounded, a);
    return f64_absolute(f64_add(f64_sub(a, f64_sub(rounded, b_part)), f64_sub(b, b_part)));
}

CAROM_INLINE vdouble rounding_of_difference(vdouble a, vdouble b, vdouble rounded) {
    const vdouble b_part = f64_sub(a, rounded);
    return f64_absolute(f64_add(f64_sub(a, f64_add(rounded, b_part)), f64_sub(b_part, b)));
}

/* Veltkamp's split: the leading 26 bits. */
CAROM_INLINE vdouble leading_half(vdouble a) {
    const vdouble scaled = f64_mul(a, f64_splat(0x1p27 + 1));
    return f64_sub(scaled, f64_sub(scaled, a));
}

/* One FMA, or else Dekker's product of halves, in which every step is exact. */
CAROM_INLINE vdouble rounding_of_product(vdouble a, vdouble b, vdouble rounded) {
    if (HAS_FMA) return f64_absolute(f64_sub_product(rounded, a, b));
    const vdouble a_high = leading_half(a), a_low = f64_sub(a, a_high);
    const vdouble b_high = leading_half(b), b_low = f64_sub(b, b_high);
    vdouble rest = f64_sub_product(rounded, a_high, b_high);
    rest = f64_sub_product(f64_sub_product(rest, a_low, b_high), a_high, b_low);
    return f64_absolute(f64_sub_product(rest, a_low, b_low));
}

/* Numbers from floats. */

CAROM_INLINE number number_of(vfloat a) { return (number){widen(a), f64_splat(0)}; }

CAROM_INLINE number sum(vfloat a, vfloat b) {
    const vdouble value = f64_add(widen(a), widen(b));
    return (number){value, rounding_of_sum(widen(a), widen(b), value)};
}

CAROM_INLINE number difference(vfloat a, vfloat b) {
    const vdouble value = f64_sub(widen(a), widen(b));
    return (number){value, rounding_of_difference(widen(a), widen(b), value)};
}

CAROM_INLINE number product(vfloat a, vfloat b) { return (number){f64_mul(widen(a), widen(b)), f64_splat(0)}; }

/* 2^840, which stands in for an infinite face or time. It is beyond every finite shape, even an oriented box whose axes
 * are all but in one plane. A product that overflows gets an infinite error, and so has no known sign. */
CAROM_INLINE number far_number(void) { return (number){f64_splat(0x1p840), f64_splat(0)}; }

/* Underflow would go unnoticed, so a predicate of a degree above 7 must leave the lanes in which this is false to the
 * last stage. The lowest bit of each input is at least 2^-75, and 14 of those multiply to a double. */
CAROM_OUTLINE vmask fits_degree_14(const vfloat *inputs, uint32_t count) {
    vmask safe = always();
    for (uint32_t k = 0; k < count; k++)
        safe = and_not(safe, both(less(zero(), absolute(inputs[k])), less(absolute(inputs[k]), splat(0x1p-52f))));
    return safe;
}

/* Numbers from numbers. */

CAROM_INLINE number plus(number a, number b) {
    const vdouble value = f64_add(a.value, b.value);
    return (number){value, f64_add(f64_add(a.error, b.error), rounding_of_sum(a.value, b.value, value))};
}

CAROM_INLINE number minus(number a, number b) {
    const vdouble value = f64_sub(a.value, b.value);
    return (number){value, f64_add(f64_add(a.error, b.error), rounding_of_difference(a.value, b.value, value))};
}

/* |(a + da)(b + db) - ab| <= (|a| + |da|) |db| + |b| |da| */
CAROM_INLINE number times(number a, number b) {
    const vdouble value = f64_mul(a.value, b.value);
    const vdouble carried =
        f64_add(f64_mul(f64_add(f64_absolute(a.value), a.error), b.error), f64_mul(f64_absolute(b.value), a.error));
    return (number){value, f64_add(carried, rounding_of_product(a.value, b.value, value))};
}

CAROM_INLINE number negated(number a) { return (number){f64_sub(f64_splat(0), a.value), a.error}; }

CAROM_INLINE number choose_number(vmask mask, number yes, number no) {
    return (number){f64_choose(mask, yes.value, no.value), f64_choose(mask, yes.error, no.error)};
}

CAROM_INLINE vdouble value_of(number a) { return a.value; }
CAROM_INLINE vdouble error_of(number a) { return a.error; }

#endif
