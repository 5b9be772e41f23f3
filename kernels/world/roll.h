/* Lists of the objects that are in some state, and the scratch memory that holds such a list with its bounds. */
#ifndef CAROM_WORLD_ROLL_H
#define CAROM_WORLD_ROLL_H

#include "functions.h"
#include "objects.h"

typedef enum selection {
    SEARCHED,    /* those whose pairs the next step must find, as edited */
    WAKING,      /* those that rested at the last step, and have been edited or removed since */
    UNDISTURBED, /* the other resting ones */
    AWAKE,
    RESTING
} selection;

CAROM_INLINE uint64_t selected_in(const page *flags, selection which) {
    if (which == SEARCHED) return (flags->awake | flags->changed) & flags->live;
    if (which == WAKING) return flags->resting & flags->changed;
    if (which == UNDISTURBED) return flags->resting & ~flags->changed;
    return which == AWAKE ? flags->awake : flags->resting;
}

/* Selected objects, layer by layer. */
typedef struct roll {
    uint32_t *handles; /* places, until their bounds are gathered */
    box_columns bounds;
    uint32_t count;
    uint32_t layers; /* a bit for each that is there */
    uint32_t firsts[CAROM_LAYER_COUNT], counts[CAROM_LAYER_COUNT];
    bool is_flat; /* all are 2D; known once the bounds are */
} roll;

/* The scratch memory for a roll of count objects. */
uint64_t carom_roll_bytes(uint32_t count);

/* Lists the count objects of a selection, in the order of their places, and counts each layer's. */
void carom_roll_call(roll *list, const object_table *table, selection which, uint32_t count, void *scratch);

/* Groups the list by layer, in the given order of the layers that are there; NULL for ascending. */
void carom_roll_group(roll *list, const uint32_t *order);

void carom_roll_gather(roll *list, const object_record *records);

#endif
