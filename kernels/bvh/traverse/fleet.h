/* The ordered traversal of many queries at once.
 *
 * One query at a time, a traversal mostly waits: for a node to arrive from memory, and after each mispredicted branch.
 * A fleet has a number of flights, each a query with a stack of its own. In a round, every flight visits one node or
 * one leaf. Each part of that is a short loop over the flights, with no branch that depends on a query, so the work of
 * different flights overlaps.
 *
 * The owner launches queries into idle flights, runs a round, and then looks at the arrivals and the finished flights.
 */
#ifndef CAROM_BVH_FLEET_H
#define CAROM_BVH_FLEET_H

#include "ordered.h"

enum {
    FLEET_SIZE = 32,   /* more flights spread the cost of a round further, and take more stack and cache */
    FLIGHT_STACK = 56, /* entries. A flight that needs more is given up, and its query is left to depth_first.inl */
    FEW_QUERIES = 6    /* fewer than this are quicker one by one */
};

/* A set of flights has a bit for each. */
typedef uint64_t flight_set;

/* With both of these bits, a reference is to an instance, and its other bits are the instance's id. */
#define IS_INSTANCE (IS_LEAF | IS_LEAF >> 1)

typedef struct flight_list {
    uint32_t count, flights[FLEET_SIZE + NODE_WIDTH];
} flight_list;

typedef struct fleet {
    /* For rays among instances, the kind and the format are those of the meshes. */
    ordered_kind kind;
    leaf_format format;
    bool has_instances;
    uint32_t size; /* the flights that rounds look at: a multiple of NODE_WIDTH */
    flight_set flying;
    flight_set in_instance; /* the rays that are in an instance's mesh, and not in the tree of the instances */

    /* What a round gives. */
    flight_set finished, given_up;
    flight_list arrived;              /* at a leaf with something in it */
    leaf_arrival leaves[FLEET_SIZE];  /* one for each of those */
    flight_list at_instance;          /* whose chosen reference is to an instance */
    uint32_t chosen[FLEET_SIZE];      /* the reference that each flight visited */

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
    self->flying = self->in_instance = 0;
    for (uint32_t flight = 0; flight < FLEET_SIZE; flight++) {
        self->bottoms[flight] = self->tops[flight] = floor_of_stack(flight);
        self->ceilings[flight] = floor_of_stack(flight + 1) - NODE_WIDTH;
        self->limits[flight] = 0;
    }
}

CAROM_INLINE flight_set idle_flights(const fleet *self) { return low_bits(self->size) & ~self->flying; }

/* Sends a flight, whose probe is ready, into some trees. What is on its stack stays below them. */
CAROM_INLINE void send_into(fleet *self, uint32_t flight, const tree_view *in, float limit) {
    const uint32_t bottom = self->tops[flight], count = in->root_count;
    memset(self->keys + NODE_WIDTH + bottom, 0, sizeof in->roots);
    memcpy(self->references + NODE_WIDTH + bottom, in->roots, sizeof in->roots);
    self->bottoms[flight] = bottom;
    self->tops[flight] = bottom + count;
    self->limits[flight] = limit;
    self->views[flight] = in;
    self->flying |= (flight_set)1 << flight;
}

/* Makes a flight idle, wherever it is. */
CAROM_INLINE void end_flight(fleet *self, uint32_t flight) {
    self->bottoms[flight] = self->tops[flight] = floor_of_stack(flight);
    self->flying &= ~((flight_set)1 << flight);
    self->in_instance &= ~((flight_set)1 << flight);
}

#endif
