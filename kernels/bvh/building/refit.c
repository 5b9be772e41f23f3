/* Two changes that keep the shape of a forest: refitting it to items that have moved, and erasing one item. */
#include "dynamic_tree.h"

/* An erasure that has looked into this many nodes gives up. */
enum { MOST_VISITS = 128 };

enum { LEAF_ITEMS = NODE_WIDTH * NODE_WIDTH }; /* below one node */

/* Gathers the items of up to a node's leaves together, so that their cache misses overlap. */
static void refit_leaves(node *const *leaves, uint32_t leaf_count, item_source source) {
    uint32_t items[LEAF_ITEMS], count = 0;
    float bounds[BOX_FIELDS * LEAF_ITEMS];
    for (uint32_t leaf = 0; leaf < leaf_count; leaf++) {
        for (uint32_t lane = 0; lane < NODE_WIDTH; lane++) {
            if (!leaves[leaf]->layers[lane]) continue;
            items[count] = leaves[leaf]->children[lane] & ITEM_INDEX_MASK;
            prefetch_ahead(source.records, source.record_size * items[count++]);
        }
    }
    source.gather_bounds(source.records, items, count, (box_columns){bounds, LEAF_ITEMS});
    for (uint32_t leaf = 0, at = 0; leaf < leaf_count; leaf++) {
        for (uint32_t lane = 0; lane < NODE_WIDTH; lane++) {
            if (!leaves[leaf]->layers[lane]) continue;
            const carom_aabb box = box_in_columns(bounds, LEAF_ITEMS, at);
            if (!isnan(box.min[X])) set_box_in_lane(leaves[leaf], lane, box);
            leaves[leaf]->children[lane] = items[at++];
        }
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void refit_below(node *nodes, node *parent, uint32_t height, item_source source) {
    node *children[NODE_WIDTH] = {parent};
    uint32_t count = height == 1;
    for (uint32_t lane = 0; lane < NODE_WIDTH && height > 1; lane++)
        if (parent->layers[lane]) children[count++] = &nodes[position_of(parent->children[lane])];
    if (height <= 2) refit_leaves(children, count, source);
    for (uint32_t k = 0; k < count && height > 2; k++)
        refit_below(nodes, children[k], height - 1, source);
    for (uint32_t lane = 0, k = 0; lane < NODE_WIDTH && height > 1; lane++)
        if (parent->layers[lane]) carom_summarize_child(parent, lane, children[k++]);
}

void carom_dynamic_tree_refit(dynamic_tree *self, item_source source) {
    node *const nodes = self->nodes.data;
    for (uint32_t left = self->trees.classes; left; left &= left - 1) {
        const tree own = self->trees.trees[lowest_bit(left)];
        refit_below(nodes, &nodes[position_of(own.root)], own.height, source);
    }
    carom_measure_forest(&self->trees, nodes, self->item_count);
}

typedef struct erasure {
    node *nodes;
    carom_aabb box;
    uint32_t record, visits_left;
} erasure;

/* Returns whether the search is over. */
static bool erase_below(erasure *self, uint32_t reference) { /* NOLINT(misc-no-recursion) */
    node *const in = &self->nodes[position_of(reference)];
    if (--self->visits_left == 0) return true;
    for (uint32_t lane = 0; lane < NODE_WIDTH; lane++) {
        if (!in->layers[lane]) continue;
        if (reference & IS_LEAF) {
            if ((in->children[lane] & ITEM_INDEX_MASK) != self->record) continue;
            clear_lanes(in, lane, lane + 1);
            return true;
        }
        bool holds = true;
        for (uint32_t k = 0; k < 3; k++)
            holds &= (in->bounds[BOX_MIN + k][lane] <= self->box.min[k]) &
                     (in->bounds[BOX_MAX + k][lane] >= self->box.max[k]);
        if (holds && erase_below(self, in->children[lane])) return true;
    }
    return false;
}

bool carom_forest_erase(const forest *in, node *nodes, item_source source, uint32_t record) {
    float bounds[BOX_FIELDS * GATHER_WIDTH];
    uint32_t items[GATHER_WIDTH] = {record};
    source.gather_bounds(source.records, items, 1, (box_columns){bounds, GATHER_WIDTH});
    erasure self = {nodes, box_in_columns(bounds, GATHER_WIDTH, 0), record, MOST_VISITS};
    for (uint32_t left = in->classes; left; left &= left - 1)
        if (erase_below(&self, in->trees[lowest_bit(left)].root)) break;
    return self.visits_left > 0;
}
