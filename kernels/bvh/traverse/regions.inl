/* The traversal of regions. Nodes and leaves wait in separate lists, each with the number of its probe. That takes no
 * branch for a node, and lets the cache misses of many overlap, whether they are of one probe or of many. */
#ifndef CAROM_BVH_REGIONS_INL
#define CAROM_BVH_REGIONS_INL

#include "region_tests.inl"

/* The lengths of a traversal's lists, which stay in registers. The nodes before the first have been visited. */
typedef struct list_lengths {
    uint32_t first_node, nodes, leaves, hits, candidates;
} list_lengths;

CAROM_INLINE uint32_t append_for_probe(uint32_t *probes, uint32_t *entries, uint32_t count, uint32_t probe,
                                       vint values, uint32_t bits) {
    const uint32_t end = append_lanes(entries, count, values, bits);
    int_store(probes + count, int_splat(probe));
    return end;
}

/* Lists a root for each probe. Returns false if there is no room yet. */
CAROM_INLINE bool list_root(region_traversal *self, uint32_t root, list_lengths *lengths) {
    const bool is_leaf = root & IS_LEAF;
    uint32_t *const probes = is_leaf ? self->leaves.probes : self->node_probes;
    uint32_t *const entries = is_leaf ? self->leaves.entries : self->nodes;
    const uint32_t first = is_leaf ? lengths->leaves : lengths->nodes;
    if (first + self->plan.count > (is_leaf ? HIT_BLOCK : BREADTH_ROOM)) return false;
    CAROM_KEEP_LOOP
    for (uint32_t i = 0; i < self->plan.count; i++) {
        probes[first + i] = self->plan.probes[i];
        entries[first + i] = root;
    }
    lengths->leaves += is_leaf ? self->plan.count : 0;
    lengths->nodes += is_leaf ? 0 : self->plan.count;
    return true;
}

CAROM_INLINE void list_children(region_traversal *self, region_kind kind, const node *in, uint32_t probe,
                                const region *own, list_lengths *lengths) {
    CAROM_ASSERT(lengths->nodes + NODE_WIDTH <= NODE_ROOM);
    CAROM_KEEP_LOOP
    for (uint32_t lane = 0; lane < NODE_WIDTH; lane += LANES) {
        const vint children = int_load(in->children + lane);
        const uint32_t are_leaves = bits_of(has_sign(as_float(children)));
        const uint32_t hits = bits_of(and_not(may_touch(own, kind, rows_of_node(in), lane),
                                              is_unwanted(in->layers + lane, int_splat(own->layers))));
        lengths->nodes =
            append_for_probe(self->node_probes, self->nodes, lengths->nodes, probe, children, hits & ~are_leaves);
        lengths->leaves = append_for_probe(self->leaves.probes, self->leaves.entries, lengths->leaves, probe, children,
                                           hits & are_leaves);
    }
}

/* Moves the nodes that wait to the front of their list. */
CAROM_OUTLINE void close_up_nodes(region_traversal *self, uint32_t first, uint32_t count) {
    memmove(self->node_probes, self->node_probes + first, count * sizeof *self->node_probes);
    memmove(self->nodes, self->nodes + first, count * sizeof *self->nodes);
}

/* Visits nodes until none is left, or the list of leaves is long enough. */
CAROM_INLINE void visit_waiting_nodes(region_traversal *self, region_kind kind, const tree_view *in, leaf_format format,
                                      list_lengths *lengths) {
    const uint32_t breadth = self->plan.wants_one ? 0 : BREADTH_ROOM, enough = self->plan.wants_one ? 0 : HIT_BLOCK - NODE_WIDTH;
    const region *const regions = self->plan.regions;
    if (lengths->first_node >= BREADTH_ROOM / 4) {
        close_up_nodes(self, lengths->first_node, lengths->nodes - lengths->first_node);
        lengths->nodes -= lengths->first_node;
        lengths->first_node = 0;
    }
    while (lengths->first_node < lengths->nodes && lengths->leaves <= enough) {
        const uint32_t at = CAROM_RARELY(lengths->nodes >= breadth) ? --lengths->nodes : lengths->first_node++;
        const uint32_t probe = self->node_probes[at];
        node room;
        list_children(self, kind, open_node(in, format, self->nodes[at], &room), probe, regions + probe, lengths);
    }
    if (lengths->first_node == lengths->nodes) lengths->first_node = lengths->nodes = 0;
}

/* is_certain says that the region decides every item, so that there are no candidates. */
CAROM_INLINE void list_items(region_traversal *self, region_kind kind, const tree_view *in, leaf_format format,
                             bool is_certain, size_t at, list_lengths *lengths) {
    const uint32_t probe = self->leaves.probes[at], reference = self->leaves.entries[at];
    const region *const own = self->plan.regions + probe;
    const leaf_view leaf = open_leaf(in, format, reference);
    leaf_bounds room;
    const box_rows boxes = bounds_in_leaf(&leaf, &room);
    const uint32_t wanted = wanted_in_leaf(&leaf, own->layers);
    for (uint32_t lane = 0; lane < leaf.count; lane += LANES) {
        const vint items = int_load(leaf.items + lane);
        const vmask is_box = int_equal(int_and(items, int_splat(in->not_box_bits)), int_splat(0));
        const uint32_t near = bits_of(may_touch(own, kind, boxes, lane)) & wanted >> lane;
        const uint32_t hits = is_certain ? near : near & certain_hits(own, kind, self->plan.fit, boxes, lane, is_box);
        lengths->hits = append_for_probe(self->hits.probes, self->hits.entries, lengths->hits, probe, items, hits);
        if (is_certain) continue;
        lengths->candidates = append_for_probe(self->candidates.entries, self->candidates.probes, lengths->candidates,
                                               reference, counting_from(probe << LEAF_COUNT_BITS | lane), near ^ hits);
    }
}

/* Hands over each list that is longer than that. Returns false to stop. */
CAROM_INLINE bool report_items(region_traversal *self, const tree_view *in, uint32_t longest, list_lengths *lengths) {
    if (lengths->hits > longest) {
        if (!self->plan.take(self, &self->hits, lengths->hits)) return false;
        lengths->hits = 0;
    }
    if (lengths->candidates > longest) {
        if (!self->plan.decide(self, in, &self->candidates, lengths->candidates)) return false;
        lengths->candidates = 0;
    }
    return true;
}

/* kind, format and is_certain are constants where that pays. Returns false if it was stopped. */
CAROM_INLINE bool traverse_as(region_traversal *self, region_kind kind, const tree_view *in, leaf_format format,
                              bool is_certain) {
    CAROM_ASSERT(self->plan.count <= MOST_PROBES);
    const uint32_t longest = self->plan.wants_one ? 0 : HIT_BLOCK - LARGEST_LEAF;
    list_lengths lengths = {0, 0, 0, 0, 0};
    uint32_t roots = 0;
    do {
        while (roots < in->root_count && list_root(self, in->roots[roots], &lengths))
            roots++;
        visit_waiting_nodes(self, kind, in, format, &lengths);
        for (size_t at = 0; at < lengths.leaves; at++) {
            list_items(self, kind, in, format, is_certain, at, &lengths);
            if (!report_items(self, in, longest, &lengths)) return false;
        }
        lengths.leaves = 0;
    } while (lengths.nodes > 0 || roots < in->root_count);
    return report_items(self, in, 0, &lengths);
}

CAROM_OUTLINE bool traverse_boxes_among_boxes(region_traversal *self, const tree_view *in) {
    return traverse_as(self, REGION_BOX, in, NODE_LEAVES, true);
}

/* Its branches on the kind and the format are well predicted, and one copy saves much code. */
CAROM_OUTLINE bool traverse_any_regions(region_traversal *self, const tree_view *in) {
    return traverse_as(self, self->plan.kind, in, in->format, false);
}

static bool traverse_regions(region_traversal *self, const tree_view *in) {
    const bool needs_only_bounds = self->plan.fit == TESTS_BOUNDS || (self->plan.fit == IS_PROBE && in->not_box_bits == 0);
    if (self->plan.kind == REGION_BOX && in->format == NODE_LEAVES && needs_only_bounds)
        return traverse_boxes_among_boxes(self, in);
    return traverse_any_regions(self, in);
}

#endif
