/* Building a forest of full nodes from nothing, quickly, and in memory that is known beforehand. */
#ifndef CAROM_BVH_BULK_BUILD_H
#define CAROM_BVH_BULK_BUILD_H

#include "../tree.h"

/* The bytes of scratch that a build needs for each item. */
enum { BUILD_BYTES_PER_ITEM = 16 };

typedef enum build_effort {
    THOROUGH_BUILD,
    QUICK_BUILD,   /* for trees that last one frame: queries are a little slower */
    UNSORTED_BUILD /* for a few queries: the items stay in their order, so each query may look at them all */
} build_effort;

/* Layer l has the counts[l] records whose indices begin at indices[firsts[l]], if bit l of layers is set. */
typedef struct build_input {
    item_source source;
    const uint32_t *indices, *firsts, *counts;
    uint32_t layers;
    void *scratch;
    build_effort effort;
} build_input;

/* An owner may build the items of different layers into up to this many forests. */
enum { MOST_FORESTS = 4 };

/* The most nodes that count items on those layers take. */
CAROM_INLINE uint32_t nodes_to_build(uint32_t count, uint32_t layers) {
    if (count == 0) return 0;
    const uint32_t trees = min_u32(min_u32(count_bits_slowly(layers), MOST_FORESTS) * SIZE_CLASSES, count);
    return count / (NODE_WIDTH - 1) + trees * (highest_bit(count) / 3 + 1);
}

/* Builds into the nodes from first on, and returns the end of those used. */
uint32_t carom_bulk_build(forest *out, node *nodes, uint32_t first, const build_input *input);

/* Items whose bounds are gathered at once. */
enum { BUILD_BLOCK = 8 * NODE_WIDTH };

/* Puts up to a block of records into leaves, in the given order. layers[i] is the bit of record indices[i]'s layer.
 * Both arrays have room for a block. An invalid item's lane is left empty. */
void carom_fill_leaves(item_source source, uint32_t *indices, uint32_t *layers, uint32_t count, node *leaves);

#endif
