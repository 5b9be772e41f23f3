/* Letting queries see the edits before the next step. The edited records become the stepped ones, and the objects stay
 * marked as changed, so the step still finds their events.
 *
 * A few objects move into the tree of the still ones, which can take one at a time, and wake again at the step. Many
 * stay awake, and the next queries build the trees of the awake objects again. */
#include "../state.h"

/* Moving one object into the tree costs about as much as building the awake objects' trees for this many. */
enum { BUILDS_PER_MOVE = 8, FEW_MOVES = 8 };

/* An object that was only shifted is unsynced but not changed. It stays where it is, and the tree follows it. */
static uint64_t edited_in(const page_flags *flags) { return flags->unsynced & flags->changed; }

static void copy_to_stepped(carom_world *world, uint32_t page) {
    object_table *const table = &world->objects;
    page_flags *const flags = page_at(table, page);
    CAROM_ASSERT(!flags->is_stale);
    world->last.digest_offset += carom_hash_stepped(world, page, flags->unsynced & flags->visible);
    FOR_EACH_INDEX(page, flags->unsynced, index) {
        ((object_record *)table->stepped.data)[index] = edited_records(table)[index];
        stepped_ids(table)[index] = edited_ids(table)[index];
    }
    world->last.digest_offset -= carom_hash_stepped(world, page, flags->unsynced & flags->live);
    table->visible_count += count_flags(flags->live) - count_flags(flags->visible);
    world->edits.has_synced_removals |= flags->removed != 0;
    flags->visible = flags->live;
    flags->unsynced = 0;
    clear_bit(table->unsynced.data, page);
}

static void move_into_tree(carom_world *world, uint32_t page, uint64_t bits) {
    page_flags *const flags = page_at(&world->objects, page);
    world->holds.count -= count_flags(flags->held & bits);
    flags->held &= ~bits;
    FOR_EACH_INDEX(page, bits, index) {
        if (carom_insert_still(world, index)) continue;
        world->awake->layers = world->objects.layers_used;
        carom_awake_trees_drop(world->awake);
    }
}

static bool sync_edits(carom_world *world) {
    object_table *const table = &world->objects;
    uint32_t edits = 0, waking = 0;
    FOR_EACH_PAGE(table, unsynced, page) {
        edits += count_flags(edited_in(page_at(table, page)));
        waking += count_flags(edited_in(page_at(table, page)) & page_at(table, page)->still);
    }
    const uint32_t awake = table->visible_count - world->still.count;
    const bool are_few = edits <= FEW_MOVES + awake / BUILDS_PER_MOVE;
    const bool wakes_all = !are_few && carom_should_wake_all(&world->still, waking);
    if (!carom_awake_trees_reserve(world, (wakes_all ? table->visible_count : awake) + edits) ||
        (are_few && edits > 0 && !carom_reserve_insertions(world, edits)))
        return false;

    if (!are_few || world->still.needs_refit) carom_awake_trees_drop(world->awake);
    if (!are_few) world->awake->layers = table->layers_used;
    if (wakes_all) carom_wake_all(world);
    FOR_EACH_PAGE(table, unsynced, page) {
        const page_flags *const flags = page_at(table, page);
        const uint64_t edited = edited_in(flags);
        FOR_EACH_INDEX(page, are_few ? edited & awake_in(flags) : 0, index)
            carom_awake_trees_erase(world, index);
        carom_wake(world, page, edited & flags->still);
        copy_to_stepped(world, page);
        if (are_few) move_into_tree(world, page, edited & flags->live);
    }
    carom_refit_still(world);
    return true;
}

carom_status carom_world_sync_queries(carom_world *world) {
    if (!world) return CAROM_INVALID_ARGUMENT;
    enter_library(&world->host);
    const bool is_synced = sync_edits(world);
    leave_library(&world->host);
    return is_synced ? CAROM_OK : CAROM_OUT_OF_MEMORY;
}
