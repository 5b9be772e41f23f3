/* Step 1, the survey: what a small sample says about a group of boxes. A bad sample costs time, never an answer. */
#ifndef CAROM_BROADPHASE_SURVEY_H
#define CAROM_BROADPHASE_SURVEY_H

#include "record.h"

/* The most boxes in a sample. More give better plans, at a cost that grows with the square. */
enum { SAMPLE_LIMIT = 64 };

/* Valid boxes, half from each side. */
typedef struct box_sample {
    float min[3][SAMPLE_LIMIT], max[3][SAMPLE_LIMIT];
    uint32_t count;    /* a multiple of 16; 0 if no valid box was found */
    float valid_share; /* of the boxes drawn */
} box_sample;

typedef struct axis_survey {
    float origin, range; /* where nearly all centres lie; finite, and the range is positive */
    float size;          /* of a box on average, at most the range */
    float overlap;       /* the chance that two boxes overlap on this axis */
} axis_survey;

typedef struct survey {
    axis_survey axes[3];
    float clumping; /* how many times likelier an overlap is than if the boxes were spread evenly; at least 1 */
} survey;

/* Each salt draws other boxes, so that an unlucky sample does not come twice. */
void carom_draw_sample(const box_group *boxes, uint32_t salt, box_sample *out);
void carom_survey_sample(const box_sample *sample, survey *out);

#endif
