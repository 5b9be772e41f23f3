/* What float filters are written in.
 *
 * A float filter is the first stage of a kernel: its formula in float, with a proven bound on the error. It is
 * certain of the lanes whose result is further from zero than that bound, and leaves the others to the exact
 * predicate. A comparison with NaN is false, so a filter that ends in "error bound < size of the result" is
 * uncertain of overflow and of invalid shapes at no extra cost.
 *
 * In the derivations u is 2^-24, the relative error of one rounding. */
#ifndef CAROM_EXACT_FLOAT_FILTER_INL
#define CAROM_EXACT_FLOAT_FILTER_INL

#include "../simd/derived.inl"

/* f32_dot, f32_cross and the like. They may fuse a product with a sum, so they help to decide but give no values. */
#define VECTOR_FUNCTION CAROM_INLINE
#define COMPONENT vfloat
#define NAMED(function) f32_##function
#define FROM_FLOAT(a) (a)
#define DIFFERENCE(a, b) sub(a, b)
#define MULTIPLY(a, b) mul(a, b)
#define ADD_PRODUCT(c, a, b) add_product(c, a, b)
#define MINOR(a, b, c, d) sub_product(mul(a, b), c, d)
#define ABSOLUTE_VALUE(a) absolute(a)
#define ADD_ABSOLUTE(c, a) add(c, absolute(a))
#include "vector_math.inl"

#define UNIT_ROUNDOFF 0x1p-24f

/* roundings * u * magnitude, and a floor that covers any products that underflowed. */
CAROM_INLINE vfloat error_bound(vfloat magnitude, float roundings) {
    return add_product(splat(4 * FLT_MIN), magnitude, splat(roundings * UNIT_ROUNDOFF));
}

/* Compilers fold this into the operation that follows. */
CAROM_INLINE vfloat negative(vfloat a) { return mul(a, splat(-1)); }

CAROM_INLINE vmask is_clear_of_zero(vfloat result, vfloat magnitude, float roundings) {
    return less(error_bound(magnitude, roundings), absolute(result));
}

/* AVX-512 makes masks at half the rate at which it does arithmetic. */
#define HAS_SLOW_MASKS (LANES == 16)

/* Whether a result is further from 0 than the bound, and flags has no sign. */
CAROM_INLINE vmask is_clear_and_unsigned(vfloat result, vfloat bound, vfloat flags) {
    if (!HAS_SLOW_MASKS) return and_not(less(bound, absolute(result)), has_sign(flags));
    const vint size = int_and(as_int(result), int_splat(0x7FFFFFFF));
    return less(bound, as_float(int_or(size, int_and(as_int(flags), int_splat(0x80000000)))));
}

/* Marks an input that is used twice. gcc would load it twice, and the shortest filters wait for nothing but loads. */
CAROM_INLINE vfloat loaded_once(vfloat a) {
#if defined(__GNUC__) && !defined(__clang__) && defined(CAROM_X86) && !defined(CAROM_EMULATED_INTRINSICS) && LANES > 1
    __asm__("" : "+v"(a));
#endif
    return a;
}

/* Added to a magnitude that is multiplied again, it covers any products in it that underflowed. */
#define UNDERFLOW_FLOOR 0x1p-100f

/* 0 where the mask is set, and else NaN. Added to a magnitude, it makes a filter uncertain of a probe that it cannot
 * handle, at no cost inside the loop. */
CAROM_INLINE vfloat zero_or_nan(vmask usable) { return choose(usable, zero(), splat(standard_nan())); }

CAROM_INLINE vmask are_equal_vectors(const vfloat a[3], const vfloat b[3]) {
    return both(both(equal(a[X], b[X]), equal(a[Y], b[Y])), equal(a[Z], b[Z]));
}

/* Zero just if both are. */
CAROM_INLINE vfloat zero_if_both(vfloat a, vfloat b) { return as_float(int_or(as_int(a), as_int(b))); }

/* Whether the other two coordinates are 0. */
CAROM_INLINE vmask runs_along(const vfloat v[3], size_t axis) {
    return both(equal(v[(axis + 1) % 3], zero()), equal(v[(axis + 2) % 3], zero()));
}

CAROM_INLINE vmask is_zero_vector(const vfloat v[3]) {
    return both(both(equal(v[X], zero()), equal(v[Y], zero())), equal(v[Z], zero()));
}

#endif
