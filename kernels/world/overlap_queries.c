/* Point, box and sphere queries. */
#include "for_each_tree.h"
#include <carom/world_queries.h>

typedef uint32_t top_k_item;
CAROM_INLINE uint32_t rank_of(uint32_t id) { return id; }
#include "../containers/top_k.h"

typedef struct overlap_query {
    const carom_world *world;
    float shape[BOX_FIELDS], bounds[BOX_FIELDS];
    uint32_t kind; /* 0 or IS_SPHERE */
    top_k ids;
} overlap_query;

/* One of the two at least is a sphere. */
static bool shapes_touch(const overlap_query *query, uint32_t handle) {
    const float *const object = stepped_shape(query->world, handle);
    float in[SPHERE_FIELDS + BOX_FIELDS];
    memcpy(in, query->kind ? query->shape : object, SPHERE_FIELDS * sizeof(float));
    memcpy(in + SPHERE_FIELDS, query->kind ? object : query->shape, BOX_FIELDS * sizeof(float));
    return (query->kind & handle ? SINGLE(spheres_overlap) : SINGLE(spheres_overlap_aabbs))(in).code;
}

static bool take_hits(void *visitor, const uint32_t *probes, const uint32_t *handles, uint32_t count) {
    (void)probes;
    overlap_query *const query = visitor;
    top_k ids = query->ids;
    for (uint32_t i = 0; i < count; i++)
        if (!((query->kind | handles[i]) & IS_SPHERE) || shapes_touch(query, handles[i]))
            top_k_add(&ids, stepped_id(query->world, handles[i]));
    query->ids.found = ids.found;
    return true;
}

static bool traverse_with_bounds(void *data, const node *nodes, tree in) {
    overlap_query *const query = data;
    const box_traversal traversal = {nodes, in, {query->bounds, 1}, 0, 1, take_hits, query};
    return current_bvh_functions()->traverse_boxes(&traversal);
}

/* False if the probe is invalid. */
CAROM_OUTLINE bool find_bounds(overlap_query *query) {
    if (query->kind)
        memcpy(query->bounds, SINGLE(spheres_bounds)(query->shape).values, sizeof query->bounds);
    else
        memcpy(query->bounds, query->shape, sizeof query->bounds);
    const float *const min = query->bounds + BOX_MIN, *const max = query->bounds + BOX_MAX;
    return max[X] - min[X] >= 0 && max[Y] - min[Y] >= 0 && max[Z] - min[Z] >= 0;
}

static carom_status run_query(overlap_query *query, uint32_t layers, uint32_t *found) {
    if (!query->world || !found || (query->ids.capacity && !query->ids.items)) return CAROM_INVALID_ARGUMENT;
    const float_mode host = enter_float_mode();
    if (find_bounds(query)) for_each_tree(query->world, layers, traverse_with_bounds, query);
    leave_float_mode(host);
    top_k_sort(&query->ids);
    *found = query->ids.found;
    return CAROM_OK;
}

carom_status carom_world_query_aabb(const carom_world *world, carom_aabb probe, uint32_t layers, uint32_t *ids,
                                    uint32_t capacity, uint32_t *found) {
    overlap_query query = {.world = world, .ids = {ids, capacity, 0}};
    memcpy(query.shape, &probe, sizeof probe);
    return run_query(&query, layers, found);
}

carom_status carom_world_query_sphere(const carom_world *world, carom_sphere probe, uint32_t layers, uint32_t *ids,
                                      uint32_t capacity, uint32_t *found) {
    overlap_query query = {.world = world, .kind = IS_SPHERE, .ids = {ids, capacity, 0}};
    memcpy(query.shape, &probe, sizeof probe);
    return run_query(&query, layers, found);
}

carom_status carom_world_query_point(const carom_world *world, carom_point point, uint32_t layers, uint32_t *ids,
                                     uint32_t capacity, uint32_t *found) {
    const carom_aabb probe = {{point.x, point.y, point.z}, {point.x, point.y, point.z}};
    return carom_world_query_aabb(world, probe, layers, ids, capacity, found);
}
