/* Many boxes against a forest, breadth first: a list of (probe, node) gives the list for the level below. That takes no
 * branch per node, and lets the cache misses of many nodes overlap. */
#ifndef CAROM_BVH_TRAVERSE_BOXES_INL
#define CAROM_BVH_TRAVERSE_BOXES_INL

#include "lanes.inl"

CAROM_INLINE uint32_t append_hits(hit_list *hits, uint32_t count, const node *in, box_columns probes, uint32_t probe,
                                  uint32_t layers) {
    vfloat box[BOX_FIELDS];
    CAROM_UNROLL
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        box[k] = splat(probes.first[k * probes.stride + probe]);
    CAROM_UNROLL
    for (uint32_t lane = 0; lane < NODE_WIDTH; lane += LANES) {
        vfloat bounds[BOX_FIELDS];
        load_rows(rows_of_node(in), BOX_FIELDS, lane, bounds);
        const vmask touch =
            and_not(valid_boxes_touch(box, bounds, 3), is_unwanted(in->layers + lane, int_splat(layers)));
        int_store(hits->probes + count, int_splat(probe));
        count = append_lanes(hits->children, count, int_load(in->children + lane), bits_of(touch));
    }
    return count;
}

/* Takes count hits from the list of that height, and fills the list below it. */
/* NOLINTNEXTLINE(misc-no-recursion): the tree's height bounds it */
static bool traverse_level(const box_traversal *traversal, uint32_t height, uint32_t count) {
    const hit_list *const above = &traversal->lists[height];
    if (height == 0) return traversal->visit(traversal->visitor, above->probes, above->children, count);
    const node *const nodes = traversal->nodes;
    const box_columns probes = traversal->probes;
    const uint32_t *const probe_layers = traversal->probe_layers;
    hit_list *const hits = &traversal->lists[height - 1];
    for (uint32_t at = 0; at < count;) {
        uint32_t found = 0;
        for (; at < count && found <= HIT_BLOCK - NODE_WIDTH; at++) {
            const uint32_t probe = above->probes[at];
            found =
                append_hits(hits, found, &nodes[position_of(above->children[at])], probes, probe, probe_layers[probe]);
        }
        if (found > 0 && !traverse_level(traversal, height - 1, found)) return false;
    }
    return true;
}

static bool traverse_boxes(const box_traversal *traversal) {
    CAROM_ASSERT(traversal->count <= HIT_BLOCK);
    for (uint32_t left = traversal->in->classes; left; left &= left - 1) {
        const tree in = traversal->in->trees[lowest_bit(left)];
        hit_list *const roots = &traversal->lists[in.height];
        for (uint32_t i = 0; i < traversal->count; i++) {
            roots->probes[i] = i;
            roots->children[i] = in.root;
        }
        if (!traverse_level(traversal, in.height, traversal->count)) return false;
    }
    return true;
}

#endif
