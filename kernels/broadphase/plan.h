/* Step 2, the plan: chooses from a sample's statistics how to cut a group into columns, and how to sweep a column. */
#ifndef CAROM_BROADPHASE_PLAN_H
#define CAROM_BROADPHASE_PLAN_H

#include "sample.h"

/* The most slabs, and the fewest boxes that are worth one. */
enum { SLAB_LIMIT = SAMPLE_LIMIT, FEWEST_IN_SLAB = 64 };

/* Shells are slabs along a further axis: the distance from a centre, measured along whichever of x, y and z makes it
 * longest. Boxes that overlap share a point, so their ranges of distance overlap too. Each level of partition has its
 * own centre, and so its own axis and bit of record.continued: SHELL_AXIS + depth. */
enum { SHELL_AXIS = 3 };

/* Cuts two axes into cells. The outer cells reach to infinity. */
typedef struct cell_grid {
    quantizer quantizers[2]; /* their steps are cells */
    uint32_t cells[2];       /* on each of those axes, u and v; cell (u, v) has the number u * cells[1] + v */

    /* With slabs, the first axis is cut at these rising coordinates and the second is not cut. */
    bool slabs;
    float cuts[SLAB_LIMIT];
    float center[3]; /* of shells */

    float share; /* of the group's boxes that a column should get */
} cell_grid;

CAROM_INLINE uint32_t cell_count(const cell_grid *grid) { return grid->cells[0] * grid->cells[1]; }

/* Chooses the uniform grid that makes the group quickest to search. overhead is the cost of partitioning at all, for
 * each box and in the cost model's unit. The grid has one cell if no partition pays for that. */
void carom_plan_grid(const sample_stats *stats, const box_group *boxes, float valid_share, float overhead,
                     cell_grid *out);

/* Chooses slabs for a group that a uniform grid cannot split. There is one slab if no cut helps. */
void carom_plan_slabs(const box_sample *sample, uint32_t boxes, cell_grid *out);

/* Chooses shells, if the boxes shrink and crowd toward one point. Otherwise it returns false and leaves out as it was.
 */
bool carom_plan_shells(const box_sample *sample, const sample_stats *stats, uint32_t boxes, uint32_t depth,
                       cell_grid *out);

/* Halves the cells on each axis. */
void carom_coarsen_grid(cell_grid *grid);

/* What a group's statistics imply about one of its columns. */
sample_stats carom_stats_of_cell(const sample_stats *whole, const cell_grid *grid, uint32_t cell);

typedef struct sweep_plan {
    quantizer along; /* its steps are buckets */
    uint32_t buckets;
    quantizer across[2]; /* their steps, modulo 256, are a box's quantized bounds */
} sweep_plan;

/* The most buckets for each box. More sort a clumped column better, and take longer to clear and sum. */
enum { BUCKETS_PER_BOX = 3 };

sweep_plan carom_plan_sweep(const sample_stats *stats, uint32_t boxes);

#endif
