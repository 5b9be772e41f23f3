/* Lists of the objects that are in some state, with their bounds, in the world's scratch memory. */
#ifndef CAROM_WORLD_OBJECT_LIST_H
#define CAROM_WORLD_OBJECT_LIST_H

#include "../bvh/bulk_build.h"
#include "functions.h"
#include "objects.h"

typedef enum selection {
    SEARCHED,   /* those whose pairs the step in progress must find */
    IDLE,       /* the other awake ones */
    UNSEARCHED, /* all the others */
    AWAKE,
    RESTING
} selection;

CAROM_INLINE uint64_t selected_in(const page_flags *flags, selection which) {
    if (which == SEARCHED) return flags->searched & flags->live;
    if (which == IDLE) return flags->awake & ~flags->searched;
    if (which == UNSEARCHED) return (flags->awake | flags->resting) & ~flags->searched;
    return which == AWAKE ? flags->awake : flags->resting;
}

/* The scratch memory for a list of count objects, which is also enough to build a tree of them. */
uint64_t carom_list_bytes(uint32_t count, bool has_tags);

list_columns carom_list_columns(void *scratch, uint32_t count, bool has_tags);

/* A run of a list. */
typedef struct list_range {
    uint32_t first, count;
} list_range;

/* Fills a range with the edited objects of a selection, in the order of their indices. It may overwrite the next few.
 */
list_summary carom_list_objects(host_link *host, const object_table *table, selection which, bool wants_bounds,
                                list_columns list, list_range range);

/* How a tree gets the bounds of the stepped objects. */
CAROM_INLINE item_source stepped_items(const object_table *table) {
    return (item_source){stepped_records(table), sizeof(object_record), current_world_functions()->gather_bounds};
}

/* Where each layer's objects lie in a list. */
typedef struct layer_runs {
    uint32_t firsts[CAROM_LAYER_COUNT], counts[CAROM_LAYER_COUNT];
} layer_runs;

/* Lists the count stepped objects of a selection for a bulk build. The result points into the runs and the scratch. */
build_input carom_list_for_build(layer_runs *runs, const object_table *table, selection which, uint32_t count,
                                 void *scratch);

#endif
