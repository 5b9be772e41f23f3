/* The step: select, search, test and report. stages.h says what each hands to the next.
 *
 * A step first does all that can fail. That may change the cache, but nothing that a later call could notice. Then it
 * commits. */
#include "stages.h"

/* The ticks since *mark, which becomes now. */
static uint64_t lap(carom_world *world, uint64_t *mark) {
    if (!world->now) return 0;
    const uint64_t before = *mark;
    leave_library(&world->host);
    *mark = world->now(world->clock);
    enter_library(&world->host);
    return *mark - before;
}

/* Fat boxes can overlap in far more pairs than the objects do. A renewal then stops early, and the step does without
 * holds. */
static carom_status find_pairs(carom_world *world, selection *chosen, findings *found) {
    carom_status status = carom_search(world, chosen, found);
    if (chosen->renews_holds && status == CAROM_LIMIT_EXCEEDED) {
        carom_drop_holds(world, true);
        chosen->renews_holds = false;
        status = carom_search(world, chosen, found);
    }
    if (status == CAROM_LIMIT_EXCEEDED) carom_release_pairs(&world->host, world->broadphase); /* they may be huge */
    if (status != CAROM_OK) return status;
    return carom_test_candidates(world, chosen, found) ? CAROM_OK : CAROM_OUT_OF_MEMORY;
}

static void record_step(carom_world *world) {
    if (!world->recorder.write) return;
    leave_library(&world->host);
    carom_record_step(world);
    enter_library(&world->host);
}

static void clear_searched(carom_world *world) {
    uint64_t *const searched = world->lists.searched.data;
    FOR_EACH_PAGE(&world->objects, busy, page)
        if (page < world->lists.searched.size / sizeof *searched) searched[page] = 0;
}

static void commit_objects(carom_world *world) {
    clear_searched(world);
    carom_age_objects(world);
    carom_objects_commit(&world->host, &world->objects);
    carom_refit_still(world);
    world->edits = (world_edits){.matrix = world->edits.matrix};
    carom_awake_trees_prepare(world);
}

static carom_status run_stages_of_step(carom_world *world) {
    step_summary summary = {.matrix = world->edits.matrix, .objects = world->objects.count};
    uint64_t mark = 0;
    lap(world, &mark);

    selection chosen;
    if (!carom_select(world, &chosen)) return CAROM_OUT_OF_MEMORY;
    summary.prepare_ticks = lap(world, &mark);

    findings found;
    carom_status status = find_pairs(world, &chosen, &found);
    if (status != CAROM_OK) return status;
    summary.find_ticks = lap(world, &mark);

    report events;
    status = carom_prepare_report(world, &chosen, found, &events);
    if (status != CAROM_OK) return status;
    carom_commit_report(world, events);
    summary.events_ticks = lap(world, &mark);

    record_step(world);
    lap(world, &mark); /* the recorder's time counts for no stage */
    commit_objects(world);
    summary.prepare_ticks += lap(world, &mark);
    summary.awake = awake_count(world);
    summary.candidates = found.candidates;
    world->last = summary;
    return CAROM_OK;
}

static bool is_small_step(const carom_world *world) {
    enum { WIDE_WEIGHT = 3, PAIRS_PER_OBJECT = 16 };
    uint32_t work = unlinked_count(world) / PAIRS_PER_OBJECT;
    FOR_EACH_PAGE(&world->objects, busy, page)
        work += has_wide_shape(world->objects.shapes_used) ? WIDE_WEIGHT * PAGE_OBJECTS : PAGE_OBJECTS;
    return work < LEAST_SHARED;
}

carom_status carom_world_step(carom_world *world, carom_events *out) {
    if (!world || !out) return CAROM_INVALID_ARGUMENT;
    carom_awake_trees_end_frame(world->awake);
    enter_library(&world->host);
    const uint32_t workers = world->host.options.workers;
    if (workers > 1 && is_small_step(world)) world->host.options.workers = 1;
    const carom_status status = run_stages_of_step(world);
    world->host.options.workers = workers;
    leave_library(&world->host);
    if (status != CAROM_OK) {
        carom_drop_holds(world, false); /* the bits of their candidates may be ahead of the pairs */
        clear_searched(world);
        return status;
    }
    *out = carom_pair_set_events(&world->pairs);
    return CAROM_OK;
}

carom_status carom_world_slots(const carom_world *world, carom_slots *out) {
    if (!world || !out) return CAROM_INVALID_ARGUMENT;
    *out = carom_pair_set_slots(&world->pairs);
    return CAROM_OK;
}
