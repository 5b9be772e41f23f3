/* Finds the pairs of the searched objects: with each other by the broadphase, and with resting ones in their trees.
 * Layers that may not collide are never brought together. */
#include "../targets/target.h"
#include "state.h"

/* Finding a waking object's old pairs costs about as much as looking over this many resting pairs. */
enum { PAIRS_PER_WAKER = 16 };

/* About as many cache lines as one object reads near the leaves of a tree. */
enum { LINES_PER_WALK = 8 };

typedef struct search {
    carom_world *world;
    const roll *objects;
    bool has_wakers; /* which are still in the trees */
    carom_status status;
    uint64_t tested, touching;
} search;

static void gather(roll *list, const object_record *records, bool *is_flat) {
    *is_flat = carom_current_target()->world->gather_bounds(records, list->handles, list->count, list->bounds);
}

/* Walks each object through the trees of the layers that it collides with. */
static void probe_trees(search *self, const layer_matrix *matrix,
                        bool (*visit)(void *, const uint32_t *, const uint32_t *, uint32_t)) {
    const grove *const resting = &self->world->resting;
    const roll *const list = self->objects;
    box_walk walk = {.nodes = resting->nodes.data, .probes = list->bounds, .visit = visit, .visitor = self};
    for (uint32_t layers = list->layers; layers; layers &= layers - 1) {
        const uint32_t layer = lowest_bit(layers);
        walk.first = list->firsts[layer];
        walk.end = walk.first + list->counts[layer];
        for (uint32_t others = matrix->rows[layer] & resting->trees.layers; others; others &= others - 1) {
            walk.in = resting->trees.trees[lowest_bit(others)];
            if (!carom_current_target()->world->walk_boxes(&walk)) return;
        }
    }
}

static bool recall_hits(void *visitor, const uint32_t *probes, const uint32_t *handles, uint32_t count) {
    search *const self = visitor;
    carom_world *const world = self->world;
    candidates list;
    list.count = 0;
    for (uint32_t i = 0; i < count; i++) { /* two wakers find each other, and each finds itself */
        const uint32_t waker = list.a[list.count] = self->objects->handles[probes[i]];
        list.b[list.count] = handles[i];
        list.count += !is_changed(&world->objects, place_of(handles[i])) || waker < handles[i];
    }
    carom_pair keys[HIT_BLOCK];
    carom_current_target()->world->make_keys(&list, keys);
    if (!carom_contacts_recall(&world->host, &world->contacts, keys, list.count)) self->status = CAROM_OUT_OF_MEMORY;
    return self->status == CAROM_OK;
}

/* An object's old pairs are where its old box was, so nothing keeps a list of them. */
bool carom_recall_contacts(carom_world *world, census counts) {
    if (counts.waking == 0) return true;
    if (counts.waking * PAIRS_PER_WAKER > world->contacts.resting) {
        carom_contacts_recall_all(&world->contacts);
        return true;
    }
    if (!reserve_bytes(&world->host, &world->scratch, carom_roll_bytes(counts.waking), 0)) return false;
    roll wakers;
    bool is_flat;
    carom_roll_call(&wakers, &world->objects, WAKING, counts.waking, world->scratch.data);
    carom_roll_group(&wakers, NULL);
    gather(&wakers, stepped_records(&world->objects), &is_flat);
    search self = {.world = world, .objects = &wakers};
    probe_trees(&self, &world->last.matrix, recall_hits);
    return self.status == CAROM_OK;
}

/* The layers that collide with the same others as this one does. The broadphase takes such a class as one set. */
static uint32_t class_of(const layer_matrix *matrix, uint32_t layers, uint32_t layer) {
    uint32_t members = 0;
    for (uint32_t left = layers; left; left &= left - 1)
        if (((matrix->rows[lowest_bit(left)] ^ matrix->rows[layer]) & layers) == 0) members |= left & (0U - left);
    return members;
}

/* The class of the fullest layer comes first, so that it meets the others in few calls. */
void carom_list_searched(carom_world *world, census counts, search_list *out) {
    roll *const list = &out->objects;
    carom_roll_call(list, &world->objects, SEARCHED, counts.searched, world->scratch.data);
    for (uint32_t left = list->layers, ordered = 0; left;) {
        uint32_t fullest = lowest_bit(left);
        for (uint32_t others = left; others; others &= others - 1)
            if (list->counts[lowest_bit(others)] > list->counts[fullest]) fullest = lowest_bit(others);
        uint32_t members = class_of(&world->matrix, list->layers, fullest);
        for (left &= ~members; members; members &= members - 1)
            out->order[ordered++] = lowest_bit(members);
    }
    carom_roll_group(list, out->order);
    gather(list, edited_records(&world->objects), &out->is_flat);
}

static bool confirm(search *self, candidates *list) {
    carom_world *const world = self->world;
    carom_pair keys[HIT_BLOCK];
    self->tested += list->count;
    const uint32_t count = carom_keys_of_touching(edited_records(&world->objects), list, keys);
    self->touching += count;
    if (self->touching > world->host.options.max_pairs)
        self->status = CAROM_LIMIT_EXCEEDED;
    else if (!carom_ledger_note(&world->host, &world->contacts.pairs, keys, count))
        self->status = CAROM_OUT_OF_MEMORY;
    return self->status == CAROM_OK;
}

static bool confirm_hits(void *visitor, const uint32_t *probes, const uint32_t *handles, uint32_t count) {
    search *const self = visitor;
    const uint32_t *const searched = self->objects->handles;
    candidates list;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        list.a[kept] = searched[probes[i]];
        list.b[kept] = handles[i];
        kept += !self->has_wakers || !is_changed(&self->world->objects, place_of(handles[i]));
    }
    list.count = kept;
    return confirm(self, &list);
}

/* A run of the list. */
typedef struct stretch {
    uint32_t first, end;
} stretch;

static carom_aabbs view_of(const search_list *list, stretch part) {
    const box_columns bounds = list->objects.bounds;
    carom_aabbs boxes = {.count = part.end - part.first};
    for (uint32_t k = 0; k < (list->is_flat ? 2U : 3U); k++) {
        boxes.min[k] = bounds.first + (BOX_MIN + k) * bounds.stride + part.first;
        boxes.max[k] = bounds.first + (BOX_MAX + k) * bounds.stride + part.first;
    }
    return boxes;
}

/* Within a, if b is the same. */
static void search_stretches(search *self, const search_list *list, stretch a, stretch b) {
    carom_world *const world = self->world;
    if (self->status != CAROM_OK) return;
    const carom_aabbs a_boxes = view_of(list, a), b_boxes = view_of(list, b);
    carom_pairs found;
    leave_library(&world->host);
    self->status = a.first == b.first ? carom_broadphase_find(world->broadphase, &a_boxes, &found)
                                      : carom_broadphase_find_between(world->broadphase, &a_boxes, &b_boxes, &found);
    enter_library(&world->host);
    const uint32_t *const a_handles = list->objects.handles + a.first, *const b_handles =
                                                                           list->objects.handles + b.first;
    if (self->status != CAROM_OK) return;
    warm_table(&world->contacts.pairs.positions_by_key, found.count);
    warm_up(a_handles, a_boxes.count * sizeof *a_handles, found.count);
    for (size_t first = 0; self->status == CAROM_OK && first < found.count; first += HIT_BLOCK) {
        const carom_pair *const indices = found.items + first;
        candidates block;
        block.count = smaller(block_length(first, found.count), HIT_BLOCK);
        CAROM_UNROLL_A_LITTLE
        for (size_t i = 0; i < block.count; i++) {
            block.a[i] = a_handles[indices[i].a];
            block.b[i] = b_handles[indices[i].b];
        }
        confirm(self, &block);
    }
}

/* The objects of the layers from order[*next] on, for as long as those are wanted. Moves *next past them. */
static stretch take_layers(const search_list *list, uint32_t *next, uint32_t wanted) {
    const roll *const objects = &list->objects;
    stretch part = {objects->firsts[list->order[*next]], objects->firsts[list->order[*next]]};
    while (part.end < objects->count && wanted >> list->order[*next] & 1)
        part.end += objects->counts[list->order[(*next)++]];
    return part;
}

carom_status carom_find_contacts(carom_world *world, const search_list *list, census counts, uint64_t *tested) {
    search self = {.world = world, .objects = &list->objects, .has_wakers = counts.waking > 0};
    const uint32_t layers = list->objects.layers, layer_count = count_bits_slowly(layers);
    for (uint32_t next = 0; next < layer_count;) {
        const uint32_t layer = list->order[next], row = world->matrix.rows[layer];
        const stretch members = take_layers(list, &next, class_of(&world->matrix, layers, layer));
        if (row >> layer & 1) search_stretches(&self, list, members, members);
        for (uint32_t later = next; later < layer_count; later++)
            if (row >> list->order[later] & 1) search_stretches(&self, list, members, take_layers(list, &later, row));
    }
    if (self.status == CAROM_OK && world->resting.trees.layers) {
        warm_up(world->resting.nodes.data, world->resting.node_end * sizeof(node),
                list->objects.count * LINES_PER_WALK);
        warm_table(&world->contacts.pairs.positions_by_key,
                   touching_count(&world->contacts.pairs) - world->contacts.resting);
        probe_trees(&self, &world->matrix, confirm_hits);
    }
    *tested = self.tested;
    return self.status;
}
