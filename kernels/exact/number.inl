/* What exact predicates are written in.
 *
 * A predicate is the whole definition of a kernel, invalid shapes included, as a formula over the type `number`. It
 * is compiled twice. In each target a number is a bounded double, and the predicate reports the lanes whose signs
 * those cannot prove. In the last stage a number is a big float, and every sign is known. */
#ifndef CAROM_EXACT_NUMBER_INL
#define CAROM_EXACT_NUMBER_INL

#include "doubles.inl"

#ifdef CAROM_EXACT_STAGE
#include "big_number.inl"
#else
#include "bounded_double.inl"
#endif

typedef struct sign {
    vmask positive, negative; /* certainly */
    vmask known;              /* one of those, or certainly zero */
} sign;

/* The error bound is itself rounded, by far less than the factor of two allowed here. */
CAROM_INLINE sign sign_of(number a) {
    const vdouble value = value_of(a), margin = f64_add(error_of(a), error_of(a));
    return (sign){f64_less(margin, value), f64_less(value, f64_sub(f64_splat(0), margin)),
                  either(f64_less(margin, f64_absolute(value)), f64_at_most(margin, f64_splat(0)))};
}

CAROM_INLINE vmask is_not_zero(sign a) { return either(a.positive, a.negative); }
CAROM_INLINE vmask is_zero(sign a) { return and_not(a.known, is_not_zero(a)); }

CAROM_INLINE vmask on_one_side(sign a, sign b) {
    return either(both(a.positive, b.positive), both(a.negative, b.negative));
}

/* Whether the relative error is at most 2^-28. The quotient of two such numbers is off by 1/8 ulp of a float, and by
 * 5/8 once it is rounded. */
CAROM_INLINE vmask is_accurate(number a) {
    return f64_at_most(f64_mul(error_of(a), f64_splat(0x1p28)), f64_absolute(value_of(a)));
}

CAROM_INLINE vfloat quotient(number a, number b) { return plus_zero(narrow(f64_div(value_of(a), value_of(b)))); }

CAROM_INLINE number squared(number a) { return times(a, a); }

/* a b - c d */
CAROM_OUTLINE number minor_of(const number *a, const number *b, const number *c, const number *d) {
    return minus(times(*a, *b), times(*c, *d));
}

/* The dot product of floats, whose products are exact. */
CAROM_INLINE number inlined_dot_of_floats(const vfloat a[3], const vfloat b[3]) {
    return plus(plus(product(a[X], b[X]), product(a[Y], b[Y])), product(a[Z], b[Z]));
}

CAROM_OUTLINE number dot_of_floats(const vfloat a[3], const vfloat b[3]) { return inlined_dot_of_floats(a, b); }

/* number_dot, number_cross and the like. Each is a hundred instructions or more, and so is not inlined. */
#define VECTOR_FUNCTION CAROM_OUTLINE
#define COMPONENT number
#define NAMED(function) number_##function
#define FROM_FLOAT(a) number_of(a)
#define DIFFERENCE(a, b) difference(a, b)
#define MULTIPLY(a, b) times(a, b)
#define ADD_PRODUCT(c, a, b) plus(c, times(a, b))
#define MINOR(a, b, c, d) minor_of(&(a), &(b), &(c), &(d))
#include "vector_math.inl"

#endif
