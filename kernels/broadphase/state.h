/* The broadphase object, and its two ways to find pairs. */
#ifndef CAROM_BROADPHASE_STATE_H
#define CAROM_BROADPHASE_STATE_H

#include "search.h"
#include <carom/broadphase.h>

/* A task's memory, and its share of the columns in the current call. */
typedef struct column_task {
    _Alignas(CACHE_LINE) column_search search;
    buffer scratch, pairs; /* the first task's pairs are the result, to which the others' are appended */
    uint32_t next_cell, end_cell;
    uint64_t wanted_scratch; /* when it stopped */
    size_t known_pairs;      /* found so far, with those of a column that it could not finish */
    size_t offset;           /* of its pairs in the result */
} column_task;

struct carom_broadphase {
    host_link host;
    carom_broadphase_statistics statistics;
    buffer cursors, records;
    partition top;
    column_task tasks[]; /* one for each worker */
};

/* Both leave the pairs in the first task's buffer, and fill in the statistics from invalid to depth. */
carom_status carom_find_by_columns(carom_broadphase *broadphase, const box_group *boxes,
                                   carom_broadphase_statistics *out);
carom_status carom_find_by_all_pairs(carom_broadphase *broadphase, const box_group *boxes, bool between,
                                     carom_broadphase_statistics *out);

#endif
