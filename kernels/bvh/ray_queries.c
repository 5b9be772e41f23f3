/* Rays, swept spheres and casts. The trees only propose objects; the exact kernels decide, and give t. */
#include "../shapes/proximity.h"
#include "bvh.h"

typedef carom_ray_hit top_k_item;
CAROM_INLINE uint64_t rank_of(carom_ray_hit hit) { return (uint64_t)float_bits(hit.t) << 32 | hit.id; } /* t >= +0 */
#include "../containers/top_k.h"

typedef struct ray_query {
    ordered_traversal traversal;
    query_scope scope;
    float half_size[3]; /* of the box that moves, if one does */
    bool has_size;
    carom_ray_hit closest;
    top_k hits;
    float (*visit)(void *context, uint32_t id, float max_t);
    void *context;
} ray_query;

CAROM_INLINE ray_query *query_of(ordered_traversal *traversal) { return (ray_query *)(void *)traversal; }

/* What is done with one lane of a leaf, whose object is seen but for the filter's accept. */
typedef void lane_visitor(ray_query *query, const leaf_view *leaf, uint32_t lane, uint32_t id);

CAROM_INLINE void visit_nearest_first(ordered_traversal *traversal, const leaf_view *leaf, uint32_t *entries,
                                      uint32_t count, lane_visitor *visit) {
    for (; count > 0; count--) {
        const uint32_t entry = take_nearest(entries, count), lane = lane_of_entry(entry);
        if (key_of_entry(entry) > traversal->limit) return;
        uint32_t id;
        if (identify_items(&query_of(traversal)->scope, leaf->items + lane, 1, &id))
            visit(query_of(traversal), leaf, lane, id);
    }
}

CAROM_INLINE float time_of_ray(const ray_query *query, const leaf_view *leaf, uint32_t lane) {
    float in[MAX_SHAPE_FIELDS + RAY_FIELDS];
    const shape_kernels *const kernels = &carom_shape_kernels[read_shape(query->scope.bvh, leaf, lane, in)];
    memcpy(in + kernels->fields, query->traversal.ray, sizeof query->traversal.ray);
    return kernels->raycast.single(in).values[0];
}

/* A t may be an ulp early, so the traversal goes a little past the closest so far. */
CAROM_INLINE void keep_if_closest(ray_query *query, carom_ray_hit hit) {
    if (rank_of(hit) >= rank_of(query->closest) || !is_accepted(&query->scope, hit.id)) return;
    query->closest = hit;
    query->traversal.limit = min_f32(hit.t * (1 + 0x1p-20f) + FLT_MIN, query->traversal.limit);
}

CAROM_INLINE void keep_closest(ray_query *query, const leaf_view *leaf, uint32_t lane, uint32_t id) {
    keep_if_closest(query, (carom_ray_hit){id, time_of_ray(query, leaf, lane)});
}

CAROM_INLINE void stop_at_any(ray_query *query, const leaf_view *leaf, uint32_t lane, uint32_t id) {
    if (time_of_ray(query, leaf, lane) == INFINITY || !is_accepted(&query->scope, id)) return;
    query->closest.t = 0;
    query->traversal.limit = -1;
}

CAROM_INLINE void keep_every(ray_query *query, const leaf_view *leaf, uint32_t lane, uint32_t id) {
    const carom_ray_hit hit = {id, time_of_ray(query, leaf, lane)};
    if (hit.t < INFINITY && is_accepted(&query->scope, id)) top_k_add(&query->hits, hit);
}

/* Once something is touched at the start, only a lower id can come before it. */
CAROM_INLINE void keep_first_touch(ray_query *query, const leaf_view *leaf, uint32_t lane, uint32_t id) {
    if (rank_of((carom_ray_hit){id, 0}) >= rank_of(query->closest)) return;
    const float *const ray = query->traversal.ray, *const move = ray + RAY_DIRECTION;
    const float path[PATH_FIELDS] = {ray[X], ray[Y], ray[Z], query->half_size[X], move[X], move[Y], move[Z], 1};
    float fields[MAX_SHAPE_FIELDS];
    const carom_shape shape = read_shape(query->scope.bvh, leaf, lane, fields);
    keep_if_closest(query, (carom_ray_hit){id, carom_time_of_impact(shape, fields, path)});
}

/* Whether the moving box meets the bounds in a lane by the ray's present limit. */
static bool meets_bounds(const ray_query *query, const leaf_view *leaf, uint32_t lane) {
    float in[BOX_FIELDS + RAY_FIELDS + 3];
    if (leaf->format == NODE_LEAVES || leaf->format == PACKED_BOUNDS) {
        read_lane(leaf, lane, BOX_FIELDS, in);
    } else {
        float fields[MAX_SHAPE_FIELDS];
        const carom_shape shape = read_shape(query->scope.bvh, leaf, lane, fields);
        memcpy(in, carom_shape_kernels[shape].bounds.single(fields).values, BOX_FIELDS * sizeof *in);
    }
    memcpy(in + BOX_FIELDS, query->traversal.ray, sizeof query->traversal.ray);
    memcpy(in + BOX_FIELDS + RAY_FIELDS, query->half_size, sizeof query->half_size);
    return SINGLE(aabb_cast)(in).code;
}

/* The visitor cannot lengthen the ray, and a NaN from it changes nothing. */
CAROM_INLINE void show_to_visitor(ray_query *query, const leaf_view *leaf, uint32_t lane, uint32_t id) {
    if (!meets_bounds(query, leaf, lane) || !is_accepted(&query->scope, id)) return;
    float *const max_t = &query->traversal.ray[RAY_LIMIT];
    leave_float_mode(query->scope.host);
    query->closest.t = query->visit(query->context, id, *max_t);
    query->scope.host = enter_float_mode();
    *max_t = min_f32(query->closest.t, *max_t);
    query->traversal.limit = min_f32(*max_t, query->traversal.limit);
}

static void visit_for_closest(ordered_traversal *self, const leaf_view *leaf, uint32_t *entries, uint32_t count) {
    visit_nearest_first(self, leaf, entries, count, keep_closest);
}

static void visit_for_any(ordered_traversal *self, const leaf_view *leaf, uint32_t *entries, uint32_t count) {
    visit_nearest_first(self, leaf, entries, count, stop_at_any);
}

static void visit_for_all(ordered_traversal *self, const leaf_view *leaf, uint32_t *entries, uint32_t count) {
    visit_nearest_first(self, leaf, entries, count, keep_every);
}

static void visit_for_sweep(ordered_traversal *self, const leaf_view *leaf, uint32_t *entries, uint32_t count) {
    visit_nearest_first(self, leaf, entries, count, keep_first_touch);
}

static void visit_for_cast(ordered_traversal *self, const leaf_view *leaf, uint32_t *entries, uint32_t count) {
    visit_nearest_first(self, leaf, entries, count, show_to_visitor);
}

static bool traverse_along_ray(void *data, const tree_view *in) {
    ray_query *const query = data;
    const bvh_functions *const functions = current_bvh_functions();
    (query->has_size ? functions->traverse_moving_box : functions->traverse_ray)(&query->traversal, in);
    return query->traversal.limit >= 0;
}

CAROM_OUTLINE void aim_and_traverse(ray_query *query) {
    ordered_traversal *const traversal = &query->traversal;
    const float *const ray = traversal->ray, *const half = query->half_size;
    if (!are_all_finite(ray, RAY_LIMIT) || !(ray[RAY_LIMIT] >= 0)) return;
    if (query->has_size) {
        if (!are_all_finite(half, 3) || min_f32(min_f32(half[X], half[Y]), half[Z]) < 0) return;
        aim_slabs(&traversal->slabs, ray, half);
    } else {
        aim_slabs(&traversal->slabs, ray, NULL);
    }
    const float *const direction = ray + RAY_DIRECTION;
    const bool moves = (float_bits(direction[X]) | float_bits(direction[Y]) | float_bits(direction[Z])) << 1 != 0;
    traversal->limit = moves ? ray[RAY_LIMIT] : 0;
    traversal->layers = query->scope.filter.layers;
    for_each_tree(&query->scope, traverse_along_ray, query);
}

/* half_size is NULL for a ray against the true shapes. */
CAROM_INLINE void run_ray_query(ray_query *query, const carom_ray *ray, const carom_vector *half_size,
                                void (*visit)(ordered_traversal *, const leaf_view *, uint32_t *, uint32_t)) {
    _Static_assert(sizeof *ray == sizeof query->traversal.ray, "a ray is its fields");
    memcpy(query->traversal.ray, ray, sizeof *ray);
    query->traversal.visit = visit;
    query->has_size = half_size != NULL;
    if (half_size) memcpy(query->half_size, half_size, sizeof *half_size);
    query->closest = (carom_ray_hit){0, INFINITY};
    query->scope.host = enter_float_mode();
    aim_and_traverse(query);
    leave_float_mode(query->scope.host);
}

carom_status carom_bvh_raycast_closest(const carom_bvh *bvh, carom_ray ray, const carom_query_filter *filter,
                                       carom_ray_hit *hit) {
    ray_query query;
    if (!set_scope(&query.scope, bvh, filter) || !hit) return CAROM_INVALID_ARGUMENT;
    run_ray_query(&query, &ray, NULL, visit_for_closest);
    *hit = query.closest;
    return CAROM_OK;
}

carom_status carom_bvh_raycast_any(const carom_bvh *bvh, carom_ray ray, const carom_query_filter *filter, bool *hit) {
    ray_query query;
    if (!set_scope(&query.scope, bvh, filter) || !hit) return CAROM_INVALID_ARGUMENT;
    run_ray_query(&query, &ray, NULL, visit_for_any);
    *hit = float_bits(query.closest.t) == 0;
    return CAROM_OK;
}

carom_status carom_bvh_raycast_all(const carom_bvh *bvh, carom_ray ray, const carom_query_filter *filter,
                                   carom_ray_hit *hits, uint32_t capacity, uint32_t *found) {
    ray_query query;
    if (!set_scope(&query.scope, bvh, filter) || !found || (capacity && !hits)) return CAROM_INVALID_ARGUMENT;
    query.hits = (top_k){hits, capacity, 0};
    run_ray_query(&query, &ray, NULL, visit_for_all);
    top_k_sort(&query.hits);
    *found = query.hits.found;
    return CAROM_OK;
}

carom_status carom_bvh_sweep_sphere(const carom_bvh *bvh, carom_sphere sphere, carom_vector move,
                                    const carom_query_filter *filter, carom_ray_hit *hit) {
    ray_query query;
    if (!set_scope(&query.scope, bvh, filter) || !hit) return CAROM_INVALID_ARGUMENT;
    const carom_ray path = {{sphere.x, sphere.y, sphere.z}, {move.x, move.y, move.z}, 1};
    const carom_vector half_size = {sphere.radius, sphere.radius, sphere.radius};
    run_ray_query(&query, &path, &half_size, visit_for_sweep);
    *hit = query.closest;
    return CAROM_OK;
}

carom_status carom_bvh_cast(const carom_bvh *bvh, carom_ray ray, carom_vector half_size,
                            const carom_query_filter *filter, float (*visit)(void *context, uint32_t id, float max_t),
                            void *context) {
    ray_query query;
    if (!set_scope(&query.scope, bvh, filter) || !visit) return CAROM_INVALID_ARGUMENT;
    query.visit = visit;
    query.context = context;
    run_ray_query(&query, &ray, &half_size, visit_for_cast);
    return CAROM_OK;
}
