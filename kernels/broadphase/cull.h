/* Culling, for the pairs between two sets: a box outside the bounds of the other set needs no partition. */
#ifndef CAROM_BROADPHASE_CULL_H
#define CAROM_BROADPHASE_CULL_H

#include "record.h"

/* A run of boxes for a target to bound, or to select from. */
typedef struct cull_job {
    const box_list *list;
    uint32_t begin, end;
    carom_aabb bounds; /* written by bounding, and read by selecting */
    uint32_t *indices; /* of the valid boxes that overlap the bounds; it has room for PADDING more than the run */
    uint32_t valid, selected;
} cull_job;

#endif
