/* Steps 4 to 6, for one column: sort it roughly along one axis, sweep it for candidates, and confirm them. This is
 * sort and sweep (Ericson, Real-Time Collision Detection), with buckets in place of a full sort. */
#ifndef CAROM_BROADPHASE_SWEEP_H
#define CAROM_BROADPHASE_SWEEP_H

#include "plan.h"
#include <carom/pairs.h>

/* The boxes that one box is tested against at once: the bits of a uint64_t. It is the same on every target, since it
 * sets the order of the pairs. */
enum { WINDOW = 64 };

/* The extents of boxes on one axis, a byte each. min and max wrap around, and size stops at 255. */
typedef struct quantized_bounds {
    uint8_t *min, *max, *size;
} quantized_bounds;

/* A column in the order of its buckets, each side by itself. */
typedef struct sorted_column {
    record *records;
    uint32_t count, front; /* all records, and those of the first side */
    uint32_t *starts;      /* where each bucket begins; the second side's buckets follow the first's */

    /* The scan range of box i is the records from begins[i] up to ends[i]: the later boxes that begin within its
     * buckets. In a column with one side it begins at i + 1, and begins is NULL. */
    uint32_t *begins, *ends;
    quantized_bounds quantized[2];
} sorted_column;

typedef struct pair_output {
    carom_pair *pairs;
    size_t count, room;
    uint32_t second_id; /* the first id of the second side, or 0 if there is none */
    uint64_t candidates;
    bool full; /* a sweep stopped for lack of room */
} pair_output;

#endif
