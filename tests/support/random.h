/* Seeded random numbers (splitmix64), the same on every platform. */
#ifndef TESTS_RANDOM_H
#define TESTS_RANDOM_H

#include <stdint.h>

static inline uint64_t draw_bits(uint64_t *seed) {
    uint64_t bits = *seed += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static inline uint32_t draw_below(uint64_t *seed, uint32_t limit) {
    return (uint32_t)((draw_bits(seed) >> 32) * limit >> 32);
}

static inline float draw_between(uint64_t *seed, float low, float high) {
    const double part = (double)(draw_bits(seed) >> 40) * 0x1p-24 * (double)(high - low); /* exact: no FMA changes it */
    return (float)((double)low + part);
}

/* What a turn by a right angle leaves where a 0 belongs: a small multiple of cosf(pi / 2). */
static inline float draw_residue(uint64_t *seed) { return -4.37113883e-8f * (float)((int)draw_below(seed, 9) - 4); }

#endif
