/* Trees of the awake objects, which only queries need. The first query after a step builds them, in memory that the
 * step has set aside, so a step that nobody questions pays nothing.
 *
 * Queries may run on several threads. One wins the right to build; the others do not wait for it, but meanwhile test
 * the awake objects one by one. The answers are the same either way. */
#ifndef CAROM_WORLD_QUERY_TREES_H
#define CAROM_WORLD_QUERY_TREES_H

#include "record.h"

typedef struct query_trees {
    shared_word state;   /* atomic */
    shared_word queries; /* atomic: since the last step, until there are enough to pay for building */
    bool skips_build;    /* the last step that had queries had too few */
    forest trees;
} query_trees;

/* For calls that change the world: the trees, or the memory that they lie in, are about to change. */
void carom_query_trees_discard(query_trees *self);

/* The trees, among the world's nodes; NULL if the caller must do without. Expects the default floating-point mode. */
const forest *carom_query_trees_get(const carom_world *world);

#endif
