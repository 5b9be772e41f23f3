/* Lists of the objects that are in some state, and the scratch memory that holds such a list with its bounds. */
#ifndef CAROM_WORLD_OBJECT_LIST_H
#define CAROM_WORLD_OBJECT_LIST_H

#include "../bvh/bulk_build.h"
#include "functions.h"
#include "objects.h"

typedef enum selection {
    SEARCHED,    /* those whose pairs the next step must find, as edited */
    WAKING,      /* those that rested at the last step, and have been edited or removed since */
    UNDISTURBED, /* the other resting ones */
    AWAKE,
    RESTING
} selection;

CAROM_INLINE uint64_t selected_in(const page_flags *flags, selection which) {
    if (which == SEARCHED) return (flags->awake | flags->changed) & flags->live;
    if (which == WAKING) return flags->resting & flags->changed;
    if (which == UNDISTURBED) return flags->resting & ~flags->changed;
    return which == AWAKE ? flags->awake : flags->resting;
}

/* Selected objects, layer by layer. */
typedef struct object_list {
    uint32_t *handles; /* indices, until their bounds are gathered */
    box_columns bounds;
    uint32_t count;
    uint32_t layers; /* a bit for each that is there */
    uint32_t firsts[CAROM_LAYER_COUNT], counts[CAROM_LAYER_COUNT];
    bool is_flat; /* all are 2D; known once the bounds are */
} object_list;

/* The scratch memory for an object list of count objects. */
uint64_t carom_list_bytes(uint32_t count);

/* Lists the count objects of a selection, in the order of their indices, and counts each layer's. */
void carom_list_collect(object_list *list, const object_table *table, selection which, uint32_t count, void *scratch);

/* Groups the list by layer, in the given order of the layers that are there; NULL for ascending. */
void carom_list_group(object_list *list, const uint32_t *order);

void carom_list_gather(object_list *list, const object_record *records);

/* How a tree gets the bounds of the objects, as of the last step. */
CAROM_INLINE item_source stepped_items(const object_table *table) {
    return (item_source){stepped_records(table), sizeof(object_record), current_world_functions()->gather_bounds};
}

/* Lists a selection for a bulk build of one tree per layer. The result points into the list and the scratch. */
build_input carom_list_for_build(object_list *list, const object_table *table, selection which, uint32_t count,
                                 void *scratch);

#endif
