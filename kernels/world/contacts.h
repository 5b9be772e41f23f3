/* The pairs that touch, and their events. The arrays are laid out so that every event list is a view:
 *
 *     | resting | active        | exits of the last step | free slots |
 *     | stay        | enter     |
 *
 * Both objects of a resting pair rest, and a step does not look at it. It expects to find each active pair again. */
#ifndef CAROM_WORLD_CONTACTS_H
#define CAROM_WORLD_CONTACTS_H

#include "../pairs/keys.h"
#include "objects.h"

/* Two objects, whichever way round, for as long as both live. */
CAROM_INLINE uint64_t contact_key(uint32_t handle_a, uint32_t handle_b) {
    return ordered_key(handle_a & (PLACE_MASK | IS_ODD), handle_b & (PLACE_MASK | IS_ODD));
}

typedef struct contact_counts {
    uint32_t resting, stays, enters, exits, slot_limit;
    bool may_settle; /* some active pair may be of two resting objects */
} contact_counts;

/* What the step in progress has noted. */
typedef struct contact_notes {
    uint32_t first_active;
    uint32_t seen, recalled, settling;
    uint32_t newcomers; /* their keys wait behind the touching pairs */
} contact_notes;

typedef struct contact_list {
    key_table positions_by_key;
    buffer pairs, slots; /* by position; the slots are a permutation of those below the limit */
    buffer keys;         /* by slot */
    buffer seen, picked; /* a bit per position, all clear between steps */
    buffer recalled;     /* positions */
    contact_counts last;
    contact_notes notes;
} contact_list;

CAROM_INLINE uint32_t touching_count(const contact_list *list) { return list->last.stays + list->last.enters; }

/* A step begins, notes what it finds, prepares, and commits. Up to the commit, it may abandon instead. Lists of keys
 * are at most KEY_BLOCK long, and no key comes twice. */
void carom_contacts_begin(contact_list *list);

/* Notes that these pairs, if they rest, must be found again; or that all must. False if out of memory. */
bool carom_contacts_recall(host_link *host, contact_list *list, const uint64_t *keys, uint32_t count);
void carom_contacts_recall_all(contact_list *list);

/* Notes that these pairs touch. */
carom_status carom_contacts_confirm(host_link *host, contact_list *list, const uint64_t *keys, uint32_t count);

/* Both come before the objects' own commit. */
carom_status carom_contacts_prepare(host_link *host, contact_list *list, const object_table *objects);
void carom_contacts_commit(contact_list *list, const object_table *objects);

void carom_contacts_abandon(contact_list *list);

/* Makes room for that many touching pairs and slots. On failure the list is as it was. */
bool carom_contacts_reserve(host_link *host, contact_list *list, uint32_t touching, uint32_t slots);

void carom_contacts_copy(contact_list *to, const contact_list *from);
void carom_contacts_release(host_link *host, contact_list *list);

#endif
