/* The one way in which results are put in order: a ranking keeps the lowest of them in the caller's arrays, and sorts
 * them there at the end. It needs no memory but a little stack.
 *
 * A result's rank has its id in the low half. The high half has the bits of its key, a t or a distance, which is never
 * negative and so orders as its bits do. Results that have no key are ranked by id alone. No rank comes twice.
 *
 * Short lists are sorted as doubles, so all of this expects the default floating-point mode. */
#ifndef CAROM_BVH_RANKING_H
#define CAROM_BVH_RANKING_H

#include "../../base/bits.h"

/* Above every rank. Read as a double, it is +infinity. */
#define NO_RANK UINT64_C(0x7FF0000000000000)

CAROM_INLINE uint64_t rank_of(float key, uint32_t id) { return (uint64_t)float_bits(key) << 32 | id; }
CAROM_INLINE float key_of_rank(uint64_t rank) { return float_of_bits((uint32_t)(rank >> 32)); }

enum {
    FEW_RANKS = 32, /* a ranking with keys and no more capacity than this is always sorted, which takes no branch */
    RANK_BLOCK = 8  /* of those, as many as are held in registers at once */
};

/* Any other ranking appends, until it overflows. From then on it is a heap with the highest rank on top. */
typedef struct ranking {
    char *ids, *keys; /* keys is NULL if there are none. It may lie in an array of ids */
    size_t stride;    /* bytes from one id or key to the next */
    uint32_t capacity, found;
    double few[FEW_RANKS]; /* ranks: as doubles they order the same, and have a minimum with no branch */
} ranking;

CAROM_INLINE bool is_always_sorted(const ranking *list) { return list->keys && list->capacity <= FEW_RANKS; }

CAROM_INLINE void clear_few(double *few, uint32_t capacity) {
    for (uint32_t first = 0; first < capacity; first += RANK_BLOCK)
        for (uint32_t at = 0; at < RANK_BLOCK; at++)
            few[first + at] = INFINITY;
}

CAROM_INLINE void empty_ranking(ranking *list) {
    list->found = 0;
    if (is_always_sorted(list)) clear_few(list->few, list->capacity);
}

CAROM_INLINE void start_ranking(ranking *list, uint32_t *ids, void *keys, size_t stride, uint32_t capacity) {
    list->ids = (char *)ids;
    list->keys = keys;
    list->stride = stride;
    list->capacity = capacity;
    empty_ranking(list);
}

CAROM_INLINE void start_ranking_ids(ranking *list, uint32_t *ids, uint32_t capacity) {
    start_ranking(list, ids, NULL, sizeof *ids, capacity);
}

/* Adds results. It overwrites the ranks. */
void carom_rank_all(ranking *list, uint64_t *ranks, uint32_t count);
void carom_rank(ranking *list, uint64_t rank);

/* Where count more ids of a ranking with no keys can be written directly, or NULL if they may not fit. The caller adds
 * to found. */
CAROM_INLINE uint32_t *room_for_ids(const ranking *list, uint32_t count) {
    const bool fits = list->capacity > 0 && list->found + count <= list->capacity;
    return fits ? (uint32_t *)(void *)list->ids + list->found : NULL;
}

/* The rank at a place of the caller's arrays. */
CAROM_INLINE uint64_t stored_rank(const ranking *list, size_t at) {
    uint32_t id, key = 0;
    memcpy(&id, list->ids + at * list->stride, sizeof id);
    if (list->keys) memcpy(&key, list->keys + at * list->stride, sizeof key);
    return (uint64_t)key << 32 | id;
}

/* No result of this rank or a higher one can be kept any more. The capacity is not 0. */
CAROM_INLINE uint64_t worst_rank(const ranking *list) {
    uint64_t rank = NO_RANK;
    if (is_always_sorted(list))
        memcpy(&rank, &list->few[list->capacity - 1], sizeof rank);
    else if (list->found > list->capacity)
        rank = stored_rank(list, 0);
    return rank;
}

/* Leaves the results in the caller's arrays in ascending order, and returns how many those hold. */
uint32_t carom_finish_ranking(const ranking *list);

/* The sort by itself, for ids that are in an array already. */
void carom_sort_ids(uint32_t *ids, uint32_t count);

#endif
