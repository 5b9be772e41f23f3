/* The pairs that touch, with their slots, and how a new frame's pairs become events. The pair cache and the world both
 * keep one. Its arrays are laid out so that each list of events is a view, and only pairs that change are moved:
 *
 *     | stay | enter | exit | free slots |
 *
 * An update notes the pairs that it finds, counts, reserves, and commits. Until it commits it may abandon instead, and
 * has then changed nothing but the exits' pairs. */
#ifndef CAROM_PAIRS_PAIR_SET_H
#define CAROM_PAIRS_PAIR_SET_H

#include "../containers/bitset.h"
#include "../containers/hash_table.h"
#include "../containers/sort.h"
#include <carom/pair_cache.h>

typedef struct event_counts {
    uint32_t stays, enters, exits, slot_limit;
} event_counts;

typedef struct pair_set {
    hash_table positions_by_key;
    buffer pairs, slots; /* by position; the slots are a permutation of those below the limit */
    buffer keys;         /* by slot, if has_keys; else each pair is its own key */
    buffer marks;        /* a byte per position, which is quicker to set than a bit; all clear between updates */
    buffer seen;         /* the same as bits */
    event_counts last;
    size_t new_count; /* keys that were noted and not found, which wait behind the touching pairs */
    bool has_keys;
} pair_set;

CAROM_INLINE uint32_t touching_count(const pair_set *self) { return self->last.stays + self->last.enters; }
CAROM_INLINE carom_pair *new_pairs_of(const pair_set *self) {
    return (carom_pair *)self->pairs.data + touching_count(self);
}

/* Position ABSENT has a mark too, just before the others, which start on a cache line. */
CAROM_INLINE uint8_t *marks_of(const pair_set *self) { return (uint8_t *)self->marks.data + CACHE_LINE; }

/* Makes room for that many touching pairs and slots. A new pair set, all zeros, needs this once before anything else.
 */
bool carom_pair_set_reserve(host_link *host, pair_set *self, uint32_t touching, uint32_t slots);

/* Notes up to KEY_BLOCK keys of pairs that touch. False if out of memory. */
bool carom_pair_set_note(host_link *host, pair_set *self, const carom_pair *keys, uint32_t count);

/* Turns the marks into seen bits from a multiple of 64 on, and returns how many are set. */
uint32_t carom_pair_set_count(pair_set *self, uint32_t first);

/* For a pair set with keys: ids[number & mask] is the id for each number of a key. */
typedef struct id_map {
    const uint32_t *ids;
    uint32_t count, mask;
    buffer sort_room;
} id_map;

/* The pairs from first on that were not seen exit, which leaves so many stays. The new pairs, which must be distinct,
 * enter. A pair set with keys needs an id map, and sorts both lists. */
void carom_pair_set_commit(pair_set *self, uint32_t first, uint32_t stays, const id_map *map);

void carom_pair_set_abandon(pair_set *self);

/* Swaps the pairs at up to KEY_BLOCK positions with those at as many others. */
void carom_pair_set_swap(pair_set *self, const uint32_t *positions, const uint32_t *others, uint32_t count);

carom_events carom_pair_set_events(const pair_set *self);
carom_slots carom_pair_set_slots(const pair_set *self);

/* As carom_table_reserve_copy and carom_table_copy. */
bool carom_pair_set_reserve_copy(host_link *host, pair_set *to, const pair_set *from);
void carom_pair_set_copy(pair_set *to, const pair_set *from);

/* For assertions: the hash table finds each touching pair at its position, and no slot is used twice. */
bool carom_pair_set_is_sound(const pair_set *self);

/* The checks take time in proportion to the whole, so assertions run them only on sets and trees up to this size. */
enum { MOST_CHECKED = 4096 };

void carom_pair_set_release(host_link *host, pair_set *self);

#endif
