/* Finds pairs in last frame's list without the hash table, where this frame lists them in much the same order.
 *
 * A window slides along the old list, a little ahead of the matches, and enters its pairs in a small index that stays
 * in L1. Unlike a merge, that needs no branch per pair, and does not mind local shuffles. It only ever saves time: a
 * pair that it misses is looked up in the table. */
#ifndef CAROM_PAIRS_FOLLOWER_H
#define CAROM_PAIRS_FOLLOWER_H

#include "table.h"
#include <carom/pairs.h>

/* A larger index loses fewer pairs to collisions, and takes more of L1. */
enum { INDEX_BITS = 13 };

typedef struct follower {
    const carom_pair *pairs; /* last frame's */
    const uint32_t *slots;
    uint32_t count;
    uint32_t cursor;                 /* where the next block is expected */
    uint32_t indexed;                /* the end of the window */
    uint32_t skipping, patience;     /* blocks left until the next try after losing the way, and until the one after */
    uint16_t index[1 << INDEX_BITS]; /* the low bits of a position in the old list */
} follower;

void carom_follower_start(follower *self, const carom_pair *pairs, const uint32_t *slots, uint32_t count);

/* The slot of each key of a block, or ABSENT. */
void carom_follower_find(follower *self, const key_table *table, const uint64_t *keys, uint32_t count, uint32_t *slots);

#endif
