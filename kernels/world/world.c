/* Making, copying, sizing and ending a world, and its statistics. */
#include "saving/snapshot.h"

typedef struct world_block {
    carom_world world;
    awake_trees awake;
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
    carom_awake_trees_start(world->awake, world);
    world->objects.layers_used = 1;
    world->pairs.has_keys = true;
    memset(&world->edits.matrix, 0xFF, sizeof world->edits.matrix);
    world->last.matrix = world->edits.matrix;
    if (!carom_objects_reserve(&world->host, &world->objects, 0) ||
        !carom_pair_set_reserve(&world->host, &world->pairs, 0) ||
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
    step_lists *const lists = &world->lists;
    RELEASE_BUFFERS(&world->host, &lists->searched, &lists->marks, &lists->parted, &lists->picked_keys,
                    &lists->picked_positions, &world->scratch, &world->still.linked, &world->still.links,
                    &world->holds.boxes, &world->holds.candidates, &world->holds.touching, &world->holds.nodes);
    carom_objects_release(&world->host, &world->objects);
    carom_masks_release(&world->host, &world->masks);
    carom_dynamic_tree_release(&world->host, &world->still.tree);
    carom_pair_set_release(&world->host, &world->pairs);
    carom_host_release(&world->host, world, sizeof(world_block));
}

/* Gives a world the objects, pairs and memory of another that has the same options, and destroys that one. The world
 * keeps its address and that of its carom_bvh. */
static void take_over(carom_world *world, carom_world *other) {
    const carom_world old = *world;
    *world = *other;
    *other = old;
    world->awake = old.awake;
    world->recorder = old.recorder;
    world->now = old.now;
    world->clock = old.clock;
    world->awake->layers = world->objects.layers_used;
    carom_awake_trees_end_frame(world->awake);
    carom_world_destroy(other);
}

/* Reads into a new world, which replaces the old one only if all is well. */
static carom_status load(carom_world *world, const uint8_t *bytes, size_t size) {
    carom_world *loaded = NULL;
    carom_status status = carom_check_snapshot(bytes, size);
    if (status == CAROM_OK) status = carom_world_create(&world->host.options, &loaded);
    if (status != CAROM_OK) return status;
    enter_library(&loaded->host);
    status = carom_read_snapshot(loaded, bytes, size);
    leave_library(&loaded->host);
    if (status == CAROM_OK && !carom_awake_trees_reserve(loaded, loaded->objects.visible_count))
        status = CAROM_OUT_OF_MEMORY;
    if (status == CAROM_OK)
        take_over(world, loaded);
    else
        carom_world_destroy(loaded);
    return status;
}

carom_status carom_world_load(carom_world *world, const void *bytes, size_t size) {
    const carom_status status = world && bytes ? load(world, bytes, size) : CAROM_INVALID_ARGUMENT;
    if (status == CAROM_OK) carom_record_snapshot(world);
    return status;
}

static bool reserve_copy(carom_world *to, const carom_world *from) {
    host_link *const host = &to->host;
    to->objects.layers_used |= from->objects.layers_used; /* the room for queries depends on those */
    return carom_objects_reserve_copy(host, &to->objects, &from->objects) &&
           carom_masks_reserve_copy(host, &to->masks, &from->masks) && carom_still_reserve_copy(to, from) &&
           carom_awake_trees_reserve(to, from->objects.visible_count - from->still.count) &&
           carom_pair_set_reserve_copy(host, &to->pairs, &from->pairs);
}

/* The still objects stay still, since a level would take long to settle again. The held ones become free. */
carom_status carom_world_copy(carom_world *to, const carom_world *from) {
    if (!to || !from) return CAROM_INVALID_ARGUMENT;
    if (to == from) return CAROM_OK;
    if (touching_count(&from->pairs) > to->host.options.max_pairs) return CAROM_LIMIT_EXCEEDED;
    carom_awake_trees_end_frame(to->awake);
    if (!reserve_copy(to, from)) return CAROM_OUT_OF_MEMORY;
    carom_objects_copy(&to->objects, &from->objects);
    carom_masks_copy(&to->masks, &from->masks);
    carom_pair_set_copy(&to->pairs, &from->pairs);
    carom_still_copy(to, from);
    carom_drop_holds(to, false);
    to->awake->layers = from->awake->layers;
    to->edits = from->edits;
    to->last = from->last;
    to->last.prepare_ticks = to->last.find_ticks = to->last.events_ticks = 0;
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
    if (!carom_objects_reserve(host, &world->objects, objects) || !carom_reserve_still(world, objects) ||
        !carom_pair_set_reserve(host, &world->pairs, touching + touching / PAIRS_PER_EXIT) ||
        !carom_reserve_links(world, touching) || !carom_reserve_holds(world, objects, touching) ||
        !carom_join_reserve(host, &world->pairs.join, touching, &world->scratch))
        return CAROM_OUT_OF_MEMORY;
    world->objects.reserved_count = max_u32(world->objects.reserved_count, objects);
    return CAROM_OK;
}

/* A loaded world has no gaps between its objects, no cache, and no more memory than it needs. Its state is the same, so
 * a recording needs no new snapshot. */
carom_status carom_world_trim(carom_world *world) {
    if (!world) return CAROM_INVALID_ARGUMENT;
    owned_snapshot snapshot;
    if (!carom_take_snapshot(world, &snapshot)) return CAROM_OUT_OF_MEMORY;
    const step_summary last = world->last;
    const carom_status status = load(world, snapshot.bytes, snapshot.size);
    world->last = last;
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
        .pairs = touching_count(&world->pairs),
        .bytes = world->host.bytes + broadphase.bytes,
        .prepare_ticks = world->last.prepare_ticks,
        .find_ticks = world->last.find_ticks,
        .events_ticks = world->last.events_ticks,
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
