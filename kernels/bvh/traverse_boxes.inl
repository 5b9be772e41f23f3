/* Many boxes against a forest, breadth first: a list of (probe, node) gives the list for the level below. That takes no
 * branch per node, and lets the cache misses of many nodes overlap. */
#ifndef CAROM_BVH_TRAVERSE_BOXES_INL
#define CAROM_BVH_TRAVERSE_BOXES_INL

#include "lanes.inl"

typedef struct hit_list {
    uint32_t probes[HIT_BLOCK], children[HIT_BLOCK];
} hit_list;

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

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool traverse_level(const box_traversal *traversal, uint32_t height, const hit_list *above, uint32_t count) {
    if (height == 0) return traversal->visit(traversal->visitor, above->probes, above->children, count);
    const node *const nodes = traversal->nodes;
    const box_columns probes = traversal->probes;
    const uint32_t layers = traversal->layers, *const probe_layers = traversal->probe_layers;
    hit_list hits;
    for (uint32_t at = 0; at < count;) {
        uint32_t found = 0;
        for (; at < count && found <= HIT_BLOCK - NODE_WIDTH; at++) {
            const uint32_t probe = above->probes[at];
            found = append_hits(&hits, found, &nodes[position_of(above->children[at])], probes, probe,
                                probe_layers ? layers & probe_layers[probe] : layers);
        }
        if (found > 0 && !traverse_level(traversal, height - 1, &hits, found)) return false;
    }
    return true;
}

static bool traverse_boxes(const box_traversal *traversal) {
    if (!(traversal->layers & traversal->in->used)) return true;
    hit_list roots;
    for (uint32_t left = traversal->in->classes; left; left &= left - 1) {
        const tree in = traversal->in->trees[lowest_bit(left)];
        for (uint32_t first = traversal->first; first < traversal->end; first += HIT_BLOCK) {
            const uint32_t count = min_u32(traversal->end - first, HIT_BLOCK);
            for (uint32_t i = 0; i < count; i++) {
                roots.probes[i] = first + i;
                roots.children[i] = in.root;
            }
            if (!traverse_level(traversal, in.height, &roots, count)) return false;
        }
    }
    return true;
}

#endif
