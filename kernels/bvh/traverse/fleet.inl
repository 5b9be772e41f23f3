/* One round of a fleet. */
#ifndef CAROM_BVH_FLEET_INL
#define CAROM_BVH_FLEET_INL

#include "ordered_tests.inl"

/* The lowest bits of a key on a stack are 0. They make room for the key's depth below the top while the least is looked
 * for. */
enum { DEPTH_MASK = NODE_WIDTH - 1 };

/* What each flight takes from its stack in this round. */
typedef struct fleet_choice {
    uint32_t places[FLEET_SIZE], lasts[FLEET_SIZE]; /* of the chosen entry, and of the top one */
    flight_set moving;                              /* the flights that have an entry within their limit */
} fleet_choice;

CAROM_INLINE vint least_of_four(const vint values[4]) {
    return int_minimum(int_minimum(values[0], values[1]), int_minimum(values[2], values[3]));
}

/* Which of the flights from first on are in a set. */
CAROM_INLINE vmask are_in_set(flight_set set, uint32_t first) {
    static const uint32_t lane_bits[NODE_WIDTH] = {1, 2, 4, 8, 16, 32, 64, 128};
    return int_equal(int_and(int_splat((uint32_t)(set >> first)), int_load(lane_bits)), int_load(lane_bits));
}

/* Each flight chooses the least key among the top NODE_WIDTH of its stack, and of equal keys the latest. If even that
 * is over its limit, it drops them all. Keys are not negative, so they order as their bits do. */
CAROM_INLINE void choose_entries(fleet *self, fleet_choice *out) {
    flight_set moving = 0, emptied = 0, overfull = 0;
    for (uint32_t first = 0; first < self->size; first += LANES) {
        const vint top = int_load(self->tops + first), bottom = int_load(self->bottoms + first);
        const vmask is_paused = are_in_set(self->paused, first);
        const vint height = choose_int(is_paused, int_splat(0), int_sub(top, bottom)),
                   last = int_sub(top, int_splat(1));
        vfloat window[NODE_WIDTH];
        gather_octets(self->keys, self->tops + first, sizeof *self->keys, window);
        vint keys[NODE_WIDTH];
        CAROM_UNROLL
        for (uint32_t depth = 0; depth < NODE_WIDTH; depth++) {
            const vint key = int_or(as_int(window[NODE_WIDTH - 1 - depth]), int_splat(depth));
            keys[depth] = choose_int(int_less(int_splat(depth), height), key, int_splat(INT32_MAX));
        }
        const vint least = int_minimum(least_of_four(keys), least_of_four(keys + 4));
        const vmask stops = int_less(int_or(as_int(load(self->limits + first)), int_splat(DEPTH_MASK)), least);
        const vint place = int_sub(last, int_and(least, int_splat(DEPTH_MASK)));
        const vint dropped = int_sub(top, int_minimum(height, int_splat(NODE_WIDTH)));
        const vint new_top = choose_int(stops, dropped, last);
        int_store(out->places + first, choose_int(stops, last, place));
        int_store(out->lasts + first, last);
        int_store(self->tops + first, new_top);
        moving |= (flight_set)(bits_of(stops) ^ ALL_LANES) << first;
        emptied |= (flight_set)bits_of(both(stops, int_equal(dropped, bottom))) << first;
        overfull |= (flight_set)bits_of(int_less(int_load(self->ceilings + first), new_top)) << first;
    }
    out->moving = moving & ~overfull;
    self->finished = emptied & self->flying & ~self->paused;
    self->given_up = overfull & ~self->paused;
}

/* The top entry fills the gap that the chosen one leaves. */
CAROM_INLINE void pop_entries(fleet *self, const fleet_choice *choice) {
    uint32_t *const keys = self->keys + NODE_WIDTH, *const references = self->references + NODE_WIDTH;
    for (size_t first = 0, size = self->size; first < size; first += NODE_WIDTH) {
        CAROM_UNROLL
        for (size_t flight = first; flight < first + NODE_WIDTH; flight++) {
            const ptrdiff_t place = (int32_t)choice->places[flight], last = (int32_t)choice->lasts[flight];
            self->chosen[flight] = references[place];
            references[place] = references[last];
            keys[place] = keys[last];
        }
    }
}

/* Lists the flights by what they visit. A leaf of the tree of instances is a node whose children are instances. */
CAROM_INLINE void list_flights(fleet *self, flight_set moving) {
    const flight_set among_instances = self->has_instances ? ~self->in_instance : 0;
    uint32_t nodes = 0, leaves = 0, instances = 0;
    for (uint32_t first = 0; first < self->size; first += LANES) {
        const vint chosen = int_load(self->chosen + first), flights = counting_from(first);
        const uint32_t moves = (uint32_t)(moving >> first) & ALL_LANES;
        const uint32_t to_instance = moves & bits_of(has_sign(as_float(shift_left(chosen, 1))));
        const uint32_t to_leaf = moves & bits_of(has_sign(as_float(chosen))) & ~(uint32_t)(among_instances >> first);
        nodes = append_lanes(self->at_node.flights, nodes, flights, moves & ~to_leaf & ~to_instance);
        leaves = append_lanes(self->at_leaf.flights, leaves, flights, to_leaf);
        if (self->has_instances) instances = append_lanes(self->at_instance.flights, instances, flights, to_instance);
    }
    self->at_node.count = nodes;
    self->at_leaf.count = leaves;
    self->at_instance.count = instances;
}

CAROM_INLINE void fetch_nodes(fleet *self) {
    for (size_t i = 0, count = self->at_node.count; i < count; i++) {
        const uint32_t flight = self->at_node.flights[i];
        const node *const chosen = self->nodes[i] = &self->views[flight]->nodes[position_of(self->chosen[flight])];
        CAROM_UNROLL
        for (size_t at = 0; at < sizeof *chosen; at += CACHE_LINE)
            prefetch_ahead(chosen, at);
    }
}

/* format is a constant. */
CAROM_INLINE void fetch_leaves(const fleet *self, leaf_format format) {
    for (size_t i = 0; i < self->at_leaf.count; i++)
        prefetch_child(self->views[self->at_leaf.flights[i]], format, self->chosen[self->at_leaf.flights[i]] | IS_LEAF);
}

static void choose_visits(fleet *self) {
    fleet_choice choice;
    choose_entries(self, &choice);
    pop_entries(self, &choice);
    list_flights(self, choice.moving);
    fetch_nodes(self);
    if (self->format == PACKED_TRIANGLES)
        fetch_leaves(self, PACKED_TRIANGLES);
    else if (self->format == PACKED_SPHERES)
        fetch_leaves(self, PACKED_SPHERES);
    else if (self->format == PACKED_BOUNDS)
        fetch_leaves(self, PACKED_BOUNDS);
    else
        fetch_leaves(self, NODE_LEAVES);
}

/* Pushes the children that pass the test, in no order. */
CAROM_INLINE void visit_nodes(fleet *self, ordered_kind kind, bool has_instances) {
    for (size_t i = 0, count = self->at_node.count; i < count; i++) {
        const size_t flight = self->at_node.flights[i];
        const node *const in = self->nodes[i];
        const vint tag = int_splat(has_instances ? (0U - (self->chosen[flight] >> 31)) & IS_INSTANCE : 0);
        const probe_vectors probe = splat_probe(&self->probes[flight], kind, self->limits[flight]);
        size_t top = self->tops[flight];
        CAROM_UNROLL_A_LITTLE
        for (uint32_t lane = 0; lane < NODE_WIDTH; lane += LANES) {
            vfloat keys;
            const uint32_t bits = bits_of(test_children(&probe, kind, in, lane, &keys));
            const vint entries = compress(int_and(as_int(keys), int_splat(INT32_MAX - DEPTH_MASK)), bits);
            const vint children = compress(int_or(int_load(in->children + lane), tag), bits);
            int_store(self->keys + NODE_WIDTH + top, entries);
            int_store(self->references + NODE_WIDTH + top, children);
            top += count_lanes(bits);
        }
        self->tops[flight] = (uint32_t)top;
    }
}

CAROM_INLINE void visit_leaves(fleet *self, ordered_kind kind, leaf_format format) {
    uint32_t arrived = 0;
    for (size_t i = 0, count = self->at_leaf.count; i < count; i++) {
        const uint32_t flight = self->at_leaf.flights[i];
        const ordered_probe *const probe = &self->probes[flight];
        const probe_vectors vectors = splat_probe(probe, kind, self->limits[flight]);
        float unused[LARGEST_LEAF], *const keys = kind == RAY_AMONG_BOUNDS ? self->lane_keys[arrived] : unused;
        const leaf_arrival leaf =
            test_leaf(probe, &vectors, kind, self->views[flight], format, self->chosen[flight], keys);
        self->leaves[arrived] = leaf;
        self->arrived.flights[arrived] = flight;
        arrived += leaf.lanes != 0;
    }
    self->arrived.count = arrived;
}

static void make_visits(fleet *self) {
    if (self->has_instances)
        visit_nodes(self, MOVING_BOX, true);
    else if (self->kind == FROM_POINT)
        visit_nodes(self, FROM_POINT, false);
    else if (self->format == NODE_LEAVES)
        visit_nodes(self, RAY_AMONG_BOUNDS, false);
    else
        visit_nodes(self, RAY_AMONG_TRIANGLES, false);

    if (self->kind == RAY_AMONG_TRIANGLES)
        visit_leaves(self, RAY_AMONG_TRIANGLES, PACKED_TRIANGLES);
    else if (self->kind == THICK_RAY_AMONG_TRIANGLES)
        visit_leaves(self, THICK_RAY_AMONG_TRIANGLES, PACKED_TRIANGLES);
    else if (self->kind == RAY_AMONG_SPHERES)
        visit_leaves(self, RAY_AMONG_SPHERES, PACKED_SPHERES);
    else if (self->kind == RAY_AMONG_BOUNDS && self->format == NODE_LEAVES)
        visit_leaves(self, RAY_AMONG_BOUNDS, NODE_LEAVES);
    else if (self->kind == RAY_AMONG_BOUNDS)
        visit_leaves(self, RAY_AMONG_BOUNDS, PACKED_BOUNDS);
    else
        visit_leaves(self, FROM_POINT, PACKED_SPHERES);
}

#endif
