/* What rules are written in.
 *
 * A rule is the reference for a kernel: its whole definition, invalid shapes included, as a formula over numbers. Each
 * target compiles it with tracked_number.h, and it reports the lanes that those leave open. exact_rules.c compiles the
 * same text with exact_number.h, where none is left open. Include one of the two first. */
#ifndef CAROM_SCALAR_RULE_H
#define CAROM_SCALAR_RULE_H

#include "../simd/derived.h"
#include "../targets/kernel.h"

/* A value must have the same bits on every target. So must the choice of the stage that gives it. */
typedef struct answer {
    vmask hit;
    vmask many; /* of the hits, the ones that share more than a point */
    vmask sure; /* the other lanes go to the next stage */
    vfloat values[MAX_VALUES];
} answer;

typedef struct sign {
    vmask positive, negative; /* certainly */
    vmask known;              /* one of those, or certainly zero */
} sign;

/* The error bound is itself rounded, by far less than the factor of two allowed here. */
CAROM_INLINE sign sign_of(number a) {
    const vdouble value = value_of(a), margin = wide_add(error_of(a), error_of(a));
    return (sign){wide_less(margin, value), wide_less(value, wide_sub(wide_splat(0), margin)),
                  either(wide_less(margin, wide_absolute(value)), wide_at_most(margin, wide_splat(0)))};
}

CAROM_INLINE vmask is_zero(sign a) { return unless(a.known, either(a.positive, a.negative)); }

/* Within 2^-28 of itself. The quotient of two such is off by 1/8 ulp of a float, and by 5/8 once it is rounded. */
CAROM_INLINE vmask is_accurate(number a) {
    return wide_at_most(wide_mul(error_of(a), wide_splat(0x1p28)), wide_absolute(value_of(a)));
}

CAROM_INLINE vfloat quotient(number a, number b) { return plus_zero(narrow(wide_div(value_of(a), value_of(b)))); }

CAROM_INLINE number squared(number a) { return times(a, a); }

/* Vectors in the plane. */
typedef struct number_2d {
    number x, y;
} number_2d;

CAROM_INLINE number_2d offset_2d(const vfloat from[2], const vfloat to[2]) {
    return (number_2d){difference(to[0], from[0]), difference(to[1], from[1])};
}

CAROM_INLINE number cross_2d(number_2d a, number_2d b) { return minus(times(a.x, b.y), times(a.y, b.x)); }

#endif
