/* A forest that is built in bulk, and then changed in place one item at a time. */
#ifndef CAROM_BVH_DYNAMIC_TREE_H
#define CAROM_BVH_DYNAMIC_TREE_H

#include "../../containers/buffer.h"
#include "bulk_build.h"

/* A slot is a lane of a node: node * NODE_WIDTH + lane. */
#define NO_SLOT UINT32_MAX

typedef struct node_link {
    uint32_t parent; /* the slot that holds this node, or NO_SLOT for a root; in a free node, the next free one */
    uint32_t lanes;  /* a bit for each lane in use */
} node_link;

typedef struct dynamic_tree {
    forest trees;
    buffer nodes;
    buffer links;      /* one per node */
    buffer leaf_slots; /* for each item's index, the leaf slot that holds it, or NO_SLOT */
    uint32_t item_count, node_end, free_count, first_free, index_limit;
    uint32_t insertions; /* since the last build */
} dynamic_tree;

/* Makes room for that many nodes in all, and for items with indices below index_limit. On failure no tree has changed.
 */
bool carom_dynamic_tree_reserve(host_link *host, dynamic_tree *self, uint32_t nodes, uint32_t index_limit);

/* Replaces all trees. */
void carom_dynamic_tree_build(dynamic_tree *self, const build_input *input, uint32_t index_limit);

/* Whether a bulk build pays: many nodes are nearly empty, a tree is very high, or insertions have replaced the items
 * that the last build had put in order. */
bool carom_dynamic_tree_needs_rebuild(const dynamic_tree *self);

/* Whether there are enough nodes for an insertion. */
CAROM_INLINE bool has_room_to_insert(const dynamic_tree *self) {
    const size_t room = self->nodes.size / sizeof(node), link_room = self->links.size / sizeof(node_link);
    return (size_t)self->node_end + MAX_HEIGHT + 1 <= (room < link_room ? room : link_room);
}

/* False if the tree is too high to take the item. */
bool carom_dynamic_tree_insert(dynamic_tree *self, uint32_t layer, item_source source, uint32_t record);

void carom_dynamic_tree_remove(dynamic_tree *self, uint32_t layer, uint32_t record);

/* Gives every item its bounds and its owner's bits anew, and keeps the shape of the trees. It suits items that have all
 * moved by the same offset. */
void carom_dynamic_tree_refit(dynamic_tree *self, item_source source);

/* Empties an item's lane in any forest, which it finds by the item's bounds. False if it gave up, because very many
 * nodes hold those bounds. */
bool carom_forest_erase(const forest *in, node *nodes, item_source source, uint32_t record);

/* For assertions: the links, counts and heights agree, and each box holds all that lies below it. */
bool carom_dynamic_tree_is_sound(const dynamic_tree *self);

/* A copy is of the nodes in use, and then of each range of indices that the owner uses. Any other index must be
 * inserted before it is removed. */
void carom_dynamic_tree_copy(dynamic_tree *to, const dynamic_tree *from);
void carom_dynamic_tree_copy_items(dynamic_tree *to, const dynamic_tree *from, uint32_t first, uint32_t count);

void carom_dynamic_tree_release(host_link *host, dynamic_tree *self);

#endif
