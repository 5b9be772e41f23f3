/* Making, copying and ending a world, and its statistics. */
#include "state.h"

/* The broadphase also finds near misses and pairs within a group. It may find this many for each pair that the world
 * may hold, and a few more; but past the default limit, no more than the world may hold. */
enum { CANDIDATES_PER_PAIR = 16, FEW_CANDIDATES = 1 << 20, MANY_CANDIDATES = 1 << 26 };

typedef struct world_block {
    carom_world world;
    query_trees awake;
} world_block;

static carom_status create_parts(carom_world *world) {
    carom_options options = world->host.options;
    const uint64_t most = (uint64_t)options.max_pairs * CANDIDATES_PER_PAIR + FEW_CANDIDATES;
    if (options.max_pairs < MANY_CANDIDATES)
        options.max_pairs = most < MANY_CANDIDATES ? (size_t)most : MANY_CANDIDATES;
    world->pairs.set.has_keys = true;
    if (!carom_pair_set_reserve(&world->host, &world->pairs.set, 0, 0)) return CAROM_OUT_OF_MEMORY;
    return carom_broadphase_create(&options, &world->broadphase);
}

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
    memset(&world->matrix, 0xFF, sizeof world->matrix);
    world->last.matrix = world->matrix;
    const carom_status status = create_parts(world);
    if (status == CAROM_OK)
        *out = world;
    else
        carom_world_destroy(world);
    return status;
}

void carom_world_destroy(carom_world *world) {
    if (!world) return;
    carom_broadphase_destroy(world->broadphase);
    carom_buffer_release(&world->host, &world->scratch);
    carom_objects_release(&world->host, &world->objects);
    carom_dynamic_tree_release(&world->host, &world->resting);
    carom_world_pairs_release(&world->host, &world->pairs);
    carom_host_release(&world->host, world, sizeof(world_block));
}

static bool reserve_copy(carom_world *to, const carom_world *from) {
    host_link *const host = &to->host;
    const uint32_t nodes = from->resting.node_end + nodes_to_build(from->last.awake, from->objects.layers_used);
    return reserve_bytes(host, &to->scratch, carom_list_bytes(from->last.awake), 0) &&
           carom_objects_reserve_copy(host, &to->objects, &from->objects) &&
           carom_dynamic_tree_reserve(host, &to->resting, nodes, from->resting.index_limit) &&
           carom_pair_set_reserve_copy(host, &to->pairs.set, &from->pairs.set);
}

carom_status carom_world_copy(carom_world *to, const carom_world *from) {
    if (!to || !from) return CAROM_INVALID_ARGUMENT;
    if (to == from) return CAROM_OK;
    if (touching_count(&from->pairs.set) > to->host.options.max_pairs) return CAROM_LIMIT_EXCEEDED;
    carom_query_trees_discard(to->awake);
    if (!reserve_copy(to, from)) return CAROM_OUT_OF_MEMORY;
    carom_objects_copy(&to->objects, &from->objects);
    carom_dynamic_tree_copy(&to->resting, &from->resting);
    carom_world_pairs_copy(&to->pairs, &from->pairs);
    to->matrix = from->matrix;
    to->woken_layers = from->woken_layers;
    to->last = from->last;
    to->prepare_ticks = to->find_ticks = to->events_ticks = 0;
    return CAROM_OK;
}

carom_status carom_world_get_statistics(const carom_world *world, carom_world_statistics *out) {
    if (!world) return CAROM_INVALID_ARGUMENT;
    carom_broadphase_statistics broadphase = {.size = sizeof broadphase};
    carom_broadphase_get_statistics(world->broadphase, &broadphase);
    const carom_world_statistics statistics = {
        .objects = world->last.awake + world->last.resting,
        .awake = world->last.awake,
        .candidates = world->last.candidates,
        .pairs = touching_count(&world->pairs.set),
        .bytes = world->host.bytes + broadphase.bytes,
        .prepare_ticks = world->prepare_ticks,
        .find_ticks = world->find_ticks,
        .events_ticks = world->events_ticks,
    };
    return carom_copy_sized(out, &statistics, sizeof statistics);
}

carom_status carom_world_set_clock(carom_world *world, uint64_t (*now)(void *clock), void *clock) {
    if (!world) return CAROM_INVALID_ARGUMENT;
    world->now = now;
    world->clock = clock;
    return CAROM_OK;
}
