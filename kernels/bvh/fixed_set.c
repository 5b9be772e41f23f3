/* Making a carom_bvh of a fixed set of shapes or of a mesh. */
#include "building/details.h"
#include "building/sah_build.h"
#include "bvh.h"

enum {
    SHAPE_BLOCK = 64,     /* shapes that are bounded at once */
    TASK_SHAPES = 1 << 14 /* shapes that one task bounds */
};

/* One allocation holds this struct, then the leaves, and then by id either the shapes or their leaves' references.
 * The nodes have their own, and so have their details. */
typedef struct owned_set {
    fixed_set set;
    host_link host;
    sah_tree tree;
    node_details *details;
    size_t size;
} owned_set;

/* The caller's shapes: arrays of fields, or else a mesh. */
typedef struct shape_input {
    carom_shape shape;
    uint32_t count, fields;
    const shape_view *view;
    const char *vertices;
    size_t stride;
    const uint32_t *indices;
} shape_input;

typedef struct set_builder {
    const shape_input *input;
    leaf_format format;
    sah_box *items;
    float *leaves, *shapes;
    uint32_t *leaves_by_id;
} set_builder;

/* Field k goes to out[k * stride]. */
CAROM_INLINE void read_input(const shape_input *input, size_t index, float *out, size_t stride) {
    if (input->view) {
        CAROM_KEEP_LOOP
        for (size_t k = 0; k < input->fields; k++)
            out[k * stride] = field_at(input->view, k, index);
        return;
    }
    CAROM_UNROLL
    for (size_t corner = 0; corner < 3; corner++) {
        const char *const vertex = input->vertices + input->indices[3 * index + corner] * input->stride;
        CAROM_UNROLL
        for (size_t k = 0; k < 3; k++)
            memcpy(&out[(3 * corner + k) * stride], vertex + k * sizeof(float), sizeof(float));
    }
}

/* Makes the items of count shapes from first on. An invalid shape's item is its bare id. */
static void bound_block(const set_builder *self, uint32_t first, uint32_t count) {
    const shape_input *const input = self->input;
    float fields[MAX_SHAPE_FIELDS * SHAPE_BLOCK], bounds[BOX_FIELDS][SHAPE_BLOCK];
    kernel_batch batch = {.count = count};
    for (size_t k = 0; k < input->fields; k++)
        batch.in[k] = fields + k * SHAPE_BLOCK;
    for (size_t k = 0; k < BOX_FIELDS; k++)
        batch.values[k] = bounds[k];
    for (size_t i = 0; i < count; i++)
        read_input(input, first + i, fields + i, SHAPE_BLOCK);
    batch_form(carom_shape_kernels[input->shape].bounds)(&batch);
    for (size_t i = 0; self->shapes && i < count; i++)
        read_input(input, first + i, self->shapes + (first + i) * input->fields, 1);
    sah_box *const items = self->items + first;
    for (uint32_t i = 0; i < count; i++) {
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            items[i].min[k] = made_finite(bounds[BOX_MIN + k][i]);
            items[i].minus_max[k] = -made_finite(bounds[BOX_MAX + k][i]);
        }
        items[i].item = (isnan(bounds[BOX_MIN + X][i]) ? 0 : PACKED_ITEM) | (first + i);
        items[i].unused = 0;
    }
}

static void run_bounds_task(void *data, uint32_t index) {
    const set_builder *const self = data;
    const uint32_t end = min_u32((index + 1) * TASK_SHAPES, self->input->count);
    for (uint32_t first = index * TASK_SHAPES; first < end; first += SHAPE_BLOCK)
        bound_block(self, first, min_u32(end - first, SHAPE_BLOCK));
}

/* Moves the valid items to the front, in their order, and returns how many there are. */
static uint32_t put_valid_first(sah_box *items, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!(items[i].item & PACKED_ITEM)) continue;
        if (kept < i) {
            const uint32_t invalid = items[kept].item;
            items[kept] = items[i];
            items[i].item = invalid;
        }
        kept++;
    }
    return kept;
}

static void make_leaf(const void *maker, const sah_box *items, uint32_t first, uint32_t count) {
    const set_builder *const self = maker;
    const size_t fields = fields_in_leaf(self->format);
    float *const leaf = self->leaves + first * (fields + 1);
    for (size_t lane = 0; lane < count; lane++) {
        const uint32_t item = items[first + lane].item;
        memcpy(leaf + fields * count + lane, &item, sizeof item);
        if (!self->shapes) {
            read_input(self->input, item & ITEM_INDEX_MASK, leaf + lane, count);
            self->leaves_by_id[item & ITEM_INDEX_MASK] = packed_reference(first, count);
            continue;
        }
        const float *const shape = self->shapes + (size_t)(item & ITEM_INDEX_MASK) * self->input->fields;
        const kernel_result bounds = carom_shape_kernels[self->input->shape].bounds.single(shape);
        for (size_t k = 0; k < BOX_FIELDS; k++)
            leaf[k * count + lane] = bounds.values[k];
    }
}

/* Finds the bounds and the reach. The items' boxes were clamped to FAR_AWAY. */
static void measure_set(fixed_set *set, const sah_box *items, uint32_t count) {
    sah_box all = items[0];
    for (size_t i = 1; i < count; i++) {
        for (uint32_t k = 0; k < 3; k++) {
            all.min[k] = min_f32(items[i].min[k], all.min[k]);
            all.minus_max[k] = min_f32(items[i].minus_max[k], all.minus_max[k]);
        }
    }
    for (uint32_t k = 0; k < 3; k++) {
        set->bounds[BOX_MIN + k] = all.min[k] > -FAR_AWAY ? all.min[k] : -INFINITY;
        set->bounds[BOX_MAX + k] = all.minus_max[k] > -FAR_AWAY ? -all.minus_max[k] : INFINITY;
    }
    set->trees.reach = reach_of_box(box_in_columns(set->bounds, 1, 0));
    set->trees.farthest = farthest_origin(set->trees.reach, count);
}

/* False if out of memory. Each invalid shape gets a leaf outside the tree, from which it can be read back. */
static bool build_set(owned_set *owned, set_builder *self) {
    const uint32_t given = self->input->count;
    carom_host_run(&owned->host, (given + TASK_SHAPES - 1) / TASK_SHAPES, run_bounds_task, self);
    const sah_input input = {self->items, put_valid_first(self->items, given), leaf_size_of(self->format), make_leaf,
                             self};
    for (uint32_t invalid = input.count; invalid < given; invalid++)
        make_leaf(self, self->items, invalid, 1);
    /* A traversal loads whole vectors, and so reads past the last leaf. */
    memset(self->leaves + (size_t)given * (fields_in_leaf(self->format) + 1), 0, LARGEST_LEAF * sizeof(float));
    if (input.count == 0) return true;
    tree_view *const trees = &owned->set.trees;
    trees->root_count = 1;
    measure_set(&owned->set, self->items, input.count);
    if (input.count <= input.leaf_size) {
        make_leaf(self, self->items, 0, input.count);
        trees->roots[0] = packed_reference(0, input.count);
        return true;
    }
    if (!carom_sah_build(&owned->host, &input, &owned->tree)) return false;
    trees->nodes = owned->tree.nodes;
    trees->details = owned->details = carom_host_allocate(&owned->host, owned->tree.node_count * sizeof(node_details));
    if (owned->details) carom_describe_nodes(trees, owned->tree.node_count, owned->details);
    return owned->details != NULL;
}

static leaf_format format_for(carom_shape shape) {
    return shape == CAROM_SHAPE_TRIANGLE ? PACKED_TRIANGLES
           : shape == CAROM_SHAPE_SPHERE ? PACKED_SPHERES
                                         : PACKED_BOUNDS;
}

static carom_status create_set(host_link *host, const shape_input *input, carom_bvh **out) {
    const leaf_format format = format_for(input->shape);
    const bool is_box = input->shape == CAROM_SHAPE_AABB, keeps_shapes = format == PACKED_BOUNDS && !is_box;
    const uint64_t leaf_words = (uint64_t)input->count * (fields_in_leaf(format) + 1) + LARGEST_LEAF;
    const uint64_t words = leaf_words + (uint64_t)input->count * (keeps_shapes ? input->fields : 1);
    const uint64_t size = sizeof(owned_set) + words * sizeof(float);
    const uint64_t item_bytes = ((uint64_t)input->count + 1) * sizeof(sah_box);
    owned_set *const owned = size + item_bytes <= SIZE_MAX / 2 ? carom_host_allocate(host, (size_t)size) : NULL;
    if (!owned) return CAROM_OUT_OF_MEMORY;
    float *const leaves = (float *)(void *)(owned + 1);
    set_builder builder = {.input = input, .format = format, .leaves = leaves};
    if (keeps_shapes)
        builder.shapes = leaves + leaf_words;
    else
        builder.leaves_by_id = (uint32_t *)(void *)(leaves + leaf_words);
    const uint32_t not_box_bits = is_box ? 0 : PACKED_ITEM;
    const fixed_set set = {.bvh = {.not_box_bits = not_box_bits, .is_mesh = !input->view},
                           .trees = {.packed = leaves, .format = format, .not_box_bits = not_box_bits},
                           .shape = input->shape,
                           .count = input->count,
                           .shapes = builder.shapes,
                           .leaves = builder.leaves_by_id};
    *owned = (owned_set){.set = set, .host = *host, .size = (size_t)size};

    builder.items = carom_host_allocate(&owned->host, (size_t)item_bytes);
    enter_library(&owned->host);
    const bool is_built = builder.items && build_set(owned, &builder);
    leave_library(&owned->host);
    carom_host_release(&owned->host, builder.items, (size_t)item_bytes);
    if (!is_built) {
        carom_bvh_destroy(&owned->set.bvh);
        return CAROM_OUT_OF_MEMORY;
    }
    *out = &owned->set.bvh;
    return CAROM_OK;
}

carom_status carom_bvh_create(const carom_options *options, const carom_geometries *shapes, carom_bvh **out) {
    host_link host;
    if (out) *out = NULL;
    const shape_view view = carom_view_of_geometries(shapes);
    if (!out || !view.usable || carom_host_link(&host, options) != CAROM_OK) return CAROM_INVALID_ARGUMENT;
    if (view.count > CAROM_BVH_MAX_SHAPES) return CAROM_LIMIT_EXCEEDED;
    const shape_input input = {.shape = shapes->shape, .count = view.count, .fields = view.fields, .view = &view};
    return create_set(&host, &input, out);
}

static bool are_below(const uint32_t *indices, size_t count, uint32_t limit) {
    uint32_t beyond = 0;
    for (size_t i = 0; i < count; i++)
        beyond |= indices[i] >= limit;
    return beyond == 0;
}

carom_status carom_bvh_create_mesh(const carom_options *options, const float *vertices, size_t stride,
                                   uint32_t vertex_count, const uint32_t *indices, uint32_t triangle_count,
                                   carom_bvh **out) {
    host_link host;
    if (out) *out = NULL;
    if (!out || carom_host_link(&host, options) != CAROM_OK || (!indices && triangle_count > 0) ||
        (vertex_count > 0 && (!vertices || stride < 3 * sizeof(float))))
        return CAROM_INVALID_ARGUMENT;
    if (triangle_count > CAROM_BVH_MAX_SHAPES) return CAROM_LIMIT_EXCEEDED;
    if (!are_below(indices, (size_t)3 * triangle_count, vertex_count)) return CAROM_INVALID_ARGUMENT;
    const shape_input input = {CAROM_SHAPE_TRIANGLE,   triangle_count, TRIANGLE_FIELDS, NULL,
                               (const char *)vertices, stride,         indices};
    return create_set(&host, &input, out);
}

void carom_bvh_destroy(carom_bvh *bvh) {
    if (!bvh) return;
    if (bvh->source) {
        if (bvh->source->destroy) bvh->source->destroy(bvh);
        return;
    }
    owned_set *const owned = (owned_set *)(void *)bvh;
    carom_host_release(&owned->host, owned->details, owned->tree.node_count * sizeof(node_details));
    carom_host_release(&owned->host, owned->tree.nodes, owned->tree.node_count * sizeof(node));
    carom_host_release(&owned->host, owned, owned->size);
}

void carom_read_fixed_shape(const fixed_set *set, uint32_t id, float *fields) {
    const size_t count = carom_shape_kernels[set->shape].fields;
    if (set->shapes) {
        memcpy(fields, set->shapes + id * count, count * sizeof *fields);
        return;
    }
    const leaf_view leaf = open_leaf(&set->trees, set->trees.format, set->leaves[id]);
    uint32_t lane = 0;
    while ((leaf.items[lane] & ITEM_INDEX_MASK) != id)
        lane++;
    for (size_t k = 0; k < count; k++)
        memcpy(fields + k, leaf.fields + k * leaf.count + lane, sizeof *fields);
}

carom_status carom_bvh_get_geometry(const carom_bvh *bvh, uint32_t id, uint32_t part, carom_geometry *out) {
    if (!bvh || !out) return CAROM_INVALID_ARGUMENT;
    if (bvh->source) return bvh->source->get_geometry(bvh, id, part, out);
    const fixed_set *const set = as_fixed_set(bvh);
    if (id >= set->count || part != 0) return CAROM_INVALID_ARGUMENT;
    float fields[MAX_SHAPE_FIELDS];
    carom_read_fixed_shape(set, id, fields);
    carom_write_geometry(set->shape, fields, out);
    return CAROM_OK;
}
