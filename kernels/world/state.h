/* The world, and the stages of its step.
 *
 * A step first does all that can fail, and changes nothing that a later call could notice. Then it commits. */
#ifndef CAROM_WORLD_STATE_H
#define CAROM_WORLD_STATE_H

#include "../bvh/dynamic_tree.h"
#include "object_list.h"
#include "pairs.h"
#include "query_trees.h"
#include <carom/broadphase.h>

/* Bit b of row a is set if layers a and b collide. */
typedef struct layer_matrix {
    uint32_t rows[CAROM_LAYER_COUNT];
} layer_matrix;

/* What is left of the last successful step, beside the objects, their trees and their pairs. */
typedef struct step_summary {
    layer_matrix matrix;
    uint32_t awake, resting;
    uint32_t awake_layers; /* a bit for each layer that may have an awake object */
    uint32_t number;       /* wraps */
    uint64_t candidates;
} step_summary;

struct carom_world {
    host_link host;
    carom_broadphase *broadphase;
    buffer scratch; /* for one call at a time; always large enough for an object list of the awake objects */

    object_table objects;
    layer_matrix matrix;   /* as edited */
    uint32_t woken_layers; /* those whose resting objects a change of the matrix has marked as changed */
    dynamic_tree resting;
    query_trees *awake; /* the one thing that a query may change */
    world_pairs pairs;
    step_summary last;

    uint64_t (*now)(void *clock);
    void *clock;
    uint64_t prepare_ticks, find_ticks, events_ticks;
};

/* How many objects are in each state as a step begins. */
typedef struct object_counts {
    uint32_t searched, waking;
    uint32_t can_rest; /* and still unchanged */
} object_counts;

/* Walks each listed object through the trees of the layers that it collides with, among those whose bit is set. */
void carom_probe_trees(const carom_world *world, const object_list *list, const layer_matrix *matrix, uint32_t layers,
                       hit_visitor *visit, void *visitor);

/* Reactivates the resting pairs of the objects that wake. False if out of memory. */
bool carom_reactivate_pairs(carom_world *world, object_counts counts);

/* Lists the searched objects with their bounds, and then finds every pair that one of them has. */
typedef struct search_list {
    object_list objects;
    uint32_t order[CAROM_LAYER_COUNT]; /* of its layers, in which those that collide alike are neighbours */
} search_list;

uint64_t carom_search_bytes(const carom_world *world, object_counts counts); /* of scratch, for these two */
void carom_list_searched(carom_world *world, object_counts counts, search_list *out);
carom_status carom_find_pairs(carom_world *world, const search_list *list, object_counts counts, uint64_t *tested);

/* Narrow phase: drops candidates in the same group, then tests their true shapes. Writes the keys of those that touch,
 * and returns how many. */
uint32_t carom_keys_of_touching(const object_record *records, candidates *list, carom_pair *keys);

/* Which objects come to rest in this step, and how. */
typedef struct rest_plan {
    bool rebuilds;     /* all objects rest that can, and the trees are built again */
    uint32_t sleepers; /* else, at most this many are inserted */
    uint32_t spare_nodes;
} rest_plan;

/* Also reserves all that resting and the next queries need. False if out of memory. */
bool carom_plan_rest(carom_world *world, object_counts counts, rest_plan *out);

/* Commits the objects, and takes them out of and into the trees. */
void carom_commit_rest(carom_world *world, object_counts counts, rest_plan plan);

#endif
