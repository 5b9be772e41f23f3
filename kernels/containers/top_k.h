/* Top-k: keeps the lowest of a query's results in the caller's buffer, and sorts them at the end. Once the buffer
 * overflows it is a heap with the highest on top. The includer defines top_k_item and rank_of first. */
#ifndef CAROM_CONTAINERS_TOP_K_H
#define CAROM_CONTAINERS_TOP_K_H

#include "../base/bits.h"

/* Up to this many are sorted by counting the lower ones of each, which takes no branch. */
enum { SHORT_LIST = 24 };

typedef struct top_k {
    top_k_item *items;
    uint32_t capacity, found;
} top_k;

/* Puts item into the heap of count items, whose place at is empty. */
static void sift_down(top_k_item *items, uint32_t count, uint32_t at, top_k_item item) {
    for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && rank_of(items[child + 1]) > rank_of(items[child]);
        if (rank_of(items[child]) < rank_of(item)) break;
        items[at] = items[child];
    }
    items[at] = item;
}

static void make_heap(top_k_item *items, uint32_t count) {
    for (uint32_t at = count / 2; at-- > 0;)
        sift_down(items, count, at, items[at]);
}

CAROM_INLINE void top_k_add(top_k *list, top_k_item item) {
    if (list->found < list->capacity) {
        list->items[list->found] = item;
    } else if (list->capacity > 0) {
        if (list->found == list->capacity) make_heap(list->items, list->capacity);
        if (rank_of(item) < rank_of(list->items[0])) sift_down(list->items, list->capacity, 0, item);
    }
    list->found++;
}

static void sort_by_heap(top_k_item *items, uint32_t count) {
    make_heap(items, count);
    for (; count > 1; count--) {
        const top_k_item highest = items[0];
        sift_down(items, count - 1, 0, items[count - 1]);
        items[count - 1] = highest;
    }
}

static void sort_by_counting(top_k_item *items, uint32_t count) {
    top_k_item copy[SHORT_LIST];
    uint32_t places[SHORT_LIST];
    for (uint32_t i = 0; i < count; i++) {
        copy[i] = items[i];
        places[i] = 0;
        for (uint32_t j = 0; j < count; j++)
            places[i] += rank_of(items[j]) < rank_of(copy[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        items[places[i]] = copy[i];
}

/* Moves the items up to the median of three to the front, without a branch, and returns how many those are. */
static uint32_t partition_items(top_k_item *items, uint32_t count) {
    const uint64_t a = rank_of(items[count / 4]), b = rank_of(items[count / 2]), c = rank_of(items[count - count / 4]);
    const uint64_t pivot = (a < b) != (a < c) ? a : (b < a) != (b < c) ? b : c;
    uint32_t low = 0;
    for (uint32_t i = 0; i < count; i++) {
        const top_k_item item = items[i];
        items[i] = items[low];
        items[low] = item;
        low += rank_of(item) <= pivot;
    }
    return low;
}

/* Quicksort, which gives way to the heap after so many levels. No two items have the same rank. */
static void sort_items(top_k_item *items, uint32_t count, uint32_t levels) { /* NOLINT(misc-no-recursion) */
    if (count <= SHORT_LIST) {
        sort_by_counting(items, count);
    } else if (levels == 0) {
        sort_by_heap(items, count);
    } else {
        const uint32_t low = partition_items(items, count);
        sort_items(items, low, levels - 1);
        sort_items(items + low, count - low, levels - 1);
    }
}

CAROM_INLINE void top_k_sort(const top_k *list) {
    const uint32_t count = min_u32(list->found, list->capacity);
    if (count > 1) sort_items(list->items, count, highest_bit(count) + 2);
}

#endif
