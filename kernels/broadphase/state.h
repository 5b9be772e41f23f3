/* The broadphase object: the memory that it keeps between calls. */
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
    partition top;
    column_task tasks[]; /* one for each worker */
};

/* Leaves the pairs in the first task's buffer, and fills in the statistics from invalid to depth. */
carom_status carom_find_by_columns(carom_broadphase *broadphase, const box_group *boxes,
                                   carom_broadphase_statistics *out);

#endif
