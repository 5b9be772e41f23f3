/* Sets of small numbers, as 64 bits to a word. */
#ifndef CAROM_WORLD_BITSET_H
#define CAROM_WORLD_BITSET_H

#include "../base/bits.h"
#include "../base/host.h"

CAROM_INLINE uint32_t words_for(size_t count) { return (uint32_t)((count + 63) / 64); }
CAROM_INLINE uint64_t bit_at(uint32_t index) { return UINT64_C(1) << index % 64; }
CAROM_INLINE bool has_bit(const uint64_t *words, uint32_t index) { return words[index / 64] >> index % 64 & 1; }
CAROM_INLINE void set_bit(uint64_t *words, uint32_t index) { words[index / 64] |= bit_at(index); }
CAROM_INLINE void clear_bit(uint64_t *words, uint32_t index) { words[index / 64] &= ~bit_at(index); }

/* The first set bit from index on, or end if there is none before that. */
CAROM_INLINE uint32_t next_bit(const uint64_t *words, uint32_t index, uint32_t end) {
    for (; index < end; index = (index | 63) + 1) {
        const uint64_t bits = words[index / 64] >> index % 64;
        if (bits) return smaller(index + lowest_bit(bits), end);
    }
    return end;
}

/* Like reserve_bytes, but it keeps all that is there, and what is new is zeros. */
CAROM_INLINE bool reserve_zeroed(host_link *host, buffer *block, uint64_t size) {
    const size_t kept = block->size;
    if (size <= kept) return true;
    if (!carom_buffer_grow(host, block, size, kept)) return false;
    memset((char *)block->data + kept, 0, block->size - kept);
    return true;
}

/* The two halves of copying size bytes: the first can fail and loses nothing, and the second cannot fail. */
CAROM_INLINE bool reserve_kept(host_link *host, buffer *block, uint64_t size) {
    return reserve_bytes(host, block, size, block->size);
}

CAROM_INLINE void copy_bytes(buffer *to, const buffer *from, size_t size) {
    if (size) memcpy(to->data, from->data, size);
}

#endif
