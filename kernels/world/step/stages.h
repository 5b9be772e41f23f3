/* The four stages of a step, and the lists that each hands to the next. */
#ifndef CAROM_WORLD_STAGES_H
#define CAROM_WORLD_STAGES_H

#include "../state.h"

/* 1. Select. The objects whose pairs must be found again get their bit in lists.searched, as do those that were
 * removed. */
typedef struct selection {
    uint32_t searched; /* live objects that have their bit */
    uint32_t idle;     /* free objects that have none: they did not change, but a searched one may have met them */
    uint32_t changed_held;
    bool has_removed;
    bool searches_all; /* even the still objects */
    bool renews_holds; /* the search is for the pairs of fat boxes */
} selection;

/* False if out of memory. */
bool carom_select(carom_world *world, selection *out);

/* 2. Search. Finds each pair that a searched object is in, and leaves its key in found_pairs. If the holds are renewed,
 * those are the candidates to keep, and else the pairs that touch. */
typedef struct findings {
    uint32_t touching;   /* the keys in found_pairs, which after the test all touch, and */
    uint32_t parted;     /* those in lists.parted */
    uint64_t candidates; /* pairs that were tested, for the statistics */
} findings;

carom_status carom_search(carom_world *world, const selection *chosen, findings *out);

/* 3. Test. Tests the kept candidates. It adds those that begin to touch to found_pairs, and lists those that have
 * parted. False if out of memory. */
bool carom_test_candidates(carom_world *world, const selection *chosen, findings *found);

/* The narrow phase of edited objects, whose pairs are keys. A search runs it on what it finds, a block at a time, so
 * that no list of candidates grows with the square of the objects. */
narrow_phase carom_narrow_phase_of_objects(const object_table *table);

/* 4. Report. Works out which pairs enter and exit, and reserves the memory for them. The commit then applies them to
 * the pair set, and cannot fail. */
typedef struct report {
    const uint32_t *positions; /* of the pairs that were compared with the findings; NULL if all were, or none */
} report;

carom_status carom_prepare_report(carom_world *world, const selection *chosen, findings found, report *out);
void carom_commit_report(carom_world *world, report prepared);

#endif
