/* The vocabulary of scalar.h in SSE2, which every x86-64 CPU has. */
#ifndef CAROM_SIMD_SSE2_H
#define CAROM_SIMD_SSE2_H

#include "../base/bits.h"
#include "x86_intrinsics.h"

#define LANES 4
#define GROUP_VECTORS 4
#define BYTE_LANES 16
#define HAS_FMA 0

typedef __m128 vfloat;
typedef __m128d vhalf;
typedef struct vdouble {
    vhalf low, high;
} vdouble;
typedef __m128i vint;
typedef __m128i vbyte;
typedef __m128 vmask; /* only the sign bit of a lane counts */
typedef vmask half_mask;

/* Masks */

CAROM_INLINE vmask always(void) { return _mm_castsi128_ps(_mm_set1_epi32(-1)); }
CAROM_INLINE vmask never(void) { return _mm_setzero_ps(); }
CAROM_INLINE vmask both(vmask a, vmask b) { return _mm_and_ps(a, b); }
CAROM_INLINE vmask either(vmask a, vmask b) { return _mm_or_ps(a, b); }
CAROM_INLINE vmask and_not(vmask a, vmask b) { return _mm_andnot_ps(b, a); }
CAROM_INLINE uint32_t bits_of(vmask mask) { return (uint32_t)_mm_movemask_ps(mask); }

CAROM_INLINE __m128i pack_group(const vmask masks[GROUP_VECTORS]) {
    return _mm_packs_epi16(_mm_packs_epi32(_mm_castps_si128(masks[0]), _mm_castps_si128(masks[1])),
                           _mm_packs_epi32(_mm_castps_si128(masks[2]), _mm_castps_si128(masks[3])));
}

CAROM_INLINE uint64_t bits_of_group(const vmask masks[GROUP_VECTORS]) {
    return (uint32_t)_mm_movemask_epi8(pack_group(masks));
}

CAROM_INLINE void store_group_bytes(uint8_t *to, const vmask masks[GROUP_VECTORS]) {
    _mm_storeu_si128((void *)to, _mm_and_si128(_mm_srli_epi16(pack_group(masks), 7), _mm_set1_epi8(1)));
}

CAROM_INLINE uint32_t count_bits(uint64_t bits) { return count_bits_slowly(bits); }

/* Nibble m of the constant is the number of bits in m. */
CAROM_INLINE uint32_t count_lanes(uint32_t bits) { return (uint32_t)(UINT64_C(0x4332322132212110) >> 4 * bits) & 15; }

/* Floats */

CAROM_INLINE vfloat splat(float value) { return _mm_set1_ps(value); }
CAROM_INLINE vfloat load(const float *from) { return _mm_loadu_ps(from); }
CAROM_INLINE void store(float *to, vfloat value) { _mm_storeu_ps(to, value); }

CAROM_INLINE vfloat load_some(const float *from, uint32_t count) {
    if (count == LANES) return load(from);
    return _mm_setr_ps(from[0], count > 1 ? from[1] : 0, count > 2 ? from[2] : 0, 0);
}

CAROM_INLINE vfloat gather(const float *from, const uint32_t indices[LANES]) {
    return _mm_setr_ps(from[indices[0]], from[indices[1]], from[indices[2]], from[indices[3]]);
}

CAROM_INLINE void transpose(const vfloat in[4], vfloat out[4]) {
    const vfloat low01 = _mm_unpacklo_ps(in[0], in[1]), high01 = _mm_unpackhi_ps(in[0], in[1]);
    const vfloat low23 = _mm_unpacklo_ps(in[2], in[3]), high23 = _mm_unpackhi_ps(in[2], in[3]);
    out[0] = _mm_movelh_ps(low01, low23);
    out[1] = _mm_movehl_ps(low23, low01);
    out[2] = _mm_movelh_ps(high01, high23);
    out[3] = _mm_movehl_ps(high23, high01);
}

CAROM_INLINE void gather_quads(const void *from, const uint32_t offsets[LANES], size_t scale, vfloat out[4]) {
    vfloat rows[4];
    CAROM_UNROLL
    for (size_t k = 0; k < 4; k++)
        rows[k] = load_quad(from, offsets[k] * scale);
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

CAROM_INLINE vfloat add(vfloat a, vfloat b) { return _mm_add_ps(a, b); }
CAROM_INLINE vfloat sub(vfloat a, vfloat b) { return _mm_sub_ps(a, b); }
CAROM_INLINE vfloat mul(vfloat a, vfloat b) { return _mm_mul_ps(a, b); }
CAROM_INLINE vfloat divide(vfloat a, vfloat b) { return _mm_div_ps(a, b); }
CAROM_INLINE vfloat square_root(vfloat a) { return _mm_sqrt_ps(a); }
CAROM_INLINE vfloat absolute(vfloat a) { return _mm_andnot_ps(splat(-0.0f), a); }
CAROM_INLINE vfloat add_product(vfloat c, vfloat a, vfloat b) { return add(c, mul(a, b)); }
CAROM_INLINE vfloat sub_product(vfloat c, vfloat a, vfloat b) { return sub(c, mul(a, b)); }
CAROM_INLINE vfloat minimum(vfloat a, vfloat b) { return _mm_min_ps(a, b); }
CAROM_INLINE vfloat maximum(vfloat a, vfloat b) { return _mm_max_ps(a, b); }
CAROM_INLINE vmask less(vfloat a, vfloat b) { return _mm_cmplt_ps(a, b); }
CAROM_INLINE vmask at_most(vfloat a, vfloat b) { return _mm_cmple_ps(a, b); }
CAROM_INLINE vmask equal(vfloat a, vfloat b) { return _mm_cmpeq_ps(a, b); }
CAROM_INLINE vmask has_sign(vfloat a) { return a; }
CAROM_INLINE __m128 whole_lanes(vmask mask) { return _mm_castsi128_ps(_mm_srai_epi32(_mm_castps_si128(mask), 31)); }

CAROM_INLINE __m128 blend(__m128 whole, __m128 yes, __m128 no) { return either(both(whole, yes), and_not(no, whole)); }
CAROM_INLINE vfloat choose(vmask mask, vfloat yes, vfloat no) { return blend(whole_lanes(mask), yes, no); }

/* Doubles */

CAROM_INLINE vdouble widen(vfloat a) { return (vdouble){_mm_cvtps_pd(a), _mm_cvtps_pd(_mm_movehl_ps(a, a))}; }
CAROM_INLINE vfloat narrow(vdouble a) { return _mm_movelh_ps(_mm_cvtpd_ps(a.low), _mm_cvtpd_ps(a.high)); }

CAROM_INLINE vhalf half_splat(double value) { return _mm_set1_pd(value); }
CAROM_INLINE vhalf half_add(vhalf a, vhalf b) { return _mm_add_pd(a, b); }
CAROM_INLINE vhalf half_sub(vhalf a, vhalf b) { return _mm_sub_pd(a, b); }
CAROM_INLINE vhalf half_mul(vhalf a, vhalf b) { return _mm_mul_pd(a, b); }
CAROM_INLINE vhalf half_div(vhalf a, vhalf b) { return _mm_div_pd(a, b); }
CAROM_INLINE vhalf half_square_root(vhalf a) { return _mm_sqrt_pd(a); }
CAROM_INLINE vhalf half_absolute(vhalf a) { return _mm_andnot_pd(half_splat(-0.0), a); }
CAROM_INLINE vhalf half_sub_product(vhalf c, vhalf a, vhalf b) { return half_sub(c, half_mul(a, b)); }
CAROM_INLINE half_mask half_less(vhalf a, vhalf b) { return _mm_castpd_ps(_mm_cmplt_pd(a, b)); }
CAROM_INLINE half_mask half_at_most(vhalf a, vhalf b) { return _mm_castpd_ps(_mm_cmple_pd(a, b)); }
CAROM_INLINE vhalf half_minimum(vhalf a, vhalf b) { return _mm_min_pd(a, b); }
CAROM_INLINE vhalf half_maximum(vhalf a, vhalf b) { return _mm_max_pd(a, b); }
CAROM_INLINE vhalf half_choose(half_mask mask, vhalf yes, vhalf no) {
    return _mm_or_pd(_mm_and_pd(_mm_castps_pd(mask), yes), _mm_andnot_pd(_mm_castps_pd(mask), no));
}
CAROM_INLINE vmask join_masks(half_mask low, half_mask high) { return _mm_shuffle_ps(low, high, 0x88); }
CAROM_INLINE half_mask low_mask(vmask mask) { return _mm_unpacklo_ps(whole_lanes(mask), whole_lanes(mask)); }
CAROM_INLINE half_mask high_mask(vmask mask) { return _mm_unpackhi_ps(whole_lanes(mask), whole_lanes(mask)); }

#include "halves.h"

/* Integers */

CAROM_INLINE vint as_int(vfloat a) { return _mm_castps_si128(a); }
CAROM_INLINE vfloat as_float(vint a) { return _mm_castsi128_ps(a); }
CAROM_INLINE vint to_int(vfloat a) { return _mm_cvttps_epi32(a); }
CAROM_INLINE vfloat to_float(vint a) { return _mm_cvtepi32_ps(a); }
CAROM_INLINE vint int_splat(uint32_t value) { return _mm_set1_epi32((int)value); }
CAROM_INLINE vint lane_numbers(void) { return _mm_setr_epi32(0, 1, 2, 3); }
CAROM_INLINE vint int_load(const uint32_t *from) { return _mm_loadu_si128((const void *)from); }
CAROM_INLINE void int_store(uint32_t *to, vint value) { _mm_storeu_si128((void *)to, value); }
CAROM_INLINE vint int_add(vint a, vint b) { return _mm_add_epi32(a, b); }
CAROM_INLINE vint int_sub(vint a, vint b) { return _mm_sub_epi32(a, b); }
CAROM_INLINE vint int_and(vint a, vint b) { return _mm_and_si128(a, b); }
CAROM_INLINE vint int_or(vint a, vint b) { return _mm_or_si128(a, b); }
CAROM_INLINE vint shift_left(vint a, int count) { return _mm_slli_epi32(a, count); }
CAROM_INLINE vint shift_right(vint a, int count) { return _mm_srli_epi32(a, count); }
CAROM_INLINE vmask int_equal(vint a, vint b) { return as_float(_mm_cmpeq_epi32(a, b)); }
CAROM_INLINE vmask int_less(vint a, vint b) { return as_float(_mm_cmplt_epi32(a, b)); }
CAROM_INLINE vint int_minimum(vint a, vint b) { return as_int(blend(int_less(a, b), as_float(a), as_float(b))); }
CAROM_INLINE vint int_maximum(vint a, vint b) { return as_int(blend(int_less(a, b), as_float(b), as_float(a))); }

/* SSE2 has no variable shuffle. Each lane must move down by the number of gaps below it: the tables say which lanes
 * take their neighbour from one above, and then from two above. */
CAROM_INLINE vint compress(vint value, uint32_t bits) {
    static const int32_t from_one_above[16][4] = {{0, 0, 0, 0},  {0, 0, 0, 0},   {-1, 0, 0, 0},   {0, 0, 0, 0},
                                                  {0, 0, 0, 0},  {0, -1, 0, 0},  {-1, -1, 0, 0},  {0, 0, 0, 0},
                                                  {0, 0, -1, 0}, {0, 0, 0, 0},   {-1, 0, 0, 0},   {0, 0, -1, 0},
                                                  {0, 0, 0, 0},  {0, -1, -1, 0}, {-1, -1, -1, 0}, {0, 0, 0, 0}};
    static const int32_t from_two_above[16][4] = {{0, 0, 0, 0},   {0, 0, 0, 0},  {0, 0, 0, 0},  {0, 0, 0, 0},
                                                  {-1, 0, 0, 0},  {0, 0, 0, 0},  {0, 0, 0, 0},  {0, 0, 0, 0},
                                                  {-1, 0, 0, 0},  {0, -1, 0, 0}, {0, -1, 0, 0}, {0, 0, 0, 0},
                                                  {-1, -1, 0, 0}, {0, 0, 0, 0},  {0, 0, 0, 0},  {0, 0, 0, 0}};
    vfloat moved = as_float(value);
    moved = blend(load_quad(from_one_above[bits], 0), as_float(_mm_shuffle_epi32(as_int(moved), 0xF9)), moved);
    moved = blend(load_quad(from_two_above[bits], 0), as_float(_mm_shuffle_epi32(as_int(moved), 0xEE)), moved);
    return as_int(moved);
}

CAROM_INLINE void store_interleaved(uint32_t *to, vint a, vint b) {
    int_store(to, _mm_unpacklo_epi32(a, b));
    int_store(to + LANES, _mm_unpackhi_epi32(a, b));
}

CAROM_INLINE void store_low_bytes(uint8_t *to, vint value) {
    const vint low = int_and(value, int_splat(255)), words = _mm_packs_epi32(low, low);
    store_little_endian(to, (uint32_t)_mm_cvtsi128_si32(_mm_packus_epi16(words, words)), LANES);
}

/* Bytes */

CAROM_INLINE vbyte byte_splat(uint8_t value) { return _mm_set1_epi8((char)value); }
CAROM_INLINE vbyte byte_load(const uint8_t *from) { return _mm_loadu_si128((const void *)from); }
CAROM_INLINE vbyte byte_sub(vbyte a, vbyte b) { return _mm_sub_epi8(a, b); }
CAROM_INLINE vbyte byte_or(vbyte a, vbyte b) { return _mm_or_si128(a, b); }
CAROM_INLINE vbyte byte_add_capped(vbyte a, vbyte b) { return _mm_adds_epu8(a, b); }
CAROM_INLINE vbyte byte_excess(vbyte a, vbyte b) { return _mm_subs_epu8(a, b); }
CAROM_INLINE uint64_t bits_of_zero_bytes(vbyte a) {
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(a, byte_splat(0)));
}

#endif
