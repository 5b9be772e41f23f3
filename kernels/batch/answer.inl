/* What each stage of a kernel returns for one vector of elements. */
#ifndef CAROM_BATCH_ANSWER_INL
#define CAROM_BATCH_ANSWER_INL

#include "../simd/derived.inl"
#include "kernel.h"

/* A value must have the same bits on every target. So where two stages would round a value differently, every target
 * must take it from the same stage. */
typedef struct answer {
    vmask hit;
    vmask many;    /* see code_of; a filter never sets it */
    vmask certain; /* the other lanes go to the next stage */
    vfloat values[MAX_VALUES];
} answer;

/* An answer with no values. An initializer that left them out would clear the whole struct, which is slow. */
CAROM_INLINE answer answer_of(vmask hit, vmask certain) {
    const vfloat none = zero();
    return (answer){hit, never(), certain, {none, none, none, none, none, none}};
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

/* The byte that WRITES_BYTE stores. With `many`, a hit has many shared points or lies on the plane, and a miss is
 * invalid and so on no side. */
enum { CODE_MISS, CODE_HIT, CODE_MANY_HIT, CODE_MANY_MISS };

CAROM_INLINE uint8_t code_of(bool hit, bool many) { return (uint8_t)(many ? CODE_MANY_MISS - hit : hit); }
CAROM_INLINE bool is_hit_code(uint8_t code) { return code == CODE_HIT || code == CODE_MANY_HIT; }

/* code_of, for each lane. */
CAROM_INLINE void store_codes(uint8_t *to, const answer *found) {
    const vfloat of_hit = choose(found->many, as_float(int_splat(CODE_MANY_HIT)), as_float(int_splat(CODE_HIT)));
    const vfloat of_miss = choose(found->many, as_float(int_splat(CODE_MANY_MISS)), zero());
    store_low_bytes(to, as_int(choose(found->hit, of_hit, of_miss)));
}

/* Whether a vector's bits fill whole bytes. */
#define VECTOR_FILLS_BYTES (LANES >= 8)

/* Stores the bits of the vector that starts at element `at`, after those of the vectors before it. */
CAROM_INLINE void store_lane_bits(uint8_t *bits, size_t at, vmask mask) {
    if (VECTOR_FILLS_BYTES)
        store_little_endian(bits + at / 8, bits_of(mask), LANES / 8);
    else
        bits[at / 8] = (uint8_t)((at % 8 ? bits[at / 8] : 0U) | bits_of(mask) << at % 8);
}

CAROM_INLINE uint32_t load_lane_bits(const uint8_t *bits, size_t at) {
    if (LANES > 8) return bits[at / 8] | (uint32_t)bits[at / 8 + 1] << 8;
    return (uint32_t)bits[at / 8] >> at % 8 & ALL_LANES;
}

/* The answer of a filter whose kernel gives a time. Float is too coarse for the time, so it is certain only of
 * misses. */
CAROM_INLINE answer certain_miss(vmask misses) { return with_time(answer_of(never(), misses), splat(INFINITY)); }

/* The inputs are the fields of the kernel's shapes. A filter may take axes = 2 to mean that every z is 0. */
typedef answer filter_function(const vfloat *in, uint32_t axes);
typedef answer stage_function(const vfloat *in);

/* How an estimate is declared. With one lane it has several callers, and nothing to gain from being inlined. */
#if LANES == 1
#define CAROM_ESTIMATE CAROM_OUTLINE
#else
#define CAROM_ESTIMATE CAROM_INLINE
#endif

#if LANES == 1
/* Converts a one-lane answer. Only the first count values are read, since a copy of all as one block would have to wait
 * for the separate stores that made them. */
CAROM_INLINE kernel_result result_of(const answer *lane, uint32_t count) {
    const float *const v = lane->values;
    return (kernel_result){code_of(lane->hit, lane->many),
                           {count > 0 ? v[0] : 0, count > 1 ? v[1] : 0, count > 2 ? v[2] : 0, count > 3 ? v[3] : 0,
                            count > 4 ? v[4] : 0, count > 5 ? v[5] : 0}};
}
#endif

#endif
