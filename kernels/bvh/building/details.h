/* Working out the node_details of a fixed set's tree. */
#ifndef CAROM_BVH_DETAILS_H
#define CAROM_BVH_DETAILS_H

#include "../leaf.h"

/* The root is node 0. Expects the default floating-point mode. */
void carom_describe_nodes(const tree_view *in, uint32_t node_count, node_details *out);

#endif
