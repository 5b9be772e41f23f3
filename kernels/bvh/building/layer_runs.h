/* Making the input of a bulk build from a list of box rows. */
#ifndef CAROM_BVH_LAYER_RUNS_H
#define CAROM_BVH_LAYER_RUNS_H

#include "../../broadphase/filter.h"
#include "../../containers/tasks.h"
#include "bulk_build.h"

/* The scratch that a list of count rows and its build take. */
CAROM_INLINE uint64_t build_scratch_bytes(uint32_t count) {
    return whole_lines((uint64_t)count * sizeof(uint32_t)) + (uint64_t)count * BUILD_BYTES_PER_ITEM;
}

/* Where each layer's rows lie in a list. */
typedef struct layer_runs {
    uint32_t firsts[TREE_LAYERS], counts[TREE_LAYERS];
} layer_runs;

/* The scratch begins with the indices of count rows, whose layers are among layers_used. The result points into it and
 * into the runs. */
build_input carom_group_by_layer(layer_runs *runs, item_source rows, uint32_t layers_used, void *scratch,
                                 uint32_t count);

#endif
