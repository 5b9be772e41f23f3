/* The world as a carom_bvh: how queries reach its trees and its objects, as of the last step or sync. */
#include "../state.h"

static const carom_world *world_of(const carom_bvh *bvh) { return ((const awake_trees *)(const void *)bvh)->world; }

static void show_trees(const carom_bvh *bvh, uint32_t layers, tree_visitor *visit, void *query) {
    const carom_world *const world = world_of(bvh);
    tree_view view;
    view.nodes = world->still.tree.nodes.data;
    view.packed = NULL;
    view.format = NODE_LEAVES;
    view.not_box_bits = bvh->not_box_bits;
    if (layers & world->still.tree.trees.used) {
        view_forest(&view, &world->still.tree.trees);
        if (!visit(query, &view)) return;
    }
    carom_show_awake_objects(world, layers, &view, visit, query);
}

static uint32_t identify_objects(const carom_bvh *bvh, uint64_t categories, const uint32_t *handles, uint32_t count,
                                 uint32_t *ids) {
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
        seen += categories == UINT64_MAX ||
                categories & mask_entry_of(&world->masks, stepped_records(&world->objects)[index].tag)->category;
    }
    return seen;
}

static carom_shape read_object(const carom_bvh *bvh, uint32_t handle, float *fields) {
    const object_table *const table = &world_of(bvh)->objects;
    if (is_wide(handle))
        memcpy(fields, cell_at(table, handle)->fields, carom_shape_kernels[shape_of(handle)].fields * sizeof *fields);
    else
        memcpy(fields, stepped_records(table)[index_of(handle)].shape, BOX_FIELDS * sizeof *fields);
    return shape_of(handle);
}

void carom_awake_trees_start(awake_trees *self, const carom_world *world) {
    static const bvh_source source = {show_trees, identify_objects, read_object};
    self->bvh = (carom_bvh){&source, SHAPE_BITS};
    self->world = world;
}

const carom_bvh *carom_world_bvh(const carom_world *world) { return world ? &world->awake->bvh : NULL; }
