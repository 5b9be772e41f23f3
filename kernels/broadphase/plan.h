/* Step 2, the plan: from a survey, how to cut a group into columns, or how to sweep it. */
#ifndef CAROM_BROADPHASE_PLAN_H
#define CAROM_BROADPHASE_PLAN_H

#include "survey.h"

enum { SLAB_LIMIT = SAMPLE_LIMIT };

/* Cuts two axes into cells. The outer cells reach to infinity. */
typedef struct cell_grid {
    ruler rulers[2];   /* whose marks are cells */
    uint32_t cells[2]; /* on each of those axes, u and v; cell (u, v) has the number u * cells[1] + v */

    /* Slabs: the first axis is cut at these rising coordinates and not by its ruler, and the second is not cut. */
    bool slabs;
    float cuts[SLAB_LIMIT];

    float share; /* of the group's boxes that a column should get */
} cell_grid;

CAROM_INLINE uint32_t cell_count(const cell_grid *grid) { return grid->cells[0] * grid->cells[1]; }

/* The even grid that makes the group quickest to search. A partition costs as much as sweeping price copies of every
 * box, so it may have one cell. */
void carom_plan_grid(const survey *found, const box_group *boxes, float valid_share, float price, cell_grid *out);

/* For groups that even cells cannot split. One slab, if no cut helps. */
void carom_plan_slabs(const box_sample *sample, uint32_t boxes, cell_grid *out);

/* Halves the cells on each axis. */
void carom_coarsen_grid(cell_grid *grid);

/* What a group's survey implies about one of its columns. */
survey carom_survey_cell(const survey *whole, const cell_grid *grid, uint32_t cell);

typedef struct sweep_plan {
    ruler along; /* whose marks are buckets */
    uint32_t buckets;
    ruler codes[2]; /* whose marks, modulo 256, are a box's codes */
} sweep_plan;

/* The most buckets for each box. More sort a clumped column better, and take longer to clear and sum. */
enum { BUCKETS_PER_BOX = 3 };

sweep_plan carom_plan_sweep(const survey *found, uint32_t boxes);

#endif
