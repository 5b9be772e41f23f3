/* The broadphase object: the memory that it keeps between calls, and the steps of one call. */
#ifndef CAROM_BROADPHASE_STATE_H
#define CAROM_BROADPHASE_STATE_H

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
    kernel_function *sphere_query; /* tests one large sphere against many, for the cell list */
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

/* Drops the boxes of each side that lie outside the bounds of the other, where a sample says that most do. */
bool carom_cull_sides(carom_broadphase *broadphase, pair_request *request);

/* Partitions the boxes on broadphase->top.grid. sample is as in carom_count_copies. False if memory was refused. */
bool carom_partition_boxes(carom_broadphase *broadphase, worker_team workers, const box_group *boxes,
                           const box_sample *sample);

/* Gives each task a run of the partition's cells, with about as many records as the others. */
void carom_share_columns(carom_broadphase *broadphase, worker_team workers);

/* How the tasks search their cells. search returns false if the scratch or the output was too small. */
typedef struct column_method {
    bool (*search)(const void *data, column_search *search, uint32_t cell);
    const void *data;
    column_search start; /* each task's first state */
} column_method;

carom_status carom_search_columns(carom_broadphase *broadphase, worker_team workers, const column_method *method,
                                  carom_broadphase_statistics *out);

#endif
