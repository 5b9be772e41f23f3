/* The library's trees, and a scan of arrays, in the form of a peer. */
#ifndef BENCH_TREE_TRIAL_H
#define BENCH_TREE_TRIAL_H

#include "peers/tree_peers.h"

/* For OF_WORLD, the tree is a world in which the spheres' boxes rest. */
extern const tree_peer carom_tree;

/* The batch kernel over all those boxes. */
extern const tree_peer scan_peer;

/* As carom_tree.create, with options. NULL if the library fails. */
void *tree_create(const tree_input *input, const carom_options *options);

/* Whether no shape of such a tree touches the probe's sphere at its origin. */
bool tree_is_clear(void *tree, const tree_probe *probe);

#endif
