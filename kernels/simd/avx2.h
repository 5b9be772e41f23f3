/* The vocabulary of scalar.h in AVX2, with FMA, BMI1, BMI2 and POPCNT. */
#ifndef CAROM_SIMD_AVX2_H
#define CAROM_SIMD_AVX2_H

#include "../base/bits.h"
#include "x86_intrinsics.h"

#define LANES 8
#define GROUP_VECTORS 4
#define BYTE_LANES 32
#define HAS_FMA 1

typedef __m256 vfloat;
typedef __m256d vhalf;
typedef struct vdouble {
    vhalf low, high;
} vdouble;
typedef __m256i vint;
typedef __m256i vbyte;
typedef __m256 vmask; /* only the sign bit of a lane counts */
typedef vmask half_mask;

/* Masks */

CAROM_INLINE vmask always(void) { return _mm256_castsi256_ps(_mm256_set1_epi32(-1)); }
CAROM_INLINE vmask never(void) { return _mm256_setzero_ps(); }
CAROM_INLINE vmask both(vmask a, vmask b) { return _mm256_and_ps(a, b); }
CAROM_INLINE vmask either(vmask a, vmask b) { return _mm256_or_ps(a, b); }
CAROM_INLINE vmask and_not(vmask a, vmask b) { return _mm256_andnot_ps(b, a); }
CAROM_INLINE uint32_t bits_of(vmask mask) { return (uint32_t)_mm256_movemask_ps(mask); }

/* Saturation keeps each sign. Packing works within 128-bit halves, so a permutation restores the order. */
CAROM_INLINE __m256i pack_group(const vmask masks[GROUP_VECTORS]) {
    const __m256i front = _mm256_packs_epi32(_mm256_castps_si256(masks[0]), _mm256_castps_si256(masks[1]));
    const __m256i back = _mm256_packs_epi32(_mm256_castps_si256(masks[2]), _mm256_castps_si256(masks[3]));
    return _mm256_permutevar8x32_epi32(_mm256_packs_epi16(front, back), _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

CAROM_INLINE uint64_t bits_of_group(const vmask masks[GROUP_VECTORS]) {
    return (uint32_t)_mm256_movemask_epi8(pack_group(masks));
}

CAROM_INLINE void store_group_bytes(uint8_t *to, const vmask masks[GROUP_VECTORS]) {
    _mm256_storeu_si256((void *)to, _mm256_and_si256(_mm256_srli_epi16(pack_group(masks), 7), _mm256_set1_epi8(1)));
}

CAROM_INLINE uint32_t count_bits(uint64_t bits) { return (uint32_t)_mm_popcnt_u64(bits); }
CAROM_INLINE uint32_t count_lanes(uint32_t bits) { return (uint32_t)_mm_popcnt_u32(bits); }

/* Floats */

CAROM_INLINE vfloat splat(float value) { return _mm256_set1_ps(value); }
CAROM_INLINE vfloat load(const float *from) { return _mm256_loadu_ps(from); }
CAROM_INLINE void store(float *to, vfloat value) { _mm256_storeu_ps(to, value); }

/* A masked load touches only the lanes that it loads, but some emulators read the whole vector: do without one where
 * the vector would reach into another page. */
CAROM_INLINE vfloat load_some(const float *from, uint32_t count) {
    const __m256i wanted = _mm256_cmpgt_epi32(_mm256_set1_epi32((int)count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    if (CAROM_RARELY((uintptr_t)from % 4096 > 4096 - sizeof(vfloat))) {
        float copy[LANES] = {0};
        for (uint32_t lane = 0; lane < count; lane++)
            copy[lane] = from[lane];
        return load(copy);
    }
    return _mm256_maskload_ps(from, wanted);
}

/* Single loads keep up with the gather instruction where that is fast, and it is slow on many CPUs. */
CAROM_INLINE __m128 gather_four(const float *from, const uint32_t indices[4]) {
    __m128i lanes = _mm_cvtsi32_si128((int)float_bits(from[indices[0]]));
    lanes = _mm_insert_epi32(lanes, (int)float_bits(from[indices[1]]), 1);
    lanes = _mm_insert_epi32(lanes, (int)float_bits(from[indices[2]]), 2);
    return _mm_castsi128_ps(_mm_insert_epi32(lanes, (int)float_bits(from[indices[3]]), 3));
}

CAROM_INLINE vfloat gather(const float *from, const uint32_t indices[LANES]) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(gather_four(from, indices)), gather_four(from, indices + 4), 1);
}

/* Transposes within each 128-bit block. */
CAROM_INLINE void transpose(const vfloat in[4], vfloat out[4]) {
    const vfloat low01 = _mm256_unpacklo_ps(in[0], in[1]), high01 = _mm256_unpackhi_ps(in[0], in[1]);
    const vfloat low23 = _mm256_unpacklo_ps(in[2], in[3]), high23 = _mm256_unpackhi_ps(in[2], in[3]);
    out[0] = _mm256_shuffle_ps(low01, low23, 0x44);
    out[1] = _mm256_shuffle_ps(low01, low23, 0xEE);
    out[2] = _mm256_shuffle_ps(high01, high23, 0x44);
    out[3] = _mm256_shuffle_ps(high01, high23, 0xEE);
}

CAROM_INLINE void gather_quads(const void *from, const uint32_t offsets[LANES], size_t scale, vfloat out[4]) {
    vfloat rows[4];
    CAROM_UNROLL
    for (size_t k = 0; k < 4; k++)
        rows[k] = _mm256_insertf128_ps(_mm256_castps128_ps256(load_quad(from, offsets[k] * scale)),
                                       load_quad(from, offsets[k + 4] * scale), 1);
    transpose(rows, out);
}

CAROM_INLINE void store_octets(float *to, const vfloat in[8]) {
    vfloat front[4], back[4];
    transpose(in, front);
    transpose(in + 4, back);
    CAROM_UNROLL
    for (size_t k = 0; k < 4; k++) {
        store(to + 8 * k, _mm256_permute2f128_ps(front[k], back[k], 0x20));
        store(to + 8 * (k + 4), _mm256_permute2f128_ps(front[k], back[k], 0x31));
    }
}

CAROM_INLINE vfloat add(vfloat a, vfloat b) { return _mm256_add_ps(a, b); }
CAROM_INLINE vfloat sub(vfloat a, vfloat b) { return _mm256_sub_ps(a, b); }
CAROM_INLINE vfloat mul(vfloat a, vfloat b) { return _mm256_mul_ps(a, b); }
CAROM_INLINE vfloat divide(vfloat a, vfloat b) { return _mm256_div_ps(a, b); }
CAROM_INLINE vfloat square_root(vfloat a) { return _mm256_sqrt_ps(a); }
CAROM_INLINE vfloat absolute(vfloat a) { return _mm256_andnot_ps(splat(-0.0f), a); }
CAROM_INLINE vfloat add_product(vfloat c, vfloat a, vfloat b) { return _mm256_fmadd_ps(a, b, c); }
CAROM_INLINE vfloat sub_product(vfloat c, vfloat a, vfloat b) { return _mm256_fnmadd_ps(a, b, c); }
CAROM_INLINE vfloat minimum(vfloat a, vfloat b) { return _mm256_min_ps(a, b); }
CAROM_INLINE vfloat maximum(vfloat a, vfloat b) { return _mm256_max_ps(a, b); }
CAROM_INLINE vmask less(vfloat a, vfloat b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
CAROM_INLINE vmask at_most(vfloat a, vfloat b) { return _mm256_cmp_ps(a, b, _CMP_LE_OQ); }
CAROM_INLINE vmask equal(vfloat a, vfloat b) { return _mm256_cmp_ps(a, b, _CMP_EQ_OQ); }
CAROM_INLINE vmask has_sign(vfloat a) { return a; }
CAROM_INLINE vfloat choose(vmask mask, vfloat yes, vfloat no) { return _mm256_blendv_ps(no, yes, mask); }

/* Doubles */

/* Written so, a vector that comes from memory is converted from there half by half. */
CAROM_INLINE vdouble widen(vfloat a) {
    __m128 halves[2];
    memcpy(halves, &a, sizeof a);
    return (vdouble){_mm256_cvtps_pd(halves[0]), _mm256_cvtps_pd(halves[1])};
}

CAROM_INLINE vfloat narrow(vdouble a) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm256_cvtpd_ps(a.low)), _mm256_cvtpd_ps(a.high), 1);
}

CAROM_INLINE vhalf half_splat(double value) { return _mm256_set1_pd(value); }
CAROM_INLINE vhalf half_add(vhalf a, vhalf b) { return _mm256_add_pd(a, b); }
CAROM_INLINE vhalf half_sub(vhalf a, vhalf b) { return _mm256_sub_pd(a, b); }
CAROM_INLINE vhalf half_mul(vhalf a, vhalf b) { return _mm256_mul_pd(a, b); }
CAROM_INLINE vhalf half_div(vhalf a, vhalf b) { return _mm256_div_pd(a, b); }
CAROM_INLINE vhalf half_square_root(vhalf a) { return _mm256_sqrt_pd(a); }
CAROM_INLINE vhalf half_absolute(vhalf a) { return _mm256_andnot_pd(half_splat(-0.0), a); }
CAROM_INLINE vhalf half_sub_product(vhalf c, vhalf a, vhalf b) { return _mm256_fnmadd_pd(a, b, c); }
CAROM_INLINE half_mask half_less(vhalf a, vhalf b) { return _mm256_castpd_ps(_mm256_cmp_pd(a, b, _CMP_LT_OQ)); }
CAROM_INLINE half_mask half_at_most(vhalf a, vhalf b) { return _mm256_castpd_ps(_mm256_cmp_pd(a, b, _CMP_LE_OQ)); }
CAROM_INLINE vhalf half_minimum(vhalf a, vhalf b) { return _mm256_min_pd(a, b); }
CAROM_INLINE vhalf half_maximum(vhalf a, vhalf b) { return _mm256_max_pd(a, b); }
CAROM_INLINE vhalf half_choose(half_mask mask, vhalf yes, vhalf no) {
    return _mm256_blendv_pd(no, yes, _mm256_castps_pd(mask));
}
CAROM_INLINE vmask join_masks(half_mask low, half_mask high) {
    return _mm256_castpd_ps(_mm256_permute4x64_pd(_mm256_castps_pd(_mm256_shuffle_ps(low, high, 0x88)), 0xD8));
}
CAROM_INLINE half_mask low_mask(vmask mask) {
    return _mm256_permutevar8x32_ps(mask, _mm256_setr_epi32(0, 0, 1, 1, 2, 2, 3, 3));
}
CAROM_INLINE half_mask high_mask(vmask mask) {
    return _mm256_permutevar8x32_ps(mask, _mm256_setr_epi32(4, 4, 5, 5, 6, 6, 7, 7));
}

#include "halves.h"

/* Integers */

CAROM_INLINE vint as_int(vfloat a) { return _mm256_castps_si256(a); }
CAROM_INLINE vfloat as_float(vint a) { return _mm256_castsi256_ps(a); }
CAROM_INLINE vint to_int(vfloat a) { return _mm256_cvttps_epi32(a); }
CAROM_INLINE vfloat to_float(vint a) { return _mm256_cvtepi32_ps(a); }
CAROM_INLINE vint int_splat(uint32_t value) { return _mm256_set1_epi32((int)value); }
CAROM_INLINE vint lane_numbers(void) { return _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7); }
CAROM_INLINE vint int_load(const uint32_t *from) { return _mm256_loadu_si256((const void *)from); }
CAROM_INLINE void int_store(uint32_t *to, vint value) { _mm256_storeu_si256((void *)to, value); }
CAROM_INLINE vint int_add(vint a, vint b) { return _mm256_add_epi32(a, b); }
CAROM_INLINE vint int_sub(vint a, vint b) { return _mm256_sub_epi32(a, b); }
CAROM_INLINE vint int_and(vint a, vint b) { return _mm256_and_si256(a, b); }
CAROM_INLINE vint int_or(vint a, vint b) { return _mm256_or_si256(a, b); }
CAROM_INLINE vint shift_left(vint a, int count) { return _mm256_slli_epi32(a, count); }
CAROM_INLINE vint shift_right(vint a, int count) { return _mm256_srli_epi32(a, count); }
CAROM_INLINE vmask int_equal(vint a, vint b) { return as_float(_mm256_cmpeq_epi32(a, b)); }
CAROM_INLINE vmask int_less(vint a, vint b) { return as_float(_mm256_cmpgt_epi32(b, a)); }
CAROM_INLINE vint int_minimum(vint a, vint b) { return _mm256_min_epi32(a, b); }
CAROM_INLINE vint int_maximum(vint a, vint b) { return _mm256_max_epi32(a, b); }

CAROM_INLINE vint compress(vint value, uint32_t bits) {
    const __m256i places = _mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)carom_bit_places[bits]));
    return _mm256_permutevar8x32_epi32(value, _mm256_shuffle_epi8(places, lane_numbers()));
}

CAROM_INLINE void store_interleaved(uint32_t *to, vint a, vint b) {
    const vint low = _mm256_unpacklo_epi32(a, b), high = _mm256_unpackhi_epi32(a, b);
    int_store(to, _mm256_permute2x128_si256(low, high, 0x20));
    int_store(to + LANES, _mm256_permute2x128_si256(low, high, 0x31));
}

CAROM_INLINE void store_low_bytes(uint8_t *to, vint value) {
    const vint in_halves = _mm256_shuffle_epi8(value, int_splat(0x0C080400));
    const vint together = _mm256_permutevar8x32_epi32(in_halves, _mm256_setr_epi32(0, 4, 0, 0, 0, 0, 0, 0));
    _mm_storel_epi64((void *)to, _mm256_castsi256_si128(together));
}

/* Bytes */

CAROM_INLINE vbyte byte_splat(uint8_t value) { return _mm256_set1_epi8((char)value); }
CAROM_INLINE vbyte byte_load(const uint8_t *from) { return _mm256_loadu_si256((const void *)from); }
CAROM_INLINE vbyte byte_sub(vbyte a, vbyte b) { return _mm256_sub_epi8(a, b); }
CAROM_INLINE vbyte byte_or(vbyte a, vbyte b) { return _mm256_or_si256(a, b); }
CAROM_INLINE vbyte byte_add_capped(vbyte a, vbyte b) { return _mm256_adds_epu8(a, b); }
CAROM_INLINE vbyte byte_excess(vbyte a, vbyte b) { return _mm256_subs_epu8(a, b); }
CAROM_INLINE uint64_t bits_of_zero_bytes(vbyte a) {
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(a, byte_splat(0)));
}

#endif
