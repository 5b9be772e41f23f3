/* The search of one step, which finds every pair that a searched object has. search.c plans it, sweeps.c brings listed
 * objects together by the broadphase, and probes.c takes them through the resting tree. */
#ifndef CAROM_WORLD_SEARCH_H
#define CAROM_WORLD_SEARCH_H

#include "state.h"

typedef struct pair_search {
    carom_world *world;
    list_columns list; /* the searched objects, and then perhaps others; it has tags if any two may not pair */
    uint32_t searched;
    bool has_bounds; /* else all are spheres, and the list has their true shapes */
    bool is_flat;
    bool is_plain_run; /* the objects' keys count up from the first, and none has a group or needs an exact test */
    carom_status status;
    uint64_t tested;
} pair_search;

/* The most candidates that one call of the broadphase may find, or all probes together. */
uint32_t carom_candidate_limit(const host_link *host);

/* How many candidates it is worth finding for that many objects, if most may be of objects that cannot pair. */
uint32_t carom_candidate_budget(const carom_world *world, uint32_t objects);

/* Gives the keys of some candidates to the join, and checks the limit on pairs. */
void carom_add_candidates(pair_search *self, key_list candidates_found);

/* Finds the pairs between two ranges of the list, or within one that is given twice. It may reorder each. */
void carom_sweep_ranges(pair_search *self, list_range a, list_range b);

/* Finds the searched objects' pairs in one sweep of a whole list that has no tags. It gives up, and returns false, if
 * there are too many candidates, which may all be among the other objects. */
bool carom_try_one_sweep(pair_search *self, list_range all);

/* Finds the pairs between the searched objects and the resting ones. It gives up, and returns false, if masks reject so
 * many candidates that a sweep would be quicker. */
bool carom_probe_resting(pair_search *self);

#endif
