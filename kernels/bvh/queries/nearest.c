/* The k nearest objects. The traversal's limit follows the worst of the best k so far. */
#include "../../shapes/proximity.h"
#include "../bvh.h"

enum {
    FEW_NEIGHBORS = 32,   /* up to this many are kept sorted, which takes no branch; more are kept in a heap */
    SORTED_BLOCK = 8,     /* sorted ranks that are held in registers at once */
    STACK_NEIGHBORS = 256 /* distances for which there is room on the stack */
};

/* A neighbour's rank has the bits of its distance in the high half, and its id in the low half. NO_RANK is above every
 * rank, and is +infinity as a double. */
#define NO_RANK UINT64_C(0x7FF0000000000000)

typedef struct nearest_query {
    ordered_traversal traversal;
    query_scope scope;
    float max_distance;
    uint64_t least, worst; /* a neighbour is kept if least <= rank < worst */
    uint32_t k, found;
    double sorted[FEW_NEIGHBORS]; /* ranks: as doubles they order the same, and have a minimum with no branch */
    uint32_t *heap_ids;
    char *heap_distances; /* floats, which may lie in an array of ids */
} nearest_query;

CAROM_INLINE float distance_of_rank(uint64_t rank) { return float_of_bits((uint32_t)(rank >> 32)); }

static uint64_t heap_rank(const nearest_query *self, size_t at) {
    uint32_t distance;
    memcpy(&distance, self->heap_distances + at * sizeof distance, sizeof distance);
    return (uint64_t)distance << 32 | self->heap_ids[at];
}

static void set_heap_rank(const nearest_query *self, size_t at, uint64_t rank) {
    const uint32_t distance = (uint32_t)(rank >> 32);
    memcpy(self->heap_distances + at * sizeof distance, &distance, sizeof distance);
    self->heap_ids[at] = (uint32_t)rank;
}

/* Puts a rank into the heap of count, whose place at is empty. The highest is on top. */
static void sink_rank(const nearest_query *self, size_t count, size_t at, uint64_t rank) {
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap_rank(self, child + 1) > heap_rank(self, child);
        if (heap_rank(self, child) < rank) break;
        set_heap_rank(self, at, heap_rank(self, child));
    }
    set_heap_rank(self, at, rank);
}

static void form_heap(const nearest_query *self) {
    for (size_t at = self->found / 2; at-- > 0;)
        sink_rank(self, self->found, at, heap_rank(self, at));
}

static void keep_in_heap(nearest_query *self, uint64_t rank) {
    if (rank >= self->worst) return;
    if (self->found == self->k) {
        sink_rank(self, self->k, 0, rank);
    } else {
        set_heap_rank(self, self->found++, rank);
        if (self->found < self->k) return;
        form_heap(self);
    }
    self->worst = heap_rank(self, 0);
}

CAROM_INLINE uint64_t sorted_rank(const nearest_query *self, size_t at) {
    uint64_t rank;
    memcpy(&rank, &self->sorted[at], sizeof rank);
    return rank;
}

/* An insertion sort with no branch: at each place the lower rank stays, and the higher moves on to the next. */
CAROM_INLINE void keep_sorted(nearest_query *self, uint64_t *ranks, uint32_t count) {
    for (uint32_t first = 0; first < self->k; first += SORTED_BLOCK) {
        double kept[SORTED_BLOCK];
        CAROM_UNROLL
        for (uint32_t at = 0; at < SORTED_BLOCK; at++)
            kept[at] = self->sorted[first + at];
        for (uint32_t i = 0; i < count; i++) {
            double passing;
            memcpy(&passing, &ranks[i], sizeof passing);
            CAROM_UNROLL
            for (uint32_t at = 0; at < SORTED_BLOCK; at++) {
                const double lower = kept[at] < passing ? kept[at] : passing;
                passing = kept[at] > passing ? kept[at] : passing;
                kept[at] = lower;
            }
            memcpy(&ranks[i], &passing, sizeof passing);
        }
        CAROM_UNROLL
        for (uint32_t at = 0; at < SORTED_BLOCK; at++)
            self->sorted[first + at] = kept[at];
    }
    self->worst = sorted_rank(self, self->k - 1);
}

/* The margin covers the traversal's error. No distance is below the true one, so no node beyond the limit matters. */
CAROM_INLINE void set_limit(nearest_query *self) {
    const float reach = min_f32(distance_of_rank(self->worst), self->max_distance); /* NO_RANK has a NaN */
    self->traversal.limit = reach * reach * (1 + 0x1p-18f) + 4 * FLT_MIN;
}

static void keep_ranks(nearest_query *self, uint64_t *ranks, uint32_t count) {
    if (self->k <= FEW_NEIGHBORS) keep_sorted(self, ranks, count);
    for (uint32_t i = 0; self->k > FEW_NEIGHBORS && i < count; i++)
        keep_in_heap(self, ranks[i]);
    set_limit(self);
}

/* The distance to a sphere, rounded up. The gap in doubles is off by at most five roundings of the length. Returns
 * infinity if a float lies that near to the gap, and on overflow. */
CAROM_INLINE float estimate_sphere_gap(const float *sphere, const double point[3]) {
    const double x = (double)sphere[X] - point[X], y = (double)sphere[Y] - point[Y], z = (double)sphere[Z] - point[Z];
    const double length = sqrt(x * x + y * y + z * z), gap = length - (double)sphere[RADIUS], error = length * 0x1p-50;
    if (gap <= -error) return 0;
    const float nearest = (float)gap;
    const double left_over = gap - (double)nearest;
    return fabs(left_over) > error ? float_of_bits(float_bits(nearest) + (left_over > 0)) : INFINITY;
}

static float distance_to_shape(carom_shape shape, const float *fields, const float *point) {
    const float estimate = shape == CAROM_SHAPE_SPHERE
                               ? estimate_sphere_gap(fields, (const double[]){point[X], point[Y], point[Z]})
                               : INFINITY;
    return estimate < INFINITY ? estimate : min_f32(carom_distance_to_point(shape, fields, point), FLT_MAX);
}

/* Decides exactly whether a shape is within max_distance. That is finite here: distance_to_shape clamps to FLT_MAX, so
 * is_admitted finds every distance clear of an infinite max_distance. */
CAROM_OUTLINE bool is_within_reach(const nearest_query *self, carom_shape shape, const float *fields) {
    const float *const point = self->traversal.ray;
    const float ball[SPHERE_FIELDS] = {point[X], point[Y], point[Z], self->max_distance};
    return carom_fields_overlap(shape, fields, CAROM_SHAPE_SPHERE, ball);
}

/* Whether a neighbour passes all conditions but that of being among the best. Distances are rounded up, so one that is
 * below max_distance needs no exact test. */
CAROM_INLINE bool is_admitted(nearest_query *self, uint64_t rank, carom_shape shape, const float *fields) {
    const bool is_clear = distance_of_rank(rank) < self->max_distance;
    return rank >= self->least && (is_clear || is_within_reach(self, shape, fields)) &&
           is_accepted(&self->scope, (uint32_t)rank);
}

CAROM_INLINE uint64_t rank_of_neighbor(const nearest_query *self, float distance, uint32_t id) {
    return (uint64_t)float_bits(min_f32(distance, self->max_distance)) << 32 | id;
}

/* Returns whether the sphere in a lane of the leaf is admitted. */
CAROM_OUTLINE bool rank_sphere(nearest_query *self, uint32_t lane, uint32_t id, uint64_t *rank) {
    float sphere[SPHERE_FIELDS];
    read_lane(&self->traversal.leaf, lane, SPHERE_FIELDS, sphere);
    *rank = rank_of_neighbor(self, distance_to_shape(CAROM_SHAPE_SPHERE, sphere, self->traversal.ray), id);
    return is_admitted(self, *rank, CAROM_SHAPE_SPHERE, sphere);
}

/* Distances to spheres are so cheap that all in a leaf are computed, and then inserted together. Most searches have no
 * max_distance and no accept. */
static void visit_spheres(nearest_query *self, uint32_t lanes) {
    const leaf_view leaf = self->traversal.leaf;
    const double point[3] = {self->traversal.ray[X], self->traversal.ray[Y], self->traversal.ray[Z]};
    const bool admits_all = self->max_distance == INFINITY && self->least == 0 && !self->scope.filter->accept;
    uint64_t ranks[LARGEST_LEAF];
    uint32_t kept = 0;
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t lane = lowest_bit(lanes), id = leaf.items[lane] & ITEM_INDEX_MASK;
        float sphere[SPHERE_FIELDS];
        read_lane(&leaf, lane, SPHERE_FIELDS, sphere);
        const float distance = estimate_sphere_gap(sphere, point);
        if (admits_all && distance < INFINITY)
            ranks[kept++] = (uint64_t)float_bits(distance) << 32 | id;
        else
            kept += rank_sphere(self, lane, id, &ranks[kept]);
    }
    keep_ranks(self, ranks, kept);
}

/* Visits the nearest box first. Each shape may lower the limit, so that later distances need not be computed. */
static void visit_shapes(nearest_query *self, uint32_t lanes) {
    ordered_traversal *const traversal = &self->traversal;
    while (lanes) {
        const uint32_t lane = take_nearest(traversal, &lanes);
        if (traversal->keys[lane] > traversal->limit) return;
        uint32_t id;
        if (!identify_items(&self->scope, traversal->leaf.items + lane, 1, &id)) continue;
        float fields[MAX_SHAPE_FIELDS];
        const carom_shape shape = read_shape(self->scope.bvh, &traversal->leaf, lane, fields);
        uint64_t rank = rank_of_neighbor(self, distance_to_shape(shape, fields, traversal->ray), id);
        if (rank < self->worst && is_admitted(self, rank, shape, fields)) keep_ranks(self, &rank, 1);
    }
}

static bool traverse_around_point(void *data, const tree_view *in) {
    nearest_query *const self = data;
    ordered_function *const resume = current_bvh_functions()->next_for_point;
    start_in_order(&self->traversal, in);
    for (uint32_t lanes; (lanes = next_in_order(&self->traversal, in, resume)) != 0;)
        (in->format == PACKED_SPHERES ? visit_spheres : visit_shapes)(self, lanes);
    return true;
}

/* Finds the next k neighbours from the least rank on, writes them in order, and returns how many there are. */
static uint32_t find_neighbors(nearest_query *self, uint32_t k, uint32_t *ids, void *distances) {
    self->k = k;
    self->found = 0;
    self->worst = NO_RANK;
    self->heap_ids = ids;
    self->heap_distances = distances;
    for (uint32_t at = 0; at < FEW_NEIGHBORS; at++)
        self->sorted[at] = INFINITY;
    set_limit(self);
    for_each_tree(&self->scope, traverse_around_point, self);
    if (k <= FEW_NEIGHBORS) {
        for (; self->found < k && sorted_rank(self, self->found) != NO_RANK; self->found++)
            set_heap_rank(self, self->found, sorted_rank(self, self->found));
        return self->found;
    }
    form_heap(self);
    for (size_t count = self->found; count > 1; count--) {
        const uint64_t highest = heap_rank(self, 0);
        sink_rank(self, count - 1, 0, heap_rank(self, count - 1));
        set_heap_rank(self, count - 1, highest);
    }
    return self->found;
}

/* If the caller has no room for distances, they go on the stack. If they do not fit there either, a search finds half
 * of the remaining neighbours, with their distances in the other half of ids, and the next search goes on from its last
 * rank. */
CAROM_OUTLINE uint32_t find_nearest(nearest_query *self, uint32_t k, uint32_t *ids, float *distances) {
    if (k == 0 || !are_all_finite(self->traversal.ray, 3) || !(self->max_distance >= 0)) return 0;
    self->max_distance = fabsf(self->max_distance);
    if (distances) return find_neighbors(self, k, ids, distances);
    float room[STACK_NEIGHBORS];
    uint32_t done = 0;
    while (k - done > STACK_NEIGHBORS) {
        const uint32_t half = (k - done) / 2, found = find_neighbors(self, half, ids + done, ids + done + half);
        done += found;
        if (found < half) return done;
        self->least = heap_rank(self, half - 1) + 1;
    }
    return done + find_neighbors(self, k - done, ids + done, room);
}

carom_status carom_bvh_nearest(const carom_bvh *bvh, carom_point point, float max_distance,
                               const carom_query_filter *filter, uint32_t *ids, float *distances, uint32_t k,
                               uint32_t *found) {
    nearest_query query;
    if (!set_scope(&query.scope, bvh, filter) || !found || (k && !ids)) return CAROM_INVALID_ARGUMENT;
    const float at[3] = {point.x, point.y, point.z};
    query.traversal.ray = at;
    query.traversal.layers = query.scope.filter->layers;
    query.max_distance = max_distance;
    query.least = 0;
    query.scope.host = enter_float_mode();
    const uint32_t count = find_nearest(&query, k, ids, distances);
    leave_float_mode(query.scope.host);
    *found = count;
    return CAROM_OK;
}
