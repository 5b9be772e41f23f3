/* Building a tree that never changes, by the surface area heuristic, on the host's threads. */
#ifndef CAROM_BVH_SAH_BUILD_H
#define CAROM_BVH_SAH_BUILD_H

#include "../../base/host.h"
#include "../leaf.h"
#include "sah_split.h"

/* Called for each leaf, on any thread, once items first to first + count - 1 are in their final order. */
typedef void leaf_maker(const void *maker, const sah_box *items, uint32_t first, uint32_t count);

typedef struct sah_input {
    sah_box *items;
    uint32_t count;     /* more than leaf_size */
    uint32_t leaf_size; /* NODE_WIDTH or LARGEST_LEAF */
    leaf_maker *make_leaf;
    const void *maker;
} sah_input;

/* The root is node 0, and leaves have packed references. nodes is the host's block of just node_count. */
typedef struct sah_tree {
    node *nodes;
    uint32_t node_count;
} sah_tree;

/* False if out of memory. Expects the default floating-point mode. */
bool carom_sah_build(host_link *host, const sah_input *input, sah_tree *out);

#endif
