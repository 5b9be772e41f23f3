/* Reactivates the resting pairs of objects that wake. No object keeps a list of its pairs: a search of the trees with
 * its old box finds them. */
#include "functions.h"
#include "state.h"

/* Finding a waking object's old pairs costs about as much as looking over this many resting pairs. */
enum { PAIRS_PER_WAKER = 16 };

typedef struct reactivation {
    carom_world *world;
    object_list wakers;
    bool has_memory;
} reactivation;

static bool reactivate_hits(void *visitor, const uint32_t *probes, const uint32_t *handles, uint32_t count) {
    reactivation *const self = visitor;
    carom_world *const world = self->world;
    candidates list;
    list.count = 0;
    for (uint32_t i = 0; i < count; i++) { /* two wakers find each other, and each finds itself */
        const uint32_t waker = list.a[list.count] = self->wakers.handles[probes[i]];
        list.b[list.count] = handles[i];
        list.count += !is_changed(&world->objects, index_of(handles[i])) || waker < handles[i];
    }
    carom_pair keys[HIT_BLOCK];
    current_world_functions()->make_keys(&list, keys);
    self->has_memory = carom_world_pairs_reactivate(&world->host, &world->pairs, keys, list.count);
    return self->has_memory;
}

bool carom_reactivate_pairs(carom_world *world, object_counts counts) {
    if (counts.waking == 0) return true;
    if (counts.waking * PAIRS_PER_WAKER > world->pairs.resting) {
        carom_world_pairs_reactivate_all(&world->pairs);
        return true;
    }
    if (!reserve_bytes(&world->host, &world->scratch, carom_list_bytes(counts.waking), 0)) return false;
    reactivation self = {.world = world, .has_memory = true};
    carom_list_collect(&self.wakers, &world->objects, WAKING, counts.waking, world->scratch.data);
    carom_list_group(&self.wakers, NULL);
    carom_list_gather(&self.wakers, stepped_records(&world->objects));
    carom_probe_trees(world, &self.wakers, &world->last.matrix, CAROM_ALL_LAYERS, reactivate_hits, &self);
    return self.has_memory;
}
