/* Step 3, the partition: each valid box is copied into the column of every cell that it touches. The copies are counted
 * first, which checks the plan against all the boxes, and gives each column its place. */
#ifndef CAROM_BROADPHASE_PARTITION_H
#define CAROM_BROADPHASE_PARTITION_H

#include "../containers/buffer.h"
#include "functions.h"
#include "plan.h"

/* Boxes placed at once. It sets the order within a column, so tasks share out whole blocks. More take more stack. */
enum { PARTITION_BLOCK = 192 };

/* Where a task's share of count boxes begins. Task `tasks` begins at the end. */
CAROM_INLINE uint32_t start_of_share(uint32_t count, uint32_t task, uint32_t tasks) {
    const uint64_t blocks = (count + PARTITION_BLOCK - 1) / PARTITION_BLOCK;
    return min_u32((uint32_t)(blocks * task / tasks) * PARTITION_BLOCK, count);
}

/* A run of blocks for a target to count, or to copy. */
typedef struct partition_job {
    const box_list *list;
    uint32_t begin, end;
    const cell_grid *grid;
    uint32_t *cursors;      /* one for each cell number; it rises with each copy */
    uint32_t *histogram;    /* scratch for counting: four for each cell, and four more */
    record *records;        /* NULL to count only */
    uint32_t limit;         /* counting stops once there are more copies */
    uint32_t valid, copies; /* added to */
} partition_job;

/* The threads that share a pass, and the target that they run. */
typedef struct worker_team {
    const broadphase_functions *functions;
    host_link *host; /* NULL inside a task */
    uint32_t tasks;  /* 1 without a host */
} worker_team;

typedef struct partition {
    sample_stats stats;
    cell_grid grid;
    uint32_t *cursors; /* for each task, the cursors of each side and then its histogram */
    uint32_t sides, tasks;
    uint32_t valid, copies, largest; /* boxes, records, and the most records in a column */
    float work;                      /* pairs within the columns, as a share of the pairs within the group */
    record *records;
} partition;

/* Room for the cursors of any grid that may come of the one planned. */
size_t carom_cursor_bytes(const cell_grid *grid, const box_group *boxes, uint32_t tasks);

/* Counts the copies on split->grid. It coarsens the grid, or replaces it with slabs, if the counts call for that.
 * Without a sample it makes no slabs. */
void carom_count_copies(worker_team workers, const box_group *boxes, const box_sample *sample, partition *split);

/* split->records must have record_bytes(split->copies). */
void carom_make_copies(worker_team workers, const box_group *boxes, partition *split);

/* Valid once the copies are made. */
column carom_column_of(const partition *split, uint32_t cell);

#endif
