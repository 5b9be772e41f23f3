/* How the rows of trees run. A row's subject is its job. */
#ifndef BENCH_TREE_TRIAL_H
#define BENCH_TREE_TRIAL_H

#include "suites/trees.h"

/* What an iteration does. */
typedef enum tree_work {
    SINGLES,   /* asks each probe alone */
    ONE_BATCH, /* asks them all in one call */
    BATCHES_OF_16,
    BATCHES_OF_1,
    BUILD,
    MOVES /* moves props */
} tree_work;

typedef struct tree_job {
    const char *function;
    tree_work work;
    uint32_t scenes; /* a bit for each tree_variant. A user's mesh counts as the ball */
    tree_content content;
    tree_question question; /* for a build or for moves, the one that checks the tree */
    probe_pattern pattern;
    uint32_t probes;
    const char *title; /* NULL unless it is in the default run */
} tree_job;

/* The usual numbers of probes that are asked one by one. */
enum { RAYS = 128 * 128, SHAPES = 1024 };

/* The probes in one call of a batch; 0 if the job has no batches. */
static inline uint32_t call_size_of(const tree_job *job) {
    return job->work == ONE_BATCH ? job->probes : job->work == BATCHES_OF_16 ? 16 : job->work == BATCHES_OF_1 ? 1 : 0;
}

extern const trial_kind tree_asking, tree_building, tree_moving;

#endif
