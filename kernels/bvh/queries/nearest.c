/* The k nearest objects to one point. The traversal's limit follows the worst of the best k so far. */
#include "nearest.h"

#include "../../shapes/distance/proximity.h"

enum {
    STACK_NEIGHBORS = 256, /* distances for which there is room on the stack */
    SPHERE_TIE_COST = 6    /* ties among spheres are rare unless they coincide, so each uses up more of the budget */
};

CAROM_INLINE bool all_but_ties(const nearest_query *self, float distance) {
    return fabsf(distance - key_of_rank(self->worst)) <= distance * 0x1p-8f;
}

CAROM_INLINE void keep_ranks(nearest_query *self, uint64_t *ranks, uint32_t count) {
    carom_rank_all(&self->best, ranks, count);
    const uint64_t worst = worst_rank(&self->best);
    self->worst = worst < self->worst ? worst : self->worst;
}

/* The distance as a query gives it, or infinity if the shape is not within max_distance. Distances are rounded up, so
 * one that is below max_distance needs no exact test. With no limit, only an instance's triangle can fail that test, by
 * being invalid. */
static float measure_shape(const nearest_query *self, carom_shape shape, const float *fields) {
    const float *const point = self->point, distance = carom_distance_to_point(shape, fields, point);
    if (distance < self->max_distance) return distance;
    if (self->max_distance == INFINITY)
        return carom_shape_kernels[shape].validate.single(fields).code ? FLT_MAX : INFINITY;
    const float ball[SPHERE_FIELDS] = {point[X], point[Y], point[Z], self->max_distance};
    return carom_fields_overlap(shape, fields, CAROM_SHAPE_SPHERE, ball) ? self->max_distance : INFINITY;
}

static bool search_tree(void *data, const tree_view *in);

/* The least distance to one of its triangles, or infinity if that is above the worst so far.
 * NOLINTNEXTLINE(misc-no-recursion): an instance's mesh has no instances */
CAROM_OUTLINE float measure_instance(const nearest_query *outer, const instance *own) {
    query_scope whole_mesh;
    nearest_query mesh;
    const carom_point point = {outer->point[X], outer->point[Y], outer->point[Z]};
    uint32_t part;
    float distance = INFINITY;
    (void)set_scope(&whole_mesh, own->mesh, NULL);
    (void)aim_search(&mesh, &whole_mesh, 0, &point, outer->max_distance);
    start_search(&mesh, &part, &distance, 1);
    mesh.worst = outer->worst | UINT32_MAX;
    if (outer->tie_budget < 0) mesh.tie_budget = outer->tie_budget;
    search_tree(&mesh, &own->view);
    carom_finish_ranking(&mesh.best);
    return distance;
}

CAROM_INLINE bool is_admitted(nearest_query *self, float distance, uint32_t id) {
    const uint64_t rank = rank_of(distance, id);
    return distance < INFINITY && rank >= self->least && rank < self->worst &&
           is_accepted(self->scope, self->index, id);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void rank_lane(nearest_query *self, const leaf_view *leaf, uint32_t lane) {
    const carom_bvh *const bvh = self->scope->bvh;
    uint32_t id;
    if (!identify_item(self->scope, leaf->items[lane], &id)) return;
    if (self->tie_budget < 0 && leaf->format == NODE_LEAVES && !carom_may_rank_better(self, leaf, lane, id)) return;
    float fields[MAX_SHAPE_FIELDS];
    const float distance = bvh->instances ? measure_instance(self, &bvh->instances[id])
                                          : measure_shape(self, read_shape(bvh, leaf, lane, fields), fields);
    uint64_t rank = rank_of(distance, id);
    self->tie_budget -= all_but_ties(self, distance);
    if (is_admitted(self, distance, id)) keep_ranks(self, &rank, 1);
}

/* Most searches admit all. */
void carom_keep_spheres(nearest_query *self, sphere_ranks *spheres) {
    uint32_t kept = spheres->count;
    if (kept > 0 && all_but_ties(self, key_of_rank(spheres->ranks[0]))) /* the first stands for its leaf */
        self->tie_budget -= (int64_t)SPHERE_TIE_COST * kept;
    if (self->least > 0 || !accepts_every_id(self->scope)) {
        kept = 0;
        for (uint32_t i = 0; i < spheres->count; i++) {
            const uint64_t rank = spheres->ranks[kept] = spheres->ranks[i];
            kept += is_admitted(self, key_of_rank(rank), (uint32_t)rank);
        }
    }
    keep_ranks(self, spheres->ranks, kept);
}

/* Distances to spheres are so cheap that all in a leaf are estimated at once, and then inserted together.
 * NOLINTNEXTLINE(misc-no-recursion) */
static void rank_spheres(nearest_query *self, const tree_view *in, leaf_arrival arrival) {
    sphere_ranks spheres;
    carom_estimate_ranks(in, arrival, self->point, self->max_distance, &spheres);
    carom_keep_spheres(self, &spheres);
    for (uint32_t left = spheres.doubtful; left; left &= left - 1) {
        const leaf_view leaf = open_leaf(in, PACKED_SPHERES, arrival.reference);
        rank_lane(self, &leaf, lowest_bit(left));
    }
}

/* In a leaf of other shapes it visits the nearest box first. Each shape may lower the limit, so that later distances
 * need not be measured. NOLINTNEXTLINE(misc-no-recursion) */
static void search_from(nearest_query *self, const tree_view *in, const uint32_t *roots, uint32_t root_count) {
    ordered_function *const resume = current_bvh_functions()->next_leaf[FROM_POINT];
    ordered_traversal traversal;
    memcpy(traversal.probe.origin, self->point, sizeof self->point);
    traversal.probe.layers = self->scope->filter->layers;
    traversal.limit = limit_of_search(self);
    start_in_order(&traversal, roots, root_count);
    while (next_in_order(&traversal, in, resume)) {
        if (in->format == PACKED_SPHERES) {
            rank_spheres(self, in, traversal.leaf);
            traversal.limit = limit_of_search(self);
        } else {
            const leaf_view leaf = open_leaf(in, in->format, traversal.leaf.reference);
            for (uint32_t lane; take_nearest(&traversal, &lane); traversal.limit = limit_of_search(self))
                rank_lane(self, &leaf, lane);
        }
        if (should_search_by_rank(self, in)) return;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
void carom_search_leaf(nearest_query *self, const tree_view *in, uint32_t reference) {
    search_from(self, in, &reference, 1);
}

/* A tree_visitor. NOLINTNEXTLINE(misc-no-recursion) */
static bool search_tree(void *data, const tree_view *in) {
    nearest_query *const self = data;
    if (!should_search_by_rank(self, in)) search_from(self, in, in->roots, in->root_count);
    if (should_search_by_rank(self, in)) carom_search_by_rank(self, in);
    return true;
}

/* Finds the next k neighbours from the least rank on, writes them in order, and returns how many there are. */
static uint32_t find_neighbors(nearest_query *self, uint32_t *ids, void *distances, uint32_t k) {
    start_search(self, ids, distances, k);
    for_each_tree(self->scope, search_tree, self);
    return carom_finish_ranking(&self->best);
}

/* If the caller has no room for distances, they go on the stack. If they do not fit there either, a search finds half
 * of the remaining neighbours, with their distances in the other half of ids, and the next search goes on from its last
 * rank. */
uint32_t carom_find_nearest(query_scope *scope, uint32_t index, const carom_point *point, float max_distance,
                            uint32_t *ids, float *distances, uint32_t k) {
    nearest_query query;
    if (k == 0 || !aim_search(&query, scope, index, point, max_distance)) return 0;
    if (distances) return find_neighbors(&query, ids, distances, k);
    float room[STACK_NEIGHBORS];
    uint32_t done = 0;
    while (k - done > STACK_NEIGHBORS) {
        const uint32_t half = (k - done) / 2, found = find_neighbors(&query, ids + done, ids + done + half, half);
        done += found;
        if (found < half) return done;
        query.least = stored_rank(&query.best, half - 1) + 1;
    }
    return done + find_neighbors(&query, ids + done, room, k - done);
}

carom_status carom_bvh_nearest(const carom_bvh *bvh, carom_point point, float max_distance,
                               const carom_query_filter *filter, uint32_t *ids, float *distances, uint32_t k,
                               uint32_t *found) {
    query_scope scope;
    if (!set_scope(&scope, bvh, filter) || !found || (k && !ids)) return CAROM_INVALID_ARGUMENT;
    scope.host = enter_float_mode();
    const uint32_t count = carom_find_nearest(&scope, 0, &point, max_distance, ids, distances, k);
    leave_float_mode(scope.host);
    *found = count;
    return CAROM_OK;
}
