/* The library's trees, and a scan of arrays, in the form of a peer. */
#ifndef BENCH_OWN_TREE_H
#define BENCH_OWN_TREE_H

#include "peers/peers.h"

/* Builds the library's tree, or returns NULL. For OF_WORLD, the tree is a world in which the spheres' boxes rest. */
void *tree_create(const tree_input *input, const carom_options *options);

/* carom_tree asks and destroys such a tree. scan_peer is the batch kernel over all those boxes. */
extern const tree_peer carom_tree, scan_peer;

/* Whether no shape of such a tree touches the probe's sphere at its origin. */
bool tree_is_clear(void *tree, const tree_probe *probe);

#endif
