/* Steps 4 to 6, for one column: sort it roughly along one axis, sweep it for candidates, and confirm those. */
#ifndef CAROM_BROADPHASE_SWEEP_H
#define CAROM_BROADPHASE_SWEEP_H

#include "plan.h"
#include <carom/pairs.h>

/* Followers that a box meets at once: the bits of a uint64_t. It is the same on every target, since it sets the order.
 */
enum { WINDOW = 64 };

/* A box's extent on one ruler, in bytes. The ends wrap around, and the size stops at 255. */
typedef struct code_planes {
    uint8_t *min, *max, *size;
} code_planes;

/* A column in the order of its buckets, each side by itself. */
typedef struct sorted_column {
    record *records;
    uint32_t count, front; /* all records, and those of the first side */
    uint32_t *starts;      /* where each bucket begins; the second side's buckets follow the first's */

    /* The followers of box i are the records from begins[i] up to ends[i]: those that begin within its buckets. Within
     * one side they begin at i + 1, and begins is not kept. */
    uint32_t *begins, *ends;
    code_planes codes[2];
} sorted_column;

typedef struct pair_output {
    carom_pair *pairs;
    size_t count, room;
    uint32_t second_id; /* the first id of the second side, or 0 if there is none */
    uint64_t candidates;
    bool full; /* a sweep stopped for lack of room */
} pair_output;

#endif
