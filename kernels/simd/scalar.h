/* The vocabulary in which every kernel is written, one lane wide and in plain C.
 *
 * This file defines what each operation means, corner cases included. Each other target's header gives the same names
 * and the same bits in wider vectors; only the operations marked "loose" may differ. No address needs alignment. */
#ifndef CAROM_SIMD_SCALAR_H
#define CAROM_SIMD_SCALAR_H

#include "../base/bits.h"

#define LANES 1         /* in a vfloat, vdouble, vint or vmask */
#define GROUP_VECTORS 8 /* vectors whose masks are packed together; they fill a whole number of bytes, at most 8 */
#define BYTE_LANES 1    /* in a vbyte */
#define HAS_FMA 0       /* if 1, the loose operations round once */

typedef float vfloat;
typedef double vdouble;
typedef uint32_t vint;
typedef uint8_t vbyte;
typedef bool vmask;

/* Masks */

CAROM_INLINE vmask always(void) { return true; }
CAROM_INLINE vmask never(void) { return false; }
CAROM_INLINE vmask both(vmask a, vmask b) { return a & b; }
CAROM_INLINE vmask either(vmask a, vmask b) { return a | b; }
CAROM_INLINE vmask and_not(vmask a, vmask b) { return a & !b; }

/* Lane i is bit i. */
CAROM_INLINE uint32_t bits_of(vmask mask) { return mask; }

CAROM_INLINE uint64_t bits_of_group(const vmask masks[GROUP_VECTORS]) {
    uint64_t bits = 0;
    CAROM_UNROLL
    for (uint32_t v = 0; v < GROUP_VECTORS; v++)
        bits |= (uint64_t)masks[v] << v;
    return bits;
}

/* One byte per lane, 0 or 1. */
CAROM_INLINE void store_group_bytes(uint8_t *to, const vmask masks[GROUP_VECTORS]) {
    CAROM_UNROLL
    for (uint32_t v = 0; v < GROUP_VECTORS; v++)
        to[v] = masks[v];
}

CAROM_INLINE uint32_t count_bits(uint64_t bits) { return count_bits_slowly(bits); }

/* count_bits, for bits that came from one mask. */
CAROM_INLINE uint32_t count_lanes(uint32_t bits) { return bits; }

/* Floats. Moving them keeps every bit, so they may carry integers. */

CAROM_INLINE vfloat splat(float value) { return value; }
CAROM_INLINE vfloat load(const float *from) { return *from; }
CAROM_INLINE void store(float *to, vfloat value) { *to = value; }

/* The first count lanes, 1 to LANES; the others are 0. Nothing past them is touched. */
CAROM_INLINE vfloat load_some(const float *from, uint32_t count) {
    (void)count;
    return *from;
}

/* Lane i is from[indices[i]]. */
CAROM_INLINE vfloat gather(const float *from, const uint32_t indices[LANES]) { return from[indices[0]]; }

/* Lane i of out[k] is float k of the four at byte offsets[i] * scale. */
CAROM_INLINE void gather_quads(const void *from, const uint32_t offsets[LANES], size_t scale, vfloat out[4]) {
    CAROM_UNROLL
    for (size_t k = 0; k < 4; k++)
        memcpy(&out[k], (const char *)from + offsets[0] * scale + k * sizeof(float), sizeof(float));
}

/* Lane i of in[k] goes to to[8 * i + k]. */
CAROM_INLINE void store_octets(float *to, const vfloat in[8]) {
    CAROM_UNROLL
    for (size_t k = 0; k < 8; k++)
        memcpy(&to[k], &in[k], sizeof(float));
}

CAROM_INLINE vfloat add(vfloat a, vfloat b) { return a + b; }
CAROM_INLINE vfloat sub(vfloat a, vfloat b) { return a - b; }
CAROM_INLINE vfloat mul(vfloat a, vfloat b) { return a * b; }
CAROM_INLINE vfloat divide(vfloat a, vfloat b) { return a / b; }
CAROM_INLINE vfloat square_root(vfloat a) { return sqrtf(a); } /* a is not negative */
CAROM_INLINE vfloat absolute(vfloat a) { return fabsf(a); }

/* Loose: c + a * b and c - a * b. They may help to decide an answer, but never give a value. */
CAROM_INLINE vfloat add_product(vfloat c, vfloat a, vfloat b) { return c + a * b; }
CAROM_INLINE vfloat sub_product(vfloat c, vfloat a, vfloat b) { return c - a * b; }

/* b if either is NaN, or if both are zeros. */
CAROM_INLINE vfloat minimum(vfloat a, vfloat b) { return min_f32(a, b); }
CAROM_INLINE vfloat maximum(vfloat a, vfloat b) { return max_f32(a, b); }

/* False if either is NaN. */
CAROM_INLINE vmask less(vfloat a, vfloat b) { return a < b; }
CAROM_INLINE vmask at_most(vfloat a, vfloat b) { return a <= b; }
CAROM_INLINE vmask equal(vfloat a, vfloat b) { return a == b; }

/* True for -0 too. The sign of a NaN that arithmetic made differs between CPUs. */
CAROM_INLINE vmask has_sign(vfloat a) { return float_bits(a) >> 31; }

CAROM_INLINE vfloat choose(vmask mask, vfloat yes, vfloat no) { return mask ? yes : no; }

/* Doubles, as many as there are floats. */

CAROM_INLINE vdouble widen(vfloat a) { return (double)a; }
CAROM_INLINE vfloat narrow(vdouble a) { return (float)a; } /* to nearest; infinite on overflow */
CAROM_INLINE vdouble f64_splat(double value) { return value; }
CAROM_INLINE vdouble f64_add(vdouble a, vdouble b) { return a + b; }
CAROM_INLINE vdouble f64_sub(vdouble a, vdouble b) { return a - b; }
CAROM_INLINE vdouble f64_mul(vdouble a, vdouble b) { return a * b; }
CAROM_INLINE vdouble f64_div(vdouble a, vdouble b) { return a / b; }
CAROM_INLINE vdouble f64_square_root(vdouble a) { return sqrt(a); }
CAROM_INLINE vdouble f64_absolute(vdouble a) { return fabs(a); }
CAROM_INLINE vdouble f64_sub_product(vdouble c, vdouble a, vdouble b) { return c - a * b; } /* loose */
CAROM_INLINE vmask f64_less(vdouble a, vdouble b) { return a < b; }
CAROM_INLINE vmask f64_at_most(vdouble a, vdouble b) { return a <= b; }
CAROM_INLINE vdouble f64_minimum(vdouble a, vdouble b) { return a < b ? a : b; }
CAROM_INLINE vdouble f64_maximum(vdouble a, vdouble b) { return a > b ? a : b; }
CAROM_INLINE vdouble f64_choose(vmask mask, vdouble yes, vdouble no) { return mask ? yes : no; }

/* The doubles of one register, for code that is too long to have both halves of a vdouble in it. Each operation is that
 * of f64_. Except with AVX-512, a half_mask is a vmask in which each lane is there twice. */

#define HALVES 1
typedef vdouble vhalf;
typedef vmask half_mask;

CAROM_INLINE vhalf half_of(vdouble a, uint32_t which) {
    (void)which;
    return a;
}
CAROM_INLINE vmask join_halves(const half_mask masks[HALVES]) { return masks[0]; }

#define half_splat f64_splat
#define half_add f64_add
#define half_sub f64_sub
#define half_mul f64_mul
#define half_div f64_div
#define half_square_root f64_square_root
#define half_absolute f64_absolute
#define half_sub_product f64_sub_product
#define half_less f64_less
#define half_at_most f64_at_most
#define half_minimum f64_minimum
#define half_maximum f64_maximum
#define half_choose f64_choose

/* 32-bit integers, which wrap. */

CAROM_INLINE vint as_int(vfloat a) { return float_bits(a); }
CAROM_INLINE vfloat as_float(vint a) { return float_of_bits(a); }
CAROM_INLINE vint to_int(vfloat a) { return (uint32_t)(int32_t)a; } /* toward zero; a must be within +-2^30 */
CAROM_INLINE vfloat to_float(vint a) { return (float)(int32_t)a; }  /* signed, to nearest */
CAROM_INLINE vint int_splat(uint32_t value) { return value; }
CAROM_INLINE vint lane_numbers(void) { return 0; }
CAROM_INLINE vint int_load(const uint32_t *from) { return *from; }
CAROM_INLINE void int_store(uint32_t *to, vint value) { *to = value; }
CAROM_INLINE vint int_add(vint a, vint b) { return a + b; }
CAROM_INLINE vint int_sub(vint a, vint b) { return a - b; }
CAROM_INLINE vint int_and(vint a, vint b) { return a & b; }
CAROM_INLINE vint int_or(vint a, vint b) { return a | b; }
CAROM_INLINE vint shift_left(vint a, int count) { return a << count; }
CAROM_INLINE vint shift_right(vint a, int count) { return a >> count; } /* zeros come in */
CAROM_INLINE vmask int_equal(vint a, vint b) { return a == b; }

/* Signed. */
CAROM_INLINE vmask int_less(vint a, vint b) { return (int32_t)a < (int32_t)b; }
CAROM_INLINE vint int_minimum(vint a, vint b) { return int_less(a, b) ? a : b; }
CAROM_INLINE vint int_maximum(vint a, vint b) { return int_less(a, b) ? b : a; }

/* Moves the lanes whose bit is set to the front, in order. The lanes behind them are loose. */
CAROM_INLINE vint compress(vint value, uint32_t bits) {
    (void)bits;
    return value;
}

/* Lane i of a and of b go to to[2 * i] and to[2 * i + 1]. */
CAROM_INLINE void store_interleaved(uint32_t *to, vint a, vint b) {
    to[0] = a;
    to[1] = b;
}

/* The low byte of each lane. */
CAROM_INLINE void store_low_bytes(uint8_t *to, vint value) { *to = (uint8_t)value; }

/* Unsigned bytes. */

CAROM_INLINE vbyte byte_splat(uint8_t value) { return value; }
CAROM_INLINE vbyte byte_load(const uint8_t *from) { return *from; }
CAROM_INLINE vbyte byte_sub(vbyte a, vbyte b) { return (uint8_t)(a - b); } /* wraps */
CAROM_INLINE vbyte byte_or(vbyte a, vbyte b) { return a | b; }
CAROM_INLINE vbyte byte_add_capped(vbyte a, vbyte b) { return (uint8_t)min_u32((uint32_t)a + b, 255); }
CAROM_INLINE vbyte byte_excess(vbyte a, vbyte b) { return (uint8_t)(a - min_u32(a, b)); } /* a - b, or 0 */
CAROM_INLINE uint64_t bits_of_zero_bytes(vbyte a) { return a == 0; }

#endif
