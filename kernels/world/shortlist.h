/* Keeps the lowest of a query's results in the caller's buffer, and sorts them at the end. Once the buffer overflows it
 * is a heap with the highest on top. The includer defines shortlist_item and rank_of first. */
#ifndef CAROM_WORLD_SHORTLIST_H
#define CAROM_WORLD_SHORTLIST_H

#include "../base/bits.h"

/* Up to this many are sorted by counting the lower ones of each, which takes no branch. */
enum { SHORT_LIST = 32 };

typedef struct shortlist {
    shortlist_item *items;
    uint32_t capacity, found;
} shortlist;

/* Puts item into the heap of count items, whose place at is empty. */
static void sift_down(shortlist_item *items, uint32_t count, uint32_t at, shortlist_item item) {
    for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && rank_of(items[child + 1]) > rank_of(items[child]);
        if (rank_of(items[child]) < rank_of(item)) break;
        items[at] = items[child];
    }
    items[at] = item;
}

static void make_heap(shortlist_item *items, uint32_t count) {
    for (uint32_t at = count / 2; at-- > 0;)
        sift_down(items, count, at, items[at]);
}

CAROM_INLINE void shortlist_add(shortlist *list, shortlist_item item) {
    if (list->found < list->capacity) {
        list->items[list->found] = item;
    } else if (list->capacity > 0) {
        if (list->found == list->capacity) make_heap(list->items, list->capacity);
        if (rank_of(item) < rank_of(list->items[0])) sift_down(list->items, list->capacity, 0, item);
    }
    list->found++;
}

/* No two items have the same rank. */
static void shortlist_sort(const shortlist *list) {
    shortlist_item *const items = list->items;
    uint32_t count = smaller(list->found, list->capacity);
    if (count > SHORT_LIST) make_heap(items, count);
    for (; count > SHORT_LIST; count--) {
        const shortlist_item highest = items[0];
        sift_down(items, count - 1, 0, items[count - 1]);
        items[count - 1] = highest;
    }
    if (count < 2) return;
    shortlist_item copy[SHORT_LIST];
    memcpy(copy, items, count * sizeof *copy);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t lower = 0;
        for (uint32_t j = 0; j < count; j++)
            lower += rank_of(copy[j]) < rank_of(copy[i]);
        items[lower] = copy[i];
    }
}

#endif
