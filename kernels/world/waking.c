/* An object's old pairs are where its old box was, so nothing keeps a list of them. */
#include "functions.h"
#include "state.h"

/* Finding a waking object's old pairs costs about as much as looking over this many resting pairs. */
enum { PAIRS_PER_WAKER = 16 };

typedef struct recall {
    carom_world *world;
    roll wakers;
    bool has_memory;
} recall;

static bool recall_hits(void *visitor, const uint32_t *probes, const uint32_t *handles, uint32_t count) {
    recall *const self = visitor;
    carom_world *const world = self->world;
    candidates list;
    list.count = 0;
    for (uint32_t i = 0; i < count; i++) { /* two wakers find each other, and each finds itself */
        const uint32_t waker = list.a[list.count] = self->wakers.handles[probes[i]];
        list.b[list.count] = handles[i];
        list.count += !is_changed(&world->objects, place_of(handles[i])) || waker < handles[i];
    }
    carom_pair keys[HIT_BLOCK];
    current_world_functions()->make_keys(&list, keys);
    self->has_memory = carom_contacts_recall(&world->host, &world->contacts, keys, list.count);
    return self->has_memory;
}

bool carom_recall_contacts(carom_world *world, census counts) {
    if (counts.waking == 0) return true;
    if (counts.waking * PAIRS_PER_WAKER > world->contacts.resting) {
        carom_contacts_recall_all(&world->contacts);
        return true;
    }
    if (!reserve_bytes(&world->host, &world->scratch, carom_roll_bytes(counts.waking), 0)) return false;
    recall self = {.world = world, .has_memory = true};
    carom_roll_call(&self.wakers, &world->objects, WAKING, counts.waking, world->scratch.data);
    carom_roll_group(&self.wakers, NULL);
    carom_roll_gather(&self.wakers, stepped_records(&world->objects));
    carom_probe_trees(world, &self.wakers, &world->last.matrix, CAROM_ALL_LAYERS, recall_hits, &self);
    return self.has_memory;
}
