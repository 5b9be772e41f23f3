/* The world's ledger. Its stays begin with the resting pairs, whose objects both rest: a step does not look at those.
 * It expects to find each of the others, the active pairs, again. */
#ifndef CAROM_WORLD_CONTACTS_H
#define CAROM_WORLD_CONTACTS_H

#include "../pairs/ledger.h"
#include "objects.h"

typedef struct contact_list {
    ledger pairs;
    uint32_t resting;
    bool may_settle; /* some active pair may be of two resting objects */

    /* What the step in progress has noted. */
    uint32_t first_active, recalled_count, settling_count, stays;
    buffer recalled; /* positions of resting pairs that are active again */
    buffer picked;   /* a bit per position, all clear between steps */
} contact_list;

/* A step begins, recalls, notes what it finds in the ledger, prepares, and commits. Up to the commit, it may abandon
 * instead. No key comes twice. */
void carom_contacts_begin(contact_list *list);

/* These pairs, if they rest, must be found again; or all must. Takes up to KEY_BLOCK. False if out of memory. */
bool carom_contacts_recall(host_link *host, contact_list *list, const carom_pair *keys, uint32_t count);
void carom_contacts_recall_all(contact_list *list);

/* Both come before the objects' own commit. The commit may overwrite scratch. */
carom_status carom_contacts_prepare(host_link *host, contact_list *list, const object_table *objects);
void carom_contacts_commit(contact_list *list, const object_table *objects, buffer scratch);

void carom_contacts_abandon(contact_list *list);

void carom_contacts_copy(contact_list *to, const contact_list *from);
void carom_contacts_release(host_link *host, contact_list *list);

#endif
