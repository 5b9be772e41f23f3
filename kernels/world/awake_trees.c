#include "state.h"

enum { STALE, BUILDING, READY };

/* Building the trees costs about as much as this many queries without them. */
enum { QUERIES_PER_BUILD = 12 };

void carom_awake_trees_discard(awake_trees *self) {
    if (self->queries > 0) self->is_frugal = self->queries < QUERIES_PER_BUILD;
    self->queries = 0;
    self->state = STALE;
}

const forest *carom_awake_trees_get(const carom_world *world) {
    awake_trees *const self = world->awake;
    const long queries = read_atomic(&self->queries);
    if (queries < QUERIES_PER_BUILD) change_atomic(&self->queries, queries, queries + 1);
    if (read_atomic(&self->state) == READY) return &self->trees;
    if (self->is_frugal && queries < QUERIES_PER_BUILD) return NULL;
    if (!change_atomic(&self->state, STALE, BUILDING)) return NULL;
    carom_pack_forest(&self->trees, world->resting.nodes.data, world->resting.node_end, &world->objects, AWAKE,
                      world->last.awake, world->scratch.data);
    change_atomic(&self->state, BUILDING, READY);
    return &self->trees;
}
