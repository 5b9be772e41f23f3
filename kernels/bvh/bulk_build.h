/* Building full trees from nothing. */
#ifndef CAROM_BVH_BULK_BUILD_H
#define CAROM_BVH_BULK_BUILD_H

#include "tree.h"

/* The bytes of scratch that a build needs for each item. */
enum { BUILD_BYTES_PER_ITEM = 16 };

/* Tree t gets the counts[t] records whose indices begin at indices[firsts[t]], if bit t of trees is set. */
typedef struct build_input {
    item_source source;
    const uint32_t *indices, *firsts, *counts;
    uint32_t trees;
    void *scratch;
} build_input;

/* The most nodes that count items take, in the trees whose bits are set. */
CAROM_INLINE uint32_t nodes_to_build(uint32_t count, uint32_t trees) {
    return count ? count / (NODE_WIDTH - 1) + count_bits_slowly(trees) * (highest_bit(count) / 4 + 2) : 0;
}

/* Builds into the nodes from first on, and returns the end of those used. Each tree's nodes lie level by level, from
 * the leaves up. */
uint32_t carom_bulk_build(forest *out, node *nodes, uint32_t first, const build_input *input);

#endif
