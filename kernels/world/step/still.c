#include "../../pairs/pair_lists.h"
#include "../state.h"

enum {
    STILL_PERIOD = 8,       /* steps; an object that does not change for a whole period becomes dormant */
    INSERT_ONE_IN = 16,     /* one awake object in this many may be inserted in a step, which keeps frames even */
    FEW_CHANGES = 32,       /* and this many more */
    OBJECTS_PER_SPLIT = 14, /* a tree that is kept up by insertions has one more node for so many objects */
    BUILDS_PER_CHANGE = 3   /* taking an object out of the tree or putting it in costs as much as building this many */
};

CAROM_INLINE pair_lists lists_of(const carom_world *world) {
    return (pair_lists){keys_of(&world->pairs), world->still.links.data, world->objects.first_links.data};
}

/* Waking */

bool carom_should_wake_all(const still_objects *still, uint32_t waking) {
    return waking > (still->count - waking) / BUILDS_PER_CHANGE + FEW_CHANGES;
}

void carom_wake(carom_world *world, uint32_t page, uint64_t bits) {
    object_table *const table = &world->objects;
    still_objects *const still = &world->still;
    CAROM_ASSERT(!(bits & ~page_at(table, page)->still) && has_bit(table->busy.data, page));
    const pair_lists lists = lists_of(world);
    FOR_EACH_INDEX(page, bits, index) {
        const uint32_t layer = table->layers_used == 1 ? 0 : layer_of(stepped_records(table)[index].tag);
        carom_dynamic_tree_remove(&still->tree, layer, index);
        world->awake->layers |= 1U << layer;
        for (uint32_t link; (link = lists.firsts[index]) != NO_LINK; still->linked_count--) {
            unlink_pair(lists, link / 2);
            clear_bit(still->linked.data, link / 2);
        }
    }
    page_at(table, page)->still &= ~bits;
    still->count -= count_flags(bits);
    if (bits) world->holds.intact_count = 0;
}

void carom_unlink_all_pairs(carom_world *world) {
    still_objects *const still = &world->still;
    still->needs_linking = true;
    if (still->linked_count == 0) return;
    FOR_EACH_PAGE(&world->objects, occupied, page)
        memset(lists_of(world).firsts + (size_t)page * PAGE_OBJECTS, 0xFF, PAGE_OBJECTS * sizeof(uint32_t));
    memset(still->linked.data, 0, still->linked.size);
    still->linked_count = 0;
}

void carom_wake_all(carom_world *world) {
    object_table *const table = &world->objects;
    carom_unlink_all_pairs(world);
    FOR_EACH_PAGE(table, occupied, page) {
        page_at(table, page)->still = 0;
        set_bit(table->busy.data, page);
    }
    carom_dynamic_tree_build(&world->still.tree, &(build_input){.layers = 0}, 0);
    world->still.count = world->holds.intact_count = 0;
    world->still.needs_linking = false;
    world->awake->layers = table->layers_used;
}

/* Settling */

/* Insertions split a built tree's full nodes. With room for that from the start, no later frame has to move the tree.
 */
bool carom_reserve_still(carom_world *world, uint32_t count) {
    const uint32_t nodes = nodes_to_build(count, world->objects.layers_used) + count / OBJECTS_PER_SPLIT;
    const uint32_t index_limit = max_u32(words_for(count) * PAGE_OBJECTS, index_limit_of(&world->objects));
    return carom_dynamic_tree_reserve(&world->host, &world->still.tree, nodes, index_limit) &&
           reserve_bytes(&world->host, &world->scratch, build_scratch_bytes(count), 0);
}

bool carom_reserve_insertions(carom_world *world, uint32_t count) {
    dynamic_tree *const tree = &world->still.tree;
    return carom_dynamic_tree_reserve(&world->host, tree, tree->node_end + count / 4 + 2 * (MAX_HEIGHT + 1),
                                      index_limit_of(&world->objects));
}

bool carom_insert_still(carom_world *world, uint32_t index) {
    const object_record *const records = stepped_records(&world->objects);
    page_flags *const flags = page_of(&world->objects, index);
    dynamic_tree *const tree = &world->still.tree;
    CAROM_ASSERT(awake_in(flags) & bit_at(index));
    if (!has_room_to_insert(tree) ||
        !carom_dynamic_tree_insert(tree, layer_of(records[index].tag), items_in(records), index))
        return false;
    flags->still |= bit_at(index);
    world->still.count++;
    return true;
}

static bool settle_by_building(carom_world *world, uint32_t ready) {
    object_table *const table = &world->objects;
    if (!carom_reserve_still(world, world->still.count + ready)) return false;
    FOR_EACH_PAGE(table, busy, page)
        page_at(table, page)->still |= ready_in(page_at(table, page));
    world->still.count += ready;
    layer_runs runs;
    const build_input input = list_for_build(world, STILL, stepped_records(table), &runs);
    carom_dynamic_tree_build(&world->still.tree, &input, index_limit_of(table));
    return true;
}

static bool settle_by_inserting(carom_world *world, uint32_t most) {
    if (!carom_reserve_insertions(world, most)) return false;
    FOR_EACH_PAGE(&world->objects, busy, page)
        FOR_EACH_INDEX(page, ready_in(page_at(&world->objects, page)), index)
            if (most-- == 0 || !carom_insert_still(world, index)) return true;
    return true;
}

bool carom_settle(carom_world *world, uint32_t ready, bool settles_all) {
    still_objects *const still = &world->still;
    CAROM_ASSERT(world->holds.count == 0 && !still->needs_refit);
    still->needs_linking |= ready > 0;
    if (ready > still->count / BUILDS_PER_CHANGE || carom_dynamic_tree_needs_rebuild(&still->tree))
        return settle_by_building(world, ready);
    const uint32_t even_share = FEW_CHANGES + awake_count(world) / INSERT_ONE_IN;
    return ready == 0 || settle_by_inserting(world, settles_all ? ready : min_u32(ready, even_share));
}

/* Pairs */

bool carom_reserve_links(carom_world *world, uint32_t pairs) {
    return reserve_kept(&world->host, &world->still.links, (uint64_t)pairs * 2 * sizeof(pair_link));
}

bool carom_link_still_pairs(carom_world *world) {
    still_objects *const still = &world->still;
    const uint32_t count = touching_count(&world->pairs);
    if (!still->needs_linking) return true;
    uint64_t *const linked = still->linked.data;
    for (uint32_t word = 0; word < words_for(count); word++) {
        uint64_t both_still = 0;
        FOR_EACH_INDEX(word, ~linked[word] & low_bits(count - word * 64), position) {
            const carom_pair key = keys_of(&world->pairs)[position];
            both_still |= (HAS_FLAG(&world->objects, still, key.a) & HAS_FLAG(&world->objects, still, key.b))
                          << position % 64;
        }
        if (!both_still) continue;
        if (!carom_reserve_links(world, count)) return false;
        uint32_t positions[64];
        const uint32_t found = append_set_bits(positions, 0, word * 64, both_still);
        link_pairs(lists_of(world), positions, found);
        linked[word] |= both_still;
        still->linked_count += found;
    }
    still->needs_linking = false;
    return true;
}

void carom_move_links(carom_world *world, pair_moves moves) {
    uint64_t *const linked = world->still.linked.data;
    for (uint32_t k = 0; world->still.linked_count > 0 && k < moves.count; k++) {
        CAROM_ASSERT(!has_bit(linked, moves.to[k]));
        if (!has_bit(linked, moves.from[k])) continue;
        move_links(lists_of(world), moves.from[k], moves.to[k]);
        clear_bit(linked, moves.from[k]);
        set_bit(linked, moves.to[k]);
    }
}

/* A new object is dormant at once: if its second step finds it unchanged, it is likely to be scenery. */
void carom_age_objects(carom_world *world) {
    const bool ends_period = ++world->still.steps % STILL_PERIOD == 0;
    FOR_EACH_PAGE(&world->objects, busy, page) {
        page_flags *const flags = page_at(&world->objects, page);
        flags->moved |= flags->changed;
        flags->dormant = (flags->dormant & ~flags->changed) | new_in(flags);
        if (!ends_period) continue;
        flags->dormant |= ~flags->moved;
        flags->moved = 0;
    }
}

void carom_refit_still(carom_world *world) {
    still_objects *const still = &world->still;
    if (still->needs_refit) carom_dynamic_tree_refit(&still->tree, items_in(stepped_records(&world->objects)));
    still->needs_refit = false;
    CAROM_ASSERT(still->count > MOST_CHECKED || carom_dynamic_tree_is_sound(&still->tree));
}

/* Copying */

/* The bytes of a buffer that the linked pairs can be in, given the bytes that all pairs would take. */
static size_t bytes_in_use(const still_objects *still, const buffer *block, size_t of_all_pairs) {
    return still->linked_count == 0 ? 0 : of_all_pairs < block->size ? of_all_pairs : block->size;
}

static size_t bytes_of_links(const carom_world *world) {
    return bytes_in_use(&world->still, &world->still.links,
                        (size_t)touching_count(&world->pairs) * 2 * sizeof(pair_link));
}

static size_t bytes_of_linked(const carom_world *world) {
    return bytes_in_use(&world->still, &world->still.linked,
                        words_for(touching_count(&world->pairs)) * sizeof(uint64_t));
}

bool carom_still_reserve_copy(carom_world *to, const carom_world *from) {
    const dynamic_tree *const tree = &from->still.tree;
    return carom_dynamic_tree_reserve(&to->host, &to->still.tree, tree->node_end, tree->index_limit) &&
           reserve_kept(&to->host, &to->still.links, bytes_of_links(from)) &&
           reserve_zeroed(&to->host, &to->still.linked, bytes_of_linked(from));
}

void carom_still_copy(carom_world *to, const carom_world *from) {
    still_objects *const copy = &to->still;
    const still_objects own = *copy;
    if (own.linked_count > 0) memset(own.linked.data, 0, own.linked.size);
    *copy = from->still;
    copy->tree = own.tree;
    copy->links = own.links;
    copy->linked = own.linked;
    carom_dynamic_tree_copy(&copy->tree, &from->still.tree);
    FOR_EACH_PAGE(&from->objects, occupied, page)
        carom_dynamic_tree_copy_items(&copy->tree, &from->still.tree, page * PAGE_OBJECTS, PAGE_OBJECTS);
    copy_bytes(&copy->links, &from->still.links, bytes_of_links(from));
    copy_bytes(&copy->linked, &from->still.linked, bytes_of_linked(from));
}
