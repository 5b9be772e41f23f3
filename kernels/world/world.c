/* Making, copying, sizing and ending a world, and its statistics. */
#include "state.h"

typedef struct world_block {
    carom_world world;
    query_trees awake;
} world_block;

carom_status carom_world_create(const carom_options *options, carom_world **out) {
    host_link host;
    if (out) *out = NULL;
    if (!out || carom_host_link(&host, options) != CAROM_OK) return CAROM_INVALID_ARGUMENT;
    world_block *const block = carom_host_allocate(&host, sizeof *block);
    if (!block) return CAROM_OUT_OF_MEMORY;
    memset(block, 0, sizeof *block);
    carom_world *const world = &block->world;
    world->host = host;
    world->awake = &block->awake;
    carom_query_trees_start(world->awake, world);
    world->objects.layers_used = 1;
    world->pairs.set.has_keys = true;
    memset(&world->edits.matrix, 0xFF, sizeof world->edits.matrix);
    world->last.matrix = world->edits.matrix;
    if (!carom_objects_reserve(&world->host, &world->objects, 0) ||
        !carom_world_pairs_reserve(&world->host, &world->pairs, 0, 0) ||
        carom_broadphase_create(&host.options, &world->broadphase) != CAROM_OK) {
        carom_world_destroy(world);
        return CAROM_OUT_OF_MEMORY;
    }
    *out = world;
    return CAROM_OK;
}

void carom_world_destroy(carom_world *world) {
    if (!world) return;
    carom_broadphase_destroy(world->broadphase);
    carom_buffer_release(&world->host, &world->scratch);
    carom_buffer_release(&world->host, &world->hits);
    carom_objects_release(&world->host, &world->objects);
    carom_masks_release(&world->host, &world->masks);
    carom_dynamic_tree_release(&world->host, &world->resting);
    carom_world_pairs_release(&world->host, &world->pairs);
    carom_host_release(&world->host, world, sizeof(world_block));
}

/* A world keeps its address and that of its carom_bvh. */
void carom_world_take_over(carom_world *world, carom_world *other) {
    const carom_world old = *world;
    *world = *other;
    *other = old;
    world->awake = old.awake;
    world->recorder = old.recorder;
    world->now = old.now;
    world->clock = old.clock;
    carom_query_trees_discard(world->awake);
    carom_world_destroy(other);
    carom_record_snapshot(world);
}

static bool reserve_copy(carom_world *to, const carom_world *from) {
    host_link *const host = &to->host;
    return carom_objects_reserve_copy(host, &to->objects, &from->objects) &&
           carom_masks_reserve_copy(host, &to->masks, &from->masks) &&
           carom_reserve_trees(to, from->resting.node_end, from->stepped.awake, from->objects.layers_used,
                               from->resting.index_limit) &&
           carom_world_pairs_reserve_copy(host, &to->pairs, &from->pairs);
}

carom_status carom_world_copy(carom_world *to, const carom_world *from) {
    if (!to || !from) return CAROM_INVALID_ARGUMENT;
    if (to == from) return CAROM_OK;
    if (touching_count(&from->pairs.set) > to->host.options.max_pairs) return CAROM_LIMIT_EXCEEDED;
    carom_query_trees_discard(to->awake);
    if (!reserve_copy(to, from)) return CAROM_OUT_OF_MEMORY;
    carom_objects_copy(&to->objects, &from->objects);
    carom_masks_copy(&to->masks, &from->masks);
    carom_dynamic_tree_copy(&to->resting, &from->resting);
    FOR_EACH_PAGE(&from->objects, occupied, page)
    carom_dynamic_tree_copy_items(&to->resting, &from->resting, page * PAGE_OBJECTS, PAGE_OBJECTS);
    carom_world_pairs_copy(&to->pairs, &from->pairs);
    to->edits = from->edits;
    to->stepped = from->stepped;
    to->last = from->last;
    to->prepare_ticks = to->find_ticks = to->events_ticks = 0;
    carom_record_snapshot(to);
    return CAROM_OK;
}

/* A step's exits lie after the touching pairs. A reserve leaves room for one exit in this many pairs. */
enum { PAIRS_PER_EXIT = 8 };

carom_status carom_world_reserve(carom_world *world, uint32_t objects, size_t pairs) {
    if (!world) return CAROM_INVALID_ARGUMENT;
    host_link *const host = &world->host;
    if (objects > CAROM_MAX_OBJECTS || pairs > host->options.max_pairs) return CAROM_LIMIT_EXCEEDED;
    const uint32_t touching = (uint32_t)pairs;
    carom_query_trees_drop(world->awake);
    if (!carom_objects_reserve(host, &world->objects, objects) || !carom_reserve_rebuild(world, objects, 0) ||
        !carom_world_pairs_reserve(host, &world->pairs, touching + touching / PAIRS_PER_EXIT, touching) ||
        !carom_join_reserve(host, &world->pairs.set.join, touching, &world->scratch))
        return CAROM_OUT_OF_MEMORY;
    world->objects.reserved_count = max_u32(world->objects.reserved_count, objects);
    return CAROM_OK;
}

/* A loaded world has no gaps between its objects, and no more memory than they need. */
carom_status carom_world_trim(carom_world *world) {
    if (!world) return CAROM_INVALID_ARGUMENT;
    held_snapshot snapshot;
    if (!carom_hold_snapshot(world, &snapshot)) return CAROM_OUT_OF_MEMORY;
    const carom_world before = *world;
    world->recorder.write = NULL; /* the state stays the same, so a recording needs no new snapshot */
    const carom_status status = carom_world_load(world, snapshot.bytes, snapshot.size);
    world->recorder = before.recorder;
    world->last.candidates = before.last.candidates;
    world->prepare_ticks = before.prepare_ticks;
    world->find_ticks = before.find_ticks;
    world->events_ticks = before.events_ticks;
    carom_release_snapshot(&snapshot);
    return status;
}

carom_status carom_world_get_statistics(const carom_world *world, carom_world_statistics *out) {
    if (!world) return CAROM_INVALID_ARGUMENT;
    carom_broadphase_statistics broadphase = {.size = sizeof broadphase};
    carom_broadphase_get_statistics(world->broadphase, &broadphase);
    const carom_world_statistics statistics = {
        .objects = world->last.objects,
        .awake = world->last.awake,
        .candidates = world->last.candidates,
        .pairs = touching_count(&world->pairs.set),
        .bytes = world->host.bytes + broadphase.bytes,
        .prepare_ticks = world->prepare_ticks,
        .find_ticks = world->find_ticks,
        .events_ticks = world->events_ticks,
        .is_recording = world->recorder.write != NULL,
    };
    return carom_copy_sized(out, SIZE_UP_TO(carom_world_statistics, events_ticks), &statistics, sizeof statistics);
}

carom_status carom_world_set_clock(carom_world *world, uint64_t (*now)(void *clock), void *clock) {
    if (!world) return CAROM_INVALID_ARGUMENT;
    world->now = now;
    world->clock = clock;
    return CAROM_OK;
}
