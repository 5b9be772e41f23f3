/* The broadphase object: the memory that it keeps between calls, and the steps of one call. */
#ifndef CAROM_BROADPHASE_STATE_H
#define CAROM_BROADPHASE_STATE_H

#include "../containers/tasks.h"
#include "search.h"
#include <carom/broadphase.h>

/* A task's memory, and its share of the columns in the current call. */
typedef struct column_task {
    _Alignas(CACHE_LINE) column_search search;
    buffer scratch, pairs; /* the first task's pairs are the result, to which the others' are appended */
    uint32_t next_cell, end_cell;
    uint64_t wanted_scratch; /* the bytes that it needed, if it stopped for lack of scratch */
    size_t known_pairs;      /* found so far, counting an unfinished column */
    size_t offset;           /* of its pairs in the result */
} column_task;

struct carom_broadphase {
    host_link host;
    carom_broadphase_statistics statistics;
    buffer cursors, records;
    buffer shapes;        /* for find_touching: the shapes' bounds and packed fields, or the cell list */
    buffer culled[SIDES]; /* the records of a side that are near the other side */
    partition top;
    column_task tasks[]; /* one for each worker */
};

/* One call. */
typedef struct pair_request {
    box_group boxes;
    bool between;
    const narrow_phase *narrow;    /* NULL if the boxes are the true shapes */
    all_pairs_function *all_pairs; /* the test of the true shapes for small sets, or NULL */
    const shape_view *spheres;     /* for the cell list, */
    kernel_function *sphere_query; /* which tests one large sphere against many with this */
    worker_team workers;
    uint64_t spent; /* bytes of scratch that the call has taken besides its partition */

    /* invalid begins as the number of boxes, and each step subtracts the valid boxes that it has dealt with. */
    carom_broadphase_statistics statistics;
} pair_request;

/* A call is started, which checks its size and enters the library, and is then finished with its status. */
carom_status carom_start_request(carom_broadphase *broadphase, pair_request *request);
carom_status carom_finish_request(carom_broadphase *broadphase, const pair_request *request, carom_status status,
                                  carom_pairs *out);

/* These leave the pairs in the first task's buffer. The cell list returns CAROM_UNSUPPORTED if it does not suit the
 * spheres, and carom_run_request serves any request. */
carom_status carom_run_request(carom_broadphase *broadphase, pair_request *request);
carom_status carom_find_by_cell_list(carom_broadphase *broadphase, pair_request *request);

/* Gives back the memory of the tasks' pairs. */
void carom_release_pairs(host_link *host, carom_broadphase *broadphase);

/* Drops the boxes of each side that lie outside the bounds of the other, where a sample says that most do. */
bool carom_cull_sides(carom_broadphase *broadphase, pair_request *request);

/* Partitions the boxes on broadphase->top.grid. sample is as in carom_count_copies. False if memory was refused. */
bool carom_partition_boxes(carom_broadphase *broadphase, worker_team workers, const box_group *boxes,
                           const box_sample *sample);

/* Gives each task a run of the partition's cells, with about as many records as the others. */
void carom_share_columns(carom_broadphase *broadphase, worker_team workers);

/* Plans a grid for the boxes, partitions them, and shares the columns. False if memory was refused. */
bool carom_cut_into_columns(carom_broadphase *broadphase, worker_team workers, const box_group *boxes);

/* Bytes of records and of one task's scratch, for each box and besides. With the eighth that buffers take for slack,
 * and the cursors, it stays under 256. */
enum { BUDGET_PER_BOX = 220, BUDGET_BASE = 16384 };

/* The scratch that a task may take in a call for that many boxes, which has spent some bytes besides its partition. */
CAROM_INLINE uint64_t scratch_budget(const partition *top, uint64_t boxes, uint64_t spent) {
    spent += (uint64_t)top->copies * sizeof(record);
    CAROM_ASSERT(spent <= BUDGET_PER_BOX * boxes + BUDGET_BASE);
    return BUDGET_PER_BOX * boxes + BUDGET_BASE - spent;
}

/* How the tasks search their cells. */
typedef struct column_method {
    cell_function *search;
    const void *data;
    column_search start; /* each task's first state */
    size_t max_pairs;
} column_method;

/* What the tasks have done, added up. */
typedef struct search_totals {
    uint64_t pairs, columns, copies, candidates, allowed, rejected;
    uint32_t depth;
} search_totals;

/* Runs the tasks, and adds to the totals. The new pairs follow those that the totals already count. */
carom_status carom_search_columns(carom_broadphase *broadphase, worker_team workers, const column_method *method,
                                  search_totals *totals);

/* The same for a call, whose statistics it completes. */
carom_status carom_search_for_request(carom_broadphase *broadphase, pair_request *request, cell_function *search,
                                      const void *data, column_search start);

#endif
