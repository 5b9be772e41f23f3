/* A carom_bvh of placed meshes: a dynamic tree over the instances' bounds. Queries go on into each instance's mesh. */
#include "building/dynamic_tree.h"
#include "bvh.h"
#include "doubles.h"

enum {
    BUILDS_PER_MOVE = 8, /* moving one instance in the tree costs about as much as building it for this many */
    WORN_ONE_IN = 6, /* the tree is built again once one instance in so many was inserted, before queries slow down */
    INSTANCES_PER_NODE = 4 /* beside a build's nodes, there is room for one more for so many, for insertions */
};

enum { TRANSFORM_FLOATS = 12 };

typedef struct instance_set {
    carom_bvh bvh;
    host_link host;
    uint32_t count;
    buffer instances;
    buffer by_layer; /* their ids. Layer l has counts[l] of them, from firsts[l] on */
    buffer scratch;  /* for a build */
    uint32_t layers, firsts[TREE_LAYERS], counts[TREE_LAYERS];
    dynamic_tree tree;
} instance_set;

static const instance_set *as_instance_set(const carom_bvh *bvh) { return (const instance_set *)(const void *)bvh; }

/* Placing */

/* The rows of a matrix are independent exactly if they are valid as the axes of an oriented box. */
static bool is_valid_transform(const placement *placed) {
    float box[OBB_FIELDS] = {0};
    for (size_t k = 0; k < 3; k++) {
        box[k] = placed->transform[k][3];
        memcpy(box + OBB_AXES + 3 * k, placed->transform[k], 3 * sizeof(float));
    }
    return SINGLE(obbs_validate)(box).code;
}

/* The inverse by cofactors, each of which is rounded once. Their common factor, the determinant, is within 2^-29 of
 * itself if 2^-22 of the sizes of its terms is left in it.
 *
 * No placed coordinate is above `extent`, so rounding moves it by at most 2^-24 of that. An inverse is of use only if
 * that is small beside the mesh, and if no vertex can overflow. */
static void invert(placement *placed, float reach) {
    float(*const rows)[4] = placed->transform;
    double cofactors[3][3], determinant = 0, terms = 0, extent = 0;
    for (uint32_t i = 0; i < 3; i++) {
        const float *const a = rows[(i + 1) % 3], *const b = rows[(i + 2) % 3];
        for (uint32_t j = 0; j < 3; j++)
            cofactors[i][j] = (double)a[(j + 1) % 3] * b[(j + 2) % 3] - (double)a[(j + 2) % 3] * b[(j + 1) % 3];
        determinant += rows[i][X] * cofactors[i][X];
        terms += fabs(rows[i][X] * cofactors[i][X]);
        const double stretch = (double)fabsf(rows[i][X]) + fabsf(rows[i][Y]) + fabsf(rows[i][Z]);
        extent = larger(stretch * reach + fabsf(rows[i][3]), extent);
    }
    const double scale = 1 / determinant;
    placed->inverse_norm = 0;
    for (uint32_t i = 0; i < 3; i++) {
        for (uint32_t j = 0; j < 3; j++)
            placed->inverse[i][j] = cofactors[j][i] * scale;
        placed->inverse_norm = larger(l1_norm(placed->inverse[i]), placed->inverse_norm);
    }
    const double rounding = placed->inverse_norm * (extent * 0x1.2p-24 + 0x1p-149) + 0x1p-149;
    placed->rounding = (float)rounding;
    placed->has_inverse = fabs(determinant) > terms * 0x1p-22 && extent < SLAB_REACH && rounding <= reach * 0x1p-7;
}

/* The placed boxes of a mesh's first nodes fit a turned mesh much better than its one box does. */
static void bound_placed_mesh(const fixed_set *mesh, const placement *placed, float bounds[BOX_FIELDS]) {
    if (mesh->trees.roots[0] & IS_LEAF) {
        carom_place_box(placed, mesh->bounds, bounds);
        return;
    }
    node root, summary;
    current_bvh_functions()->place_node(placed, &mesh->trees.nodes[mesh->trees.roots[0]], &root);
    for (uint32_t lane = 0; lane < NODE_WIDTH; lane++)
        if (!root.layers[lane]) clear_lanes(&root, lane, lane + 1);
    carom_summarize_child(&summary, 0, &root);
    copy_fields(bounds_of(&summary), NODE_WIDTH, BOX_FIELDS, bounds, 1);
}

static bool is_identity(const placement *placed) {
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < TRANSFORM_FLOATS; k++)
        if (placed->transform[k / 4][k % 4] != (k / 4 == k % 4 ? 1.0f : 0.0f)) return false;
    return true;
}

/* A level is mostly built where it stands. Queries then traverse its mesh's tree as it is. */
static void place(instance *self, const float *transform) {
    const fixed_set *const mesh = as_fixed_set(self->mesh);
    memcpy(self->placed.transform, transform, sizeof self->placed.transform);
    self->view.placed = is_identity(&self->placed) ? NULL : &self->placed;
    self->view.format = self->view.placed ? PLACED_TRIANGLES : PACKED_TRIANGLES;
    self->is_valid = is_valid_transform(&self->placed);
    self->bounds[BOX_MIN + X] = standard_nan();
    if (!self->is_valid || mesh->trees.root_count == 0) return;
    invert(&self->placed, mesh->trees.reach);
    bound_placed_mesh(mesh, &self->placed, self->bounds);
    /* A tree takes no box that lies wholly at infinity. No valid triangle reaches there either. */
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        self->bounds[k] = max_f32(min_f32(self->bounds[k], FLT_MAX), -FLT_MAX);
}

/* The tree */

/* An item is an instance's id. */
static void gather_instances(const void *records, uint32_t *indices, /* NOLINT(readability-non-const-parameter) */
                             uint32_t count, box_columns out) {
    const instance *const instances = records;
    for (size_t i = 0; i < count; i++)
        copy_fields(instances[indices[i]].bounds, 1, BOX_FIELDS, out.first + i, out.stride);
}

static item_source items_of(const instance_set *self) {
    return (item_source){self->instances.data, sizeof(instance), gather_instances};
}

static void build_tree(instance_set *self) {
    const build_input input = {items_of(self), self->by_layer.data, self->firsts,  self->counts,
                               self->layers,   self->scratch.data,  THOROUGH_BUILD};
    carom_dynamic_tree_build(&self->tree, &input, self->count);
}

/* Returns false if the tree must be built again. */
static bool move_in_tree(instance_set *self, uint32_t id) {
    const uint32_t layer = self->bvh.instances[id].layer;
    carom_dynamic_tree_remove(&self->tree, layer, id);
    return has_room_to_insert(&self->tree) && carom_dynamic_tree_insert(&self->tree, layer, items_of(self), id);
}

/* As a source */

static void show_tree(const carom_bvh *bvh, uint32_t layers, tree_visitor *visit, void *query) {
    const dynamic_tree *const tree = &as_instance_set(bvh)->tree;
    if (!(layers & tree->trees.used)) return;
    tree_view view;
    view_nodes(&view, tree->nodes.data, bvh->not_box_bits);
    view_forest(&view, &tree->trees);
    visit(query, &view);
}

static bool is_always_ready(const carom_bvh *bvh, uint32_t layers, uint32_t count) {
    (void)bvh, (void)layers, (void)count;
    return true;
}

static uint32_t identify_instances(const carom_bvh *bvh, uint64_t categories, const uint32_t *items, uint32_t count,
                                   uint32_t *ids, uint32_t *probes) {
    uint32_t seen = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t id = ids[seen] = items[i];
        if (probes) probes[seen] = probes[i];
        seen += sees_category(categories, bvh->instances[id].category);
    }
    return seen;
}

static carom_status get_placed_triangle(const carom_bvh *bvh, uint32_t id, uint32_t part, carom_geometry *out) {
    if (id >= as_instance_set(bvh)->count || part >= as_fixed_set(bvh->instances[id].mesh)->count)
        return CAROM_INVALID_ARGUMENT;
    const instance *const own = &bvh->instances[id];
    if (!own->is_valid) return CAROM_INVALID_SHAPE;
    float corners[MAX_SHAPE_FIELDS];
    carom_read_fixed_shape(as_fixed_set(own->mesh), part, corners);
    const float_mode host = enter_float_mode();
    carom_place_triangle(&own->placed, corners);
    leave_float_mode(host);
    carom_write_geometry(CAROM_SHAPE_TRIANGLE, corners, out);
    return CAROM_OK;
}

static void destroy_instances(carom_bvh *bvh) {
    instance_set *const self = (instance_set *)(void *)bvh;
    carom_dynamic_tree_release(&self->host, &self->tree);
    RELEASE_BUFFERS(&self->host, &self->instances, &self->by_layer, &self->scratch);
    carom_host_release(&self->host, self, sizeof *self);
}

static const bvh_source instance_source = {show_tree, is_always_ready,     identify_instances,
                                           NULL,      get_placed_triangle, destroy_instances};

/* The public functions */

static bool is_usable(const carom_instance *given) {
    return given->mesh && !given->mesh->source && as_fixed_set(given->mesh)->shape == CAROM_SHAPE_TRIANGLE &&
           given->layer < TREE_LAYERS;
}

/* All that moves can need is reserved here. */
static bool reserve_all(instance_set *self) {
    const uint64_t count = max_u32(self->count, 1);
    const uint32_t nodes =
        nodes_to_build(self->count, self->layers) + self->count / INSTANCES_PER_NODE + 2 * MAX_HEIGHT;
    return reserve_bytes(&self->host, &self->instances, count * sizeof(instance), 0) &&
           reserve_bytes(&self->host, &self->by_layer, count * sizeof(uint32_t), 0) &&
           reserve_bytes(&self->host, &self->scratch, count * BUILD_BYTES_PER_ITEM, 0) &&
           carom_dynamic_tree_reserve(&self->host, &self->tree, nodes, self->count);
}

CAROM_OUTLINE void fill_set(instance_set *self, const carom_instance *given) {
    instance *const instances = self->instances.data;
    uint32_t *const by_layer = self->by_layer.data, next[TREE_LAYERS];
    for (uint32_t layer = 0, total = 0; layer < TREE_LAYERS; total += self->counts[layer++])
        next[layer] = self->firsts[layer] = total;
    for (uint32_t id = 0; id < self->count; id++) {
        instance *const own = &instances[id];
        *own = (instance){.view = as_fixed_set(given[id].mesh)->trees,
                          .layer = given[id].layer,
                          .category = given[id].category,
                          .mesh = given[id].mesh};
        place(own, (const float *)(const void *)given[id].transform);
        by_layer[next[own->layer]++] = id;
    }
    self->bvh.instances = instances;
    build_tree(self);
}

carom_status carom_bvh_create_instances(const carom_options *options, const carom_instance *instances, uint32_t count,
                                        carom_bvh **out) {
    instance_set set = {.bvh = {.source = &instance_source, .is_mesh = true}, .count = count};
    if (out) *out = NULL;
    if (!out || carom_host_link(&set.host, options) != CAROM_OK || (count && !instances)) return CAROM_INVALID_ARGUMENT;
    if (count > CAROM_BVH_MAX_INSTANCES) return CAROM_LIMIT_EXCEEDED;
    for (uint32_t id = 0; id < count; id++) {
        if (!is_usable(&instances[id])) return CAROM_INVALID_ARGUMENT;
        set.layers |= 1U << instances[id].layer;
        set.counts[instances[id].layer]++;
    }
    instance_set *const self = carom_host_allocate(&set.host, sizeof set);
    if (!self) return CAROM_OUT_OF_MEMORY;
    *self = set;
    if (!reserve_all(self)) {
        destroy_instances(&self->bvh);
        return CAROM_OUT_OF_MEMORY;
    }
    enter_library(&self->host);
    fill_set(self, instances);
    leave_library(&self->host);
    *out = &self->bvh;
    return CAROM_OK;
}

/* Many moves are quicker by a new build. So are a few, once earlier ones have worn the tree. */
CAROM_OUTLINE void move_all(instance_set *self, const uint32_t *ids, const float *transforms, uint32_t count) {
    bool keeps_tree = count <= self->count / BUILDS_PER_MOVE;
    for (size_t i = 0; i < count; i++) {
        place((instance *)self->instances.data + ids[i], transforms + TRANSFORM_FLOATS * i);
        if (keeps_tree) keeps_tree = move_in_tree(self, ids[i]);
    }
    if (!keeps_tree || self->tree.insertions > self->count / WORN_ONE_IN) build_tree(self);
}

carom_status carom_bvh_move_instances(carom_bvh *bvh, const uint32_t *ids, const float *transforms, uint32_t count) {
    if (!bvh || bvh->source != &instance_source || (count && (!ids || !transforms))) return CAROM_INVALID_ARGUMENT;
    instance_set *const self = (instance_set *)(void *)bvh;
    for (uint32_t i = 0; i < count; i++)
        if (ids[i] >= self->count) return CAROM_INVALID_ARGUMENT;
    enter_library(&self->host);
    move_all(self, ids, transforms, count);
    leave_library(&self->host);
    return CAROM_OK;
}
