/* What touches a shape, and what lies in a frustum. */
#include "overlaps.h"

/* A frustum's planes past this many are left to the exact test. */
enum { MOST_CULLING_PLANES = 16 };

CAROM_INLINE overlap_query *query_of(region_traversal *traversal) { return (overlap_query *)(void *)traversal; }

/* Regions */

/* The traversal's squared distances are within 5u, and this square within u. */
static bool region_of_sphere(const float *sphere, region *out) {
    const float squared = sphere[RADIUS] * sphere[RADIUS];
    memcpy(out->as.ball.center, sphere, sizeof out->as.ball.center);
    out->as.ball.outer = squared * (1 + 0x1p-20f) + FLT_MIN;
    out->as.ball.inner = min_f32(squared, FLT_MAX) * (1 - 0x1p-20f) - FLT_MIN;
    return are_all_finite(sphere, SPHERE_FIELDS) && sphere[RADIUS] >= 0;
}

/* The path of a box that moves from a to b is far smaller than its bounds if it is long and diagonal. Otherwise, or if
 * the move overflows, this returns false. The box is widened by the rounding of the move. */
static bool region_of_path(const float a[3], const float b[3], float radius, region *out) {
    float ray[RAY_FIELDS] = {0}, half_size[4] = {0};
    uint32_t long_sides = 0;
    for (uint32_t k = 0; k < 3; k++) {
        ray[RAY_ORIGIN + k] = a[k];
        ray[RAY_DIRECTION + k] = b[k] - a[k];
        half_size[k] = radius + (radius + fabsf(b[k] - a[k])) * 0x1p-21f;
        long_sides += fabsf(b[k] - a[k]) > radius;
    }
    if (long_sides < 2 || !are_all_finite(half_size, 3)) return false;
    aim_slabs(&out->as.path, ray, half_size);
    return true;
}

bool carom_region_of_probe(const carom_geometry *probe, region *out, region_kind *kind) {
    const carom_shape shape = probe->shape;
    const float *const fields = fields_of(probe);
    *kind = shape == CAROM_SHAPE_SPHERE ? REGION_BALL : REGION_BOX;
    if (shape == CAROM_SHAPE_SPHERE) return region_of_sphere(fields, out);
    if (shape == CAROM_SHAPE_AABB) {
        const carom_aabb box = out->as.box = probe->as.aabb;
        return box.max[X] - box.min[X] >= 0 && box.max[Y] - box.min[Y] >= 0 && box.max[Z] - box.min[Z] >= 0;
    }
    memcpy(&out->as.box, carom_shape_kernels[shape].bounds.single(fields).values, sizeof out->as.box);
    if (isnan(out->as.box.min[X])) return false;
    bool is_path = false;
    if (shape == CAROM_SHAPE_CAPSULE)
        is_path = region_of_path(fields + CAPSULE_A, fields + CAPSULE_B, fields[CAPSULE_RADIUS], out);
    if (shape == CAROM_SHAPE_SEGMENT) {
        const float a[3] = {fields[X], fields[Y], 0}, b[3] = {fields[2 + X], fields[2 + Y], 0};
        is_path = region_of_path(a, b, 0, out);
    }
    if (is_path) *kind = REGION_PATH;
    return true;
}

/* The normal is not 0. A distance that overflows is beyond every finite corner, as it should be. */
static culling_plane culling_plane_of(const float *plane) {
    const uint32_t x_or_y = fabsf(plane[Y]) > fabsf(plane[X]) ? Y : X;
    const uint32_t longest = fabsf(plane[Z]) > fabsf(plane[x_or_y]) ? Z : x_or_y;
    int exponent;
    (void)frexpf(plane[longest], &exponent);
    const double scale = ldexp(1, -exponent - 2);
    culling_plane result = {.minus_distance = (float)(-plane[PLANE_DISTANCE] * scale)};
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t axis = plane[k] != 0 ? k : longest;
        result.normal[k] = (float)(plane[k] * scale);
        result.corner[k] = (axis + (plane[axis] < 0 ? BOX_MIN : BOX_MAX)) * (uint32_t)sizeof(float);
    }
    return result;
}

/* Makes a frustum's region, but for its layers. A plane with no normal hides nothing or everything. Returns false if
 * nothing is visible, as with a plane that is not finite. */
static bool region_of_frustum(const carom_plane *planes, uint32_t count, culling_plane room[MOST_CULLING_PLANES],
                              region *out) {
    out->as.planes.each = room;
    out->as.planes.count = 0;
    for (uint32_t p = 0; p < count; p++) {
        float plane[PLANE_FIELDS];
        memcpy(plane, &planes[p], sizeof plane);
        const bool has_normal = plane[X] != 0 || plane[Y] != 0 || plane[Z] != 0;
        if (!are_all_finite(plane, PLANE_FIELDS) || (!has_normal && plane[PLANE_DISTANCE] > 0)) return false;
        if (has_normal && p < MOST_CULLING_PLANES) room[out->as.planes.count++] = culling_plane_of(plane);
    }
    return true;
}

/* Taking hits */

uint32_t carom_keep_seen(const overlap_query *query, uint32_t *items, uint32_t *probes, uint32_t count) {
    count = identify_items(query->scope, items, count, items, probes);
    if (accepts_every_id(query->scope)) return count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t id = items[kept] = items[i], probe = probes ? probes[kept] = probes[i] : 0;
        kept += is_accepted(query->scope, query->first + probe, id);
    }
    return kept;
}

/* Empties the bucket of a probe that goes alone. */
static bool rank_bucket(region_traversal *traversal, uint32_t probe) {
    const overlap_query *const query = query_of(traversal);
    uint32_t *const items = traversal->plan.hits.items, count = traversal->plan.hits.counts[probe];
    uint32_t *const room = accepts_every_id(query->scope) ? room_for_ids(query->alone, count) : NULL;
    traversal->plan.hits.counts[probe] = 0;
    if (room) {
        query->alone->found += identify_items(query->scope, items, count, room, NULL);
        return true;
    }
    count = carom_keep_seen(query, items, NULL, count);
    for (uint32_t i = 0; i < count; i++)
        carom_rank(query->alone, items[i]); /* NOLINT(clang-analyzer-core.*): the traversal wrote them */
    return true;
}

/* Puts the candidates that are hits into their buckets. */
static bool take_candidates(region_traversal *traversal, const tree_view *in, const bool *touches) {
    const item_buckets buckets = traversal->plan.hits;
    for (size_t i = 0; i < traversal->candidate_count; i++) {
        const uint32_t candidate = traversal->candidates[i], probe = probe_of_candidate(candidate);
        const leaf_view leaf = open_leaf(in, in->format, traversal->candidate_leaves[i]);
        bucket_of(&buckets, probe)[buckets.counts[probe]] = leaf.items[lane_of_candidate(candidate)];
        buckets.counts[probe] += touches[i];
        if (is_bucket_full(&buckets, probe) && !traversal->plan.empty_bucket(traversal, probe)) return false;
    }
    return true;
}

static bool decide_shapes(region_traversal *traversal, const tree_view *in) {
    bool touches[MOST_CANDIDATES];
    carom_confirm_candidates(query_of(traversal), in, touches);
    return take_candidates(traversal, in, touches);
}

/* Instances */

static bool stop_at_hit(region_traversal *traversal, uint32_t probe) {
    (void)traversal, (void)probe;
    return false;
}

static const uint8_t only_probe[] = {0};

/* An instance is a hit if one of its triangles is. */
static bool decide_instances(region_traversal *traversal, const tree_view *in) {
    const overlap_query *const outer = query_of(traversal);
    overlap_query mesh;
    region own;
    uint32_t items[LARGEST_LEAF], count;
    mesh.scope = outer->scope;
    mesh.planes = outer->planes;
    mesh.plane_count = outer->plane_count;
    mesh.traversal.plan = (region_plan){.kind = traversal->plan.kind,
                                        .fit = outer->fit_in_meshes,
                                        .regions = &own,
                                        .probes = only_probe,
                                        .count = 1,
                                        .hits = {items, &count, LARGEST_LEAF, 0},
                                        .empty_bucket = stop_at_hit,
                                        .decide = decide_shapes,
                                        .wants_one_hit = true};
    bool touches[MOST_CANDIDATES] = {false};
    for (uint32_t i = 0; i < traversal->candidate_count; i++) {
        const uint32_t candidate = traversal->candidates[i], probe = probe_of_candidate(candidate);
        const uint32_t id =
            open_leaf(in, NODE_LEAVES, traversal->candidate_leaves[i]).items[lane_of_candidate(candidate)];
        own = traversal->plan.regions[probe];
        own.layers = CAROM_ALL_LAYERS;
        count = 0;
        mesh.probes = outer->probes ? outer->probes + probe : NULL;
        touches[i] =
            !current_bvh_functions()->traverse_regions(&mesh.traversal, &outer->scope->bvh->instances[id].view);
    }
    return take_candidates(traversal, in, touches);
}

/* Queries */

static bool search_tree(void *traversal, const tree_view *in) {
    return current_bvh_functions()->traverse_regions(traversal, in);
}

void carom_find_overlaps(overlap_query *query) {
    region_plan *const plan = &query->traversal.plan;
    plan->decide = decide_shapes;
    if (query->scope->bvh->instances) {
        query->fit_in_meshes = plan->fit;
        plan->fit = HOLDS_PROBE;
        plan->decide = decide_instances;
    }
    for_each_tree(query->scope, search_tree, &query->traversal);
}

CAROM_INLINE void find_in_region(overlap_query *query, region_kind kind, region_fit fit, region *own, ranking *ids) {
    enum { ROOM = 128 };
    uint32_t items[ROOM], count = 0;
    own->layers = query->scope->filter->layers;
    query->alone = ids;
    query->traversal.plan = (region_plan){.kind = kind,
                                          .fit = fit,
                                          .regions = own,
                                          .probes = only_probe,
                                          .count = 1,
                                          .hits = {items, &count, ROOM, ROOM - LARGEST_LEAF},
                                          .empty_bucket = rank_bucket};
    carom_find_overlaps(query);
    rank_bucket(&query->traversal, 0);
}

void carom_find_overlaps_alone(overlap_query *query, const carom_geometry *probes, uint32_t index, ranking *ids) {
    region own;
    region_kind kind;
    if (!carom_region_of_probe(probes + index, &own, &kind)) return;
    query->first = index;
    query->probes = probes + index;
    find_in_region(query, kind, fit_of_probe(probes[index].shape), &own, ids);
    carom_finish_ranking(ids);
}

carom_status carom_bvh_query(const carom_bvh *bvh, const carom_geometry *probe, const carom_query_filter *filter,
                             uint32_t *ids, uint32_t capacity, uint32_t *found) {
    query_scope scope;
    if (!set_scope(&scope, bvh, filter) || !probe || !is_known_shape(probe->shape) || !found || (capacity && !ids))
        return CAROM_INVALID_ARGUMENT;
    overlap_query query;
    ranking lowest;
    query.scope = &scope;
    start_ranking_ids(&lowest, ids, capacity);
    scope.host = enter_float_mode();
    carom_find_overlaps_alone(&query, probe, 0, &lowest);
    leave_float_mode(scope.host);
    *found = lowest.found;
    return CAROM_OK;
}

CAROM_OUTLINE void find_in_frustum(query_scope *scope, const carom_plane *planes, uint32_t plane_count, ranking *ids) {
    culling_plane prepared[MOST_CULLING_PLANES];
    region own;
    if (!region_of_frustum(planes, plane_count, prepared, &own)) return;
    overlap_query query;
    query.scope = scope;
    query.first = 0;
    query.probes = NULL;
    query.planes = planes;
    query.plane_count = plane_count;
    find_in_region(&query, REGION_PLANES, plane_count <= MOST_CULLING_PLANES ? TESTS_BOUNDS : HOLDS_PROBE, &own, ids);
}

carom_status carom_bvh_query_frustum(const carom_bvh *bvh, const carom_plane *planes, uint32_t plane_count,
                                     const carom_query_filter *filter, uint32_t *ids, uint32_t capacity,
                                     uint32_t *found) {
    query_scope scope;
    if (!set_scope(&scope, bvh, filter) || (plane_count && !planes) || !found || (capacity && !ids))
        return CAROM_INVALID_ARGUMENT;
    ranking lowest;
    start_ranking_ids(&lowest, ids, capacity);
    scope.host = enter_float_mode();
    find_in_frustum(&scope, planes, plane_count, &lowest);
    carom_finish_ranking(&lowest);
    leave_float_mode(scope.host);
    *found = lowest.found;
    return CAROM_OK;
}
