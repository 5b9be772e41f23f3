/* When objects come to rest. That changes no event, only the cost: a resting object is free until it wakes, but the
 * searched objects must then be tested against it apart from each other. */
#include "state.h"

enum {
    REST_PERIOD = 8,       /* steps; an object that is still for a whole period can rest */
    FIRST_REST_ONE_IN = 2, /* while none rests, this share of the searched must be ready to rest to pay for that */
    INSERT_ONE_IN = 16,    /* of the searched, this share may be inserted in one step, which keeps frames even */
    FEW_INSERTS = 32       /* and this many more */
};

static rest_plan choose_plan(const carom_world *world, object_counts counts) {
    const uint32_t remaining = world->last.resting - counts.waking;
    if (remaining == 0 && counts.can_rest * FIRST_REST_ONE_IN < counts.searched) counts.can_rest = 0;
    if (counts.can_rest + counts.waking > remaining ||
        carom_dynamic_tree_needs_rebuild(&world->resting, world->last.resting))
        return (rest_plan){.rebuilds = true, .sleepers = counts.can_rest};
    const uint32_t sleepers = min_u32(counts.can_rest, FEW_INSERTS + counts.searched / INSERT_ONE_IN);
    return (rest_plan){.sleepers = sleepers, .spare_nodes = sleepers ? sleepers / 2 + 2 * MAX_HEIGHT : 0};
}

bool carom_plan_rest(carom_world *world, object_counts counts, rest_plan *out) {
    const rest_plan plan = *out = choose_plan(world, counts);
    const uint32_t layers = world->objects.layers_used;
    const uint32_t resting = world->last.resting - counts.waking + plan.sleepers;
    const uint32_t nodes =
        plan.rebuilds ? nodes_to_build(resting, layers) + nodes_to_build(counts.searched - plan.sleepers, layers)
                      : world->resting.node_end + plan.spare_nodes + nodes_to_build(counts.searched, layers);
    return carom_dynamic_tree_reserve(&world->host, &world->resting, nodes,
                                      resting ? index_limit_of(&world->objects) : 0) &&
           reserve_bytes(&world->host, &world->scratch, carom_list_bytes(plan.rebuilds ? resting : 0), 0);
}

static void remove_wakers(carom_world *world) {
    const object_table *const table = &world->objects;
    FOR_EACH_BUSY_PAGE(table, page) {
        for (uint64_t wakers = selected_in(page_at(table, page), WAKING); wakers; wakers &= wakers - 1) {
            const uint32_t index = page * PAGE_OBJECTS + lowest_bit(wakers);
            carom_dynamic_tree_remove(&world->resting, stepped_records(table)[index].tag & LAYER_MASK, index);
        }
    }
}

static void put_to_rest(page_flags *flags, uint64_t sleepers) {
    flags->resting |= sleepers;
    flags->awake &= ~sleepers;
    flags->can_rest &= ~sleepers;
}

static void rest_all_ready(object_table *table) {
    FOR_EACH_BUSY_PAGE(table, page) {
        page_flags *const flags = page_at(table, page);
        put_to_rest(flags, flags->can_rest & ~flags->changed);
    }
}

/* Returns how many it inserted. */
static uint32_t insert_sleepers(carom_world *world, rest_plan plan) {
    object_table *const table = &world->objects;
    const uint32_t last_start = world->resting.node_end + plan.spare_nodes - (MAX_HEIGHT + 1);
    uint32_t inserted = 0;
    FOR_EACH_BUSY_PAGE(table, page) {
        page_flags *const flags = page_at(table, page);
        for (uint64_t left = flags->can_rest & ~flags->changed; left; left &= left - 1) {
            if (inserted == plan.sleepers || world->resting.node_end > last_start) return inserted;
            const uint32_t index = page * PAGE_OBJECTS + lowest_bit(left),
                           layer = stepped_records(table)[index].tag & LAYER_MASK;
            if (!carom_dynamic_tree_insert(&world->resting, layer, stepped_items(table), index)) return inserted;
            put_to_rest(flags, bit_at(lowest_bit(left)));
            inserted++;
        }
    }
    return inserted;
}

static void end_period(object_table *table) {
    FOR_EACH_BUSY_PAGE(table, page) {
        page_flags *const flags = page_at(table, page);
        flags->can_rest |= flags->awake & ~flags->moved;
        flags->moved = 0;
    }
}

static void rebuild_trees(carom_world *world) {
    object_list list;
    build_input input = {.layers = 0};
    if (world->last.resting > 0)
        input = carom_list_for_build(&list, &world->objects, RESTING, world->last.resting, world->scratch.data);
    carom_dynamic_tree_build(&world->resting, &input, index_limit_of(&world->objects));
}

void carom_commit_rest(carom_world *world, object_counts counts, rest_plan plan) {
    uint32_t sleepers = plan.sleepers;
    if (!plan.rebuilds && counts.waking > 0) remove_wakers(world);
    if (sleepers > 0 && plan.rebuilds) rest_all_ready(&world->objects);
    if (sleepers > 0 && !plan.rebuilds) sleepers = insert_sleepers(world, plan);
    carom_objects_commit(&world->objects);

    world->last.awake = counts.searched - sleepers;
    world->last.resting = world->last.resting - counts.waking + sleepers;
    world->pairs.may_settle = sleepers > 0;
    if (plan.rebuilds) rebuild_trees(world);
    CAROM_ASSERT(world->last.resting > MOST_CHECKED || carom_dynamic_tree_is_sound(&world->resting));
    if (++world->last.number % REST_PERIOD == 0) end_period(&world->objects);
}
