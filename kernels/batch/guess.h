/* What guesses are written in.
 *
 * A guess is a kernel's first stage: its formula in float, with a proven bound on the error. It is sure of the lanes
 * outside that bound and leaves the rest to the rule. A comparison with NaN is false, so a guess that ends in
 * "error bound < size of the result" is unsure of overflow and of invalid shapes at no extra cost.
 *
 * In the derivations u is 2^-24, the relative error of one rounding. */
#ifndef CAROM_BATCH_GUESS_H
#define CAROM_BATCH_GUESS_H

#include "../scalar/tracked_number.h"

#include "../scalar/rules.h"

/* roundings * u * magnitude, and a floor that covers any products that underflowed. */
CAROM_INLINE vfloat error_bound(vfloat magnitude, float roundings) {
    return add_product(splat(4 * FLT_MIN), magnitude, splat(roundings * 0x1p-24f));
}

/* Compilers fold this into the operation that follows. */
CAROM_INLINE vfloat negative(vfloat a) { return mul(a, splat(-1)); }

CAROM_INLINE vmask is_clear_of_zero(vfloat result, vfloat magnitude, float roundings) {
    return less(error_bound(magnitude, roundings), absolute(result));
}

CAROM_INLINE vfloat cross(const vfloat a[2], const vfloat b[2]) { return sub_product(mul(a[X], b[Y]), a[Y], b[X]); }

/* AVX-512 makes masks at half the rate at which it does arithmetic. */
#define HAS_SLOW_MASKS (LANES == 16)

/* Whether a result is further from 0 than the bound, and flags has no sign. */
CAROM_INLINE vmask is_clear_unless_signed(vfloat result, vfloat bound, vfloat flags) {
    if (!HAS_SLOW_MASKS) return unless(less(bound, absolute(result)), has_sign(flags));
    const vint size = int_and(as_int(result), int_splat(0x7FFFFFFF));
    return less(bound, as_float(int_or(size, int_and(as_int(flags), int_splat(0x80000000)))));
}

/* Marks an input that is used twice. gcc would load it twice, and the shortest guesses wait for nothing but loads. */
CAROM_INLINE vfloat loaded_once(vfloat a) {
#if defined(__GNUC__) && !defined(__clang__) && defined(CAROM_X86) && !defined(CAROM_EMULATED_INTRINSICS) && LANES > 1
    __asm__("" : "+v"(a));
#endif
    return a;
}

/* Added to a magnitude that is multiplied again, it covers any products in it that underflowed. */
#define UNDERFLOW_FLOOR 0x1p-100f

CAROM_INLINE void guess_offset(const vfloat *from, const vfloat *to, uint32_t axes, vfloat *out) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++)
        out[k] = sub(to[k], from[k]);
}

/* Off by at most 3u of the sum of the sizes of its terms. */
CAROM_INLINE vfloat guess_dot(const vfloat *a, const vfloat *b, uint32_t axes) {
    vfloat total = mul(a[X], b[X]);
    CAROM_UNROLL
    for (uint32_t k = 1; k < axes; k++)
        total = add_product(total, a[k], b[k]);
    return total;
}

/* start + a . b */
CAROM_INLINE vfloat add_dot(vfloat start, const vfloat *a, const vfloat *b, uint32_t axes) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++)
        start = add_product(start, a[k], b[k]);
    return start;
}

CAROM_INLINE void guess_cross(const vfloat a[3], const vfloat b[3], vfloat out[3]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        out[k] = sub_product(mul(a[(k + 1) % 3], b[(k + 2) % 3]), a[(k + 2) % 3], b[(k + 1) % 3]);
}

/* |a|_1, the sum of the sizes of the coordinates. */
CAROM_INLINE vfloat size_of(const vfloat *a, uint32_t axes) {
    vfloat total = absolute(a[X]);
    CAROM_UNROLL
    for (uint32_t k = 1; k < axes; k++)
        total = add(total, absolute(a[k]));
    return total;
}

/* 0 where the mask is set, and else NaN. Added to a magnitude, it leaves a guess unsure of a probe that it cannot
 * handle, at no cost inside the loop. */
CAROM_INLINE vfloat zero_or_nan(vmask usable) { return choose(usable, zero(), splat(standard_nan())); }

/* For the kernels that give a time. Float is too coarse for that, so only the misses end here. */
CAROM_INLINE answer sure_miss(vmask misses) { return with_time(answer_of(never(), misses), splat(INFINITY)); }

#endif
