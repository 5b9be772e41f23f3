/* The vocabulary of scalar.h in NEON, which every AArch64 CPU has. */
#ifndef CAROM_SIMD_NEON_H
#define CAROM_SIMD_NEON_H

#include "../base/bits.h"
#include "compress_table.h"
#include <arm_neon.h>

#define LANES 4
#define GROUP_VECTORS 4
#define BYTE_LANES 16
#define HAS_FMA 1

typedef float32x4_t vfloat;
typedef float64x2_t vhalf;
typedef struct vdouble {
    vhalf low, high;
} vdouble;
typedef uint32x4_t vint;
typedef uint8x16_t vbyte;
typedef uint32x4_t vmask; /* a lane is all ones or all zeros */
typedef vmask half_mask;

/* Masks */

CAROM_INLINE vmask always(void) { return vdupq_n_u32(UINT32_MAX); }
CAROM_INLINE vmask never(void) { return vdupq_n_u32(0); }
CAROM_INLINE vmask both(vmask a, vmask b) { return vandq_u32(a, b); }
CAROM_INLINE vmask either(vmask a, vmask b) { return vorrq_u32(a, b); }
CAROM_INLINE vmask and_not(vmask a, vmask b) { return vbicq_u32(a, b); }

/* NEON has no instruction that collects a bit from each lane: each lane keeps its own bit, and the lanes are added. */
CAROM_INLINE uint32_t bits_of(vmask mask) {
    static const uint32_t own_bit[LANES] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(own_bit)));
}

CAROM_INLINE uint32_t bits_of_byte_mask(uint8x16_t mask) {
    const uint8x16_t kept = vandq_u8(mask, vreinterpretq_u8_u64(vdupq_n_u64(UINT64_C(0x8040201008040201))));
    return vaddvq_u16(vreinterpretq_u16_u8(vzip1q_u8(kept, vextq_u8(kept, kept, 8))));
}

CAROM_INLINE uint8x16_t pack_group(const vmask masks[GROUP_VECTORS]) {
    const uint16x8_t front = vuzp1q_u16(vreinterpretq_u16_u32(masks[0]), vreinterpretq_u16_u32(masks[1]));
    const uint16x8_t back = vuzp1q_u16(vreinterpretq_u16_u32(masks[2]), vreinterpretq_u16_u32(masks[3]));
    return vuzp1q_u8(vreinterpretq_u8_u16(front), vreinterpretq_u8_u16(back));
}

CAROM_INLINE uint64_t bits_of_group(const vmask masks[GROUP_VECTORS]) { return bits_of_byte_mask(pack_group(masks)); }

CAROM_INLINE void store_group_bytes(uint8_t *to, const vmask masks[GROUP_VECTORS]) {
    vst1q_u8(to, vshrq_n_u8(pack_group(masks), 7));
}

CAROM_INLINE uint32_t count_bits(uint64_t bits) { return vaddv_u8(vcnt_u8(vcreate_u8(bits))); }

/* Nibble m of the constant is the number of bits in m. */
CAROM_INLINE uint32_t count_lanes(uint32_t bits) { return (uint32_t)(UINT64_C(0x4332322132212110) >> 4 * bits) & 15; }

/* Floats */

CAROM_INLINE vfloat splat(float value) { return vdupq_n_f32(value); }
CAROM_INLINE vfloat load(const float *from) { return vld1q_f32(from); }
CAROM_INLINE void store(float *to, vfloat value) { vst1q_f32(to, value); }

CAROM_INLINE vfloat load_some(const float *from, uint32_t count) {
    if (count == LANES) return load(from);
    vfloat lanes = vld1q_lane_f32(from, splat(0), 0);
    if (count > 1) lanes = vld1q_lane_f32(from + 1, lanes, 1);
    if (count > 2) lanes = vld1q_lane_f32(from + 2, lanes, 2);
    return lanes;
}

CAROM_INLINE vfloat gather(const float *from, const uint32_t indices[LANES]) {
    vfloat lanes = vld1q_dup_f32(from + indices[0]);
    lanes = vld1q_lane_f32(from + indices[1], lanes, 1);
    lanes = vld1q_lane_f32(from + indices[2], lanes, 2);
    return vld1q_lane_f32(from + indices[3], lanes, 3);
}

CAROM_INLINE void transpose(const vfloat in[4], vfloat out[4]) {
    const vfloat low02 = vzip1q_f32(in[0], in[2]), high02 = vzip2q_f32(in[0], in[2]);
    const vfloat low13 = vzip1q_f32(in[1], in[3]), high13 = vzip2q_f32(in[1], in[3]);
    out[0] = vzip1q_f32(low02, low13);
    out[1] = vzip2q_f32(low02, low13);
    out[2] = vzip1q_f32(high02, high13);
    out[3] = vzip2q_f32(high02, high13);
}

CAROM_INLINE void gather_quads(const void *from, const uint32_t offsets[LANES], size_t scale, vfloat out[4]) {
    vfloat rows[4];
    CAROM_UNROLL
    for (size_t k = 0; k < 4; k++)
        rows[k] = vreinterpretq_f32_u8(vld1q_u8((const uint8_t *)from + offsets[k] * scale));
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

CAROM_INLINE vfloat add(vfloat a, vfloat b) { return vaddq_f32(a, b); }
CAROM_INLINE vfloat sub(vfloat a, vfloat b) { return vsubq_f32(a, b); }
CAROM_INLINE vfloat mul(vfloat a, vfloat b) { return vmulq_f32(a, b); }
CAROM_INLINE vfloat divide(vfloat a, vfloat b) { return vdivq_f32(a, b); }
CAROM_INLINE vfloat square_root(vfloat a) { return vsqrtq_f32(a); }
CAROM_INLINE vfloat absolute(vfloat a) { return vabsq_f32(a); }
CAROM_INLINE vfloat add_product(vfloat c, vfloat a, vfloat b) { return vfmaq_f32(c, a, b); }
CAROM_INLINE vfloat sub_product(vfloat c, vfloat a, vfloat b) { return vfmsq_f32(c, a, b); }
CAROM_INLINE vmask less(vfloat a, vfloat b) { return vcltq_f32(a, b); }
CAROM_INLINE vmask at_most(vfloat a, vfloat b) { return vcleq_f32(a, b); }
CAROM_INLINE vmask equal(vfloat a, vfloat b) { return vceqq_f32(a, b); }
CAROM_INLINE vmask has_sign(vfloat a) { return vcltzq_s32(vreinterpretq_s32_f32(a)); }
CAROM_INLINE vfloat choose(vmask mask, vfloat yes, vfloat no) { return vbslq_f32(mask, yes, no); }

/* NEON's own minimum and maximum treat NaN and zeros in other ways. */
CAROM_INLINE vfloat minimum(vfloat a, vfloat b) { return choose(less(a, b), a, b); }
CAROM_INLINE vfloat maximum(vfloat a, vfloat b) { return choose(less(b, a), a, b); }

/* Doubles */

CAROM_INLINE vdouble widen(vfloat a) { return (vdouble){vcvt_f64_f32(vget_low_f32(a)), vcvt_high_f64_f32(a)}; }
CAROM_INLINE vfloat narrow(vdouble a) { return vcvt_high_f32_f64(vcvt_f32_f64(a.low), a.high); }

CAROM_INLINE vhalf half_splat(double value) { return vdupq_n_f64(value); }
CAROM_INLINE vhalf half_add(vhalf a, vhalf b) { return vaddq_f64(a, b); }
CAROM_INLINE vhalf half_sub(vhalf a, vhalf b) { return vsubq_f64(a, b); }
CAROM_INLINE vhalf half_mul(vhalf a, vhalf b) { return vmulq_f64(a, b); }
CAROM_INLINE vhalf half_div(vhalf a, vhalf b) { return vdivq_f64(a, b); }
CAROM_INLINE vhalf half_square_root(vhalf a) { return vsqrtq_f64(a); }
CAROM_INLINE vhalf half_absolute(vhalf a) { return vabsq_f64(a); }
CAROM_INLINE vhalf half_sub_product(vhalf c, vhalf a, vhalf b) { return vfmsq_f64(c, a, b); }
CAROM_INLINE half_mask half_less(vhalf a, vhalf b) { return vreinterpretq_u32_u64(vcltq_f64(a, b)); }
CAROM_INLINE half_mask half_at_most(vhalf a, vhalf b) { return vreinterpretq_u32_u64(vcleq_f64(a, b)); }
CAROM_INLINE vhalf half_minimum(vhalf a, vhalf b) { return vbslq_f64(vcltq_f64(a, b), a, b); }
CAROM_INLINE vhalf half_maximum(vhalf a, vhalf b) { return vbslq_f64(vcltq_f64(b, a), a, b); }
CAROM_INLINE vhalf half_choose(half_mask mask, vhalf yes, vhalf no) {
    return vbslq_f64(vreinterpretq_u64_u32(mask), yes, no);
}
CAROM_INLINE vmask join_masks(half_mask low, half_mask high) { return vuzp1q_u32(low, high); }
CAROM_INLINE half_mask low_mask(vmask mask) { return vzip1q_u32(mask, mask); }
CAROM_INLINE half_mask high_mask(vmask mask) { return vzip2q_u32(mask, mask); }

#include "halves.h"

/* Integers */

CAROM_INLINE int32x4_t as_signed(vint a) { return vreinterpretq_s32_u32(a); }
CAROM_INLINE vint as_unsigned(int32x4_t a) { return vreinterpretq_u32_s32(a); }

CAROM_INLINE vint as_int(vfloat a) { return vreinterpretq_u32_f32(a); }
CAROM_INLINE vfloat as_float(vint a) { return vreinterpretq_f32_u32(a); }
CAROM_INLINE vint to_int(vfloat a) { return as_unsigned(vcvtq_s32_f32(a)); }
CAROM_INLINE vfloat to_float(vint a) { return vcvtq_f32_s32(as_signed(a)); }
CAROM_INLINE vint int_splat(uint32_t value) { return vdupq_n_u32(value); }
CAROM_INLINE vint int_load(const uint32_t *from) { return vld1q_u32(from); }
CAROM_INLINE void int_store(uint32_t *to, vint value) { vst1q_u32(to, value); }
CAROM_INLINE vint int_add(vint a, vint b) { return vaddq_u32(a, b); }
CAROM_INLINE vint int_sub(vint a, vint b) { return vsubq_u32(a, b); }
CAROM_INLINE vint int_and(vint a, vint b) { return vandq_u32(a, b); }
CAROM_INLINE vint int_or(vint a, vint b) { return vorrq_u32(a, b); }
CAROM_INLINE vint shift_left(vint a, int count) { return vshlq_u32(a, vdupq_n_s32(count)); }
CAROM_INLINE vint shift_right(vint a, int count) { return vshlq_u32(a, vdupq_n_s32(-count)); }
CAROM_INLINE vmask int_equal(vint a, vint b) { return vceqq_u32(a, b); }
CAROM_INLINE vmask int_less(vint a, vint b) { return vcltq_s32(as_signed(a), as_signed(b)); }
CAROM_INLINE vint int_minimum(vint a, vint b) { return as_unsigned(vminq_s32(as_signed(a), as_signed(b))); }
CAROM_INLINE vint int_maximum(vint a, vint b) { return as_unsigned(vmaxq_s32(as_signed(a), as_signed(b))); }

CAROM_INLINE vint lane_numbers(void) {
    static const uint32_t numbers[LANES] = {0, 1, 2, 3};
    return int_load(numbers);
}

CAROM_INLINE vint compress(vint value, uint32_t bits) {
    const vbyte places = vreinterpretq_u8_u32(int_load(compress_table[bits]));
    return vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(value), places));
}

CAROM_INLINE void store_interleaved(uint32_t *to, vint a, vint b) {
    int_store(to, vzip1q_u32(a, b));
    int_store(to + LANES, vzip2q_u32(a, b));
}

CAROM_INLINE void store_low_bytes(uint8_t *to, vint value) {
    const vbyte low = vqtbl1q_u8(vreinterpretq_u8_u32(value), vreinterpretq_u8_u32(int_splat(0x0C080400)));
    store_little_endian(to, vgetq_lane_u32(vreinterpretq_u32_u8(low), 0), LANES);
}

/* Bytes */

CAROM_INLINE vbyte byte_splat(uint8_t value) { return vdupq_n_u8(value); }
CAROM_INLINE vbyte byte_load(const uint8_t *from) { return vld1q_u8(from); }
CAROM_INLINE vbyte byte_sub(vbyte a, vbyte b) { return vsubq_u8(a, b); }
CAROM_INLINE vbyte byte_or(vbyte a, vbyte b) { return vorrq_u8(a, b); }
CAROM_INLINE vbyte byte_add_capped(vbyte a, vbyte b) { return vqaddq_u8(a, b); }
CAROM_INLINE vbyte byte_excess(vbyte a, vbyte b) { return vqsubq_u8(a, b); }
CAROM_INLINE uint64_t bits_of_zero_bytes(vbyte a) { return bits_of_byte_mask(vceqzq_u8(a)); }

#endif
