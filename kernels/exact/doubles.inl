/* Plain doubles, for estimates: the short way to a value, where the formula has a fixed error bound. Nothing here is
 * fused, so the bits are the same on every target. */
#ifndef CAROM_EXACT_DOUBLES_INL
#define CAROM_EXACT_DOUBLES_INL

#include "../simd/derived.inl"

CAROM_INLINE vdouble f64_difference(vfloat a, vfloat b) { return f64_sub(widen(a), widen(b)); }

CAROM_INLINE vdouble f64_scale(vdouble a, double factor) { return f64_mul(a, f64_splat(factor)); }

/* f64_dot, f64_cross and the like. */
#define VECTOR_FUNCTION CAROM_INLINE
#define COMPONENT vdouble
#define NAMED(function) f64_##function
#define FROM_FLOAT(a) widen(a)
#define DIFFERENCE(a, b) f64_difference(a, b)
#define MULTIPLY(a, b) f64_mul(a, b)
#define ADD_PRODUCT(c, a, b) f64_add(c, f64_mul(a, b))
#define MINOR(a, b, c, d) f64_sub(f64_mul(a, b), f64_mul(c, d))
#define ABSOLUTE_VALUE(a) f64_absolute(a)
#define ADD_ABSOLUTE(c, a) f64_add(c, f64_absolute(a))
#include "vector_math.inl"

CAROM_INLINE vdouble f64_length(const vdouble v[3]) { return f64_square_root(f64_dot(v, v)); }

/* The sum of the sizes of the terms of a dot product. */
CAROM_INLINE vdouble f64_absolute_dot(const vdouble a[3], const vdouble b[3]) {
    const vdouble terms[3] = {f64_mul(a[X], b[X]), f64_mul(a[Y], b[Y]), f64_mul(a[Z], b[Z])};
    return f64_l1_norm(terms, 3);
}

/* Whether at least 2^-20 of a sum's magnitude is left in its result. */
CAROM_INLINE vmask cancels_little(vdouble result, vdouble magnitude) {
    return f64_at_most(f64_scale(magnitude, 0x1p-20), f64_absolute(result));
}

#endif
