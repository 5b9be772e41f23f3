/* Small operations on integers, and on the bits of floats. */
#ifndef CAROM_BASE_BITS_H
#define CAROM_BASE_BITS_H

#include "assertions.h"

/* The indices of coordinates. */
enum { X, Y, Z };

/* The place of the lowest set bit. bits is not 0. */
CAROM_INLINE uint32_t lowest_bit(uint64_t bits) {
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(bits);
#elif defined(_M_IX86)
    unsigned long place;
    if (_BitScanForward(&place, (uint32_t)bits)) return place;
    _BitScanForward(&place, (uint32_t)(bits >> 32));
    return 32 + place;
#else
    unsigned long place;
    _BitScanForward64(&place, bits);
    return place;
#endif
}

/* The place of the highest set bit. bits is not 0. */
CAROM_INLINE uint32_t highest_bit(uint64_t bits) {
#ifdef __GNUC__
    return 63 - (uint32_t)__builtin_clzll(bits);
#elif defined(_M_IX86)
    unsigned long place;
    if (_BitScanReverse(&place, (uint32_t)(bits >> 32))) return 32 + place;
    _BitScanReverse(&place, (uint32_t)bits);
    return place;
#else
    unsigned long place;
    _BitScanReverse64(&place, bits);
    return place;
#endif
}

/* For CPUs that have no instruction for it: sums pairs of bits, then nibbles, then bytes. */
CAROM_INLINE uint32_t count_bits_slowly(uint64_t bits) {
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    return (uint32_t)(((bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f)) * UINT64_C(0x0101010101010101) >> 56);
}

/* The lowest count bits, or all 64. */
CAROM_INLINE uint64_t low_bits(uint32_t count) { return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX; }

CAROM_INLINE uint32_t min_u32(uint32_t a, uint32_t b) { return a < b ? a : b; }
CAROM_INLINE uint32_t max_u32(uint32_t a, uint32_t b) { return a > b ? a : b; }

/* These give b if either is NaN. */
CAROM_INLINE float min_f32(float a, float b) { return a < b ? a : b; }
CAROM_INLINE float max_f32(float a, float b) { return a > b ? a : b; }

CAROM_INLINE uint32_t float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

CAROM_INLINE float float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The least float that is not below a value of 0 or more. */
CAROM_INLINE float round_upward(double value) {
    const float nearest = (float)value;
    return float_of_bits(float_bits(nearest) + ((double)nearest < value));
}

/* The only NaN that the library writes. */
CAROM_INLINE float standard_nan(void) { return float_of_bits(0x7FC00000); }

/* A float's bits, read without loading it as a float, which could change a NaN. */
CAROM_INLINE uint32_t bits_at(const float *value) {
    uint32_t bits;
    memcpy(&bits, value, sizeof bits);
    return bits;
}

/* The bits of a float as the library gives them out: -0 as +0, and every NaN as the standard one. */
CAROM_INLINE uint32_t standard_bits(uint32_t bits) {
    const int32_t magnitude = (int32_t)(bits & 0x7FFFFFFF); /* signed, which every target can vectorise */
    return magnitude > (int32_t)float_bits(INFINITY) ? float_bits(standard_nan()) : magnitude ? bits : 0;
}

/* The lowest size bytes of a word, least significant first. */
CAROM_INLINE void store_little_endian(uint8_t *to, uint64_t word, uint32_t size) {
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    memcpy(to, &word, size);
}

CAROM_INLINE uint64_t load_little_endian(const uint8_t *from) {
    uint64_t word;
    memcpy(&word, from, sizeof word);
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* Row m lists the places of the set bits of m, lowest first. The rest of a row is 0. */
extern const uint8_t carom_bit_places[256][8];

#endif
