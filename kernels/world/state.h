/* The world, and the stages of its step.
 *
 * A step first does all that can fail, and changes nothing that a later call could notice. Then it commits. */
#ifndef CAROM_WORLD_STATE_H
#define CAROM_WORLD_STATE_H

#include "../bvh/dynamic_tree.h"
#include "filters.h"
#include "object_list.h"
#include "pairs.h"
#include "query_trees.h"
#include "recorder.h"

/* What the world keeps of the last successful step, apart from the objects, their trees and their pairs. */
typedef struct step_summary {
    layer_matrix matrix;
    uint32_t objects, awake;
    uint32_t number; /* wraps */
    uint64_t candidates;
    uint64_t digest_offset; /* what the syncs since then have taken from the sum of the objects' hashes */
} step_summary;

/* How many stepped objects are awake, and how many are in the resting tree. */
typedef struct stepped_counts {
    uint32_t awake, resting;
    uint32_t awake_layers; /* a bit for each layer that may have an awake object */
} stepped_counts;

/* The edits since the last step that are not of single objects. */
typedef struct world_edits {
    layer_matrix matrix;
    uint32_t woken_layers; /* a bit for each layer whose objects a change of the matrix has marked as changed */
    bool is_shifted;       /* the origin has moved, so every pair must be found again */
    bool needs_refit;      /* the resting tree's boxes have not followed a shift yet */
} world_edits;

/* What steps learn of the scene. It changes their cost and no result, so no copy or snapshot has it. */
typedef struct search_hints {
    uint64_t crowded[4];            /* a Bloom filter of the searches that found too many pairs which may not touch */
    uint32_t steps_to_retry, wait;  /* after which the filter is cleared; the wait doubles each time */
    uint32_t hit_room[MAX_WORKERS]; /* for each task that probes the resting tree */
    bool were_spheres;              /* the last step searched only spheres */
} search_hints;

struct carom_world {
    host_link host;
    carom_broadphase *broadphase;
    buffer scratch; /* for one call at a time; always large enough for a list of the awake objects */
    buffer hits;    /* the candidates from the resting tree */

    object_table objects;
    mask_table masks;
    world_edits edits;
    stepped_counts stepped;
    dynamic_tree resting; /* the trees of the awake objects lie behind its nodes */
    query_trees *awake;   /* the one thing that a query may change */
    world_pairs pairs;
    step_summary last;
    search_hints hints;

    recorder recorder;
    uint64_t (*now)(void *clock);
    void *clock;
    uint64_t prepare_ticks, find_ticks, events_ticks;
};

/* The SECOND_CELL bit that selects the cell which queries do not read, and which an edit may therefore write. */
CAROM_INLINE uint32_t unseen_cell(const object_table *table, uint32_t index) {
    return ~stepped_records(table)[index].tag & SECOND_CELL;
}

/* How many objects are in each state as a step begins. */
typedef struct object_counts {
    uint32_t searched; /* objects whose pairs this step must find again */
    uint32_t idle;     /* the other awake objects */
    uint32_t awake;    /* after the step, unless some come to rest */
    uint32_t waking;   /* resting objects that changed */
    uint32_t can_rest; /* awake objects that are dormant and unchanged */
    pair_plan pairs;
} object_counts;

/* The ticks since *mark, which becomes now. */
uint64_t carom_lap(carom_world *world, uint64_t *mark);

/* Gives the join the key of every pair that a searched object has. *listed gets the time at which they were listed. */
carom_status carom_find_world_pairs(carom_world *world, const object_counts *counts, uint64_t *tested,
                                    uint64_t *listed);

/* Narrow phase: drops candidates in the same group, then tests their true shapes. Writes the keys of those that touch,
 * and returns how many. */
uint32_t carom_keys_of_touching(const object_table *objects, candidates *list, carom_pair *keys);

/* Which objects come to rest in this step, and how. */
typedef struct rest_plan {
    bool rebuilds;     /* the tree is built again, from all objects that can rest */
    uint32_t sleepers; /* the most objects that come to rest */
    bool wakes_all;    /* the tree is built again with no objects */
    uint32_t spare_nodes;
} rest_plan;

/* Also reserves all that resting and the next queries need. False if out of memory. */
bool carom_plan_rest(carom_world *world, const object_counts *counts, rest_plan *out);

/* Commits the objects, and takes them out of and into the tree. */
void carom_commit_rest(carom_world *world, const object_counts *counts, rest_plan plan);

/* Builds the resting tree from the stepped objects, in memory that is reserved. */
void carom_rebuild_resting(carom_world *world);

/* Makes room for a resting tree of that many nodes, with objects below index_limit, and for what queries need for that
 * many awake objects. */
bool carom_reserve_trees(carom_world *world, uint32_t resting_nodes, uint32_t awake, uint32_t layers,
                         uint32_t index_limit);

/* The same, for a tree that is yet to be built of that many resting objects. */
bool carom_reserve_rebuild(carom_world *world, uint32_t resting, uint32_t awake);

/* What a stepped object adds to the digest. */
uint64_t carom_hash_stepped(const carom_world *world, uint32_t index);

/* A snapshot in the host's memory, which is not counted among the world's bytes. */
typedef struct held_snapshot {
    host_link host;
    uint8_t *bytes;
    size_t size;
} held_snapshot;

/* False if out of memory. */
bool carom_hold_snapshot(const carom_world *world, held_snapshot *out);
void carom_release_snapshot(held_snapshot *snapshot);

/* Gives a world the objects, pairs and memory of another that has the same options, and destroys that one. */
void carom_world_take_over(carom_world *world, carom_world *other);

#endif
