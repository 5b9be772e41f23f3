/* Each object's doubly linked list of resting pairs. The pair at position p has link 2 p in the list of its key's a,
 * and link 2 p + 1 in that of its b. */
#ifndef CAROM_WORLD_RESTING_LINKS_H
#define CAROM_WORLD_RESTING_LINKS_H

#include "pairs.h"

typedef struct pair_link {
    uint32_t next, previous; /* or NO_LINK */
} pair_link;

typedef struct resting_lists {
    const carom_pair *keys;
    pair_link *links;
    uint32_t *firsts; /* by object */
} resting_lists;

CAROM_INLINE resting_lists lists_of(const world_pairs *pairs, const object_table *objects) {
    return (resting_lists){keys_of(&pairs->set), pairs->links.data, objects->first_links.data};
}

CAROM_INLINE uint32_t *first_link_of(resting_lists lists, uint32_t link) {
    return &lists.firsts[index_of(link % 2 ? lists.keys[link / 2].b : lists.keys[link / 2].a)];
}

/* The word that points to a link: the next field of its predecessor, or else the head of its object's list. */
CAROM_INLINE uint32_t *pointer_to(resting_lists lists, uint32_t link) {
    const uint32_t previous = lists.links[link].previous;
    return previous == NO_LINK ? first_link_of(lists, link) : &lists.links[previous].next;
}

/* Adds the pairs from position first up to end to their objects' lists. For each block, one pass sets the next fields
 * and another the previous fields, so that the cache misses of each pass overlap. */
static inline void link_pairs(resting_lists lists, uint32_t first, uint32_t end) {
    for (; first < end; first += KEY_BLOCK) {
        const uint32_t stop = 2 * (first + block_length(first, end));
        for (uint32_t link = 2 * first; link < stop; link++)
            prefetch(first_link_of(lists, link));
        for (uint32_t link = 2 * first; link < stop; link++) {
            uint32_t *const head = first_link_of(lists, link);
            lists.links[link] = (pair_link){*head, NO_LINK};
            *head = link;
        }
        for (uint32_t link = 2 * first; link < stop; link++) {
            const uint32_t next = lists.links[link].next, if_last = 0U - (next == NO_LINK);
            lists.links[(next & ~if_last) | (link & if_last)].previous = link | if_last;
        }
    }
}

static inline void unlink_pair(resting_lists lists, uint32_t position) {
    for (uint32_t link = 2 * position; link < 2 * position + 2; link++) {
        const pair_link own = lists.links[link];
        *pointer_to(lists, link) = own.next;
        if (own.next != NO_LINK) lists.links[own.next].previous = own.previous;
    }
}

/* For a pair that is about to move to a position whose links are in no list. */
static inline void move_links(resting_lists lists, uint32_t from, uint32_t to) {
    for (uint32_t side = 0; side < 2; side++) {
        const pair_link own = lists.links[2 * to + side] = lists.links[2 * from + side];
        *pointer_to(lists, 2 * from + side) = 2 * to + side;
        if (own.next != NO_LINK) lists.links[own.next].previous = 2 * to + side;
    }
}

/* Empties the lists that the first count pairs are in. */
static inline void unlink_all(resting_lists lists, uint32_t count) {
    for (size_t position = 0; position < count; position++) {
        const carom_pair key = lists.keys[position];
        lists.firsts[index_of(key.a)] = lists.firsts[index_of(key.b)] = NO_LINK;
    }
}

/* For assertions: each of the first count pairs is where its neighbours say. */
static inline bool are_links_sound(resting_lists lists, uint32_t count) {
    for (uint32_t link = 0; link < 2 * count; link++) {
        const pair_link own = lists.links[link];
        if (*pointer_to(lists, link) != link) return false;
        if (own.next == NO_LINK) continue;
        if (own.next >= 2 * count || lists.links[own.next].previous != link) return false;
        if (first_link_of(lists, own.next) != first_link_of(lists, link)) return false;
    }
    return true;
}

#endif
