/* The world as a carom_bvh: how queries reach its trees and its objects, as of the last step or sync. */
#include "../state.h"

static const carom_world *world_of(const carom_bvh *bvh) { return ((const awake_trees *)(const void *)bvh)->world; }

static void show_trees(const carom_bvh *bvh, uint32_t layers, tree_visitor *visit, void *query) {
    const carom_world *const world = world_of(bvh);
    tree_view view;
    view_nodes(&view, world->still.tree.nodes.data, world->objects.shapes_used == ONLY_BOXES ? 0 : bvh->not_box_bits);
    if (layers & world->still.tree.trees.used) {
        view_forest(&view, &world->still.tree.trees);
        if (!visit(query, &view)) return;
    }
    carom_show_awake_objects(world, layers, &view, visit, query);
}

static bool expect_batch(const carom_bvh *bvh, uint32_t layers, uint32_t count) {
    return carom_awake_trees_expect(world_of(bvh), layers, count);
}

static uint32_t identify_objects(const carom_bvh *bvh, uint64_t categories, const uint32_t *handles, uint32_t count,
                                 uint32_t *ids, uint32_t *probes) {
    const carom_world *const world = world_of(bvh);
    const uint32_t *const ids_by_index = stepped_ids(&world->objects);
    if (world->masks.count == 0) { /* every object has category 1 */
        if (!(categories & 1)) return 0;
        CAROM_UNROLL_A_LITTLE
        for (size_t i = 0; i < count; i++)
            ids[i] = ids_by_index[index_of(handles[i])];
        return count;
    }
    uint32_t seen = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = index_of(handles[i]);
        ids[seen] = ids_by_index[index];
        if (probes) probes[seen] = probes[i];
        seen += categories == UINT64_MAX || /* saves reading the record */
                sees_category(categories,
                              mask_entry_of(&world->masks, stepped_records(&world->objects)[index].tag)->category);
    }
    return seen;
}

static const float *find_object(const carom_bvh *bvh, uint32_t handle, carom_shape *shape) {
    *shape = shape_of(handle);
    return stepped_fields(&world_of(bvh)->objects, handle);
}

static carom_status get_stepped(const carom_bvh *bvh, uint32_t id, uint32_t part, carom_geometry *out) {
    const object_table *const table = &world_of(bvh)->objects;
    const uint32_t index = part == 0 ? carom_find_stepped(table, id) : ABSENT;
    if (index == ABSENT) return CAROM_INVALID_ARGUMENT;
    const object_record *const record = &stepped_records(table)[index];
    carom_write_geometry(shape_of(record->tag), fields_in(table, record, index), out);
    return CAROM_OK;
}

void carom_awake_trees_start(awake_trees *self, const carom_world *world) {
    static const bvh_source source = {show_trees, expect_batch, identify_objects, find_object, get_stepped, NULL};
    self->bvh = (carom_bvh){&source, NULL, SHAPE_BITS, false};
    self->world = world;
}

const carom_bvh *carom_world_bvh(const carom_world *world) { return world ? &world->awake->bvh : NULL; }
