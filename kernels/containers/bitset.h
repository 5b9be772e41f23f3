/* Sets of small numbers, as 64 bits to a word. */
#ifndef CAROM_CONTAINERS_BITSET_H
#define CAROM_CONTAINERS_BITSET_H

#include "../base/bits.h"
#include "buffer.h"

CAROM_INLINE uint32_t words_for(size_t count) { return (uint32_t)((count + 63) / 64); }
CAROM_INLINE uint64_t bit_at(uint32_t index) { return UINT64_C(1) << index % 64; }
CAROM_INLINE bool has_bit(const uint64_t *words, uint32_t index) { return words[index / 64] >> index % 64 & 1; }
CAROM_INLINE void set_bit(uint64_t *words, uint32_t index) { words[index / 64] |= bit_at(index); }
CAROM_INLINE void clear_bit(uint64_t *words, uint32_t index) { words[index / 64] &= ~bit_at(index); }

/* The first set bit from index on, or end if there is none before that. */
CAROM_INLINE uint32_t next_bit(const uint64_t *words, uint32_t index, uint32_t end) {
    for (; index < end; index = (index | 63) + 1) {
        const uint64_t bits = words[index / 64] >> index % 64;
        if (bits & 1) return index; /* a branch, so that a loop over a run of bits need not wait for each load */
        if (bits) return min_u32(index + lowest_bit(bits), end);
    }
    return end;
}

/* Clears the words that hold the bits from first to last. */
CAROM_INLINE void clear_words(buffer *set, uint32_t first, uint32_t last) {
    memset((uint64_t *)set->data + first / 64, 0, (last / 64 - first / 64 + 1) * sizeof(uint64_t));
}

/* Walks over the bits of a range that are set, or those that are clear. The set has room for the bit at end. */
typedef struct bit_reader {
    const uint64_t *words;
    uint64_t flip, bits;
    uint32_t word, end;
} bit_reader;

CAROM_INLINE bit_reader read_bits(const buffer *set, bool wanted, uint32_t first, uint32_t end) {
    const uint64_t *const words = set->data, flip = wanted ? 0 : UINT64_MAX;
    return (bit_reader){words, flip, (words[first / 64] ^ flip) & ~low_bits(first % 64), first / 64, end};
}

/* Lists the indices of the next bits, up to `most` of them, and returns how many. */
static inline uint32_t next_bits(bit_reader *reader, uint32_t *indices, uint32_t most) {
    bit_reader own = *reader;
    uint32_t count = 0;
    for (;;) {
        const bool is_last = own.word == own.end / 64;
        if (is_last) own.bits &= low_bits(own.end % 64);
        for (; own.bits && count < most; own.bits &= own.bits - 1)
            indices[count++] = own.word * 64 + lowest_bit(own.bits);
        if (is_last || count == most) break;
        own.bits = own.words[++own.word] ^ own.flip;
    }
    *reader = own;
    return count;
}

#endif
