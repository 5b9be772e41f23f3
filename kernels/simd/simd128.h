/* The vocabulary of scalar.h in WebAssembly's SIMD128. */
#ifndef CAROM_SIMD_SIMD128_H
#define CAROM_SIMD_SIMD128_H

#include "../base/bits.h"
#include "compress_table.h"
#include <wasm_simd128.h>

#define LANES 4
#define GROUP_VECTORS 4
#define BYTE_LANES 16
#define HAS_FMA 0

typedef v128_t vfloat;
typedef v128_t vhalf;
typedef struct vdouble {
    vhalf low, high;
} vdouble;
typedef v128_t vint;
typedef v128_t vbyte;
typedef v128_t vmask; /* a lane is all ones or all zeros */
typedef vmask half_mask;

/* Masks */

CAROM_INLINE vmask always(void) { return wasm_i32x4_splat(-1); }
CAROM_INLINE vmask never(void) { return wasm_i32x4_splat(0); }
CAROM_INLINE vmask both(vmask a, vmask b) { return wasm_v128_and(a, b); }
CAROM_INLINE vmask either(vmask a, vmask b) { return wasm_v128_or(a, b); }
CAROM_INLINE vmask and_not(vmask a, vmask b) { return wasm_v128_andnot(a, b); }
CAROM_INLINE uint32_t bits_of(vmask mask) { return (uint32_t)wasm_i32x4_bitmask(mask); }

CAROM_INLINE v128_t pack_group(const vmask masks[GROUP_VECTORS]) {
    return wasm_i8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(masks[0], masks[1]),
                                   wasm_i16x8_narrow_i32x4(masks[2], masks[3]));
}

CAROM_INLINE uint64_t bits_of_group(const vmask masks[GROUP_VECTORS]) {
    return (uint32_t)wasm_i8x16_bitmask(pack_group(masks));
}

CAROM_INLINE void store_group_bytes(uint8_t *to, const vmask masks[GROUP_VECTORS]) {
    wasm_v128_store(to, wasm_v128_and(pack_group(masks), wasm_i8x16_splat(1)));
}

CAROM_INLINE uint32_t count_bits(uint64_t bits) { return (uint32_t)__builtin_popcountll(bits); }
CAROM_INLINE uint32_t count_lanes(uint32_t bits) { return (uint32_t)__builtin_popcount(bits); }

/* Floats */

CAROM_INLINE vfloat splat(float value) { return wasm_f32x4_splat(value); }
CAROM_INLINE vfloat load(const float *from) { return wasm_v128_load(from); }
CAROM_INLINE void store(float *to, vfloat value) { wasm_v128_store(to, value); }

CAROM_INLINE vfloat load_some(const float *from, uint32_t count) {
    if (count == LANES) return load(from);
    return wasm_f32x4_make(from[0], count > 1 ? from[1] : 0, count > 2 ? from[2] : 0, 0);
}

CAROM_INLINE vfloat gather(const float *from, const uint32_t indices[LANES]) {
    return wasm_f32x4_make(from[indices[0]], from[indices[1]], from[indices[2]], from[indices[3]]);
}

CAROM_INLINE v128_t interleave_low(v128_t a, v128_t b) { return wasm_i32x4_shuffle(a, b, 0, 4, 1, 5); }
CAROM_INLINE v128_t interleave_high(v128_t a, v128_t b) { return wasm_i32x4_shuffle(a, b, 2, 6, 3, 7); }

CAROM_INLINE void transpose(const vfloat in[4], vfloat out[4]) {
    const vfloat low02 = interleave_low(in[0], in[2]), high02 = interleave_high(in[0], in[2]);
    const vfloat low13 = interleave_low(in[1], in[3]), high13 = interleave_high(in[1], in[3]);
    out[0] = interleave_low(low02, low13);
    out[1] = interleave_high(low02, low13);
    out[2] = interleave_low(high02, high13);
    out[3] = interleave_high(high02, high13);
}

CAROM_INLINE void gather_quads(const void *from, const uint32_t offsets[LANES], size_t scale, vfloat out[4]) {
    vfloat rows[4];
    CAROM_UNROLL
    for (size_t k = 0; k < 4; k++)
        rows[k] = wasm_v128_load((const char *)from + offsets[k] * scale);
    transpose(rows, out);
}

CAROM_INLINE void store_octets(float *to, const vfloat in[8]) {
    vfloat front[4], back[4];
    transpose(in, front);
    transpose(in + 4, back);
    CAROM_UNROLL
    for (size_t k = 0; k < 4; k++) {
        store(to + 8 * k, front[k]);
        store(to + 8 * k + 4, back[k]);
    }
}

CAROM_INLINE vfloat add(vfloat a, vfloat b) { return wasm_f32x4_add(a, b); }
CAROM_INLINE vfloat sub(vfloat a, vfloat b) { return wasm_f32x4_sub(a, b); }
CAROM_INLINE vfloat mul(vfloat a, vfloat b) { return wasm_f32x4_mul(a, b); }
CAROM_INLINE vfloat divide(vfloat a, vfloat b) { return wasm_f32x4_div(a, b); }
CAROM_INLINE vfloat square_root(vfloat a) { return wasm_f32x4_sqrt(a); }
CAROM_INLINE vfloat absolute(vfloat a) { return wasm_f32x4_abs(a); }
CAROM_INLINE vfloat add_product(vfloat c, vfloat a, vfloat b) { return add(c, mul(a, b)); }
CAROM_INLINE vfloat sub_product(vfloat c, vfloat a, vfloat b) { return sub(c, mul(a, b)); }
CAROM_INLINE vmask less(vfloat a, vfloat b) { return wasm_f32x4_lt(a, b); }
CAROM_INLINE vmask at_most(vfloat a, vfloat b) { return wasm_f32x4_le(a, b); }
CAROM_INLINE vmask equal(vfloat a, vfloat b) { return wasm_f32x4_eq(a, b); }
CAROM_INLINE vmask has_sign(vfloat a) { return wasm_i32x4_shr(a, 31); }
CAROM_INLINE vfloat choose(vmask mask, vfloat yes, vfloat no) { return wasm_v128_bitselect(yes, no, mask); }

/* These give their first operand for NaN and for zeros. */
CAROM_INLINE vfloat minimum(vfloat a, vfloat b) { return wasm_f32x4_pmin(b, a); }
CAROM_INLINE vfloat maximum(vfloat a, vfloat b) { return wasm_f32x4_pmax(b, a); }

/* Doubles */

CAROM_INLINE vdouble widen(vfloat a) {
    return (vdouble){wasm_f64x2_promote_low_f32x4(a), wasm_f64x2_promote_low_f32x4(wasm_i64x2_shuffle(a, a, 1, 1))};
}
CAROM_INLINE vfloat narrow(vdouble a) {
    return wasm_i64x2_shuffle(wasm_f32x4_demote_f64x2_zero(a.low), wasm_f32x4_demote_f64x2_zero(a.high), 0, 2);
}

CAROM_INLINE vhalf half_splat(double value) { return wasm_f64x2_splat(value); }
CAROM_INLINE vhalf half_add(vhalf a, vhalf b) { return wasm_f64x2_add(a, b); }
CAROM_INLINE vhalf half_sub(vhalf a, vhalf b) { return wasm_f64x2_sub(a, b); }
CAROM_INLINE vhalf half_mul(vhalf a, vhalf b) { return wasm_f64x2_mul(a, b); }
CAROM_INLINE vhalf half_div(vhalf a, vhalf b) { return wasm_f64x2_div(a, b); }
CAROM_INLINE vhalf half_square_root(vhalf a) { return wasm_f64x2_sqrt(a); }
CAROM_INLINE vhalf half_absolute(vhalf a) { return wasm_f64x2_abs(a); }
CAROM_INLINE vhalf half_sub_product(vhalf c, vhalf a, vhalf b) { return half_sub(c, half_mul(a, b)); }
CAROM_INLINE half_mask half_less(vhalf a, vhalf b) { return wasm_f64x2_lt(a, b); }
CAROM_INLINE half_mask half_at_most(vhalf a, vhalf b) { return wasm_f64x2_le(a, b); }
CAROM_INLINE vhalf half_minimum(vhalf a, vhalf b) { return wasm_f64x2_pmin(b, a); }
CAROM_INLINE vhalf half_maximum(vhalf a, vhalf b) { return wasm_f64x2_pmax(b, a); }
CAROM_INLINE vhalf half_choose(half_mask mask, vhalf yes, vhalf no) { return wasm_v128_bitselect(yes, no, mask); }
CAROM_INLINE vmask join_masks(half_mask low, half_mask high) { return wasm_i32x4_shuffle(low, high, 0, 2, 4, 6); }
CAROM_INLINE half_mask low_mask(vmask mask) { return wasm_i32x4_shuffle(mask, mask, 0, 0, 1, 1); }
CAROM_INLINE half_mask high_mask(vmask mask) { return wasm_i32x4_shuffle(mask, mask, 2, 2, 3, 3); }

#include "halves.h"

/* Integers */

CAROM_INLINE vint as_int(vfloat a) { return a; }
CAROM_INLINE vfloat as_float(vint a) { return a; }
CAROM_INLINE vint to_int(vfloat a) { return wasm_i32x4_trunc_sat_f32x4(a); }
CAROM_INLINE vfloat to_float(vint a) { return wasm_f32x4_convert_i32x4(a); }
CAROM_INLINE vint int_splat(uint32_t value) { return wasm_i32x4_splat((int32_t)value); }
CAROM_INLINE vint lane_numbers(void) { return wasm_i32x4_make(0, 1, 2, 3); }
CAROM_INLINE vint int_load(const uint32_t *from) { return wasm_v128_load(from); }
CAROM_INLINE void int_store(uint32_t *to, vint value) { wasm_v128_store(to, value); }
CAROM_INLINE vint int_add(vint a, vint b) { return wasm_i32x4_add(a, b); }
CAROM_INLINE vint int_sub(vint a, vint b) { return wasm_i32x4_sub(a, b); }
CAROM_INLINE vint int_and(vint a, vint b) { return wasm_v128_and(a, b); }
CAROM_INLINE vint int_or(vint a, vint b) { return wasm_v128_or(a, b); }
CAROM_INLINE vint shift_left(vint a, int count) { return wasm_i32x4_shl(a, (uint8_t)count); }
CAROM_INLINE vint shift_right(vint a, int count) { return wasm_u32x4_shr(a, (uint8_t)count); }
CAROM_INLINE vmask int_equal(vint a, vint b) { return wasm_i32x4_eq(a, b); }
CAROM_INLINE vmask int_less(vint a, vint b) { return wasm_i32x4_lt(a, b); }
CAROM_INLINE vint int_minimum(vint a, vint b) { return wasm_i32x4_min(a, b); }
CAROM_INLINE vint int_maximum(vint a, vint b) { return wasm_i32x4_max(a, b); }

CAROM_INLINE vint compress(vint value, uint32_t bits) {
    return wasm_i8x16_swizzle(value, int_load(compress_table[bits]));
}

CAROM_INLINE void store_interleaved(uint32_t *to, vint a, vint b) {
    int_store(to, interleave_low(a, b));
    int_store(to + LANES, interleave_high(a, b));
}

CAROM_INLINE void store_low_bytes(uint8_t *to, vint value) {
    const vint low = wasm_i8x16_swizzle(value, int_splat(0x0C080400));
    store_little_endian(to, (uint32_t)wasm_i32x4_extract_lane(low, 0), LANES);
}

/* Bytes */

CAROM_INLINE vbyte byte_splat(uint8_t value) { return wasm_i8x16_splat((int8_t)value); }
CAROM_INLINE vbyte byte_load(const uint8_t *from) { return wasm_v128_load(from); }
CAROM_INLINE vbyte byte_sub(vbyte a, vbyte b) { return wasm_i8x16_sub(a, b); }
CAROM_INLINE vbyte byte_or(vbyte a, vbyte b) { return wasm_v128_or(a, b); }
CAROM_INLINE vbyte byte_add_capped(vbyte a, vbyte b) { return wasm_u8x16_add_sat(a, b); }
CAROM_INLINE vbyte byte_excess(vbyte a, vbyte b) { return wasm_u8x16_sub_sat(a, b); }
CAROM_INLINE uint64_t bits_of_zero_bytes(vbyte a) {
    return (uint32_t)wasm_i8x16_bitmask(wasm_i8x16_eq(a, byte_splat(0)));
}

#endif
