/* Builds the trees of the awake objects on demand, and scans those objects while there are none. */
#include "state.h"

enum {
    QUERIES_PER_BUILD = 5, /* a build costs about as much as this many scans */
    BUSY_FRAMES = 16       /* after this many frames in a row with fewer queries, the next are scanned too */
};

/* The layers that the first count forests were built for. */
static uint32_t layers_built(const query_trees *self, long count) {
    uint32_t layers = 0;
    for (long i = 0; i < count; i++)
        layers |= self->layers[i];
    return layers;
}

void carom_query_trees_discard(query_trees *self) {
    const bool was_busy = self->queries >= QUERIES_PER_BUILD;
    if (was_busy)
        self->busy_frames_left = BUSY_FRAMES;
    else if (self->queries > 0 && self->busy_frames_left > 0)
        self->busy_frames_left--;
    if (self->busy_frames_left == 0) self->was_contended = false;
    self->layers_to_prepare = was_busy && self->was_contended ? layers_built(self, self->built) : 0;
    self->queries = 0;
    carom_query_trees_drop(self);
}

void carom_query_trees_drop(query_trees *self) {
    self->built = 0;
    self->node_count = 0;
}

void carom_query_trees_erase(const carom_world *world, uint32_t index) {
    query_trees *const self = world->awake;
    const uint32_t layer = stepped_records(&world->objects)[index].tag & LAYER_MASK;
    for (long i = 0; i < self->built; i++)
        if (self->layers[i] >> layer & 1 &&
            !carom_forest_erase(&self->forests[i], world->resting.nodes.data, stepped_items(&world->objects), index))
            carom_query_trees_drop(self);
}

/* Builds a forest for the layers that have none. No other thread may be building. */
static void add_forest(const carom_world *world, uint32_t layers) {
    query_trees *const self = world->awake;
    const long next = read_atomic(&self->built);
    const uint32_t missing = ~layers_built(self, next);
    if (!(layers & missing)) return;
    self->layers[next] = next + 1 < MOST_FORESTS ? layers & missing : missing;
    layer_runs runs;
    build_input input = carom_list_for_build(&runs, &world->objects, AWAKE, world->stepped.awake, world->scratch.data);
    input.is_hurried = true;
    input.layers &= self->layers[next];
    if (next == 0) self->first_node = world->resting.node_end + gap_before_queries(world->stepped.awake);
    const uint32_t first = self->first_node;
    self->node_count =
        carom_bulk_build(&self->forests[next], world->resting.nodes.data, first + self->node_count, &input) - first;
    CAROM_ASSERT(first + self->node_count <= world->resting.nodes.size / sizeof(node));
    write_atomic(&self->built, next + 1);
}

void carom_query_trees_prepare(const carom_world *world) {
    if (world->stepped.awake > 0) add_forest(world, world->awake->layers_to_prepare & world->stepped.awake_layers);
}

/* Counts a query, and builds what it lacks if that is likely to pay. Returns how many forests there are. */
static long build_for_query(const carom_world *world, uint32_t layers) {
    query_trees *const self = world->awake;
    const long queries = peek_atomic(&self->queries), built = read_atomic(&self->built);
    if (queries < QUERIES_PER_BUILD) change_atomic(&self->queries, queries, queries + 1);
    if (!(layers & ~layers_built(self, built))) return built;
    if (self->busy_frames_left == 0 && queries < QUERIES_PER_BUILD) return built;
    if (!change_atomic(&self->is_building, false, true)) {
        write_atomic(&self->was_contended, true);
        return built;
    }
    add_forest(world, layers);
    write_atomic(&self->is_building, false);
    return read_atomic(&self->built);
}

/* Shows the awake objects of those layers as leaves that are made on the spot, a page at a time. */
CAROM_OUTLINE bool scan_awake_objects(const carom_world *world, uint32_t layers, tree_view view, tree_visitor *visit,
                                      void *query) {
    _Static_assert((int)PAGE_OBJECTS <= (int)BUILD_BLOCK, "a page is one block");
    const object_table *const table = &world->objects;
    const object_record *const records = stepped_records(table);
    node leaves[BUILD_BLOCK / NODE_WIDTH];
    view.nodes = leaves;
    for (uint32_t leaf = 0; leaf < BUILD_BLOCK / NODE_WIDTH; leaf++)
        view.roots[leaf] = IS_LEAF | leaf;
    FOR_EACH_BUSY_PAGE(table, page) {
        uint32_t indices[BUILD_BLOCK], own_layers[BUILD_BLOCK], count = 0;
        for (uint64_t left = page_at(table, page)->awake; left; left &= left - 1) {
            const uint32_t index = page * PAGE_OBJECTS + lowest_bit(left);
            const uint32_t layer = 1U << (records[index].tag & LAYER_MASK);
            indices[count] = index;
            own_layers[count] = layer;
            count += (layer & layers) != 0;
        }
        if (count == 0) continue;
        carom_fill_leaves(stepped_items(table), indices, own_layers, count, leaves);
        view.root_count = (count + NODE_WIDTH - 1) / NODE_WIDTH;
        if (!visit(query, &view)) return false;
    }
    return true;
}

bool carom_show_awake_objects(const carom_world *world, uint32_t layers, tree_view *view, tree_visitor *visit,
                              void *query) {
    const query_trees *const self = world->awake;
    layers &= world->stepped.awake_layers;
    if (world->stepped.awake == 0 || layers == 0) return true;
    const long built = build_for_query(world, layers);
    for (long i = 0; i < built; i++) {
        if (!(self->forests[i].used & layers)) continue;
        view_forest(view, &self->forests[i]);
        if (!visit(query, view)) return false;
    }
    layers &= ~layers_built(self, built);
    return layers == 0 || scan_awake_objects(world, layers, *view, visit, query);
}
