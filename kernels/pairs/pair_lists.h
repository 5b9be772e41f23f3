/* For each object, a doubly linked list of some pairs of a pair set, whose keys are numbers of objects. The pair at
 * position p has link 2 p in the list of its key's a, and link 2 p + 1 in that of its b. */
#ifndef CAROM_PAIRS_PAIR_LISTS_H
#define CAROM_PAIRS_PAIR_LISTS_H

#include "../base/bits.h"
#include <carom/pairs.h>

/* Ends a list. */
#define NO_LINK UINT32_MAX

typedef struct pair_link {
    uint32_t next, previous; /* or NO_LINK */
} pair_link;

typedef struct pair_lists {
    const carom_pair *keys;
    pair_link *links;
    uint32_t *firsts; /* by object */
} pair_lists;

CAROM_INLINE uint32_t *first_link_of(pair_lists lists, uint32_t link) {
    return &lists.firsts[link % 2 ? lists.keys[link / 2].b : lists.keys[link / 2].a];
}

/* The word that points to a link: the next field of its predecessor, or else the head of its object's list. */
CAROM_INLINE uint32_t *pointer_to(pair_lists lists, uint32_t link) {
    const uint32_t previous = lists.links[link].previous;
    return previous == NO_LINK ? first_link_of(lists, link) : &lists.links[previous].next;
}

/* Adds some pairs to the front of their objects' lists. One pass sets the next fields and another the previous fields,
 * so that the cache misses of each pass overlap. */
static inline void link_pairs(pair_lists lists, const uint32_t *positions, uint32_t count) {
    for (uint32_t k = 0; k < 2 * count; k++)
        prefetch(first_link_of(lists, 2 * positions[k / 2] + k % 2));
    for (uint32_t k = 0; k < 2 * count; k++) {
        const uint32_t link = 2 * positions[k / 2] + k % 2;
        lists.links[link] = (pair_link){*first_link_of(lists, link), NO_LINK};
        *first_link_of(lists, link) = link;
    }
    pair_link none; /* stands for the link after the last, which saves a branch that no CPU can predict */
    for (uint32_t k = 0; k < 2 * count; k++) {
        const uint32_t link = 2 * positions[k / 2] + k % 2, next = lists.links[link].next;
        pair_link *const after[2] = {&none, lists.links + (next != NO_LINK ? next : 0)};
        after[next != NO_LINK]->previous = link;
    }
}

static inline void unlink_pair(pair_lists lists, uint32_t position) {
    for (uint32_t link = 2 * position; link < 2 * position + 2; link++) {
        const pair_link own = lists.links[link];
        CAROM_ASSERT(*pointer_to(lists, link) == link);
        *pointer_to(lists, link) = own.next;
        if (own.next != NO_LINK) lists.links[own.next].previous = own.previous;
    }
}

/* For a pair whose key has moved to a position whose links are in no list. */
static inline void move_links(pair_lists lists, uint32_t from, uint32_t to) {
    for (uint32_t side = 0; side < 2; side++) {
        const pair_link own = lists.links[2 * to + side] = lists.links[2 * from + side];
        CAROM_ASSERT(*pointer_to(lists, 2 * to + side) == 2 * from + side);
        *pointer_to(lists, 2 * to + side) = 2 * to + side;
        if (own.next != NO_LINK) lists.links[own.next].previous = 2 * to + side;
    }
}

#endif
