/* A pair as one 64-bit key, which orders pairs by a and then by b. */
#ifndef CAROM_PAIRS_KEYS_H
#define CAROM_PAIRS_KEYS_H

#include "../base/bits.h"
#include <carom/pairs.h>

CAROM_INLINE uint64_t key_of(carom_pair pair) { return (uint64_t)pair.a << 32 | pair.b; }
CAROM_INLINE carom_pair pair_of(uint64_t key) { return (carom_pair){(uint32_t)(key >> 32), (uint32_t)key}; }

/* The key of (a, b) or of (b, a), whichever has the smaller number first. */
CAROM_INLINE uint64_t ordered_key(uint32_t a, uint32_t b) {
    const uint64_t forward = (uint64_t)a << 32 | b, backward = forward << 32 | forward >> 32;
    return forward < backward ? forward : backward;
}

/* carom_pairs_sort, where tags[i] travels with items[i]. tags may be NULL. */
void carom_sort_tagged_pairs(carom_pair *items, uint32_t *tags, size_t count);

#endif
