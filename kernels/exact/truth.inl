/* Comparisons of numbers, in three-valued logic: each lane is certainly true, certainly false, or unknown.
 *
 * An unknown part spoils a formula only where it matters: "unknown or true" is true. So a predicate can be written
 * as the plain formula, and still gives up only on the ties that decide its answer. Nothing here is inlined, since
 * these predicates are long and seldom run. */
#ifndef CAROM_EXACT_TRUTH_INL
#define CAROM_EXACT_TRUTH_INL

#include "number.inl"

typedef struct truth {
    vmask yes, no;
} truth;

CAROM_INLINE truth truth_of(vmask mask) { return (truth){mask, not(mask)}; }
CAROM_INLINE truth truth_not(truth a) { return (truth){a.no, a.yes}; }
CAROM_INLINE truth truth_and(truth a, truth b) { return (truth){both(a.yes, b.yes), either(a.no, b.no)}; }
CAROM_INLINE truth truth_or(truth a, truth b) { return (truth){either(a.yes, b.yes), both(a.no, b.no)}; }
CAROM_INLINE truth unknown_unless(vmask known, truth a) { return (truth){both(a.yes, known), both(a.no, known)}; }

/* Which way a comparison of a with b went. Neither is true of a tie. */
typedef struct order {
    truth above, below;
} order;

/* Of two comparisons with zero. A tie has neither. */
CAROM_INLINE truth same_sign(order a, order b) {
    return truth_or(truth_and(a.above, b.above), truth_and(a.below, b.below));
}
CAROM_INLINE truth opposite_signs(order a, order b) { return same_sign(a, (order){b.below, b.above}); }
CAROM_INLINE truth is_tie(order a) { return truth_not(truth_or(a.above, a.below)); }

/* The order that holds for all of a list: start with this, and add each comparison with common_order. */
CAROM_INLINE order any_order(void) { return (order){truth_of(always()), truth_of(always())}; }
CAROM_INLINE order common_order(order a, order b) {
    return (order){truth_and(a.above, b.above), truth_and(a.below, b.below)};
}

CAROM_INLINE truth all_on_one_side(order common) { return truth_or(common.above, common.below); }

CAROM_OUTLINE order compare_with_zero(const number *a) {
    const sign side = sign_of(*a);
    return (order){{side.positive, and_not(side.known, side.positive)},
                   {side.negative, and_not(side.known, side.negative)}};
}

CAROM_OUTLINE void subtract_numbers(const number *a, const number *b, uint32_t count, number *out) {
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < count; k++)
        out[k] = minus(a[k], b[k]);
}

CAROM_OUTLINE void scale_numbers(const number *a, const number *factor, uint32_t count, number *out) {
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < count; k++)
        out[k] = times(a[k], *factor);
}

CAROM_OUTLINE order compare_numbers(const number *a, const number *b) {
    number gap;
    subtract_numbers(a, b, 1, &gap);
    return compare_with_zero(&gap);
}

/* a b with c d */
CAROM_OUTLINE order compare_products(const number *a, const number *b, const number *c, const number *d) {
    const number gap = minor_of(a, b, c, d);
    return compare_with_zero(&gap);
}

/* (point - start) . direction */
CAROM_OUTLINE number distance_along(const number point[3], const number start[3], const number direction[3]) {
    number offset[3];
    subtract_numbers(point, start, 3, offset);
    return number_dot(offset, direction);
}

/* The side of a point, of the plane through start that has the given normal. */
CAROM_OUTLINE order side_of_plane(const number point[3], const number start[3], const number normal[3]) {
    const number height = distance_along(point, start, normal);
    return compare_with_zero(&height);
}

/* Scales a vector along a coordinate axis to length 1, and leaves any other as it is. Level floors and upright capsules
 * then give short products, which doubles hold exactly, and their ties need no big floats. */
CAROM_OUTLINE void simplify_direction(number v[3]) {
    order signs[3];
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++)
        signs[k] = compare_with_zero(&v[k]);
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        const vmask others_are_zero = truth_and(is_tie(signs[(k + 1) % 3]), is_tie(signs[(k + 2) % 3])).yes;
        const vfloat unit = choose(signs[k].below.yes, splat(-1), splat(1));
        v[k] = choose_number(both(others_are_zero, is_tie(signs[k]).no), number_of(unit), v[k]);
    }
}

/* A positive multiple of a x b. */
CAROM_OUTLINE void direction_across(const number a[3], const number b[3], number out[3]) {
    number_cross(a, b, out);
    simplify_direction(out);
}

#endif
