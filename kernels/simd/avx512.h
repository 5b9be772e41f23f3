/* The vocabulary of scalar.h in AVX-512 F, VL, DQ and BW. */
#ifndef CAROM_SIMD_AVX512_H
#define CAROM_SIMD_AVX512_H

#include "../base/bits.h"
#include "x86_intrinsics.h"

#define LANES 16
#define GROUP_VECTORS 4
#define BYTE_LANES 64
#define HAS_FMA 1

typedef __m512 vfloat;
typedef __m512d vhalf;
typedef struct vdouble {
    vhalf low, high;
} vdouble;
typedef __m512i vint;
typedef __m512i vbyte;
typedef __mmask16 vmask;
typedef __mmask8 half_mask;

/* Masks */

CAROM_INLINE vmask always(void) { return 0xFFFF; }
CAROM_INLINE vmask never(void) { return 0; }
CAROM_INLINE vmask both(vmask a, vmask b) { return a & b; }
CAROM_INLINE vmask either(vmask a, vmask b) { return a | b; }
CAROM_INLINE vmask and_not(vmask a, vmask b) { return (vmask)(a & ~b); }

/* Use this wherever the bits above a mask's 16 can matter; f64_choose may shift a bare mask, as it keeps only bits 8 to
 * 15. gcc 12 merges a comparison with the widening of its mask. If it then spills the result, it stores 16 bits and
 * loads 32, of which the high ones are whatever the stack held. The empty asm hides where the mask came from, and
 * leaves it in whichever kind of register it is in. */
CAROM_INLINE uint32_t bits_of(vmask mask) {
#if defined(__GNUC__) && !defined(__clang__) && !defined(CAROM_EMULATED_INTRINSICS)
    if (!__builtin_constant_p(mask)) __asm__("" : "+rk"(mask));
#endif
    return mask;
}

CAROM_INLINE uint64_t bits_of_group(const vmask masks[GROUP_VECTORS]) {
    const uint32_t low = bits_of(masks[0]) | bits_of(masks[1]) << 16;
    const uint32_t high = bits_of(masks[2]) | bits_of(masks[3]) << 16;
    return (uint64_t)high << 32 | low;
}

CAROM_INLINE void store_group_bytes(uint8_t *to, const vmask masks[GROUP_VECTORS]) {
    _mm512_storeu_si512((void *)to, _mm512_maskz_mov_epi8(bits_of_group(masks), _mm512_set1_epi8(1)));
}

CAROM_INLINE uint32_t count_bits(uint64_t bits) { return (uint32_t)_mm_popcnt_u64(bits); }
CAROM_INLINE uint32_t count_lanes(uint32_t bits) { return (uint32_t)_mm_popcnt_u32(bits); }

/* Floats */

CAROM_INLINE vfloat splat(float value) { return _mm512_set1_ps(value); }
CAROM_INLINE vfloat load(const float *from) { return _mm512_loadu_ps(from); }
CAROM_INLINE void store(float *to, vfloat value) { _mm512_storeu_ps(to, value); }

CAROM_INLINE vfloat load_some(const float *from, uint32_t count) {
    return _mm512_maskz_loadu_ps((vmask)((1U << count) - 1), from);
}

/* Single loads keep up with the gather instruction where that is fast, and it is slow on many CPUs. */
CAROM_INLINE __m128 gather_four(const float *from, const uint32_t indices[4]) {
    __m128i lanes = _mm_cvtsi32_si128((int)float_bits(from[indices[0]]));
    lanes = _mm_insert_epi32(lanes, (int)float_bits(from[indices[1]]), 1);
    lanes = _mm_insert_epi32(lanes, (int)float_bits(from[indices[2]]), 2);
    return _mm_castsi128_ps(_mm_insert_epi32(lanes, (int)float_bits(from[indices[3]]), 3));
}

CAROM_INLINE vfloat gather(const float *from, const uint32_t indices[LANES]) {
    vfloat lanes = _mm512_castps128_ps512(gather_four(from, indices));
    lanes = _mm512_insertf32x4(lanes, gather_four(from, indices + 4), 1);
    lanes = _mm512_insertf32x4(lanes, gather_four(from, indices + 8), 2);
    return _mm512_insertf32x4(lanes, gather_four(from, indices + 12), 3);
}

/* Transposes within each 128-bit block. */
CAROM_INLINE void transpose(const vfloat in[4], vfloat out[4]) {
    const vfloat low01 = _mm512_unpacklo_ps(in[0], in[1]), high01 = _mm512_unpackhi_ps(in[0], in[1]);
    const vfloat low23 = _mm512_unpacklo_ps(in[2], in[3]), high23 = _mm512_unpackhi_ps(in[2], in[3]);
    out[0] = _mm512_shuffle_ps(low01, low23, 0x44);
    out[1] = _mm512_shuffle_ps(low01, low23, 0xEE);
    out[2] = _mm512_shuffle_ps(high01, high23, 0x44);
    out[3] = _mm512_shuffle_ps(high01, high23, 0xEE);
}

CAROM_INLINE void gather_quads(const void *from, const uint32_t offsets[LANES], size_t scale, vfloat out[4]) {
    vfloat rows[4];
    CAROM_UNROLL
    for (size_t k = 0; k < 4; k++) {
        rows[k] = _mm512_castps128_ps512(load_quad(from, offsets[k] * scale));
        rows[k] = _mm512_insertf32x4(rows[k], load_quad(from, offsets[k + 4] * scale), 1);
        rows[k] = _mm512_insertf32x4(rows[k], load_quad(from, offsets[k + 8] * scale), 2);
        rows[k] = _mm512_insertf32x4(rows[k], load_quad(from, offsets[k + 12] * scale), 3);
    }
    transpose(rows, out);
}

/* Eight floats at a time take half the loads of two quads. Each row holds octets k and k + 8, and is transposed in
 * blocks. */
#define HAS_GATHER_OCTETS 1
CAROM_INLINE void gather_octets(const void *from, const uint32_t offsets[LANES], size_t scale, vfloat out[8]) {
    const __m512i front = _mm512_setr_epi32(0, 1, 2, 3, 16, 17, 18, 19, 8, 9, 10, 11, 24, 25, 26, 27);
    const __m512i back = _mm512_add_epi32(front, _mm512_set1_epi32(4));
    vfloat rows[8], blocks[8];
    CAROM_UNROLL
    for (size_t k = 0; k < 8; k++) {
        const __m256 low = _mm256_loadu_ps((const float *)((const char *)from + offsets[k] * scale));
        const __m256 high = _mm256_loadu_ps((const float *)((const char *)from + offsets[k + 8] * scale));
        rows[k] = _mm512_insertf32x8(_mm512_castps256_ps512(low), high, 1);
    }
    transpose(rows, blocks);
    transpose(rows + 4, blocks + 4);
    CAROM_UNROLL
    for (size_t k = 0; k < 8; k++)
        out[k] = _mm512_permutex2var_ps(blocks[k % 4], k < 4 ? front : back, blocks[k % 4 + 4]);
}

/* Three rounds of a perfect shuffle, each of which interleaves vector k with vector k + 4. */
CAROM_INLINE void store_octets(float *to, const vfloat in[8]) {
    const __m512i front = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    const __m512i back = _mm512_add_epi32(front, _mm512_set1_epi32(8));
    vfloat rounds[3][8];
    CAROM_UNROLL
    for (size_t round = 0; round < 3; round++) {
        const vfloat *const from = round ? rounds[round - 1] : in;
        CAROM_UNROLL
        for (size_t k = 0; k < 8; k++)
            rounds[round][k] = _mm512_permutex2var_ps(from[k / 2], k % 2 ? back : front, from[k / 2 + 4]);
    }
    CAROM_UNROLL
    for (size_t k = 0; k < 8; k++)
        store(to + LANES * k, rounds[2][k]);
}

CAROM_INLINE vfloat add(vfloat a, vfloat b) { return _mm512_add_ps(a, b); }
CAROM_INLINE vfloat sub(vfloat a, vfloat b) { return _mm512_sub_ps(a, b); }
CAROM_INLINE vfloat mul(vfloat a, vfloat b) { return _mm512_mul_ps(a, b); }
CAROM_INLINE vfloat divide(vfloat a, vfloat b) { return _mm512_div_ps(a, b); }
CAROM_INLINE vfloat square_root(vfloat a) { return _mm512_sqrt_ps(a); }
CAROM_INLINE vfloat absolute(vfloat a) { return _mm512_andnot_ps(splat(-0.0f), a); }
CAROM_INLINE vfloat add_product(vfloat c, vfloat a, vfloat b) { return _mm512_fmadd_ps(a, b, c); }
CAROM_INLINE vfloat sub_product(vfloat c, vfloat a, vfloat b) { return _mm512_fnmadd_ps(a, b, c); }
CAROM_INLINE vfloat minimum(vfloat a, vfloat b) { return _mm512_min_ps(a, b); }
CAROM_INLINE vfloat maximum(vfloat a, vfloat b) { return _mm512_max_ps(a, b); }
CAROM_INLINE vmask less(vfloat a, vfloat b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
CAROM_INLINE vmask at_most(vfloat a, vfloat b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
CAROM_INLINE vmask equal(vfloat a, vfloat b) { return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ); }
CAROM_INLINE vmask has_sign(vfloat a) { return _mm512_movepi32_mask(_mm512_castps_si512(a)); }
CAROM_INLINE vfloat choose(vmask mask, vfloat yes, vfloat no) { return _mm512_mask_blend_ps(mask, no, yes); }

/* Doubles */

CAROM_INLINE vdouble widen(vfloat a) {
    return (vdouble){_mm512_cvtps_pd(_mm512_castps512_ps256(a)), _mm512_cvtps_pd(_mm512_extractf32x8_ps(a, 1))};
}
CAROM_INLINE vfloat narrow(vdouble a) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(a.low)), _mm512_cvtpd_ps(a.high), 1);
}

CAROM_INLINE vhalf half_splat(double value) { return _mm512_set1_pd(value); }
CAROM_INLINE vhalf half_add(vhalf a, vhalf b) { return _mm512_add_pd(a, b); }
CAROM_INLINE vhalf half_sub(vhalf a, vhalf b) { return _mm512_sub_pd(a, b); }
CAROM_INLINE vhalf half_mul(vhalf a, vhalf b) { return _mm512_mul_pd(a, b); }
CAROM_INLINE vhalf half_div(vhalf a, vhalf b) { return _mm512_div_pd(a, b); }
CAROM_INLINE vhalf half_square_root(vhalf a) { return _mm512_sqrt_pd(a); }
CAROM_INLINE vhalf half_absolute(vhalf a) { return _mm512_andnot_pd(half_splat(-0.0), a); }
CAROM_INLINE vhalf half_sub_product(vhalf c, vhalf a, vhalf b) { return _mm512_fnmadd_pd(a, b, c); }
CAROM_INLINE half_mask half_less(vhalf a, vhalf b) { return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ); }
CAROM_INLINE half_mask half_at_most(vhalf a, vhalf b) { return _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ); }
CAROM_INLINE vhalf half_minimum(vhalf a, vhalf b) { return _mm512_min_pd(a, b); }
CAROM_INLINE vhalf half_maximum(vhalf a, vhalf b) { return _mm512_max_pd(a, b); }
CAROM_INLINE vhalf half_choose(half_mask mask, vhalf yes, vhalf no) { return _mm512_mask_blend_pd(mask, no, yes); }
CAROM_INLINE vmask join_masks(half_mask low, half_mask high) { return _mm512_kunpackb(high, low); }
CAROM_INLINE half_mask low_mask(vmask mask) { return (__mmask8)mask; }
CAROM_INLINE half_mask high_mask(vmask mask) { return (__mmask8)(mask >> 8); }

#include "halves.h"

/* Integers */

CAROM_INLINE vint as_int(vfloat a) { return _mm512_castps_si512(a); }
CAROM_INLINE vfloat as_float(vint a) { return _mm512_castsi512_ps(a); }
CAROM_INLINE vint to_int(vfloat a) { return _mm512_cvttps_epi32(a); }
CAROM_INLINE vfloat to_float(vint a) { return _mm512_cvtepi32_ps(a); }
CAROM_INLINE vint int_splat(uint32_t value) { return _mm512_set1_epi32((int)value); }
CAROM_INLINE vint lane_numbers(void) { return _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15); }
CAROM_INLINE vint int_load(const uint32_t *from) { return _mm512_loadu_si512((const void *)from); }
CAROM_INLINE void int_store(uint32_t *to, vint value) { _mm512_storeu_si512((void *)to, value); }
CAROM_INLINE vint int_add(vint a, vint b) { return _mm512_add_epi32(a, b); }
CAROM_INLINE vint int_sub(vint a, vint b) { return _mm512_sub_epi32(a, b); }
CAROM_INLINE vint int_and(vint a, vint b) { return _mm512_and_si512(a, b); }
CAROM_INLINE vint int_or(vint a, vint b) { return _mm512_or_si512(a, b); }
CAROM_INLINE vint shift_left(vint a, int count) { return _mm512_slli_epi32(a, (uint8_t)count); }
CAROM_INLINE vint shift_right(vint a, int count) { return _mm512_srli_epi32(a, (uint8_t)count); }
CAROM_INLINE vmask int_equal(vint a, vint b) { return _mm512_cmpeq_epi32_mask(a, b); }
CAROM_INLINE vmask int_less(vint a, vint b) { return _mm512_cmpgt_epi32_mask(b, a); }
CAROM_INLINE vint int_minimum(vint a, vint b) { return _mm512_min_epi32(a, b); }
CAROM_INLINE vint int_maximum(vint a, vint b) { return _mm512_max_epi32(a, b); }

/* In a register, and merging: compressing to memory is slow on Zen 4, and zeroing has a false dependency there. */
CAROM_INLINE vint compress(vint value, uint32_t bits) { return _mm512_mask_compress_epi32(value, (vmask)bits, value); }

CAROM_INLINE void store_interleaved(uint32_t *to, vint a, vint b) {
    const vint front = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    int_store(to, _mm512_permutex2var_epi32(a, front, b));
    int_store(to + LANES, _mm512_permutex2var_epi32(a, int_add(front, int_splat(8)), b));
}

CAROM_INLINE void store_low_bytes(uint8_t *to, vint value) {
    _mm_storeu_si128((void *)to, _mm512_cvtepi32_epi8(value));
}

/* Bytes */

CAROM_INLINE vbyte byte_splat(uint8_t value) { return _mm512_set1_epi8((char)value); }
CAROM_INLINE vbyte byte_load(const uint8_t *from) { return _mm512_loadu_si512((const void *)from); }
CAROM_INLINE vbyte byte_sub(vbyte a, vbyte b) { return _mm512_sub_epi8(a, b); }
CAROM_INLINE vbyte byte_or(vbyte a, vbyte b) { return _mm512_or_si512(a, b); }
CAROM_INLINE vbyte byte_add_capped(vbyte a, vbyte b) { return _mm512_adds_epu8(a, b); }
CAROM_INLINE vbyte byte_excess(vbyte a, vbyte b) { return _mm512_subs_epu8(a, b); }
CAROM_INLINE uint64_t bits_of_zero_bytes(vbyte a) { return _mm512_cmpeq_epi8_mask(a, byte_splat(0)); }

#endif
