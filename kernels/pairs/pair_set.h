/* The pairs that touch, with their slots, and how a new frame's pairs become events. The pair cache and the world both
 * keep one. Its arrays are laid out so that each list of events is a view, and only pairs that change are moved:
 *
 *     | stay | enter | exit |
 *
 * An update matches, prepares and commits. Only the commit changes what the set holds, and it cannot fail. The order
 * and the slots that result depend on which pairs were found, but not on the order in which they were. */
#ifndef CAROM_PAIRS_PAIR_SET_H
#define CAROM_PAIRS_PAIR_SET_H

#include "../containers/sort.h"
#include "join.h"
#include "slots.h"
#include <carom/pair_cache.h>

typedef struct event_counts {
    uint32_t stays, enters, exits, slot_limit;
} event_counts;

typedef struct pair_set {
    buffer pairs, slots; /* by position */
    buffer keys;         /* by position, if has_keys; else each pair is its own key */
    slot_pool pool;
    event_counts last;
    bool has_keys;

    /* For the update in progress. After the match, the join holds the keys that enter. */
    hash_join join;
    buffer marks;   /* a byte for each old key, which tasks can set without a race; all clear outside a match */
    buffer exiting; /* the same as bits */
    uint32_t old_count;
    uint32_t exits;
} pair_set;

CAROM_INLINE uint32_t touching_count(const pair_set *self) { return self->last.stays + self->last.enters; }
CAROM_INLINE carom_pair *keys_of(const pair_set *self) { return self->has_keys ? self->keys.data : self->pairs.data; }

/* Makes room for that many pairs, exits included. A new set, all zeros, needs this once before anything else. */
bool carom_pair_set_reserve(host_link *host, pair_set *self, uint32_t pairs);

/* Compares the keys of some of the set's pairs with those that touch now. The old ones that are missing will exit, and
 * the new ones will enter. False if out of memory. */
bool carom_pair_set_match(host_link *host, pair_set *self, key_list old, key_list now, buffer *scratch);

/* Checks the limit on pairs, and reserves all that the commit needs. The keys that enter must be distinct by now. */
carom_status carom_pair_set_prepare(host_link *host, pair_set *self, buffer *scratch);

/* The stays that a commit has moved into the holes that exits left. The lists lie in its scratch. */
typedef struct pair_moves {
    const uint32_t *from, *to;
    uint32_t count;
} pair_moves;

/* Old key i was that of the pair at positions[i], which ascend, or at i if positions is NULL. In a set with keys, ids
 * has the id for each number of a key, and the enters and exits are sorted. */
pair_moves carom_pair_set_commit(host_link *host, pair_set *self, const uint32_t *positions, const uint32_t *ids,
                                 buffer scratch);

carom_events carom_pair_set_events(const pair_set *self);
carom_slots carom_pair_set_slots(const pair_set *self);

/* The two halves of a copy: the first can fail and changes nothing, and the second cannot fail. Exits are left out. */
bool carom_pair_set_reserve_copy(host_link *host, pair_set *to, const pair_set *from);
void carom_pair_set_copy(pair_set *to, const pair_set *from);

/* The checks take time in proportion to the whole, so assertions run them only on sets and trees up to this size. */
enum { MOST_CHECKED = 4096 };

/* For assertions: no slot is used twice, and the pool knows which are. */
bool carom_pair_set_is_sound(const pair_set *self);

void carom_pair_set_release(host_link *host, pair_set *self);

#endif
