/* The pairs that touch, with their slots, and how a new frame's pairs become events. The pair cache and the world both
 * keep one. Its arrays are laid out so that each list of events is a view, and only pairs that change are moved:
 *
 *     | stay | enter | exit | free slots |
 *
 * An update notes the pairs that it finds, counts, reserves, and commits. Until it commits it may abandon instead, and
 * has then changed nothing but the exits' pairs. */
#ifndef CAROM_PAIRS_LEDGER_H
#define CAROM_PAIRS_LEDGER_H

#include "bitset.h"
#include "keys.h"
#include "table.h"
#include <carom/pair_cache.h>

typedef struct event_counts {
    uint32_t stays, enters, exits, slot_limit;
} event_counts;

typedef struct ledger {
    key_table positions_by_key;
    buffer pairs, slots; /* by position; the slots are a permutation of those below the limit */
    buffer keys;         /* by slot, if has_keys; else each pair is its own key */
    buffer marks;        /* a byte per position, which is quicker to set than a bit; all clear between updates */
    buffer seen;         /* the same as bits */
    event_counts last;
    size_t newcomers; /* keys that were noted and not found, which wait behind the touching pairs */
    bool has_keys;
} ledger;

CAROM_INLINE uint32_t touching_count(const ledger *self) { return self->last.stays + self->last.enters; }
CAROM_INLINE carom_pair *newcomers_of(const ledger *self) {
    return (carom_pair *)self->pairs.data + touching_count(self);
}

/* Position ABSENT has a mark too, just before the others, which start on a cache line. */
CAROM_INLINE uint8_t *marks_of(const ledger *self) { return (uint8_t *)self->marks.data + CACHE_LINE; }

/* Makes room for that many touching pairs and slots. A new ledger, all zeros, needs this once before anything else. */
bool carom_ledger_reserve(host_link *host, ledger *self, uint32_t touching, uint32_t slots);

/* Notes up to KEY_BLOCK keys of pairs that touch. False if out of memory. */
bool carom_ledger_note(host_link *host, ledger *self, const carom_pair *keys, uint32_t count);

/* Turns the marks into seen bits from a multiple of 64 on, and returns how many are set. */
uint32_t carom_ledger_count(ledger *self, uint32_t first);

/* For a ledger with keys: ids[number & mask] is the id for each number of a key. */
typedef struct naming {
    const uint32_t *ids;
    uint32_t count, mask;
    buffer sort_room;
} naming;

/* The pairs from first on that were not seen exit, which leaves so many stays. The newcomers, which must be distinct,
 * enter. A ledger with keys needs names, and sorts both lists. */
void carom_ledger_commit(ledger *self, uint32_t first, uint32_t stays, const naming *names);

void carom_ledger_abandon(ledger *self);

/* Swaps the pairs at up to KEY_BLOCK positions with those at as many others. */
void carom_ledger_swap(ledger *self, const uint32_t *positions, const uint32_t *others, uint32_t count);

carom_events carom_ledger_events(const ledger *self);
carom_slots carom_ledger_slots(const ledger *self);

/* As carom_table_reserve_copy and carom_table_copy. */
bool carom_ledger_reserve_copy(host_link *host, ledger *to, const ledger *from);
void carom_ledger_copy(ledger *to, const ledger *from);

void carom_ledger_release(host_link *host, ledger *self);

#endif
