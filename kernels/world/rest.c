/* When objects come to rest. That changes no event, only the cost: a resting object is free until it wakes, but the
 * searched objects must then be tested against it apart from each other. */
#include "state.h"

enum {
    REST_PERIOD = 8,       /* steps; an object that is still for a whole period grows drowsy */
    FIRST_REST_ONE_IN = 2, /* while none rests, this share of the searched must be drowsy to pay for that */
    INSERT_ONE_IN = 16,    /* of the searched, this share may be inserted in one step, which keeps frames even */
    FEW_INSERTS = 32       /* and this many more */
};

static rest_plan choose_plan(const carom_world *world, census counts) {
    const uint32_t remaining = world->last.resting - counts.waking;
    if (remaining == 0 && counts.drowsy * FIRST_REST_ONE_IN < counts.searched) counts.drowsy = 0;
    if (counts.drowsy + counts.waking > remaining || carom_grove_is_worn(&world->resting, world->last.resting))
        return (rest_plan){.packs = true, .sleepers = counts.drowsy};
    const uint32_t sleepers = min_u32(counts.drowsy, FEW_INSERTS + counts.searched / INSERT_ONE_IN);
    return (rest_plan){.sleepers = sleepers, .spare_nodes = sleepers ? sleepers / 2 + 2 * MAX_HEIGHT : 0};
}

bool carom_plan_rest(carom_world *world, census counts, rest_plan *out) {
    const rest_plan plan = *out = choose_plan(world, counts);
    const uint32_t layers = world->objects.layers_used;
    const uint32_t resting = world->last.resting - counts.waking + plan.sleepers;
    const uint32_t nodes = plan.packs
                               ? nodes_to_pack(resting, layers) + nodes_to_pack(counts.searched - plan.sleepers, layers)
                               : world->resting.node_end + plan.spare_nodes + nodes_to_pack(counts.searched, layers);
    return carom_grove_reserve(&world->host, &world->resting, nodes, resting ? place_count(&world->objects) : 0) &&
           reserve_bytes(&world->host, &world->scratch, carom_roll_bytes(plan.packs ? resting : 0), 0);
}

static void remove_wakers(carom_world *world) {
    const object_table *const table = &world->objects;
    FOR_EACH_BUSY_PAGE(table, index) {
        for (uint64_t wakers = selected_in(page_at(table, index), WAKING); wakers; wakers &= wakers - 1) {
            const uint32_t place = index * PAGE_PLACES + lowest_bit(wakers);
            carom_grove_remove(&world->resting, stepped_records(table)[place].tag & LAYER_MASK, place);
        }
    }
}

static void put_to_rest(page *flags, uint64_t sleepers) {
    flags->resting |= sleepers;
    flags->awake &= ~sleepers;
    flags->drowsy &= ~sleepers;
}

static void rest_all_drowsy(object_table *table) {
    FOR_EACH_BUSY_PAGE(table, index) {
        page *const flags = page_at(table, index);
        put_to_rest(flags, flags->drowsy & ~flags->changed);
    }
}

/* Returns how many it inserted. */
static uint32_t insert_drowsy(carom_world *world, rest_plan plan) {
    object_table *const table = &world->objects;
    const uint32_t last_start = world->resting.node_end + plan.spare_nodes - (MAX_HEIGHT + 1);
    uint32_t inserted = 0;
    FOR_EACH_BUSY_PAGE(table, index) {
        page *const flags = page_at(table, index);
        for (uint64_t left = flags->drowsy & ~flags->changed; left; left &= left - 1) {
            if (inserted == plan.sleepers || world->resting.node_end > last_start) return inserted;
            if (!carom_grove_insert(&world->resting, stepped_records(table), index * PAGE_PLACES + lowest_bit(left)))
                return inserted;
            put_to_rest(flags, bit_at(lowest_bit(left)));
            inserted++;
        }
    }
    return inserted;
}

static void end_period(object_table *table) {
    FOR_EACH_BUSY_PAGE(table, index) {
        page *const flags = page_at(table, index);
        flags->drowsy |= flags->awake & ~flags->stirred;
        flags->stirred = 0;
    }
}

void carom_commit_rest(carom_world *world, census counts, rest_plan plan) {
    uint32_t sleepers = plan.sleepers;
    if (!plan.packs && counts.waking > 0) remove_wakers(world);
    if (sleepers > 0 && plan.packs) rest_all_drowsy(&world->objects);
    if (sleepers > 0 && !plan.packs) sleepers = insert_drowsy(world, plan);
    carom_objects_commit(&world->objects);

    world->last.awake = counts.searched - sleepers;
    world->last.resting = world->last.resting - counts.waking + sleepers;
    world->contacts.may_settle = sleepers > 0;
    if (plan.packs) carom_grove_pack(&world->resting, &world->objects, world->last.resting, world->scratch.data);
    if (++world->last.number % REST_PERIOD == 0) end_period(&world->objects);
}
