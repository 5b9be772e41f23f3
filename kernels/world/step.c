/* The step, stage by stage. */
#include "state.h"

/* Also freshens every page. */
static object_counts count_objects(object_table *table) {
    object_counts counts = {0, 0, 0};
    FOR_EACH_BUSY_PAGE(table, page) {
        freshen_page(table, page);
        const page_flags *const flags = page_at(table, page);
        const uint64_t waking = selected_in(flags, WAKING), can_rest = flags->can_rest & ~flags->changed;
        counts.searched += count_bits_slowly(selected_in(flags, SEARCHED));
        if (waking) counts.waking += count_bits_slowly(waking);
        if (can_rest) counts.can_rest += count_bits_slowly(can_rest);
    }
    return counts;
}

/* The ticks since *mark, which becomes now. */
static uint64_t lap(carom_world *world, uint64_t *mark) {
    if (!world->now) return 0;
    const uint64_t before = *mark;
    leave_library(&world->host);
    *mark = world->now(world->clock);
    enter_library(&world->host);
    return *mark - before;
}

static carom_status run_stages_of_step(carom_world *world) {
    uint64_t mark = 0, tested = 0;
    lap(world, &mark);
    const object_counts counts = count_objects(&world->objects);
    rest_plan plan;
    if (!reserve_bytes(&world->host, &world->scratch, carom_search_bytes(world, counts), 0) ||
        !carom_plan_rest(world, counts, &plan) || !carom_reactivate_pairs(world, counts))
        return CAROM_OUT_OF_MEMORY;
    search_list searched;
    carom_list_searched(world, counts, &searched);
    const uint64_t listing_ticks = lap(world, &mark);

    carom_status status = carom_find_pairs(world, &searched, counts, &tested);
    if (status != CAROM_OK) return status;
    const uint64_t find_ticks = lap(world, &mark);

    status = carom_world_pairs_prepare(&world->host, &world->pairs, &world->objects);
    if (status != CAROM_OK) return status;
    carom_world_pairs_commit(&world->pairs, &world->objects, world->scratch);
    world->events_ticks = lap(world, &mark);

    carom_commit_rest(world, counts, plan);
    world->last.awake_layers = searched.objects.layers;
    carom_query_trees_prepare(world);
    world->last.matrix = world->matrix;
    world->last.candidates = tested;
    world->woken_layers = 0;
    world->find_ticks = find_ticks;
    world->prepare_ticks = listing_ticks + lap(world, &mark);
    return CAROM_OK;
}

carom_status carom_world_step(carom_world *world, carom_events *out) {
    if (!world || !out) return CAROM_INVALID_ARGUMENT;
    carom_query_trees_discard(world->awake);
    carom_world_pairs_begin(&world->pairs);
    enter_library(&world->host);
    const carom_status status = run_stages_of_step(world);
    leave_library(&world->host);
    if (status != CAROM_OK) {
        carom_world_pairs_abandon(&world->pairs);
        return status;
    }
    *out = carom_pair_set_events(&world->pairs.set);
    return CAROM_OK;
}

carom_status carom_world_slots(const carom_world *world, carom_slots *out) {
    if (!world || !out) return CAROM_INVALID_ARGUMENT;
    *out = carom_pair_set_slots(&world->pairs.set);
    return CAROM_OK;
}
