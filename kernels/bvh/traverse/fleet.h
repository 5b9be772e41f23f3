/* The ordered traversal of many queries at once, interleaved as in stream tracing.
 *
 * One query at a time, a traversal mostly waits: for a node to arrive from memory, and after each mispredicted branch.
 * A fleet has a number of flights, each a query with a stack of its own. In a round, every flight visits one node or
 * one leaf. Each part of that is a short loop over the flights, with no branch that depends on a query, so the work of
 * different flights overlaps.
 *
 * A round has two halves. After choose_visits the owner sees which flights have finished, and launches new queries in
 * their place, while the chosen nodes are being fetched. After make_visits it looks at the leaves that were reached. */
#ifndef CAROM_BVH_FLEET_H
#define CAROM_BVH_FLEET_H

#include "ordered.h"

enum {
    FLEET_SIZE = 32, /* more flights spread the cost of a round further, and take more stack and cache */
    FLIGHT_STACK =
        56, /* entries. A flight with no room for another node is given up, and its query is left to depth_first.inl */
    FEW_QUERIES = 12 /* fewer than this are quicker one by one */
};

/* A set of flights has a bit for each. */
typedef uint64_t flight_set;

CAROM_INLINE flight_set only_flight(uint32_t flight) { return (flight_set)1 << flight; }

/* With both of these bits, a reference is to an instance, and its other bits are the instance's id. */
#define IS_INSTANCE (IS_LEAF | IS_LEAF >> 1)

typedef struct flight_list {
    uint32_t count, flights[FLEET_SIZE + NODE_WIDTH];
} flight_list;

typedef struct fleet {
    /* For rays among instances, the kind and the format are those of the meshes. Points fly only among spheres. */
    ordered_kind kind;
    leaf_format format;
    bool has_instances;
    uint32_t size; /* the flights that rounds look at: a multiple of NODE_WIDTH */
    flight_set flying;
    flight_set paused;      /* rounds pass these by, and they are not idle even once they have ended */
    flight_set in_instance; /* the rays that are in an instance's mesh, and not in the tree of the instances */

    /* What choose_visits gives. */
    flight_set finished, given_up;
    uint32_t chosen[FLEET_SIZE]; /* a reference */
    flight_list at_node, at_leaf, at_instance;
    const node *nodes[FLEET_SIZE]; /* of those at a node */

    /* What make_visits gives: the flights whose leaf has something in it, and those leaves. */
    flight_list arrived;
    leaf_arrival leaves[FLEET_SIZE];
    float lane_keys[FLEET_SIZE][NODE_WIDTH]; /* only for RAY_AMONG_BOUNDS */

    /* For each flight. Its stack is the entries from its bottom to its top, and must not grow past its ceiling. */
    float limits[FLEET_SIZE];
    uint32_t bottoms[FLEET_SIZE], tops[FLEET_SIZE], ceilings[FLEET_SIZE];
    const tree_view *views[FLEET_SIZE];
    _Alignas(CACHE_LINE) ordered_probe probes[FLEET_SIZE];

    /* The entries of all stacks. Entry 0 is at NODE_WIDTH, since a round reads a vector below each top. */
    uint32_t keys[NODE_WIDTH + FLEET_SIZE * FLIGHT_STACK], references[NODE_WIDTH + FLEET_SIZE * FLIGHT_STACK];
} fleet;

CAROM_INLINE uint32_t floor_of_stack(uint32_t flight) { return flight * FLIGHT_STACK; }

/* Makes an idle fleet that suits that many queries. */
CAROM_INLINE void start_fleet(fleet *self, ordered_kind kind, leaf_format format, uint32_t queries) {
    self->kind = kind;
    self->format = format;
    self->has_instances = false;
    self->size = (min_u32(queries, FLEET_SIZE) + NODE_WIDTH - 1) / NODE_WIDTH * NODE_WIDTH;
    self->flying = self->paused = self->in_instance = 0;
    for (uint32_t flight = 0; flight < FLEET_SIZE; flight++) {
        self->bottoms[flight] = self->tops[flight] = floor_of_stack(flight);
        self->ceilings[flight] = floor_of_stack(flight + 1) - NODE_WIDTH;
        self->limits[flight] = 0;
    }
}

CAROM_INLINE flight_set idle_flights(const fleet *self) {
    return low_bits(self->size) & ~(self->flying | self->paused);
}

/* Between the halves of a round, sends a flight whose probe is ready into some trees. What is on its stack stays below
 * them. If the first root is a node, the flight visits it in this round. */
CAROM_INLINE void send_into(fleet *self, uint32_t flight, const tree_view *in, float limit) {
    uint32_t top = self->bottoms[flight] = self->tops[flight], first = 0;
    if (!(in->roots[0] & IS_LEAF)) {
        self->chosen[flight] = in->roots[first++];
        self->nodes[self->at_node.count] = &in->nodes[in->roots[0]];
        self->at_node.flights[self->at_node.count++] = flight;
    }
    CAROM_KEEP_LOOP
    for (; first < in->root_count; first++, top++) {
        self->keys[NODE_WIDTH + top] = 0;
        self->references[NODE_WIDTH + top] = in->roots[first];
    }
    self->tops[flight] = top;
    self->limits[flight] = limit;
    self->views[flight] = in;
    self->flying |= only_flight(flight);
}

/* Makes a flight idle, wherever it is. */
CAROM_INLINE void end_flight(fleet *self, uint32_t flight) {
    self->bottoms[flight] = self->tops[flight] = floor_of_stack(flight);
    self->flying &= ~only_flight(flight);
    self->in_instance &= ~only_flight(flight);
}

#endif
