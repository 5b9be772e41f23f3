/* Runs a query on each tree of the layers that it asks for. */
#ifndef CAROM_WORLD_FOR_EACH_TREE_H
#define CAROM_WORLD_FOR_EACH_TREE_H

#include "functions.h"
#include "state.h"

/* Returns false to stop. */
typedef bool tree_visitor(void *query, const node *nodes, tree in);

/* Shows the awake objects of those layers as leaves that are made on the spot. */
void carom_scan_awake_objects(const carom_world *world, uint32_t layers, tree_visitor *visit, void *query);

CAROM_INLINE bool for_each_tree_of(const carom_world *world, const forest *trees, uint32_t layers, tree_visitor *visit,
                                   void *query) {
    for (uint32_t left = layers & trees->used; left; left &= left - 1)
        if (!visit(query, world->resting.nodes.data, trees->trees[lowest_bit(left)])) return false;
    return true;
}

/* Expects the default floating-point mode. */
CAROM_INLINE void for_each_tree(const carom_world *world, uint32_t layers, tree_visitor *visit, void *query) {
    if (!for_each_tree_of(world, &world->resting.trees, layers, visit, query) || world->last.awake == 0) return;
    const forest *const awake = carom_query_trees_get(world);
    if (awake)
        for_each_tree_of(world, awake, layers, visit, query);
    else
        carom_scan_awake_objects(world, layers, visit, query);
}

CAROM_INLINE uint32_t stepped_id(const carom_world *world, uint32_t handle) {
    return ((const uint32_t *)world->objects.stepped_ids.data)[index_of(handle)];
}

CAROM_INLINE const float *stepped_shape(const carom_world *world, uint32_t handle) {
    return stepped_records(&world->objects)[index_of(handle)].shape;
}

#endif
