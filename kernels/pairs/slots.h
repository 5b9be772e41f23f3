/* Hands out the lowest free slots. Which those are follows from the slots in use alone, so nothing of a past peak has
 * to be kept or copied. */
#ifndef CAROM_PAIRS_SLOTS_H
#define CAROM_PAIRS_SLOTS_H

#include "../containers/bitset.h"

/* All zeros is an empty one. */
typedef struct slot_pool {
    buffer used;         /* a bit for each slot, as far as the words reach; higher slots may be in use too */
    uint32_t words;      /* how many words of used are up to date */
    uint32_t first_word; /* no word before this one has a free slot */
} slot_pool;

/* Makes sure that the pool covers the slots below wanted, given the count that are in use. False if out of memory. */
static inline bool cover_slots(host_link *host, slot_pool *pool, uint32_t wanted, const uint32_t *in_use,
                               uint32_t count) {
    if (words_for(wanted) <= pool->words) return true;
    const uint32_t first = pool->words, end = words_for((size_t)wanted + wanted / 4);
    if (!reserve_bytes(host, &pool->used, end * sizeof(uint64_t), first * sizeof(uint64_t))) return false;
    memset((uint64_t *)pool->used.data + first, 0, (end - first) * sizeof(uint64_t));
    for (uint32_t i = 0; i < count; i++)
        if (CAROM_RARELY(in_use[i] / 64 - first < end - first)) set_bit(pool->used.data, in_use[i]);
    pool->words = end;
    return true;
}

static inline void take_slots(slot_pool *pool, uint32_t *slots, uint32_t count) {
    uint64_t *const used = pool->used.data;
    for (uint32_t taken = 0, word = pool->first_word; taken < count; word++) {
        CAROM_ASSERT(word < pool->words);
        uint64_t vacant = ~used[word];
        for (; vacant && taken < count; vacant &= vacant - 1)
            slots[taken++] = word * 64 + lowest_bit(vacant);
        used[word] = ~vacant;
        pool->first_word = word;
    }
}

static inline void free_slots(slot_pool *pool, const uint32_t *slots, uint32_t count) {
    uint32_t lowest = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        if (slots[i] / 64 < pool->words) clear_bit(pool->used.data, slots[i]);
        lowest = min_u32(lowest, slots[i]);
    }
    pool->first_word = min_u32(pool->first_word, lowest / 64);
}

#endif
