/* Steps 4 to 6, for one column: sort it roughly along one axis, sweep it for candidates, and confirm them. This is
 * sort and sweep (Ericson, Real-Time Collision Detection), with buckets in place of a full sort. */
#ifndef CAROM_BROADPHASE_SWEEP_H
#define CAROM_BROADPHASE_SWEEP_H

#include "output.h"
#include "plan.h"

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
    record_form form;
    uint32_t count, front; /* all records, and those of the first side */
    uint32_t *starts;      /* where each bucket begins; the second side's buckets follow the first's */

    /* The scan range of box i is the records from begins[i] up to ends[i]: the later boxes that begin within its
     * buckets. In a column with one side it begins at i + 1, and begins is NULL. */
    uint32_t *begins, *ends;
    quantized_bounds quantized[2];
} sorted_column;

/* Boxes that the sweep takes at once. More spread the cost of starting each loop further, and take more stack. */
enum { SWEEP_BATCH = 128 };

/* Record boxes[i] may touch record firsts[i] + k for each set bit k of masks[i], which is not 0. A batch adds up to
 * two entries for each box, to the fewer than SWEEP_BATCH entries that were left. */
enum { CANDIDATE_ROOM = 3 * SWEEP_BATCH + PADDING };
typedef struct candidate_queue {
    _Alignas(CACHE_LINE) uint32_t boxes[CANDIDATE_ROOM], firsts[CANDIDATE_ROOM], masks[CANDIDATE_ROOM];
    uint32_t count;
} candidate_queue;

/* Record boxes[i] has yet to be tested against the records from begins[i] up to ends[i]. */
typedef struct sweep_batch {
    _Alignas(CACHE_LINE) uint32_t boxes[SWEEP_BATCH + PADDING], begins[SWEEP_BATCH + PADDING],
        ends[SWEEP_BATCH + PADDING];
    uint32_t masks[2][SWEEP_BATCH + PADDING]; /* the candidates in each half of the window */
    uint32_t count;
    uint32_t singles; /* the entries from here on form bundles */
} sweep_batch;

typedef struct sweep_workspace {
    sweep_batch batch;
    candidate_queue queue;
    _Alignas(CACHE_LINE) uint32_t offsets[2][CANDIDATE_ROOM]; /* of each candidate's two records, and then their ids */
} sweep_workspace;

#endif
