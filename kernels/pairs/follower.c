#include "follower.h"

#include "keys.h"

enum {
    LOOK_AHEAD = 64,    /* old pairs past the expected end of a block: the longest run of exits that costs nothing */
    SEARCH_EFFORT = 4,  /* old slots read per pair that went unmatched, to find the way again */
    MOST_PATIENCE = 256 /* blocks between two tries on input that has no order */
};

CAROM_INLINE uint32_t index_of(uint64_t key) {
    return (uint32_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - INDEX_BITS));
}

void carom_follower_start(follower *self, const carom_pair *pairs, const uint32_t *slots, uint32_t count) {
    self->pairs = pairs;
    self->slots = slots;
    self->count = count;
    self->cursor = self->indexed = self->skipping = 0;
    self->patience = 1;
}

static void slide_window(follower *self, uint32_t end) {
    const carom_pair *const pairs = self->pairs;
    for (uint32_t at = self->indexed; at < end; at++)
        self->index[index_of(key_of(pairs[at]))] = (uint16_t)at;
    self->indexed = larger(self->indexed, end);
}

/* Lists the keys that the window lacks, and returns how many. An entry of the index may be stale, so each is checked.
 */
static uint32_t match_in_window(follower *self, const uint64_t *keys, uint32_t count, uint32_t *slots,
                                uint32_t *strays) {
    const carom_pair *const old_pairs = self->pairs;
    const uint32_t *const old_slots = self->slots;
    const uint32_t last = self->indexed - 1;
    uint32_t stray_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t at = last - smaller((uint16_t)(last - self->index[index_of(keys[i])]), last);
        slots[i] = old_slots[at];
        strays[stray_count] = i;
        stray_count += key_of(old_pairs[at]) != keys[i];
    }
    uint32_t end = count; /* of the matches */
    for (uint32_t k = stray_count; k > 0 && strays[k - 1] == end - 1; k--)
        end--;
    if (end > 0)
        self->cursor = larger(self->cursor, self->indexed - (uint16_t)(last - self->index[index_of(keys[end - 1])]));
    return stray_count;
}

static void look_up_strays(const key_table *table, const uint64_t *keys, const uint32_t *strays, uint32_t count,
                           uint32_t *slots) {
    uint64_t stray_keys[KEY_BLOCK];
    uint32_t found[KEY_BLOCK];
    if (count == 0) return;
    for (uint32_t k = 0; k < count; k++)
        stray_keys[k] = keys[strays[k]];
    carom_table_find(table, stray_keys, count, found);
    for (uint32_t k = 0; k < count; k++)
        slots[strays[k]] = found[k];
}

/* Moves the window to the last old pair of a block, if a search in proportion to the work so far comes upon it. */
static void find_the_way(follower *self, const uint32_t *slots, uint32_t count) {
    while (count > 0 && slots[count - 1] == ABSENT)
        count--;
    if (count == 0) return;
    const uint32_t end = smaller(self->count, self->cursor + 2 * self->patience * KEY_BLOCK * SEARCH_EFFORT);
    for (uint32_t at = self->cursor; at < end; at++) {
        if (self->slots[at] != slots[count - 1]) continue;
        self->cursor = at + 1;
        self->indexed = larger(self->indexed, at - smaller(at, LOOK_AHEAD));
        return;
    }
}

void carom_follower_find(follower *self, const key_table *table, const uint64_t *keys, uint32_t count,
                         uint32_t *slots) {
    if (self->skipping > 0 || self->count == 0) {
        carom_table_find(table, keys, count, slots);
        if (self->skipping > 0 && --self->skipping == 0) find_the_way(self, slots, count);
        return;
    }
    uint32_t strays[KEY_BLOCK];
    slide_window(self, smaller(self->cursor + KEY_BLOCK + LOOK_AHEAD, self->count));
    const uint32_t cursor = self->cursor, stray_count = match_in_window(self, keys, count, slots, strays);
    look_up_strays(table, keys, strays, stray_count, slots);
    if (stray_count <= count / 4 * 3) {
        self->patience = 1;
        return;
    }
    self->cursor = cursor;
    self->skipping = self->patience;
    self->patience = smaller(2 * self->patience, MOST_PATIENCE);
}
