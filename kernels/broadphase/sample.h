/* Step 1, the sample: estimates the range, size and crowding of a group of boxes from a few of them. A bad sample
 * costs time, never an answer. */
#ifndef CAROM_BROADPHASE_SAMPLE_H
#define CAROM_BROADPHASE_SAMPLE_H

#include "record.h"
#include <carom/aabbs.h>

/* The most boxes in a sample. More give better plans, at a cost that grows with the square. */
enum { SAMPLE_LIMIT = 64 };

/* Valid boxes, half from each side. */
typedef struct box_sample {
    float min[3][SAMPLE_LIMIT], max[3][SAMPLE_LIMIT];
    uint32_t count;    /* a multiple of 16; 0 if no valid box was found */
    float valid_share; /* of the boxes drawn */
} box_sample;

typedef struct axis_stats {
    float origin, range; /* where nearly all centres lie; finite, and the range is positive */
    float size;          /* of a box on average, at most the range */
    float overlap;       /* the chance that two boxes overlap on this axis */

    /* If the boxes fill the cells of a lattice but for thin gaps, as tiles, bricks and voxels may: its pitch, and the
     * middle of one gap. Otherwise the pitch is 0. */
    float pitch, gap_middle;
} axis_stats;

typedef struct sample_stats {
    axis_stats axes[3];
    float clumping; /* how many times likelier an overlap is than if the boxes were spread evenly; at least 1 */
} sample_stats;

/* Writes the bounds of one shape of a list, and returns whether the shape is valid. A sphere's bounds are rounded to
 * nearest, which keeps order and so loses no pair. */
bool carom_read_bounds(const box_list *list, uint32_t index, carom_aabb *out);

/* Each salt draws other boxes, so that an unlucky sample does not come twice. */
void carom_draw_sample(const box_group *boxes, uint32_t salt, box_sample *out);
void carom_measure_sample(const box_sample *sample, sample_stats *out);

#endif
