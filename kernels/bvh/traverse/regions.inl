/* The traversal of regions. Nodes and leaves wait in separate lists, each with the number of its probe. That takes no
 * branch for a node, and lets the cache misses of many overlap, whether they are of one probe or of many. */
#ifndef CAROM_BVH_REGIONS_INL
#define CAROM_BVH_REGIONS_INL

#include "region_tests.inl"

/* Appends the lanes whose bit is set to a list, and their probe to the list beside it. */
CAROM_INLINE uint32_t append_for_probe(uint32_t *list, uint8_t *probes, uint32_t count, vint values, uint32_t probe,
                                       uint32_t bits) {
    memset(probes + count, (int)probe, LANES);
    return append_lanes(list, count, values, bits);
}

/* A probe that is alone has the number 0. A copy of its region can stay in registers, as no store can alias it. */
CAROM_INLINE const region *regions_to_read(const region_traversal *self, region_kind kind, bool is_alone,
                                           region *copy) {
    if (!is_alone) return self->plan.regions;
    copy->layers = self->plan.regions->layers;
    if (kind == REGION_BOX)
        copy->as.box = self->plan.regions->as.box;
    else
        copy->as.ball = self->plan.regions->as.ball;
    return copy;
}

CAROM_INLINE bool has_only_probe_0(const region_traversal *self) {
    return LANES > 1 && self->plan.count == 1 && self->plan.probes[0] == 0;
}

/* With more candidates than this, they are decided before the next leaf. */
CAROM_INLINE uint32_t most_waiting_candidates(const region_traversal *self) {
    return self->plan.wants_one_hit ? 0 : MOST_CANDIDATES - LARGEST_LEAF;
}

/* Nodes */

/* Lists a root for each probe. Returns false if there is no room yet. */
CAROM_INLINE bool list_root(region_traversal *self, uint32_t root) {
    const bool is_leaf = root & IS_LEAF;
    uint32_t *const length = is_leaf ? &self->leaf_count : &self->node_count;
    uint8_t *const probes = (is_leaf ? self->leaf_probes : self->node_probes) + *length;
    uint32_t *const references = (is_leaf ? self->leaves : self->nodes) + *length;
    const uint32_t count = self->plan.count;
    if (*length + count > (is_leaf ? LEAF_ROOM : BREADTH_ROOM)) return false;
    CAROM_KEEP_LOOP
    for (uint32_t i = 0; i < count; i++) {
        probes[i] = self->plan.probes[i];
        references[i] = root;
    }
    *length += count;
    return true;
}

/* The visited nodes at the front of the list are dropped once they are this many. */
enum { WORTH_CLOSING_UP = BREADTH_ROOM / 8 };

/* Moves the nodes that wait to the front of their list. */
CAROM_OUTLINE void close_up_nodes(region_traversal *self) {
    self->node_count -= self->first_node;
    memmove(self->node_probes, self->node_probes + self->first_node, self->node_count * sizeof *self->node_probes);
    memmove(self->nodes, self->nodes + self->first_node, self->node_count * sizeof *self->nodes);
    self->first_node = 0;
}

/* Visits nodes until none is left, the list of leaves is long enough, or that of the nodes should be closed up. */
CAROM_INLINE void visit_nodes_as(region_traversal *self, const tree_view *in, region_kind kind, leaf_format format,
                                 bool is_alone, bool is_depth_first) {
    const uint32_t breadth = is_depth_first ? 0 : BREADTH_ROOM, enough = is_depth_first ? 0 : LEAF_ROOM - NODE_WIDTH;
    region only;
    const region *const regions = regions_to_read(self, kind, is_alone, &only);
    const tree_view view = {.nodes = in->nodes, .placed = in->placed};
    uint32_t first = self->first_node, nodes = self->node_count, leaves = self->leaf_count;
    while (first < nodes && leaves <= enough) {
        if (CAROM_RARELY(nodes >= breadth) && first >= WORTH_CLOSING_UP) break;
        const uint32_t at = CAROM_RARELY(nodes >= breadth) ? --nodes : first++;
        const uint32_t probe = is_alone ? 0 : self->node_probes[at];
        const region *const own = regions + probe;
        node room;
        const node *const parent = open_node(&view, format, self->nodes[at], &room);
        CAROM_ASSERT(nodes + NODE_WIDTH <= NODE_ROOM);
        CAROM_KEEP_LOOP
        for (uint32_t lane = 0; lane < NODE_WIDTH; lane += LANES) {
            const vint children = int_load(parent->children + lane);
            const uint32_t are_leaves = bits_of(has_sign(as_float(children)));
            const uint32_t hits = bits_of(and_not(test_region(own, kind, rows_of_node(parent), lane).may_touch,
                                                  is_unwanted(parent->layers + lane, int_splat(own->layers))));
            nodes = append_for_probe(self->nodes, self->node_probes, nodes, children, probe, hits & ~are_leaves);
            leaves = append_for_probe(self->leaves, self->leaf_probes, leaves, children, probe, hits & are_leaves);
        }
    }
    self->first_node = first < nodes ? first : 0;
    self->node_count = first < nodes ? nodes : 0;
    self->leaf_count = leaves;
}

/* A loop for one kind of region, and for one probe, saves about a tenth of a query. Nodes are alike in any format that
 * is not placed. */
CAROM_OUTLINE void visit_waiting_nodes(region_traversal *self, const tree_view *in) {
    const region_kind kind = self->plan.kind;
    if (self->first_node >= WORTH_CLOSING_UP) close_up_nodes(self);
    if (in->format == PLACED_TRIANGLES || self->plan.wants_one_hit)
        visit_nodes_as(self, in, kind, in->format, false, self->plan.wants_one_hit);
    else if (kind == REGION_BOX && has_only_probe_0(self))
        visit_nodes_as(self, in, REGION_BOX, NODE_LEAVES, true, false);
    else if (kind == REGION_BOX)
        visit_nodes_as(self, in, REGION_BOX, NODE_LEAVES, false, false);
    else if (kind == REGION_BALL && has_only_probe_0(self))
        visit_nodes_as(self, in, REGION_BALL, NODE_LEAVES, true, false);
    else if (kind == REGION_BALL)
        visit_nodes_as(self, in, REGION_BALL, NODE_LEAVES, false, false);
    else
        visit_nodes_as(self, in, kind, NODE_LEAVES, false, false);
}

/* Leaves */

/* How far ahead in their list leaves are fetched. */
enum { LEAVES_AHEAD = 6 };

/* Hands over what has become too much after a leaf. Returns false to stop. */
CAROM_OUTLINE bool make_room(region_traversal *self, const tree_view *in, uint32_t probe) {
    if (is_bucket_full(&self->plan.hits, probe) && !self->plan.empty_bucket(self, probe)) return false;
    if (self->candidate_count <= most_waiting_candidates(self)) return true;
    const bool goes_on = self->plan.decide(self, in);
    self->candidate_count = 0;
    return goes_on;
}

/* Visits the leaves from `at` on, until a bucket or the list of candidates is full, and returns the next one's place.
 * tests_bounds says that an item whose bounds touch the probe is a hit. */
CAROM_INLINE uint32_t visit_leaves_as(region_traversal *self, const tree_view *in, region_kind kind, leaf_format format,
                                      bool tests_bounds, uint32_t at) {
    const region *const regions = self->plan.regions;
    const item_buckets buckets = self->plan.hits;
    const tree_view view = {.nodes = in->nodes, .packed = in->packed, .placed = in->placed};
    const vint not_box_bits = int_splat(in->not_box_bits);
    const uint32_t most_candidates = most_waiting_candidates(self);
    const bool fits_probe = self->plan.fit != HOLDS_PROBE;
    uint32_t candidates = self->candidate_count;
    for (const uint32_t end = self->leaf_count; at < end;) {
        const uint32_t probe = self->leaf_probes[at], reference = self->leaves[at];
        const region *const own = regions + probe;
        prefetch_child(&view, format, self->leaves[min_u32(at + LEAVES_AHEAD, end - 1)]);
        const leaf_view leaf = open_leaf(&view, format, reference);
        leaf_bounds room;
        const box_rows boxes = bounds_in_leaf(&leaf, &room);
        const uint32_t wanted = wanted_in_leaf(&leaf, own->layers);
        uint32_t found = buckets.counts[probe], lane = 0;
        do {
            const vint items = int_load(leaf.items + lane);
            const region_test test = test_region(own, kind, boxes, lane);
            const uint32_t near = bits_of(test.may_touch) & wanted >> lane;
            const vmask is_box = int_equal(int_and(items, not_box_bits), int_splat(0));
            uint32_t hits = 0;
            if (tests_bounds)
                hits = near & bits_of(test.touches);
            else if (fits_probe)
                hits = near & bits_of(either(both(test.touches, is_box), lies_inside(own, kind, boxes, lane)));
            found = append_lanes(bucket_of(&buckets, probe), found, items, hits);
            if (tests_bounds && (kind == REGION_BOX || !CAROM_RARELY(near != hits))) continue;
            int_store(self->candidate_leaves + candidates, int_splat(reference));
            candidates =
                append_lanes(self->candidates, candidates, counting_from(probe << LEAF_COUNT_BITS | lane), near ^ hits);
        } while ((lane += LANES) < (LANES == NODE_WIDTH && format != PACKED_SPHERES ? NODE_WIDTH : leaf.count));
        buckets.counts[probe] = found;
        at++;
        if (CAROM_RARELY(found > buckets.most || candidates > most_candidates)) break;
    }
    self->candidate_count = candidates;
    return at;
}

/* The last case would serve them all, but takes up to twice as long for a leaf. */
CAROM_OUTLINE uint32_t visit_waiting_leaves(region_traversal *self, const tree_view *in, uint32_t at) {
    const region_kind kind = self->plan.kind;
    const leaf_format format = in->format;
    const bool tests_bounds = self->plan.fit == TESTS_BOUNDS || (self->plan.fit == IS_PROBE && in->not_box_bits == 0);
    if (format == NODE_LEAVES && kind == REGION_BOX)
        return tests_bounds ? visit_leaves_as(self, in, REGION_BOX, NODE_LEAVES, true, at)
                            : visit_leaves_as(self, in, REGION_BOX, NODE_LEAVES, false, at);
    if (LANES > 1 && format == NODE_LEAVES && kind == REGION_BALL)
        return tests_bounds ? visit_leaves_as(self, in, REGION_BALL, NODE_LEAVES, true, at)
                            : visit_leaves_as(self, in, REGION_BALL, NODE_LEAVES, false, at);
    if (LANES > 1 && format == NODE_LEAVES && kind == REGION_PLANES && tests_bounds)
        return visit_leaves_as(self, in, REGION_PLANES, NODE_LEAVES, true, at);
    if (LANES > 1 && format == PACKED_TRIANGLES && kind == REGION_BOX)
        return visit_leaves_as(self, in, REGION_BOX, PACKED_TRIANGLES, false, at);
    if (LANES > 1 && format == PACKED_BOUNDS && tests_bounds && kind <= REGION_BALL)
        return kind == REGION_BOX ? visit_leaves_as(self, in, REGION_BOX, PACKED_BOUNDS, true, at)
                                  : visit_leaves_as(self, in, REGION_BALL, PACKED_BOUNDS, true, at);
    return visit_leaves_as(self, in, kind, format, tests_bounds, at);
}

static bool traverse_regions(region_traversal *self, const tree_view *in) {
    CAROM_ASSERT(self->plan.count <= MOST_PROBES);
    self->first_node = self->node_count = self->leaf_count = self->candidate_count = 0;
    uint32_t roots = 0;
    do {
        while (roots < in->root_count && list_root(self, in->roots[roots]))
            roots++;
        visit_waiting_nodes(self, in);
        for (uint32_t at = 0; at < self->leaf_count;) {
            at = visit_waiting_leaves(self, in, at);
            if (!make_room(self, in, self->leaf_probes[at - 1])) return false;
        }
        self->leaf_count = 0;
    } while (self->node_count > 0 || roots < in->root_count);
    return self->candidate_count == 0 || self->plan.decide(self, in);
}

#endif
