/* Operations built from a target's vocabulary, which must be included first. */
#ifndef CAROM_SIMD_DERIVED_INL
#define CAROM_SIMD_DERIVED_INL

#include "../base/bits.h"

#define ALL_LANES ((1U << LANES) - 1)
#define GROUP_LANES (GROUP_VECTORS * LANES)

CAROM_INLINE vmask not(vmask mask) { return and_not(always(), mask); }
CAROM_INLINE bool any(vmask mask) { return bits_of(mask) != 0; }
CAROM_INLINE bool all(vmask mask) { return bits_of(mask) == ALL_LANES; }

/* A bit for each lane that holds an element, when `left` elements remain. */
CAROM_INLINE uint32_t live_lanes(uint32_t left) { return left < LANES ? (1U << left) - 1 : ALL_LANES; }

CAROM_INLINE vfloat zero(void) { return splat(0.0f); }
CAROM_INLINE vmask is_finite(vfloat a) { return less(absolute(a), splat(INFINITY)); }

/* Whether the first count are all finite. a * 0 is 0 for those, and NaN for the others. */
CAROM_INLINE vmask are_finite(const vfloat *values, uint32_t count) {
    vfloat total = sub(values[0], values[0]);
    CAROM_UNROLL
    for (uint32_t k = 1; k < count; k++)
        total = HAS_FMA ? add_product(total, values[k], zero()) : add(total, sub(values[k], values[k]));
    return equal(total, zero());
}

/* Whether a - b is finite and needs no rounding. Undoing the difference from the side of its larger term is exact, and
 * so gives back the smaller term only if nothing was lost. */
CAROM_INLINE vmask is_exact_difference(vfloat a, vfloat b) {
    const vfloat rounded = sub(a, b);
    return both(equal(sub(a, rounded), b), equal(add(rounded, b), a));
}

/* True only if the value is infinite, or a multiple of an ulp of size, which is not negative. It may be false of a
 * value that is larger than the size. */
CAROM_INLINE vmask is_multiple_of_ulp(vfloat value, vfloat size) {
    return equal(sub(add(absolute(value), size), size), absolute(value));
}

/* Turns -0 into +0, as every value that the library writes must be. */
CAROM_INLINE vfloat plus_zero(vfloat a) { return add(a, zero()); }

/* A NaN a becomes low. */
CAROM_INLINE vfloat clamp(vfloat a, vfloat low, vfloat high) { return minimum(maximum(a, low), high); }

/* Appends the lanes whose bit is set, and returns the new count. The list needs room for LANES more. */
CAROM_INLINE uint32_t append_lanes(uint32_t *list, uint32_t count, vint values, uint32_t bits) {
    int_store(list + count, compress(values, bits));
    return count + count_lanes(bits);
}

CAROM_INLINE vint choose_int(vmask mask, vint yes, vint no) {
    return as_int(choose(mask, as_float(yes), as_float(no)));
}

/* first, first + 1, ... */
CAROM_INLINE vint counting_from(uint32_t first) { return int_add(int_splat(first), lane_numbers()); }

#ifndef HAS_GATHER_OCTETS
/* gather_quads for eight floats at each offset. */
CAROM_INLINE void gather_octets(const void *from, const uint32_t offsets[LANES], size_t scale, vfloat out[8]) {
    gather_quads(from, offsets, scale, out);
    gather_quads((const float *)from + 4, offsets, scale, out + 4);
}
#endif

CAROM_INLINE const uint32_t *offsets_in_order(void) {
    static const uint32_t in_order[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return in_order;
}

/* gather_quads for LANES evenly spaced quads. */
CAROM_INLINE void load_quads(const void *from, size_t stride, vfloat out[4]) {
    gather_quads(from, offsets_in_order(), stride, out);
}

/* Lane i of out[k] is float first + k of structs[i], for four k. */
CAROM_INLINE void gather_floats(const float *const *structs, size_t first, vfloat out[4]) {
    float quads[LANES][4];
    CAROM_UNROLL
    for (uint32_t i = 0; i < LANES; i++)
        memcpy(quads[i], structs[i] + first, sizeof quads[i]);
    load_quads(quads, sizeof *quads, out);
}

#endif
