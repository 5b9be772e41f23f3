/* The order of pairs: by a, and then by b. */
#ifndef CAROM_CONTAINERS_SORT_H
#define CAROM_CONTAINERS_SORT_H

#include "../base/bits.h"
#include "buffer.h"
#include <carom/pairs.h>

CAROM_INLINE uint64_t key_of(carom_pair pair) { return (uint64_t)pair.a << 32 | pair.b; }
CAROM_INLINE carom_pair ordered_pair(uint32_t a, uint32_t b) { return (carom_pair){min_u32(a, b), max_u32(a, b)}; }

/* carom_pairs_sort, where tags[i] travels with items[i]. tags may be NULL. It may overwrite room, of any size. */
void carom_sort_tagged_pairs(carom_pair *items, uint32_t *tags, size_t count, buffer room);

/* The bytes of room with which a sort is fastest. */
size_t carom_sort_room(size_t count);

/* Pairs and their tags, of which tags may be NULL. */
typedef struct tagged_pairs {
    carom_pair *items;
    uint32_t *tags;
} tagged_pairs;

/* A sort from one place to another, which several tasks share: each picks the pairs in its own range of keys. */
typedef struct shared_sort {
    tagged_pairs from, to;
    uint32_t count, shares;
    char *room; /* carom_sort_room(count) bytes for each share */
} shared_sort;

/* How many shares are worthwhile for that many workers. */
uint32_t carom_sort_shares(uint32_t count, uint32_t workers);

/* Sorts one share. Returns the range of `to` that it has filled: .a is the first position, and .b is the end. */
carom_pair carom_sort_share(const shared_sort *sort, uint32_t share);

#endif
