/* What touches a shape, and what lies in a frustum. */
#include "../bvh.h"
#include "../sort_ids.h"

typedef uint32_t top_k_item;
CAROM_INLINE uint32_t rank_of(uint32_t id) { return id; }
#include "../../containers/top_k.h"

typedef struct overlap_query {
    region_traversal traversal;
    query_scope scope;
    top_k ids;
    const carom_geometry *probe;
    const carom_plane *planes;
    uint32_t plane_count;
} overlap_query;

CAROM_INLINE overlap_query *query_of(region_traversal *traversal) { return (overlap_query *)(void *)traversal; }

static void take_items(region_traversal *traversal, const uint32_t *items, uint32_t count) {
    overlap_query *const query = query_of(traversal);
    top_k *const list = &query->ids;
    if (!query->scope.filter->accept && list->capacity > 0 && list->found + count <= list->capacity) {
        list->found += identify_items(&query->scope, items, count, list->items + list->found);
        return;
    }
    uint32_t ids[HIT_BLOCK];
    const uint32_t seen = identify_items(&query->scope, items, count, ids);
    for (uint32_t i = 0; i < seen; i++)
        if (is_accepted(&query->scope, ids[i])) top_k_add(list, ids[i]);
}

static bool traverse_with_region(void *data, const tree_view *in) {
    current_bvh_functions()->traverse_region(data, in);
    return true;
}

static bool touches_probe(region_traversal *traversal, const leaf_view *leaf, uint32_t lane, const carom_aabb *bounds) {
    (void)bounds;
    const overlap_query *const query = query_of(traversal);
    float fields[MAX_SHAPE_FIELDS];
    const carom_shape shape = read_shape(query->scope.bvh, leaf, lane, fields);
    return carom_fields_overlap(shape, fields, query->probe->shape, fields_of(query->probe));
}

/* The traversal's squared distances are within 5u, and this square within u. */
static bool aim_at_sphere(region_traversal *traversal, const float *sphere) {
    const float squared = sphere[RADIUS] * sphere[RADIUS];
    traversal->kind = REGION_BALL;
    memcpy(traversal->region.ball.center, sphere, sizeof traversal->region.ball.center);
    traversal->region.ball.outer = squared * (1 + 0x1p-20f) + FLT_MIN;
    traversal->region.ball.inner = min_f32(squared, FLT_MAX) * (1 - 0x1p-20f) - FLT_MIN;
    return are_all_finite(sphere, SPHERE_FIELDS) && sphere[RADIUS] >= 0;
}

/* Makes the region the path of a box that moves from a to b. For a long diagonal capsule or segment, that is far
 * smaller than its bounds. The box is widened by the rounding of the move. If the move overflows, the region
 * stays the bounds. */
static void aim_along(region_traversal *traversal, const float a[3], const float b[3], float radius) {
    float ray[RAY_FIELDS] = {0}, half_size[4] = {0};
    for (uint32_t k = 0; k < 3; k++) {
        ray[RAY_ORIGIN + k] = a[k];
        ray[RAY_DIRECTION + k] = b[k] - a[k];
        half_size[k] = radius + (radius + fabsf(b[k] - a[k])) * 0x1p-21f;
    }
    if (!are_all_finite(half_size, 3)) return;
    traversal->kind = REGION_PATH;
    aim_slabs(&traversal->region.path, ray, half_size);
}

/* False if the probe is invalid. */
CAROM_OUTLINE bool aim_at_probe(overlap_query *query) {
    region_traversal *const traversal = &query->traversal;
    const carom_shape shape = query->probe->shape;
    const float *const fields = fields_of(query->probe);
    traversal->confirm = touches_probe;
    traversal->kind = REGION_BOX;
    traversal->fit = IS_PROBE;
    if (shape == CAROM_SHAPE_SPHERE) return aim_at_sphere(traversal, fields);
    const carom_aabb *const box = &traversal->region.box;
    if (shape == CAROM_SHAPE_AABB) {
        traversal->region.box = query->probe->as.aabb;
        return box->max[X] - box->min[X] >= 0 && box->max[Y] - box->min[Y] >= 0 && box->max[Z] - box->min[Z] >= 0;
    }
    traversal->fit = HOLDS_PROBE;
    memcpy(&traversal->region.box, carom_shape_kernels[shape].bounds.single(fields).values, sizeof *box);
    if (isnan(box->min[X])) return false;
    if (shape == CAROM_SHAPE_CAPSULE)
        aim_along(traversal, fields + CAPSULE_A, fields + CAPSULE_B, fields[CAPSULE_RADIUS]);
    if (shape == CAROM_SHAPE_SEGMENT) {
        const float a[3] = {fields[X], fields[Y], 0}, b[3] = {fields[2 + X], fields[2 + Y], 0};
        aim_along(traversal, a, b, 0);
    }
    return true;
}

static bool is_in_frustum(region_traversal *traversal, const leaf_view *leaf, uint32_t lane, const carom_aabb *bounds) {
    (void)leaf;
    (void)lane;
    return carom_aabb_in_frustum(*bounds, query_of(traversal)->planes, query_of(traversal)->plane_count);
}

/* The distance is moved by its share of the error of a height, and by what underflow can lose. */
static culling_plane culling_plane_of(const float *plane) {
    const float longest = max_f32(max_f32(fabsf(plane[X]), fabsf(plane[Y])), fabsf(plane[Z]));
    const float distance = plane[PLANE_DISTANCE], margin = fabsf(distance) * 0x1p-20f + (4 + longest) * FLT_MIN;
    culling_plane result = {{plane[X], plane[Y], plane[Z]}, distance - margin, distance + margin, {0, 0, 0}};
    for (uint32_t k = 0; k < 3; k++)
        result.corner[k] = plane[k] == 0 ? BOX_FIELDS : plane[k] < 0 ? BOX_MIN + k : BOX_MAX + k;
    return result;
}

/* False if a plane is not finite. */
CAROM_OUTLINE bool aim_at_frustum(overlap_query *query) {
    region_traversal *const traversal = &query->traversal;
    traversal->confirm = is_in_frustum;
    traversal->kind = REGION_PLANES;
    traversal->fit = query->plane_count <= MOST_CULLING_PLANES ? TESTS_BOUNDS : HOLDS_PROBE;
    traversal->region.planes.count = min_u32(query->plane_count, MOST_CULLING_PLANES);
    for (uint32_t p = 0; p < query->plane_count; p++) {
        float plane[PLANE_FIELDS];
        memcpy(plane, &query->planes[p], sizeof plane);
        if (!are_all_finite(plane, PLANE_FIELDS)) return false;
        if (p < MOST_CULLING_PLANES) traversal->region.planes.each[p] = culling_plane_of(plane);
    }
    return true;
}

static carom_status run_overlap_query(overlap_query *query, bool (*aim)(overlap_query *), uint32_t *ids,
                                      uint32_t capacity, uint32_t *found) {
    if (!found || (capacity && !ids)) return CAROM_INVALID_ARGUMENT;
    query->ids = (top_k){ids, capacity, 0};
    query->traversal.layers = query->scope.filter->layers;
    query->traversal.take = take_items;
    query->scope.host = enter_float_mode();
    if (aim(query)) for_each_tree(&query->scope, traverse_with_region, query);
    leave_float_mode(query->scope.host);
    const uint32_t count = min_u32(query->ids.found, capacity);
    if (count > SHORT_LIST)
        carom_sort_ids(ids, count);
    else if (count > 1)
        sort_by_counting(ids, count);
    *found = query->ids.found;
    return CAROM_OK;
}

carom_status carom_bvh_query(const carom_bvh *bvh, const carom_geometry *probe, const carom_query_filter *filter,
                             uint32_t *ids, uint32_t capacity, uint32_t *found) {
    overlap_query query;
    if (!set_scope(&query.scope, bvh, filter) || !probe || !is_known_shape(probe->shape)) return CAROM_INVALID_ARGUMENT;
    query.probe = probe;
    return run_overlap_query(&query, aim_at_probe, ids, capacity, found);
}

carom_status carom_bvh_query_frustum(const carom_bvh *bvh, const carom_plane *planes, uint32_t plane_count,
                                     const carom_query_filter *filter, uint32_t *ids, uint32_t capacity,
                                     uint32_t *found) {
    overlap_query query;
    if (!set_scope(&query.scope, bvh, filter) || (plane_count && !planes)) return CAROM_INVALID_ARGUMENT;
    query.planes = planes;
    query.plane_count = plane_count;
    return run_overlap_query(&query, aim_at_frustum, ids, capacity, found);
}
