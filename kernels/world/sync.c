/* Letting queries see the edits before the next step. The edited records become the stepped ones, and the objects stay
 * marked as changed, so the step still finds their events.
 *
 * A few objects move into the resting tree, which can take one at a time. Many become awake, and the next queries build
 * the trees of the awake objects again. */
#include "state.h"

/* Moving one object into the tree costs about as much as building the awake objects' trees for this many. */
enum { BUILDS_PER_MOVE = 8, FEW_MOVES = 8 };

static void hide_from_queries(carom_world *world, uint32_t index) {
    page_flags *const flags = page_of(&world->objects, index);
    const uint64_t bit = bit_at(index);
    if (!((flags->awake | flags->resting) & bit)) return;
    world->last.digest_offset += carom_hash_stepped(world, index);
    if (flags->resting & bit) {
        carom_dynamic_tree_remove(&world->resting, stepped_records(&world->objects)[index].tag & LAYER_MASK, index);
        world->stepped.resting--;
    } else {
        carom_query_trees_erase(world, index);
        world->stepped.awake--;
    }
    flags->awake &= ~bit;
    flags->resting &= ~bit;
}

static void copy_to_stepped(carom_world *world, uint32_t index) {
    object_table *const table = &world->objects;
    ((object_record *)table->stepped.data)[index] = edited_records(table)[index];
    stepped_ids(table)[index] = edited_ids(table)[index];
    world->last.digest_offset -= carom_hash_stepped(world, index);
}

/* An insertion may start while the tree has fewer nodes than node_limit. */
static void show_to_queries(carom_world *world, uint32_t index, uint32_t node_limit) {
    object_table *const table = &world->objects;
    const uint32_t layer = edited_records(table)[index].tag & LAYER_MASK;
    copy_to_stepped(world, index);
    if (world->resting.node_end < node_limit) {
        if (world->resting.node_end + MAX_HEIGHT + 1 > world->awake->first_node) carom_query_trees_drop(world->awake);
        if (carom_dynamic_tree_insert(&world->resting, layer, stepped_items(table), index)) {
            page_of(table, index)->resting |= bit_at(index);
            world->stepped.resting++;
            return;
        }
    }
    carom_query_trees_drop(world->awake);
    page_of(table, index)->awake |= bit_at(index);
    world->stepped.awake++;
    world->stepped.awake_layers |= 1U << layer;
}

/* Objects that were only shifted stay where they are, and the tree follows them afterwards. */
static void sync_page(carom_world *world, uint32_t page, uint32_t node_limit) {
    page_flags *const flags = page_at(&world->objects, page);
    for (uint64_t left = flags->unsynced; left; left &= left - 1) {
        const uint32_t index = page * PAGE_OBJECTS + lowest_bit(left);
        if (flags->changed & bit_at(index)) {
            hide_from_queries(world, index);
            if (flags->live & bit_at(index)) show_to_queries(world, index, node_limit);
        } else {
            world->last.digest_offset += carom_hash_stepped(world, index);
            copy_to_stepped(world, index);
        }
    }
    flags->unsynced = 0;
    clear_bit(world->objects.unsynced.data, page);
}

static bool sync_edits(carom_world *world) {
    object_table *const table = &world->objects;
    uint32_t edits = 0;
    FOR_EACH_PAGE(table, unsynced, page)
    edits += count_flags(page_at(table, page)->unsynced & page_at(table, page)->changed);
    const bool are_few = edits <= FEW_MOVES + world->stepped.awake / BUILDS_PER_MOVE;
    const uint32_t node_limit = are_few && edits > 0 ? world->resting.node_end + edits / 2 + MAX_HEIGHT : 0;
    const uint32_t nodes = node_limit ? node_limit + MAX_HEIGHT + 1 : world->resting.node_end;
    const void *const nodes_before = world->resting.nodes.data;
    const bool reserved = carom_reserve_trees(world, nodes, world->stepped.awake + edits, table->layers_used,
                                              node_limit ? index_limit_of(table) : 0);
    if (!are_few || world->edits.needs_refit || world->resting.nodes.data != nodes_before)
        carom_query_trees_drop(world->awake);
    if (!reserved) return false;

    FOR_EACH_PAGE(table, unsynced, page) sync_page(world, page, node_limit);
    if (world->edits.needs_refit) carom_dynamic_tree_refit(&world->resting, stepped_items(table));
    world->edits.needs_refit = false;
    CAROM_ASSERT(world->stepped.resting > MOST_CHECKED || carom_dynamic_tree_is_sound(&world->resting));
    return true;
}

carom_status carom_world_sync_queries(carom_world *world) {
    if (!world) return CAROM_INVALID_ARGUMENT;
    enter_library(&world->host);
    const bool is_synced = sync_edits(world);
    leave_library(&world->host);
    return is_synced ? CAROM_OK : CAROM_OUT_OF_MEMORY;
}
