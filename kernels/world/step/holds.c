#include "../state.h"

enum {
    OBJECTS_PER_TASK = SPLIT_SIZE(8192),
    SPEED_SAMPLES = 32,
    FAST_SAMPLES = 4,           /* of those, the most that may need more than the wide margin */
    FEWEST_STEPS = 3,           /* that fat boxes must last, to pay for their renewal, */
    OBJECTS_PER_STEP = 1 << 17, /* and one more for so many objects, whose candidates miss the cache */
    MOST_STEPS = 64,            /* that they are made to last */
    NEWCOMER_ONE_IN = 32, /* with more objects added or woken in a step than one in so many, holds would not last */
    LONGEST_WAIT = 63,
    USUAL_CANDIDATES_PER_PAIR = 2,
    SETTLING_STEPS =
        2 /* after which holds end if all objects are ready to become still; in proportion later if fewer are */
};

/* An object of the median speed gets LEAST_MARGIN, and few should need more than this. */
#define WIDE_MARGIN 0.5f

/* More of the costs in holds.h: of a step for each held object and each kept candidate, and of the tree. */
enum { HELD_COST = 2, CANDIDATE_COST = 2, BUILD_COST = 20 };

/* What it costs to search for that many objects among themselves and the still ones. */
static uint64_t search_cost(const carom_world *world, uint32_t count) {
    const uint64_t pairs = unlinked_count(world);
    const uint64_t by_tree = probing_cost(count, world->still.count),
                   by_sweep = (uint64_t)world->still.count * SWEEP_COST;
    return (uint64_t)count * SWEEP_COST + pairs * PAIR_COST * count / max_u32(awake_count(world), 1) +
           (by_tree < by_sweep ? by_tree : by_sweep);
}

static uint64_t free_cost(const carom_world *world, uint32_t count) {
    return search_cost(world, count) + probing_cost(count, world->holds.count);
}

static uint64_t kept_cost(const held_objects *holds) {
    return (uint64_t)holds->count * HELD_COST + (uint64_t)holds->candidate_count * CANDIDATE_COST;
}

static uint64_t renewal_cost(const carom_world *world) {
    return search_cost(world, awake_count(world)) + 3 * kept_cost(&world->holds);
}

static void wait_longer(held_objects *holds) {
    holds->wait = holds->backoff;
    holds->backoff = min_u32(2 * holds->backoff + 1, LONGEST_WAIT);
}

void carom_drop_holds(carom_world *world, bool back_off) {
    FOR_EACH_PAGE(&world->objects, busy, page)
        page_at(&world->objects, page)->held = 0;
    world->holds.count = 0;
    if (back_off) wait_longer(&world->holds);
}

/* A pass over the busy pages, which tasks share. */
typedef struct hold_job {
    const carom_world *world;
    uint32_t tasks;
    float steps;
    uint32_t counts[MAX_WORKERS];
} hold_job;

/* Returns the sum of the tasks' counts. */
static uint32_t run_on_busy_pages(carom_world *world, task_function *task, float steps) {
    hold_job job;
    job.world = world;
    job.tasks = tasks_for(&world->host, awake_count(world), OBJECTS_PER_TASK);
    job.steps = steps;
    carom_host_run(&world->host, job.tasks, task, &job);
    uint32_t total = 0;
    for (uint32_t k = 0; k < job.tasks; k++)
        total += job.counts[k];
    return total;
}

/* Counts the objects that have escaped. They will be searched, so it gives them their bits in lists.searched now. */
static void mark_escapes(void *data, uint32_t task) {
    hold_job *const job = data;
    const carom_world *const world = job->world;
    const object_table *const table = &world->objects;
    uint32_t total = 0;
    FOR_SHARE_OF_PAGES(table, busy, job->tasks, task, page) {
        const page_flags *const flags = page_at(table, page);
        const size_t first = (size_t)page * PAGE_OBJECTS;
        const uint64_t moved = flags->held & flags->changed;
        if (!moved) continue;
        const uint64_t escaped =
            (flags->held & flags->removed) |
            current_world_functions()->find_escapes(edited_records(table) + first,
                                                    (const box_row *)world->holds.boxes.data + first, moved);
        ((uint64_t *)world->lists.searched.data)[page] = escaped;
        total += count_flags(escaped);
    }
    job->counts[task] = total;
}

/* Each step costs more than the one before, as more objects have escaped. So the time to renew has come when this step
 * would cost more than the mean of those since the last renewal. */
bool carom_keep_holds(carom_world *world, const census *counts) {
    held_objects *const holds = &world->holds;
    const uint32_t escaped = counts->changed_held ? run_on_busy_pages(world, mark_escapes, 0) : 0;
    const uint32_t staying = holds->count - escaped;
    const uint64_t cost = kept_cost(holds) + free_cost(world, awake_count(world) - staying);
    const bool needs_tree = staying < awake_count(world) && !holds->has_tree;
    const uint32_t steps_left = max_u32(holds->planned_age, holds->age + 1) - holds->age;
    const uint64_t share_of_tree = needs_tree ? (uint64_t)staying * BUILD_COST / steps_left : 0;
    const bool should_settle = (uint64_t)counts->ready * holds->age > (uint64_t)awake_count(world) * SETTLING_STEPS;
    if (staying == 0 || (cost + share_of_tree) * holds->age > holds->spent || should_settle) {
        if (holds->spent > search_cost(world, awake_count(world)) * holds->age)
            wait_longer(holds);
        else
            holds->backoff = 0;
        holds->count = 0;
        return false;
    }
    if (escaped > 0)
        FOR_EACH_PAGE(&world->objects, busy, page)
            page_at(&world->objects, page)->held &= ~((const uint64_t *)world->lists.searched.data)[page];
    holds->count = staying;
    holds->spent += cost;
    holds->age++;
    return true;
}

static motion_source motion_of(const carom_world *world, bool was_held) {
    const object_table *const table = &world->objects;
    return (motion_source){edited_records(table), stepped_records(table), world->holds.boxes.data,
                           was_held ? world->holds.age : 0};
}

/* Lists evenly spaced objects among the awake ones that changed, and returns how many. */
static uint32_t sample_movers(const object_table *table, uint32_t movers, uint32_t indices[SPEED_SAMPLES]) {
    const uint32_t wanted = min_u32(movers, SPEED_SAMPLES);
    uint32_t count = 0, passed = 0;
    FOR_EACH_PAGE(table, busy, page) {
        const uint64_t bits = page_at(table, page)->live & page_at(table, page)->changed;
        uint32_t in_page[PAGE_OBJECTS];
        const uint32_t end = passed + count_flags(bits);
        if (count < wanted && share_start(movers, wanted, count) < end) list_in_page(page, bits, in_page);
        for (; count < wanted && share_start(movers, wanted, count) < end; count++)
            indices[count] = in_page[share_start(movers, wanted, count) - passed];
        passed = end;
    }
    for (uint32_t i = count; count > 0 && i < SPEED_SAMPLES; i++)
        indices[i] = indices[i - count];
    return count;
}

/* The sample that has `rank` others below it. */
static float ranked(const float samples[SPEED_SAMPLES], uint32_t rank) {
    float found = 0;
    for (uint32_t i = 0; i < SPEED_SAMPLES; i++) {
        uint32_t lower = 0;
        for (uint32_t k = 0; k < SPEED_SAMPLES; k++)
            lower += samples[k] < samples[i];
        found = max_f32(lower <= rank ? samples[i] : 0, found);
    }
    return found;
}

/* The fat boxes should last as long as gives the median mover the least margin, and few more than the wide one. */
float carom_plan_holds(carom_world *world, const census *counts) {
    held_objects *const holds = &world->holds;
    const object_table *const table = &world->objects;
    if (holds->wait > 0) {
        holds->wait--;
        return 0;
    }
    uint32_t indices[SPEED_SAMPLES];
    if (counts->added + counts->waking > awake_count(world) / NEWCOMER_ONE_IN ||
        sample_movers(table, counts->moving, indices) == 0)
        return 0;
    bool were_all_held = true;
    for (uint32_t i = 0; i < SPEED_SAMPLES; i++)
        were_all_held &= HAS_FLAG(table, held, indices[i]) != 0;
    const motion_source from = motion_of(world, were_all_held);
    float mean[SPEED_SAMPLES], most[SPEED_SAMPLES];
    current_world_functions()->measure_speeds(&from, indices, SPEED_SAMPLES, mean, most);
    const float steps = min_f32(LEAST_MARGIN / ranked(mean, SPEED_SAMPLES / 2),
                                WIDE_MARGIN / ranked(most, SPEED_SAMPLES - 1 - FAST_SAMPLES));
    const uint32_t fewest = FEWEST_STEPS + awake_count(world) / OBJECTS_PER_STEP;
    if (steps >= (float)fewest) return min_f32(steps, MOST_STEPS);
    wait_longer(holds);
    return 0;
}

/* Returns the objects that it holds. */
static uint64_t hold_objects(const hold_job *job, uint32_t page, uint64_t bits, bool were_held) {
    if (!bits) return 0;
    const motion_source from = motion_of(job->world, were_held);
    uint32_t indices[PAGE_OBJECTS];
    const uint32_t count = list_in_page(page, bits, indices);
    FOR_EACH_INDEX(0, current_world_functions()->write_fat_boxes(&from, job->steps, indices, count), too_fast)
        bits &= ~bit_at(indices[too_fast]);
    return bits;
}

static void hold_share(void *data, uint32_t task) {
    hold_job *const job = data;
    const object_table *const table = &job->world->objects;
    uint32_t total = 0;
    FOR_SHARE_OF_PAGES(table, busy, job->tasks, task, page) {
        page_flags *const flags = page_at(table, page);
        const uint64_t awake = flags->live & ~flags->still, were_held = flags->held & ~flags->removed;
        flags->held =
            hold_objects(job, page, awake & were_held, true) | hold_objects(job, page, awake & ~were_held, false);
        total += count_flags(flags->held);
    }
    job->counts[task] = total;
}

bool carom_reserve_holds(carom_world *world, uint32_t objects, uint32_t pairs) {
    return reserve_kept(&world->host, &world->holds.boxes,
                        (uint64_t)words_for(objects) * PAGE_OBJECTS * sizeof(box_row)) &&
           reserve_kept(&world->host, &world->holds.candidates,
                        (uint64_t)pairs * USUAL_CANDIDATES_PER_PAIR * sizeof(carom_pair));
}

bool carom_renew_holds(carom_world *world, float steps) {
    held_objects *const holds = &world->holds;
    if (!carom_reserve_holds(world, index_limit_of(&world->objects), 0)) return false;
    holds->count = run_on_busy_pages(world, hold_share, steps);
    holds->has_tree = false;
    holds->age = 1;
    holds->planned_age = (uint32_t)steps;

    /* The search to come gets the larger buffer, and gives it back full. */
    buffer *const found = found_pairs(world->broadphase);
    if (holds->candidates.size > found->size) swap_buffers(&holds->candidates, found);
    return true;
}

bool carom_keep_candidates(carom_world *world, uint32_t count) {
    held_objects *const holds = &world->holds;
    const size_t bytes = words_for((size_t)count + 1) * sizeof(uint64_t);
    const size_t kept = count * sizeof(carom_pair); /* the narrow phase pads them */
    if (!reserve_bytes(&world->host, &holds->touching, bytes, 0) ||
        !reserve_bytes(&world->host, found_pairs(world->broadphase), kept + PADDING * sizeof(carom_pair), kept))
        return false;
    memset(holds->touching.data, 0, bytes);
    swap_buffers(&holds->candidates, found_pairs(world->broadphase));
    holds->candidate_count = count;
    holds->intact_count = awake_count(world);
    holds->spent = renewal_cost(world);
    return true;
}

bool carom_build_held_tree(carom_world *world) {
    held_objects *const holds = &world->holds;
    if (holds->has_tree) return true;
    const uint64_t nodes = nodes_to_build(holds->count, world->objects.layers_used);
    if (!reserve_bytes(&world->host, &holds->nodes, nodes * sizeof(node), 0) ||
        !reserve_bytes(&world->host, &world->scratch, build_scratch_bytes(holds->count), 0))
        return false;
    layer_runs runs;
    build_input input = list_for_build(world, HELD, holds->boxes.data, &runs);
    input.effort = QUICK_BUILD;
    carom_bulk_build(&holds->trees, holds->nodes.data, 0, &input);
    holds->has_tree = true;
    holds->spent += (uint64_t)holds->count * BUILD_COST;
    return true;
}
