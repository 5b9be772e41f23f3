/* Building full trees from nothing. */
#ifndef CAROM_WORLD_PACKING_H
#define CAROM_WORLD_PACKING_H

#include "roll.h"

/* The most nodes that count objects on those layers take. */
CAROM_INLINE uint32_t nodes_to_pack(uint32_t count, uint32_t layers) {
    return count ? count / (NODE_WIDTH - 1) + count_bits_slowly(layers) * (highest_bit(count) / 4 + 2) : 0;
}

/* Packs the valid ones of a selection's count objects, as of the last step, into the nodes from first on. Returns the
 * end of the nodes used. scratch has room for a roll. Each tree's nodes lie level by level, from the leaves up. */
uint32_t carom_pack_forest(forest *out, node *nodes, uint32_t first, const object_table *table, selection which,
                           uint32_t count, void *scratch);

#endif
