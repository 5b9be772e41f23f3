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
    vmask many; /* see code_of; a guess never sets it */
    vmask sure; /* the other lanes go to the next stage */
    vfloat values[MAX_VALUES];
} answer;

/* The other fields are zero. An initializer that left them out would clear the whole struct, which is slow. */
CAROM_INLINE answer answer_of(vmask hit, vmask sure) {
    const vfloat none = zero();
    return (answer){hit, never(), sure, {none, none, none, none, none, none}};
}

CAROM_INLINE answer with_many(answer plain, vmask many) {
    plain.many = many;
    return plain;
}

CAROM_INLINE answer with_time(answer plain, vfloat t) {
    plain.values[0] = t;
    return plain;
}

CAROM_INLINE answer with_point(answer plain, vfloat x, vfloat y) {
    plain.values[X] = x;
    plain.values[Y] = y;
    return plain;
}

typedef answer rule_function(const vfloat *in);

/* The byte for an answer. many makes it 2 for a hit (many shared points, or on a plane), and 3 for a miss (no side). */
CAROM_INLINE uint8_t code_of(bool hit, bool many) { return (uint8_t)(many ? 3 - hit : hit); }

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

CAROM_INLINE vmask is_not_zero(sign a) { return either(a.positive, a.negative); }
CAROM_INLINE vmask is_zero(sign a) { return unless(a.known, is_not_zero(a)); }

CAROM_INLINE vmask on_one_side(sign a, sign b) {
    return either(both(a.positive, b.positive), both(a.negative, b.negative));
}

/* Within 2^-28 of itself. The quotient of two such is off by 1/8 ulp of a float, and by 5/8 once it is rounded. */
CAROM_INLINE vmask is_accurate(number a) {
    return wide_at_most(wide_mul(error_of(a), wide_splat(0x1p28)), wide_absolute(value_of(a)));
}

CAROM_INLINE vfloat quotient(number a, number b) { return plus_zero(narrow(wide_div(value_of(a), value_of(b)))); }

CAROM_INLINE number squared(number a) { return times(a, a); }

CAROM_INLINE vmask is_zero_vector(const vfloat v[3]) {
    return both(both(equal(v[X], zero()), equal(v[Y], zero())), equal(v[Z], zero()));
}

/* Each of these is a hundred instructions or more, and so is not copied into its callers. */

/* a b - c d */
CAROM_OUTLINE number minor_of(const number *a, const number *b, const number *c, const number *d) {
    return minus(times(*a, *b), times(*c, *d));
}

CAROM_OUTLINE void offset_of(const vfloat *from, const vfloat *to, uint32_t axes, number *out) {
    for (uint32_t k = 0; k < axes; k++)
        out[k] = difference(to[k], from[k]);
}

CAROM_OUTLINE number dot_of(const number a[3], const number b[3]) {
    return plus(plus(times(a[X], b[X]), times(a[Y], b[Y])), times(a[Z], b[Z]));
}

/* The same for floats, whose products are exact. */
CAROM_OUTLINE number dot_of_floats(const vfloat a[3], const vfloat b[3]) {
    return plus(plus(product(a[X], b[X]), product(a[Y], b[Y])), product(a[Z], b[Z]));
}

CAROM_INLINE void numbers_of(const vfloat v[3], number out[3]) {
    for (uint32_t k = 0; k < 3; k++)
        out[k] = number_of(v[k]);
}

CAROM_INLINE number cross_2d(const number a[2], const number b[2]) { return minor_of(&a[X], &b[Y], &a[Y], &b[X]); }

CAROM_INLINE void cross_3d(const number a[3], const number b[3], number out[3]) {
    out[X] = minor_of(&a[Y], &b[Z], &a[Z], &b[Y]);
    out[Y] = minor_of(&a[Z], &b[X], &a[X], &b[Z]);
    out[Z] = minor_of(&a[X], &b[Y], &a[Y], &b[X]);
}

/* Vectors of plain doubles. */

CAROM_INLINE vdouble wide_difference(vfloat a, vfloat b) { return wide_sub(widen(a), widen(b)); }

CAROM_INLINE vdouble wide_dot(const vdouble a[3], const vdouble b[3]) {
    return wide_add(wide_add(wide_mul(a[X], b[X]), wide_mul(a[Y], b[Y])), wide_mul(a[Z], b[Z]));
}

CAROM_INLINE vdouble wide_scale(vdouble a, double factor) { return wide_mul(a, wide_splat(factor)); }

CAROM_INLINE void wide_vector(const vfloat v[3], vdouble out[3]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        out[k] = widen(v[k]);
}

CAROM_INLINE void wide_offset(const vfloat from[3], const vfloat to[3], vdouble out[3]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        out[k] = wide_difference(to[k], from[k]);
}

CAROM_INLINE void wide_cross_3d(const vdouble a[3], const vdouble b[3], vdouble out[3]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        out[k] = wide_sub(wide_mul(a[(k + 1) % 3], b[(k + 2) % 3]), wide_mul(a[(k + 2) % 3], b[(k + 1) % 3]));
}

/* The sum of the sizes of the coordinates. */
CAROM_INLINE vdouble wide_size(const vdouble *a, uint32_t axes) {
    const vdouble flat = wide_add(wide_absolute(a[X]), wide_absolute(a[Y]));
    return axes == 3 ? wide_add(flat, wide_absolute(a[Z])) : flat;
}

/* The sum of the sizes of the terms of a dot product. */
CAROM_INLINE vdouble wide_dot_size(const vdouble a[3], const vdouble b[3]) {
    const vdouble terms[3] = {wide_mul(a[X], b[X]), wide_mul(a[Y], b[Y]), wide_mul(a[Z], b[Z])};
    return wide_size(terms, 3);
}

/* Whether at least 2^-20 of a sum's magnitude is left in its result. */
CAROM_INLINE vmask survives(vdouble result, vdouble magnitude) {
    return wide_at_most(wide_scale(magnitude, 0x1p-20), wide_absolute(result));
}

#endif
