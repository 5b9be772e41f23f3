/* One ray or cast box at a time. The trees only propose objects; the exact kernels decide, and give t. */
#include "rays.h"

#include "../../shapes/distance/proximity.h"
#include "ranking.h"

typedef enum ray_goal {
    /* For a ray against the shapes. */
    CLOSEST_HIT,
    ANY_HIT,
    EVERY_HIT,

    /* For a moving box against their bounds. */
    ANY_BOUNDS,
    EVERY_BOUNDS
} ray_goal;

CAROM_INLINE bool is_plain_ray(ray_goal goal) { return goal <= EVERY_HIT; }

/* What an instance's mesh is searched for, since the instance counts only once. */
static const ray_goal goals_in_instance[] = {[CLOSEST_HIT] = CLOSEST_HIT,
                                             [ANY_HIT] = ANY_HIT,
                                             [EVERY_HIT] = CLOSEST_HIT,
                                             [ANY_BOUNDS] = ANY_BOUNDS,
                                             [EVERY_BOUNDS] = ANY_BOUNDS};

/* An object that was hit. Where only the fact matters, t is 0. */
typedef struct ray_target {
    uint32_t id, part;
    float t;
    carom_shape shape;
    float in[MAX_SHAPE_FIELDS + RAY_FIELDS]; /* the inputs of its kernel: its fields, and then the ray's */
} ray_target;

typedef struct ray_query {
    ordered_traversal traversal;
    ordered_function *resume;
    query_scope *scope;
    uint32_t index; /* in its call */
    ray_goal goal;

    /* The ray stays where the caller put it: a copy would cost more than its size suggests, as its loads wait for
     * stores. */
    const float *ray;
    float half_size[4]; /* of the box that moves; the last is spare */
    float limit;        /* in the ray's own time. Below 0, the query has its answer */
    double start;       /* of its local ray, or 0 */

    ray_target *closest, *tried, targets[2]; /* the two trade places, so that nothing is copied */
    ranking *hits;
    float (*visit)(void *context, uint32_t id, float max_t);
    void *context;
    float *max_t; /* that of the ray, which visit may lower */
} ray_query;

CAROM_INLINE void start_query(ray_query *query, query_scope *scope, uint32_t index, ray_goal goal, const float *ray) {
    query->resume = NULL;
    query->scope = scope;
    query->index = index;
    query->goal = goal;
    query->ray = ray;
    query->limit = ray[RAY_LIMIT];
    query->closest = &query->targets[0];
    query->tried = &query->targets[1];
    query->closest->id = query->closest->part = 0;
    query->closest->t = INFINITY;
    query->closest->shape = CAROM_SHAPE_MAX;
    memset(query->half_size, 0, sizeof query->half_size);
}

/* A NaN changes nothing. */
CAROM_INLINE void lower_limit(ray_query *query, float limit) {
    query->limit = min_f32(limit, query->limit);
    query->traversal.limit = local_limit(query->limit, query->start);
}

/* Trying one object */

/* A triangle of a packed leaf has been through a float filter already, which may have found that it is hit. */
CAROM_INLINE float time_of_ray(const ray_query *query, const leaf_view *leaf, uint32_t lane, ray_target *target) {
    const bool is_certain = query->traversal.leaf.certain_hits >> lane & 1;
    if (is_certain && query->goal == ANY_HIT) return 0;
    target->shape = read_shape(query->scope->bvh, leaf, lane, target->in);
    const shape_kernels *const kernels = &carom_shape_kernels[target->shape];
    memcpy(target->in + kernels->fields, query->ray, sizeof(carom_ray));
    if (is_certain && query->traversal.probe.thickness == 0) return carom_time_of_certain_hit(target->in);
    return (holds_triangles(leaf->format) ? SINGLE(triangle_raycast) : kernels->raycast.single)(target->in).values[0];
}

/* Whether the moving box meets the bounds in a lane by the ray's present limit. */
CAROM_OUTLINE bool meets_bounds(const ray_query *query, const leaf_view *leaf, uint32_t lane) {
    float in[BOX_FIELDS + RAY_FIELDS + 3];
    read_bounds(query->scope->bvh, leaf, lane, in);
    memcpy(in + BOX_FIELDS, query->ray, sizeof(carom_ray));
    memcpy(in + BOX_FIELDS + RAY_FIELDS, query->half_size, 3 * sizeof(float));
    return !isnan(in[BOX_MIN + X]) && SINGLE(aabb_cast)(in).code;
}

static void search_instance(const ray_query *outer, uint32_t id, ray_target *target);

/* Fills in the target. Its t is infinite for a miss. NOLINTNEXTLINE(misc-no-recursion) */
CAROM_INLINE void try_object(const ray_query *query, const leaf_view *leaf, uint32_t lane, ray_target *target) {
    target->part = 0;
    if (query->scope->bvh->instances)
        search_instance(query, target->id, target);
    else if (is_plain_ray(query->goal))
        target->t = time_of_ray(query, leaf, lane, target);
    else
        target->t = meets_bounds(query, leaf, lane) ? 0 : INFINITY;
}

/* Taking a hit */

/* The visitor cannot lengthen the ray, and a NaN from it changes nothing. */
CAROM_OUTLINE void show_to_visitor(ray_query *query, ray_target *target) {
    leave_float_mode(query->scope->host);
    target->t = query->visit(query->context, target->id, *query->max_t);
    query->scope->host = enter_float_mode();
    *query->max_t = min_f32(target->t, *query->max_t);
    lower_limit(query, *query->max_t);
}

CAROM_INLINE void take_hit(ray_query *query) {
    ray_target *const hit = query->tried;
    const uint64_t rank = rank_of(hit->t, hit->id);
    if (rank >= rank_of(query->closest->t, query->closest->id) || !is_accepted(query->scope, query->index, hit->id))
        return;
    if (query->goal == EVERY_HIT) {
        carom_rank(query->hits, rank);
    } else if (query->goal == EVERY_BOUNDS) {
        show_to_visitor(query, hit);
    } else {
        query->tried = query->closest;
        query->closest = hit;
        lower_limit(query, query->goal == ANY_HIT || query->goal == ANY_BOUNDS ? -1 : limit_after_hit(hit->t));
    }
}

/* Traversing */

/* For all but an ordinary ray that starts near its tree. Returns false if the query is invalid. */
CAROM_OUTLINE bool aim_with_care(ray_query *query, const tree_view *in, ordered_kind *kind) {
    const float *const ray = query->ray, *const direction = ray + RAY_DIRECTION, *const half = query->half_size;
    if (!are_all_finite(ray, RAY_LIMIT) || !(ray[RAY_LIMIT] >= 0) || !are_all_finite(half, 3) ||
        min_f32(min_f32(half[X], half[Y]), half[Z]) < 0)
        return false;
    if (is_plain_ray(query->goal)) {
        local_ray local;
        carom_make_local_ray(in, ray, &local);
        const bool is_aimed = aim_local_ray(&query->traversal.probe, &local);
        query->start = is_aimed ? local.start : 0;
        *kind = kind_of_thick_ray(in->format);
        if (is_aimed) return true;
    }
    const bool moves = (float_bits(direction[X]) | float_bits(direction[Y]) | float_bits(direction[Z])) << 1 != 0;
    if (!moves) query->limit = 0;
    aim_slabs(&query->traversal.probe.slabs, ray, half);
    *kind = MOVING_BOX;
    return true;
}

/* Makes the traversal ready for some trees. Returns false if the query is invalid. A moving box is the same for all. */
CAROM_INLINE bool aim(ray_query *query, const tree_view *in) {
    if (query->resume && !is_plain_ray(query->goal)) return true;
    ordered_kind kind = kind_of_thin_ray(in->format);
    query->start = 0;
    const bool is_aimed = is_plain_ray(query->goal) && !in->placed &&
                          aim_ordinary_ray(&query->traversal.probe, query->ray, 0, in->farthest);
    if (!is_aimed && !aim_with_care(query, in, &kind)) return false;
    query->traversal.probe.layers = query->scope->filter->layers;
    query->traversal.limit = local_limit(query->limit, query->start);
    query->resume = current_bvh_functions()->next_leaf[kind];
    return true;
}

/* A tree_visitor. NOLINTNEXTLINE(misc-no-recursion): an instance's mesh has no instances */
static bool search_tree(void *data, const tree_view *in) {
    ray_query *const query = data;
    ordered_traversal *const traversal = &query->traversal;
    if (!aim(query, in)) return false;
    start_in_order(traversal, in->roots, in->root_count);
    while (next_in_order(traversal, in, query->resume)) {
        const leaf_view leaf = open_leaf(in, in->format, traversal->leaf.reference);
        for (uint32_t lane; take_nearest(traversal, &lane);) {
            if (!identify_item(query->scope, leaf.items[lane], &query->tried->id)) continue;
            try_object(query, &leaf, lane, query->tried);
            take_hit(query);
            if (query->limit < 0) return false;
        }
    }
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
CAROM_OUTLINE void search_mesh_of(const ray_query *outer, const instance *own, ray_target *target) {
    query_scope whole_mesh;
    ray_query query;
    (void)set_scope(&whole_mesh, own->mesh, NULL);
    start_query(&query, &whole_mesh, 0, goals_in_instance[outer->goal], outer->ray);
    memcpy(query.half_size, outer->half_size, sizeof query.half_size);
    query.limit = outer->limit;
    search_tree(&query, &own->view);
    target->t = query.closest->t;
    if (target->t == INFINITY) return;
    *target = *query.closest;
}

/* The triangle that is hit in an instance's mesh becomes the part. NOLINTNEXTLINE(misc-no-recursion) */
static void search_instance(const ray_query *outer, uint32_t id, ray_target *target) {
    search_mesh_of(outer, &outer->scope->bvh->instances[id], target);
    target->part = target->id;
    target->id = id;
}

CAROM_OUTLINE void run_query(ray_query *query) { for_each_tree(query->scope, search_tree, query); }

CAROM_INLINE void run_in_default_mode(ray_query *query) {
    query->scope->host = enter_float_mode();
    run_query(query);
    leave_float_mode(query->scope->host);
}

/* For batches */

void carom_describe_hit(carom_shape shape, const float *in, float t, carom_hit *hit) {
    float point[3];
    carom_point_on_ray(in + carom_shape_kernels[shape].fields, t, point);
    hit->t = t;
    hit->point = (carom_point){point[X], point[Y], point[Z]};
    hit->normal = t > 0 ? carom_entry_normal(shape, in) : (carom_vector){0, 0, 0};
}

void carom_trace_ray(query_scope *scope, uint32_t index, const float *ray, carom_hit *hit) {
    ray_query query;
    start_query(&query, scope, index, CLOSEST_HIT, ray);
    run_query(&query);
    const ray_target *const closest = query.closest;
    *hit = (carom_hit){.id = closest->id, .part = closest->part, .t = INFINITY};
    if (closest->t < INFINITY) carom_describe_hit(closest->shape, closest->in, closest->t, hit);
}

bool carom_ray_hits_any(query_scope *scope, uint32_t index, const float *ray) {
    ray_query query;
    start_query(&query, scope, index, ANY_HIT, ray);
    run_query(&query);
    return query.closest->t < INFINITY;
}

/* The single calls */

carom_status carom_bvh_raycast_closest(const carom_bvh *bvh, carom_ray ray, const carom_query_filter *filter,
                                       carom_ray_hit *hit) {
    query_scope scope;
    ray_query query;
    if (!set_scope(&scope, bvh, filter) || !hit) return CAROM_INVALID_ARGUMENT;
    start_query(&query, &scope, 0, CLOSEST_HIT, fields_of_ray(&ray));
    run_in_default_mode(&query);
    *hit = (carom_ray_hit){query.closest->id, query.closest->t};
    return CAROM_OK;
}

carom_status carom_bvh_raycast_any(const carom_bvh *bvh, carom_ray ray, const carom_query_filter *filter, bool *hit) {
    query_scope scope;
    ray_query query;
    if (!set_scope(&scope, bvh, filter) || !hit) return CAROM_INVALID_ARGUMENT;
    start_query(&query, &scope, 0, ANY_HIT, fields_of_ray(&ray));
    run_in_default_mode(&query);
    *hit = float_bits(query.closest->t) != float_bits(INFINITY);
    return CAROM_OK;
}

carom_status carom_bvh_raycast_all(const carom_bvh *bvh, carom_ray ray, const carom_query_filter *filter,
                                   carom_ray_hit *hits, uint32_t capacity, uint32_t *found) {
    query_scope scope;
    ray_query query;
    ranking first_hits;
    if (!set_scope(&scope, bvh, filter) || !found || (capacity && !hits)) return CAROM_INVALID_ARGUMENT;
    start_ranking(&first_hits, hits ? &hits->id : NULL, hits ? &hits->t : NULL, sizeof *hits, capacity);
    start_query(&query, &scope, 0, EVERY_HIT, fields_of_ray(&ray));
    query.hits = &first_hits;
    scope.host = enter_float_mode();
    run_query(&query);
    carom_finish_ranking(&first_hits);
    leave_float_mode(scope.host);
    *found = first_hits.found;
    return CAROM_OK;
}

carom_status carom_bvh_cast(const carom_bvh *bvh, carom_ray ray, carom_vector half_size,
                            const carom_query_filter *filter, float (*visit)(void *context, uint32_t id, float max_t),
                            void *context) {
    query_scope scope;
    ray_query query;
    if (!set_scope(&scope, bvh, filter) || !visit) return CAROM_INVALID_ARGUMENT;
    start_query(&query, &scope, 0, EVERY_BOUNDS, fields_of_ray(&ray));
    memcpy(query.half_size, &half_size, sizeof half_size);
    query.visit = visit;
    query.context = context;
    query.max_t = &ray.max_t;
    run_in_default_mode(&query);
    return CAROM_OK;
}
