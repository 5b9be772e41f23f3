/* Stage 1: moves objects between the states free, held and still, and selects those that need a search. */
#include "stages.h"

/* With at most one idle object for this many that changed, searching the idle ones too is quicker than telling their
 * pairs apart. */
enum { CHANGED_PER_IDLE = 8 };

/* Where two layers have begun or ceased to collide, the objects of the smaller one count as changed. */
static void apply_matrix(carom_world *world) {
    object_table *const table = &world->objects;
    uint32_t affected = 0;
    for (uint32_t a = 0; a < CAROM_LAYER_COUNT; a++) {
        FOR_EACH_INDEX(0, world->edits.matrix.rows[a] ^ world->last.matrix.rows[a], b) {
            const uint32_t smaller = table->layer_counts[a] <= table->layer_counts[b] ? a : b;
            if (a <= b && table->layer_counts[smaller] > 0) affected |= 1U << smaller;
        }
    }
    if (!affected) return;
    carom_drop_holds(world, false);
    FOR_EACH_PAGE(table, occupied, page) {
        page_flags *const flags = page_at(table, page);
        FOR_EACH_INDEX(page, flags->live, index)
            if (affected >> layer_of(latest_record(table, index)->tag) & 1) flags->changed |= bit_at(index);
        if (flags->changed) set_bit(table->busy.data, page);
    }
}

static census take_census(const object_table *table) {
    census counts = {0};
    FOR_EACH_PAGE(table, busy, page) {
        const page_flags *const flags = page_at(table, page);
        CAROM_ASSERT(!(flags->held & flags->still) && !(flags->still & ~flags->visible));
        counts.moving += count_flags(flags->changed & flags->live);
        counts.changed_held += count_flags(flags->changed & flags->held);
        counts.waking += count_flags(flags->changed & flags->still);
        counts.added += count_flags(new_in(flags));
        counts.ready += count_flags(ready_in(flags));
        counts.has_removed |= flags->removed != 0;
        counts.has_empty_page |= flags->live == 0;
    }
    return counts;
}

/* Frees the still objects that changed, or all. False if out of memory. */
static bool wake_changed(carom_world *world, uint32_t waking, bool wakes_all) {
    object_table *const table = &world->objects;
    const uint32_t still = wakes_all ? 0 : world->still.count - waking;
    if (!carom_awake_trees_reserve(world, max_u32(table->count, table->visible_count) - still)) return false;
    if (wakes_all) {
        carom_wake_all(world);
    } else if (waking > 0) {
        FOR_EACH_PAGE(table, busy, page)
            carom_wake(world, page, page_at(table, page)->still & page_at(table, page)->changed);
    }
    return true;
}

/* Keeps the holds, or else lets objects become still and then makes new holds if that should pay. A kept candidate
 * could otherwise miss an object that became still beside it. False if out of memory. */
static bool update_states(carom_world *world, const census *counts, bool may_settle, selection *out) {
    if (counts->has_empty_page) carom_drop_holds(world, false); /* its records go, and a candidate may name one */
    const bool had_holds = world->holds.count > 0;
    if (had_holds && carom_keep_holds(world, counts)) {
        out->changed_held = counts->changed_held;
        return true;
    }
    if (may_settle && !carom_settle(world, counts->ready, had_holds)) return false;
    const float steps = carom_plan_holds(world, counts);
    out->renews_holds = steps > 0;
    if (out->renews_holds) return carom_renew_holds(world, steps);
    if (had_holds) carom_drop_holds(world, false);
    return true;
}

/* While there are holds, a free object that did not change is searched too, since a held one may have met it. */
static void mark_searched(carom_world *world, const census *counts, selection *out) {
    const object_table *const table = &world->objects;
    const uint32_t unheld = awake_count(world) - (out->renews_holds ? 0 : world->holds.count);
    const bool has_changes = counts->moving > 0;
    const bool searches_idle = has_changes && (world->holds.count > 0 || out->renews_holds ||
                                               unheld - counts->moving <= counts->moving / CHANGED_PER_IDLE);
    FOR_EACH_PAGE(table, busy, page) {
        const page_flags *const flags = page_at(table, page);
        const uint64_t kept = out->searches_all ? 0 : flags->still | (out->renews_holds ? 0 : flags->held);
        const uint64_t searched =
            flags->live & ~kept & (searches_idle || out->searches_all ? UINT64_MAX : flags->changed);
        ((uint64_t *)world->lists.searched.data)[page] = searched | (flags->changed & ~flags->live);
        out->searched += count_flags(searched);
    }
    CAROM_ASSERT(!out->searches_all || out->searched == table->count);
    out->idle = out->searches_all ? 0 : unheld - out->searched;
}

bool carom_select(carom_world *world, selection *out) {
    object_table *const table = &world->objects;
    apply_matrix(world);
    const census counts = take_census(table);
    const bool wakes_all = carom_should_wake_all(&world->still, counts.waking);
    if (!reserve_zeroed(&world->host, &world->lists.searched, (uint64_t)table->page_count * sizeof(uint64_t)) ||
        !reserve_zeroed(&world->host, &world->still.linked,
                        words_for(touching_count(&world->pairs)) * sizeof(uint64_t)) ||
        !wake_changed(world, counts.waking, wakes_all))
        return false;
    FOR_EACH_PAGE(table, busy, page)
        freshen_page(table, page);

    /* After a shift, rounding can have made or broken any pair. A dead key from a snapshot names no object to search.
     */
    *out = (selection){.has_removed = counts.has_removed,
                       .searches_all = world->edits.is_shifted || world->edits.has_dead_keys};
    if (out->searches_all) {
        carom_drop_holds(world, false);
        carom_unlink_all_pairs(world);
    } else if (!update_states(world, &counts, !wakes_all, out) || !carom_link_still_pairs(world)) {
        return false;
    }
    mark_searched(world, &counts, out);
    return true;
}
