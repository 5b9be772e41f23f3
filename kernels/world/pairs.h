/* The world's pair set. Its stays begin with the resting pairs, whose objects both rest: a step does not look at those.
 * It expects to find each of the others, the active pairs, again. */
#ifndef CAROM_WORLD_PAIRS_H
#define CAROM_WORLD_PAIRS_H

#include "../pairs/pair_set.h"
#include "objects.h"

typedef struct world_pairs {
    pair_set set;
    uint32_t resting;
    bool may_settle; /* some active pair may be of two resting objects */

    /* What the step in progress has noted. */
    uint32_t first_active, reactivated_count, settling_count, stays;
    buffer reactivated; /* positions of resting pairs that are active again */
    buffer picked;      /* a bit per position, all clear between steps */
} world_pairs;

/* A step begins, reactivates, notes what it finds in the pair set, prepares, and commits. Up to the commit, it may
 * abandon instead. No key comes twice. */
void carom_world_pairs_begin(world_pairs *list);

/* These pairs, if they rest, must be found again; or all must. Takes up to KEY_BLOCK. False if out of memory. */
bool carom_world_pairs_reactivate(host_link *host, world_pairs *list, const carom_pair *keys, uint32_t count);
void carom_world_pairs_reactivate_all(world_pairs *list);

/* Both come before the objects' own commit. The commit may overwrite scratch. */
carom_status carom_world_pairs_prepare(host_link *host, world_pairs *list, const object_table *objects);
void carom_world_pairs_commit(world_pairs *list, const object_table *objects, buffer scratch);

void carom_world_pairs_abandon(world_pairs *list);

void carom_world_pairs_copy(world_pairs *to, const world_pairs *from);
void carom_world_pairs_release(host_link *host, world_pairs *list);

#endif
