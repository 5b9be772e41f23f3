#include "tour.h"

static bool show_leaf(const object_record *records, node *leaf, uint32_t count, tree_visitor *visit, void *query) {
    current_world_functions()->gather_bounds(records, leaf->children, count,
                                             (box_columns){leaf->bounds[0], NODE_WIDTH});
    clear_lanes(leaf, count, NODE_WIDTH);
    return visit(query, leaf, (tree){0, 1, count});
}

void carom_tour_awake_objects(const carom_world *world, uint32_t layers, tree_visitor *visit, void *query) {
    const object_table *const table = &world->objects;
    const object_record *const records = stepped_records(table);
    node leaf;
    uint32_t count = 0;
    FOR_EACH_BUSY_PAGE(table, index) {
        for (uint64_t left = page_at(table, index)->awake; left; left &= left - 1) {
            const uint32_t place = index * PAGE_PLACES + lowest_bit(left);
            leaf.children[count] = place;
            count += layers >> (records[place].tag & LAYER_MASK) & 1;
            if (count < NODE_WIDTH) continue;
            if (!show_leaf(records, &leaf, count, visit, query)) return;
            count = 0;
        }
    }
    if (count > 0) show_leaf(records, &leaf, count, visit, query);
}
