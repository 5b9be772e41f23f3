/* The world's pair set. A pair rests if both of its objects are dormant, and is active otherwise. The resting pairs
 * come first among the stays, and a step does not look at them.
 *
 * Each object has a list of its resting pairs, by which they become active again when it changes. Which pairs rest
 * depends only on when objects changed, and not on the trees. The same holds for the order of the events. */
#ifndef CAROM_WORLD_PAIRS_H
#define CAROM_WORLD_PAIRS_H

#include "../pairs/pair_set.h"
#include "objects.h"

/* Whether the next step must look for active pairs that can rest. It saves time, and changes no result. */
typedef enum pair_rest_hint {
    NO_PAIR_CAN_REST, /* no object has become dormant */
    CHECK_IF_AWAKE,   /* look if some awake object is dormant and unchanged */
    CHECK_ALL_PAIRS   /* look in any case, as after a shift or a load */
} pair_rest_hint;

typedef struct world_pairs {
    pair_set set;
    uint32_t resting;
    buffer links; /* two for each resting pair: see resting_links.h */
    pair_rest_hint hint;

    /* What the step in progress has noted. */
    buffer reactivated; /* the positions of the resting pairs that must be found again, ascending */
    uint32_t reactivated_count;
    buffer picked; /* a bit per position, for the pairs that come to rest; all clear between steps */
    uint32_t to_rest_count;
} world_pairs;

/* What the objects' flags mean for the pairs in this step. */
typedef struct pair_plan {
    uint32_t changed_dormant; /* dormant objects that changed */
    bool has_searched;        /* some object is searched, or was removed */
    bool has_unsearched;      /* some active pair may have no searched object */
    bool checks_rest;         /* look for active pairs that can rest */
    bool searches_all;        /* even the resting pairs must be found again */
} pair_plan;

/* A step begins, gives the join the keys of the searched objects' pairs, prepares, and commits. Up to the commit, it
 * may abandon instead. All of it comes before the objects' own commit. begin returns false if it is out of memory. */
bool carom_world_pairs_begin(host_link *host, world_pairs *self, const object_table *objects, pair_plan plan,
                             uint32_t searched);
carom_status carom_world_pairs_prepare(host_link *host, world_pairs *self, const object_table *objects, pair_plan plan,
                                       buffer *scratch);
void carom_world_pairs_commit(host_link *host, world_pairs *self, object_table *objects, buffer scratch);
void carom_world_pairs_abandon(world_pairs *self);

/* Makes room for that many pairs in all, and for the links of the resting ones. */
bool carom_world_pairs_reserve(host_link *host, world_pairs *self, uint32_t pairs, uint32_t resting);

bool carom_world_pairs_reserve_copy(host_link *host, world_pairs *to, const world_pairs *from);
void carom_world_pairs_copy(world_pairs *to, const world_pairs *from);
void carom_world_pairs_release(host_link *host, world_pairs *self);

#endif
