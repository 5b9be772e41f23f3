/* Rays, swept spheres and casts. The trees only propose objects; the exact kernels decide, and give t. */
#include "../../shapes/proximity.h"
#include "../bvh.h"

typedef carom_ray_hit top_k_item;
CAROM_INLINE uint64_t rank_of(carom_ray_hit hit) { return (uint64_t)float_bits(hit.t) << 32 | hit.id; } /* t >= +0 */
#include "../../containers/top_k.h"

typedef struct ray_query ray_query;

/* Handles one lane of a leaf. Its object has passed the filter's layers and categories, but not yet its accept. */
typedef void lane_visitor(ray_query *query, const leaf_view *leaf, uint32_t lane, uint32_t id);

struct ray_query {
    ordered_traversal traversal;
    query_scope scope;
    lane_visitor *visit_lane;
    float half_size[3]; /* of the box that moves, if one does */
    carom_ray_hit closest;
    top_k hits;
    float (*visit)(void *context, uint32_t id, float max_t);
    void *context;
    float *max_t; /* that of the ray, which visit may lower */
};

/* Returns false if the query has its answer. format is a constant where that pays, and else the view's. */
CAROM_INLINE bool visit_nearest_first(ray_query *query, const tree_view *in, leaf_format format,
                                      ordered_function *resume, lane_visitor *visit) {
    ordered_traversal *const traversal = &query->traversal;
    start_in_order(traversal, in);
    for (uint32_t lanes; (lanes = next_in_order(traversal, in, resume)) != 0;) {
        const leaf_view leaf = {traversal->leaf.fields, traversal->leaf.items, traversal->leaf.count, format};
        while (lanes) {
            const uint32_t lane = take_nearest(traversal, &lanes);
            if (traversal->keys[lane] > traversal->limit) break;
            uint32_t id = leaf.items[lane] & ITEM_INDEX_MASK;
            if (format != NODE_LEAVES || identify_items(&query->scope, leaf.items + lane, 1, &id))
                visit(query, &leaf, lane, id);
            if (traversal->limit < 0) return false;
        }
    }
    return true;
}

/* A triangle of a packed leaf has been through a float filter already. */
CAROM_OUTLINE float time_by_kernel(const ray_query *query, uint32_t lane) {
    const leaf_view *const leaf = &query->traversal.leaf;
    float in[MAX_SHAPE_FIELDS + RAY_FIELDS];
    const shape_kernels *const kernels = &carom_shape_kernels[read_shape(query->scope.bvh, leaf, lane, in)];
    memcpy(in + kernels->fields, query->traversal.ray, sizeof(carom_ray));
    return (leaf->format == PACKED_TRIANGLES ? SINGLE(triangle_raycast) : kernels->raycast.single)(in).values[0];
}

CAROM_INLINE double dot_of(const double a[3], const double b[3]) { return a[X] * b[X] + a[Y] * b[Y] + a[Z] * b[Z]; }
CAROM_INLINE double sum_of_magnitudes(const double a[3]) { return fabs(a[X]) + fabs(a[Y]) + fabs(a[Z]); }

/* The part of estimate_triangle_time that a certain hit still needs, which is a third of the work. Its operations must
 * stay in the same order, so that t has the same bits. NaN if that estimate would not be accurate. */
CAROM_INLINE float time_of_certain_hit(const float *ray, const leaf_view *leaf, uint32_t lane) {
    float corners[TRIANGLE_FIELDS];
    read_lane(leaf, lane, TRIANGLE_FIELDS, corners);
    double ab[3], ca[3], offset[3], direction[3], normal[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        ab[k] = (double)corners[TRIANGLE_B + k] - (double)corners[TRIANGLE_A + k];
        ca[k] = (double)corners[TRIANGLE_A + k] - (double)corners[TRIANGLE_C + k];
        offset[k] = (double)ray[RAY_ORIGIN + k] - (double)corners[TRIANGLE_A + k];
        direction[k] = (double)ray[RAY_DIRECTION + k];
    }
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        normal[k] = ca[(k + 1) % 3] * ab[(k + 2) % 3] - ca[(k + 2) % 3] * ab[(k + 1) % 3];
    const double height = dot_of(normal, offset), rate = dot_of(normal, direction);
    const double edges = sum_of_magnitudes(ab) + sum_of_magnitudes(ca), least = edges * edges * 0x1p-19;
    const bool is_accurate =
        fabs(height) > least * sum_of_magnitudes(offset) && fabs(rate) > least * sum_of_magnitudes(direction);
    return is_accurate ? max_f32((float)(-height / rate), 0x1p-149f) : standard_nan();
}

CAROM_INLINE float time_of_ray(const ray_query *query, const leaf_view *leaf, uint32_t lane) {
    if (leaf->format == PACKED_TRIANGLES && query->traversal.certain_hits >> lane & 1) {
        const float t = time_of_certain_hit(query->traversal.ray, leaf, lane);
        if (!isnan(t)) return t;
    }
    return time_by_kernel(query, lane);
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
    (void)leaf;
    if (!(query->traversal.certain_hits >> lane & 1) && time_by_kernel(query, lane) == INFINITY) return;
    if (!is_accepted(&query->scope, id)) return;
    query->closest.t = 0;
    query->traversal.limit = -1;
}

static void keep_every(ray_query *query, const leaf_view *leaf, uint32_t lane, uint32_t id) {
    const carom_ray_hit hit = {id, time_of_ray(query, leaf, lane)};
    if (hit.t < INFINITY && is_accepted(&query->scope, id)) top_k_add(&query->hits, hit);
}

/* Once something is touched at the start, only a lower id can come before it. */
static void keep_first_touch(ray_query *query, const leaf_view *leaf, uint32_t lane, uint32_t id) {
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
    memcpy(in + BOX_FIELDS, query->traversal.ray, sizeof(carom_ray));
    memcpy(in + BOX_FIELDS + RAY_FIELDS, query->half_size, 3 * sizeof(float));
    return SINGLE(aabb_cast)(in).code;
}

/* The visitor cannot lengthen the ray, and a NaN from it changes nothing. */
static void show_to_visitor(ray_query *query, const leaf_view *leaf, uint32_t lane, uint32_t id) {
    if (!meets_bounds(query, leaf, lane) || !is_accepted(&query->scope, id)) return;
    float *const max_t = query->max_t;
    leave_float_mode(query->scope.host);
    query->closest.t = query->visit(query->context, id, *max_t);
    query->scope.host = enter_float_mode();
    *max_t = min_f32(query->closest.t, *max_t);
    query->traversal.limit = min_f32(*max_t, query->traversal.limit);
}

/* Against bounds, a ray is a moving box of no size. */
static bool visit_along_slabs(void *data, const tree_view *in) {
    ray_query *const query = data;
    return visit_nearest_first(query, in, in->format, current_bvh_functions()->next_for_moving_box, query->visit_lane);
}

/* half_size is NULL for a ray against the true shapes. */
CAROM_OUTLINE void run_along_slabs(ray_query *query, const carom_vector *half_size, lane_visitor *visit) {
    ordered_traversal *const traversal = &query->traversal;
    const float *const ray = traversal->ray, *const direction = ray + RAY_DIRECTION;
    if (!are_all_finite(ray, RAY_LIMIT) || !(ray[RAY_LIMIT] >= 0)) return;
    if (half_size) {
        const float half[4] = {half_size->x, half_size->y, half_size->z, 0};
        if (!are_all_finite(half, 3) || min_f32(min_f32(half[X], half[Y]), half[Z]) < 0) return;
        memcpy(query->half_size, half, sizeof query->half_size);
        aim_slabs(&traversal->slabs, ray, half);
    } else {
        aim_slabs(&traversal->slabs, ray, NULL);
    }
    const bool moves = (float_bits(direction[X]) | float_bits(direction[Y]) | float_bits(direction[Z])) << 1 != 0;
    traversal->limit = moves ? ray[RAY_LIMIT] : 0;
    traversal->layers = query->scope.filter->layers;
    query->visit_lane = visit;
    for_each_tree(&query->scope, visit_along_slabs, query);
}

static bool visit_nodes(void *data, const tree_view *in) {
    ray_query *const query = data;
    CAROM_ASSERT(in->format == NODE_LEAVES);
    return visit_nearest_first(query, in, NODE_LEAVES, current_bvh_functions()->next_among_nodes, query->visit_lane);
}

/* A tame ray has a traversal of its own for each leaf format except PACKED_BOUNDS. */
CAROM_INLINE void run_ray(ray_query *query, lane_visitor *visit) {
    query->visit_lane = visit;
    const carom_bvh *const bvh = query->scope.bvh;
    const tree_view *const in = fixed_trees(&query->scope);
    const bvh_functions *const functions = current_bvh_functions();
    query->traversal.limit = query->traversal.ray[RAY_LIMIT];
    query->traversal.layers = query->scope.filter->layers;
    if (!is_tame_ray(query->traversal.ray) || (!bvh->source && (!in || in->format == PACKED_BOUNDS)))
        run_along_slabs(query, NULL, visit);
    else if (!in)
        for_each_tree(&query->scope, visit_nodes, query);
    else if (in->format == PACKED_TRIANGLES)
        visit_nearest_first(query, in, PACKED_TRIANGLES, functions->next_among_triangles, visit);
    else
        visit_nearest_first(query, in, PACKED_SPHERES, functions->next_among_spheres, visit);
}

/* The ray stays where the caller put it: a copy would cost more than its size suggests, as its loads wait for stores.
 */
CAROM_INLINE void begin_ray_query(ray_query *query, const carom_ray *ray) {
    _Static_assert(sizeof *ray == RAY_FIELDS * sizeof(float), "a ray is its fields");
    query->traversal.ray = (const float *)(const void *)ray;
    query->closest = (carom_ray_hit){0, INFINITY};
    query->scope.host = enter_float_mode();
}

carom_status carom_bvh_raycast_closest(const carom_bvh *bvh, carom_ray ray, const carom_query_filter *filter,
                                       carom_ray_hit *hit) {
    ray_query query;
    if (!set_scope(&query.scope, bvh, filter) || !hit) return CAROM_INVALID_ARGUMENT;
    begin_ray_query(&query, &ray);
    run_ray(&query, keep_closest);
    leave_float_mode(query.scope.host);
    *hit = query.closest;
    return CAROM_OK;
}

carom_status carom_bvh_raycast_any(const carom_bvh *bvh, carom_ray ray, const carom_query_filter *filter, bool *hit) {
    ray_query query;
    if (!set_scope(&query.scope, bvh, filter) || !hit) return CAROM_INVALID_ARGUMENT;
    begin_ray_query(&query, &ray);
    run_ray(&query, stop_at_any);
    leave_float_mode(query.scope.host);
    *hit = float_bits(query.closest.t) == 0;
    return CAROM_OK;
}

carom_status carom_bvh_raycast_all(const carom_bvh *bvh, carom_ray ray, const carom_query_filter *filter,
                                   carom_ray_hit *hits, uint32_t capacity, uint32_t *found) {
    ray_query query;
    if (!set_scope(&query.scope, bvh, filter) || !found || (capacity && !hits)) return CAROM_INVALID_ARGUMENT;
    query.hits = (top_k){hits, capacity, 0};
    begin_ray_query(&query, &ray);
    run_ray(&query, keep_every);
    leave_float_mode(query.scope.host);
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
    begin_ray_query(&query, &path);
    run_along_slabs(&query, &half_size, keep_first_touch);
    leave_float_mode(query.scope.host);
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
    query.max_t = &ray.max_t;
    begin_ray_query(&query, &ray);
    run_along_slabs(&query, &half_size, show_to_visitor);
    leave_float_mode(query.scope.host);
    return CAROM_OK;
}
