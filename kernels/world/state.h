/* The world, and the stages of its step.
 *
 * A step first does all that can fail, and changes nothing that a later call could notice. Then it commits. */
#ifndef CAROM_WORLD_STATE_H
#define CAROM_WORLD_STATE_H

#include "awake_trees.h"
#include "contacts.h"
#include "grove.h"
#include <carom/broadphase.h>

/* Bit b of row a is set if layers a and b collide. */
typedef struct layer_matrix {
    uint32_t rows[CAROM_LAYER_COUNT];
} layer_matrix;

/* What is left of the last successful step, beside the objects, their trees and their contacts. */
typedef struct step_summary {
    layer_matrix matrix;
    uint32_t awake, resting;
    uint32_t number; /* wraps */
    uint64_t candidates;
} step_summary;

struct carom_world {
    host_link host;
    carom_broadphase *broadphase;
    buffer scratch; /* for one call at a time; always large enough for a roll of the awake objects */

    object_table objects;
    layer_matrix matrix;    /* as edited */
    uint32_t roused_layers; /* those whose resting objects a change of the matrix has marked as changed */
    grove resting;
    awake_trees *awake; /* the one thing that a query may change */
    contact_list contacts;
    step_summary last;

    uint64_t (*now)(void *clock);
    void *clock;
    uint64_t prepare_ticks, find_ticks, events_ticks;
};

/* How many objects are in each state as a step begins. */
typedef struct census {
    uint32_t searched, waking;
    uint32_t drowsy; /* and still unchanged */
} census;

/* Walks each listed object through the trees of the layers that it collides with, among those whose bit is set. */
void carom_probe_trees(const carom_world *world, const roll *list, const layer_matrix *matrix, uint32_t layers,
                       hit_visitor *visit, void *visitor);

/* Recalls the resting pairs of the objects that wake. False if out of memory. */
bool carom_recall_contacts(carom_world *world, census counts);

/* Lists the searched objects with their bounds, and then confirms every contact that one of them has. */
typedef struct search_list {
    roll objects;
    uint32_t order[CAROM_LAYER_COUNT]; /* of its layers, in which those that collide alike are neighbours */
} search_list;

uint64_t carom_search_bytes(const carom_world *world, census counts); /* of scratch, for these two */
void carom_list_searched(carom_world *world, census counts, search_list *out);
carom_status carom_find_contacts(carom_world *world, const search_list *list, census counts, uint64_t *tested);

/* Of candidates whose bounds overlap, those touch that share no group and whose true shapes do. Writes their keys, and
 * returns how many. */
uint32_t carom_keys_of_touching(const object_record *records, candidates *list, carom_pair *keys);

/* Which objects come to rest in this step, and how. */
typedef struct rest_plan {
    bool packs;        /* all drowsy objects rest, and the trees are built again */
    uint32_t sleepers; /* else, at most this many are inserted */
    uint32_t spare_nodes;
} rest_plan;

/* Also reserves all that resting and the next queries need. False if out of memory. */
bool carom_plan_rest(carom_world *world, census counts, rest_plan *out);

/* Commits the objects, and takes them out of and into the trees. */
void carom_commit_rest(carom_world *world, census counts, rest_plan plan);

#endif
