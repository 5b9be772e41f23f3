#include "../state.h"

/* Costs, in queries of an unsorted tree. */
enum { SORTING_COST = 40, UNSORTED_BUILD_COST = 6 };

/* Between steps the broadphase has no use for its records, whose memory therefore holds the nodes. */
static buffer *nodes_of(const carom_world *world) { return &world->broadphase->records; }

static uint32_t count_stepped_awake(const carom_world *world) {
    return world->objects.visible_count - world->still.count;
}

bool carom_awake_trees_reserve(carom_world *world, uint32_t awake) {
    const uint64_t bytes = (uint64_t)nodes_to_build(awake, world->objects.layers_used) * sizeof(node);
    if (bytes > nodes_of(world)->size) carom_awake_trees_drop(world->awake);
    return reserve_bytes(&world->host, nodes_of(world), bytes, 0) &&
           reserve_bytes(&world->host, &world->scratch, build_scratch_bytes(awake), 0);
}

/* The layers that the first count forests were built for. */
static uint32_t layers_built(const awake_trees *self, long count) {
    uint32_t layers = 0;
    for (long i = 0; i < count; i++)
        layers |= self->built_layers[i];
    return layers;
}

void carom_awake_trees_end_frame(awake_trees *self) {
    const uint32_t queries = (uint32_t)self->queries;
    if (queries >= SORTING_COST)
        self->recent_queries = SORTING_COST + SORTING_COST / 2;
    else if (queries > 0)
        self->recent_queries = max_u32(queries + 1, self->recent_queries) - 1;
    if (self->recent_queries < SORTING_COST) self->was_contended = false;
    self->layers_to_prepare = queries >= SORTING_COST && self->was_contended ? layers_built(self, self->built) : 0;
    self->queries = 0;
    carom_awake_trees_drop(self);
}

void carom_awake_trees_drop(awake_trees *self) {
    self->built = 0;
    self->node_count = 0;
    self->has_unsorted = false;
}

void carom_awake_trees_erase(const carom_world *world, uint32_t index) {
    awake_trees *const self = world->awake;
    const object_record *const records = stepped_records(&world->objects);
    if (self->has_unsorted) self->queries += UNSORTED_BUILD_COST;
    self->has_unsorted = false;
    for (long i = 0; i < self->built; i++)
        if (self->built_layers[i] >> layer_of(records[index].tag) & 1 &&
            !carom_forest_erase(&self->forests[i], nodes_of(world)->data, items_in(records), index))
            carom_awake_trees_drop(self);
}

/* Builds from node `first` on, and returns the end of the nodes. No other thread may be building. */
static uint32_t build(const carom_world *world, uint32_t layers, build_effort effort, uint32_t first, forest *out) {
    layer_runs runs;
    build_input input = list_for_build(world, AWAKE, stepped_records(&world->objects), &runs);
    input.effort = effort;
    input.layers &= layers;
    const uint32_t end = carom_bulk_build(out, nodes_of(world)->data, first, &input);
    CAROM_ASSERT(end <= nodes_of(world)->size / sizeof(node));
    return end;
}

/* Adds a sorted forest for those of the layers that have none. The first overwrites the unsorted tree. */
static void add_forest(const carom_world *world, uint32_t layers) {
    awake_trees *const self = world->awake;
    const long next = read_atomic(&self->built);
    const uint32_t missing = ~layers_built(self, next);
    if (!(layers & missing)) return;
    self->has_unsorted = false;
    self->built_layers[next] = next + 1 < MOST_FORESTS ? layers & missing : missing;
    self->node_count = build(world, self->built_layers[next], QUICK_BUILD, self->node_count, &self->forests[next]);
    write_atomic(&self->built, next + 1);
}

void carom_awake_trees_prepare(const carom_world *world) {
    awake_trees *const self = world->awake;
    self->layers = layers_in_use(world, false);
    if (count_stepped_awake(world) > 0) add_forest(world, self->layers_to_prepare & self->layers);
}

/* Shows the awake objects of those layers as leaves that are made on the spot, a page at a time. */
CAROM_OUTLINE void scan_awake_objects(const carom_world *world, uint32_t layers, tree_view view, tree_visitor *visit,
                                      void *query) {
    _Static_assert((int)PAGE_OBJECTS <= (int)BUILD_BLOCK, "a page is one block");
    const object_table *const table = &world->objects;
    const object_record *const records = stepped_records(table);
    node leaves[BUILD_BLOCK / NODE_WIDTH];
    view_nodes(&view, leaves, view.not_box_bits);
    for (uint32_t leaf = 0; leaf < BUILD_BLOCK / NODE_WIDTH; leaf++)
        view.roots[leaf] = IS_LEAF | leaf;
    FOR_EACH_PAGE(table, busy, page) {
        uint32_t indices[BUILD_BLOCK], own_layers[BUILD_BLOCK], count = 0;
        FOR_EACH_INDEX(page, awake_in(page_at(table, page)), index) {
            indices[count] = index;
            own_layers[count] = 1U << layer_of(records[index].tag);
            count += (own_layers[count] & layers) != 0;
        }
        if (count == 0) continue;
        carom_fill_leaves(items_in(records), indices, own_layers, count, leaves);
        view.root_count = (count + NODE_WIDTH - 1) / NODE_WIDTH;
        if (!visit(query, &view)) return;
    }
}

/* Counts some queries, at most SORTING_COST. Returns how many this frame is likely to have. */
static uint32_t expect_queries(awake_trees *self, uint32_t count) {
    const long before = peek_atomic(&self->queries);
    if (before < SORTING_COST) change_atomic(&self->queries, before, before + (long)count);
    return max_u32((uint32_t)before + count, self->recent_queries);
}

/* Whether this thread now has the right to build. */
static bool claim(awake_trees *self) {
    const bool has_claim = change_atomic(&self->is_claimed, false, true);
    if (!has_claim) write_atomic(&self->was_contended, true);
    return has_claim;
}

static bool lacks_forest(awake_trees *self, uint32_t layers) {
    return layers & ~layers_built(self, read_atomic(&self->built));
}

bool carom_awake_trees_expect(const carom_world *world, uint32_t layers, uint32_t count) {
    awake_trees *const self = world->awake;
    layers &= self->layers;
    if (count_stepped_awake(world) == 0 || layers == 0) return true;
    if (count < SORTING_COST && lacks_forest(self, layers)) return false;
    expect_queries(self, min_u32(count, SORTING_COST));
    if (!lacks_forest(self, layers)) return true;
    if (!claim(self)) return false;
    add_forest(world, layers);
    write_atomic(&self->is_claimed, false);
    return true;
}

/* For the query that has the claim, and lacks a sorted forest for some of its layers. It builds one if that pays.
 * Otherwise it shows the unsorted tree, and returns true. */
static bool show_unsorted_or_sort(const carom_world *world, uint32_t layers, bool sorts, tree_view *view,
                                  tree_visitor *visit, void *query) {
    awake_trees *const self = world->awake;
    if (sorts || read_atomic(&self->built) > 0) {
        add_forest(world, layers);
        return false;
    }
    if (!self->has_unsorted) build(world, CAROM_ALL_LAYERS, UNSORTED_BUILD, 0, &self->unsorted);
    self->has_unsorted = true;
    view_forest(view, &self->unsorted);
    visit(query, view);
    return true;
}

void carom_show_awake_objects(const carom_world *world, uint32_t layers, tree_view *view, tree_visitor *visit,
                              void *query) {
    awake_trees *const self = world->awake;
    layers &= self->layers;
    if (count_stepped_awake(world) == 0 || layers == 0) return;
    view->nodes = nodes_of(world)->data;
    const uint32_t expected = expect_queries(self, 1);
    if (expected > 1 && lacks_forest(self, layers) && claim(self)) {
        const bool sorts = expected >= SORTING_COST || peek_atomic(&self->was_contended);
        const bool is_shown = show_unsorted_or_sort(world, layers, sorts, view, visit, query);
        write_atomic(&self->is_claimed, false);
        if (is_shown) return;
    }
    const long built = read_atomic(&self->built);
    for (long i = 0; i < built; i++) {
        if (!(self->forests[i].used & layers)) continue;
        view_forest(view, &self->forests[i]);
        if (!visit(query, view)) return;
    }
    if (layers & ~layers_built(self, built))
        scan_awake_objects(world, layers & ~layers_built(self, built), *view, visit, query);
}
