/* Sets of small numbers, as 64 bits to a word. */
#ifndef CAROM_CONTAINERS_BITSET_H
#define CAROM_CONTAINERS_BITSET_H

#include "../base/bits.h"
#include "buffer.h"

CAROM_INLINE uint32_t words_for(size_t count) { return (uint32_t)((count + 63) / 64); }
CAROM_INLINE uint64_t bit_at(uint32_t index) { return UINT64_C(1) << index % 64; }
CAROM_INLINE bool has_bit(const uint64_t *words, uint32_t index) { return words[index / 64] >> index % 64 & 1; }
CAROM_INLINE bool has_either_bit(const uint64_t *words, uint32_t a, uint32_t b) {
    return (words[a / 64] >> a % 64 | words[b / 64] >> b % 64) & 1;
}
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

/* Appends first + k for each set bit k of a word to a list of count, and returns the new count. */
CAROM_INLINE uint32_t append_set_bits(uint32_t *list, uint32_t count, uint32_t first, uint64_t bits) {
    if (bits == UINT64_MAX) {
        for (uint32_t k = 0; k < 64; k++)
            list[(size_t)count + k] = first + k;
        return count + 64;
    }
    for (; bits; bits &= bits - 1)
        list[count++] = first + lowest_bit(bits);
    return count;
}

/* Lists the set bits in the words that hold the first `end` bits, and returns how many. */
static inline uint32_t list_set_bits(const uint64_t *words, uint32_t end, uint32_t *list) {
    uint32_t count = 0;
    for (uint32_t word = 0; word < words_for(end); word++)
        count = append_set_bits(list, count, word * 64, words[word]);
    return count;
}

/* Most words of flags are empty or full. */
CAROM_INLINE uint32_t count_flags(uint64_t bits) {
    return bits == 0 ? 0 : bits == UINT64_MAX ? 64 : count_bits_slowly(bits);
}

/* Goes through the indices of the set bits of one word of a set. */
#define FOR_EACH_INDEX(word, bits, index)                                                                              \
    for (uint64_t left_##index = (bits); left_##index; left_##index &= left_##index - 1)                               \
        for (uint32_t index = (word)*64 + lowest_bit(left_##index), once = 1; once; once = 0)

/* Goes through the set bits from first up to end. */
#define FOR_EACH_BIT(words, first, end, index)                                                                         \
    for (uint32_t index = next_bit(words, first, end), end_##index = (end); (index) < end_##index;                     \
         (index) = next_bit(words, (index) + 1, end_##index))

#endif
