/* Builds the trees of the awake objects on demand, and scans those objects while there are none. */
#include "for_each_tree.h"

enum { STALE, BUILDING, READY };

/* Building the trees costs about as much as this many queries without them. */
enum { QUERIES_PER_BUILD = 12 };

void carom_query_trees_discard(query_trees *self) {
    if (self->queries > 0) self->skips_build = self->queries < QUERIES_PER_BUILD;
    self->queries = 0;
    self->state = STALE;
}

const forest *carom_query_trees_get(const carom_world *world) {
    query_trees *const self = world->awake;
    const long queries = read_atomic(&self->queries);
    if (queries < QUERIES_PER_BUILD) change_atomic(&self->queries, queries, queries + 1);
    if (read_atomic(&self->state) == READY) return &self->trees;
    if (self->skips_build && queries < QUERIES_PER_BUILD) return NULL;
    if (!change_atomic(&self->state, STALE, BUILDING)) return NULL;
    object_list list;
    const build_input input =
        carom_list_for_build(&list, &world->objects, AWAKE, world->last.awake, world->scratch.data);
    carom_bulk_build(&self->trees, world->resting.nodes.data, world->resting.node_end, &input);
    change_atomic(&self->state, BUILDING, READY);
    return &self->trees;
}

static bool show_leaf(const object_record *records, node *leaf, uint32_t count, tree_visitor *visit, void *query) {
    current_world_functions()->gather_bounds(records, leaf->children, count,
                                             (box_columns){leaf->bounds[0], NODE_WIDTH});
    clear_lanes(leaf, count, NODE_WIDTH);
    return visit(query, leaf, (tree){0, 1, count});
}

void carom_scan_awake_objects(const carom_world *world, uint32_t layers, tree_visitor *visit, void *query) {
    const object_table *const table = &world->objects;
    const object_record *const records = stepped_records(table);
    node leaf;
    uint32_t count = 0;
    FOR_EACH_BUSY_PAGE(table, page) {
        for (uint64_t left = page_at(table, page)->awake; left; left &= left - 1) {
            const uint32_t index = page * PAGE_OBJECTS + lowest_bit(left);
            leaf.children[count] = index;
            count += layers >> (records[index].tag & LAYER_MASK) & 1;
            if (count < NODE_WIDTH) continue;
            if (!show_leaf(records, &leaf, count, visit, query)) return;
            count = 0;
        }
    }
    if (count > 0) show_leaf(records, &leaf, count, visit, query);
}
