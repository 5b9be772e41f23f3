/* Finds the pairs of the searched objects: with each other by the broadphase, and with resting ones in their trees.
 * Layers that may not collide are never brought together. */
#include "functions.h"
#include "state.h"

enum {
    LINES_PER_WALK = 8, /* about as many cache lines as one object reads near the leaves of a tree */
    SWEPT_ONE_IN = 4,   /* listing all resting objects pays if this share of them then goes to the broadphase */
    MOST_RESTING_PER_SEARCHED = 32 /* with more, it never does */
};

typedef struct search {
    carom_world *world;
    const object_list *objects;
    bool has_wakers; /* which are still in the trees */
    carom_status status;
    uint64_t tested, touching;
} search;

void carom_probe_trees(const carom_world *world, const object_list *list, const layer_matrix *matrix, uint32_t layers,
                       hit_visitor *visit, void *visitor) {
    const dynamic_tree *const resting = &world->resting;
    box_traversal traversal = {.nodes = resting->nodes.data,
                               .in = &resting->trees,
                               .probes = list->bounds,
                               .visit = visit,
                               .visitor = visitor};
    for (uint32_t left = list->layers; left; left &= left - 1) {
        const uint32_t layer = lowest_bit(left);
        traversal.first = list->firsts[layer];
        traversal.end = traversal.first + list->counts[layer];
        traversal.layers = matrix->rows[layer] & layers;
        if (!current_bvh_functions()->traverse_boxes(&traversal)) return;
    }
}

static uint32_t count_undisturbed(const carom_world *world, object_counts counts) {
    return world->last.resting - counts.waking;
}

static bool may_list_resting(const carom_world *world, object_counts counts) {
    return count_undisturbed(world, counts) / MOST_RESTING_PER_SEARCHED < counts.searched;
}

uint64_t carom_search_bytes(const carom_world *world, object_counts counts) {
    return carom_list_bytes(counts.searched) +
           (may_list_resting(world, counts) ? carom_list_bytes(count_undisturbed(world, counts)) : 0);
}

/* The layers that collide with the same others as this one does. The broadphase takes such a class as one set. */
static uint32_t class_of(const layer_matrix *matrix, uint32_t layers, uint32_t layer) {
    uint32_t members = 0;
    for (uint32_t left = layers; left; left &= left - 1)
        if (((matrix->rows[lowest_bit(left)] ^ matrix->rows[layer]) & layers) == 0) members |= left & (0U - left);
    return members;
}

/* The class of the fullest layer comes first, so that it meets the others in few calls. */
void carom_list_searched(carom_world *world, object_counts counts, search_list *out) {
    object_list *const list = &out->objects;
    carom_list_collect(list, &world->objects, SEARCHED, counts.searched, world->scratch.data);
    for (uint32_t left = list->layers, ordered = 0; left;) {
        uint32_t fullest = lowest_bit(left);
        for (uint32_t others = left; others; others &= others - 1)
            if (list->counts[lowest_bit(others)] > list->counts[fullest]) fullest = lowest_bit(others);
        uint32_t members = class_of(&world->matrix, list->layers, fullest);
        for (left &= ~members; members; members &= members - 1)
            out->order[ordered++] = lowest_bit(members);
    }
    carom_list_group(list, out->order);
    carom_list_gather(list, edited_records(&world->objects));
}

static bool confirm(search *self, candidates *list) {
    carom_world *const world = self->world;
    carom_pair keys[HIT_BLOCK];
    self->tested += list->count;
    const uint32_t count = carom_keys_of_touching(edited_records(&world->objects), list, keys);
    self->touching += count;
    if (self->touching > world->host.options.max_pairs)
        self->status = CAROM_LIMIT_EXCEEDED;
    else if (!carom_pair_set_note(&world->host, &world->pairs.set, keys, count))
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
        kept += !self->has_wakers || !is_changed(&self->world->objects, index_of(handles[i]));
    }
    list.count = kept;
    return confirm(self, &list);
}

/* A run of an object list. */
typedef struct stretch {
    const object_list *of;
    uint32_t first, count;
} stretch;

static carom_aabbs view_of(stretch part, bool is_flat) {
    const box_columns bounds = part.of->bounds;
    carom_aabbs boxes = {.count = part.count};
    for (uint32_t k = 0; k < (is_flat ? 2U : 3U); k++) {
        boxes.min[k] = bounds.first + (BOX_MIN + k) * bounds.stride + part.first;
        boxes.max[k] = bounds.first + (BOX_MAX + k) * bounds.stride + part.first;
    }
    return boxes;
}

/* Confirms the pairs between two stretches, or within one that is given twice. */
static void sweep(search *self, stretch a, stretch b) {
    carom_world *const world = self->world;
    if (self->status != CAROM_OK) return;
    const uint32_t *const a_handles = a.of->handles + a.first, *const b_handles = b.of->handles + b.first;
    const bool is_flat = a.of->is_flat && b.of->is_flat;
    const carom_aabbs a_boxes = view_of(a, is_flat), b_boxes = view_of(b, is_flat);
    carom_pairs found;
    leave_library(&world->host);
    self->status = a_handles == b_handles
                       ? carom_broadphase_find(world->broadphase, &a_boxes, &found)
                       : carom_broadphase_find_between(world->broadphase, &a_boxes, &b_boxes, &found);
    enter_library(&world->host);
    if (self->status != CAROM_OK) return;
    warm_table(&world->pairs.set.positions_by_key, found.count);
    warm_up(a_handles, a.count * sizeof *a_handles, found.count);
    for (size_t first = 0; self->status == CAROM_OK && first < found.count; first += HIT_BLOCK) {
        const carom_pair *const positions = found.items + first;
        candidates block;
        block.count = min_u32(block_length(first, found.count), HIT_BLOCK);
        CAROM_UNROLL_A_LITTLE
        for (size_t i = 0; i < block.count; i++) {
            block.a[i] = a_handles[positions[i].a];
            block.b[i] = b_handles[positions[i].b];
        }
        confirm(self, &block);
    }
}

/* The objects of the layers from order[*next] on, for as long as those are wanted. Moves *next past them. */
static stretch take_layers(const search_list *list, uint32_t *next, uint32_t wanted) {
    const object_list *const objects = &list->objects;
    stretch part = {objects, objects->firsts[list->order[*next]], 0};
    while (part.first + part.count < objects->count && wanted >> list->order[*next] & 1)
        part.count += objects->counts[list->order[(*next)++]];
    return part;
}

/* Sweeps a stretch against each run of wanted layers from order[next] on. */
static void sweep_against_layers(search *self, stretch part, const search_list *list, uint32_t next, uint32_t wanted) {
    for (const uint32_t layer_count = count_bits_slowly(list->objects.layers); next < layer_count; next++)
        if (wanted >> list->order[next] & 1) sweep(self, part, take_layers(list, &next, wanted));
}

static void search_among_themselves(search *self, const search_list *list) {
    const layer_matrix *const matrix = &self->world->matrix;
    for (uint32_t next = 0; next < count_bits_slowly(list->objects.layers);) {
        const uint32_t layer = list->order[next], row = matrix->rows[layer];
        const stretch members = take_layers(list, &next, class_of(matrix, list->objects.layers, layer));
        if (row >> layer & 1) sweep(self, members, members);
        sweep_against_layers(self, members, list, next, row);
    }
}

/* The trees that so many objects would traversal that the broadphase is quicker. A traversal costs about as much as
 * 2 x height - 5 boxes cost the broadphase. */
static uint32_t choose_swept_layers(const carom_world *world, const object_list *searched) {
    uint32_t layers = 0, objects = 0;
    for (uint32_t left = world->resting.trees.used; left; left &= left - 1) {
        const uint32_t count = world->resting.trees.counts[lowest_bit(left)], height = highest_bit(count) / 4 + 1;
        uint32_t walkers = 0;
        for (uint32_t others = world->matrix.rows[lowest_bit(left)] & searched->layers; others; others &= others - 1)
            walkers += searched->counts[lowest_bit(others)];
        if (walkers * 2 * height <= count + 6 * walkers) continue;
        layers |= 1U << lowest_bit(left);
        objects += count;
    }
    return objects >= world->last.resting / SWEPT_ONE_IN ? layers : 0;
}

static void sweep_resting(search *self, const search_list *list, object_counts counts, uint32_t layers) {
    const carom_world *const world = self->world;
    object_list resting;
    carom_list_collect(&resting, &world->objects, UNDISTURBED, count_undisturbed(world, counts),
                       (char *)world->scratch.data + carom_list_bytes(counts.searched));
    carom_list_group(&resting, NULL);
    carom_list_gather(&resting, edited_records(&world->objects));
    for (uint32_t left = layers & resting.layers; left; left &= left - 1) {
        const uint32_t layer = lowest_bit(left);
        sweep_against_layers(self, (stretch){&resting, resting.firsts[layer], resting.counts[layer]}, list, 0,
                             world->matrix.rows[layer]);
    }
}

static void search_among_resting(search *self, const search_list *list, object_counts counts) {
    const carom_world *const world = self->world;
    const uint32_t swept = may_list_resting(world, counts) ? choose_swept_layers(world, &list->objects) : 0;
    if (swept) sweep_resting(self, list, counts, swept);
    if (self->status != CAROM_OK || !(world->resting.trees.used & ~swept)) return;
    const pair_set *const pairs = &world->pairs.set;
    warm_up(world->resting.nodes.data, world->resting.node_end * sizeof(node),
            (size_t)counts.searched * LINES_PER_WALK);
    warm_table(&pairs->positions_by_key, touching_count(pairs) - world->pairs.resting);
    carom_probe_trees(world, &list->objects, &world->matrix, ~swept, confirm_hits, self);
}

carom_status carom_find_pairs(carom_world *world, const search_list *list, object_counts counts, uint64_t *tested) {
    search self = {.world = world, .objects = &list->objects, .has_wakers = counts.waking > 0};
    search_among_themselves(&self, list);
    search_among_resting(&self, list, counts);
    *tested = self.tested;
    return self.status;
}
