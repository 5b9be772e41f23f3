/* The search for the k objects nearest to a point. All of it expects the default floating-point mode. */
#ifndef CAROM_BVH_NEAREST_H
#define CAROM_BVH_NEAREST_H

#include "../bvh.h"
#include "ranking.h"

/* A neighbour's key is its distance. */
typedef struct nearest_query {
    query_scope *scope;
    uint32_t index; /* in its call */
    float point[3], max_distance;
    uint64_t least, worst; /* a neighbour is kept if least <= rank < worst */
    int64_t tie_budget;    /* how many more distances may all but tie with the worst, before it goes on by rank */
    ranking best;
} nearest_query;

/* Returns false if the point or max_distance is invalid. */
CAROM_INLINE bool aim_search(nearest_query *self, query_scope *scope, uint32_t index, const carom_point *point,
                             float max_distance) {
    self->scope = scope;
    self->index = index;
    memcpy(self->point, point, sizeof self->point);
    self->max_distance = fabsf(max_distance);
    self->least = 0;
    return are_all_finite(self->point, 3) && max_distance >= 0;
}

/* The distances may lie in an array of ids. */
CAROM_INLINE void start_search(nearest_query *self, uint32_t *ids, void *distances, uint32_t k) {
    self->worst = NO_RANK;
    self->tie_budget = 72 + 24 * (int64_t)k; /* several times what most searches need */
    start_ranking(&self->best, ids, distances, sizeof *ids, k);
}

/* The limit of a traversal. The margin covers its error. No distance is below the true one, so no node beyond the limit
 * matters. */
CAROM_INLINE float limit_of_search(const nearest_query *self) {
    const float radius = min_f32(key_of_rank(self->worst), self->max_distance); /* NO_RANK has a NaN */
    return radius * radius * (1 + 0x1p-18f) + 4 * FLT_MIN;
}

/* Keeps the best of those that the filter accepts. It overwrites the ranks. */
void carom_keep_spheres(nearest_query *self, sphere_ranks *spheres);

/* All that is in one leaf of any format. */
void carom_search_leaf(nearest_query *self, const tree_view *in, uint32_t reference);

CAROM_INLINE bool should_search_by_rank(const nearest_query *self, const tree_view *in) {
    return self->tie_budget < 0 && in->details;
}

/* Searches a fixed set's tree from the start, with a bound on the rank below each child. It discards the neighbours
 * found so far, and keeps their worst rank as a bound. */
void carom_search_by_rank(nearest_query *self, const tree_view *in);

/* The same bound for one item of a leaf that is a node: whether it is below the worst rank. */
bool carom_may_rank_better(const nearest_query *self, const leaf_view *leaf, uint32_t lane, uint32_t id);

/* carom_bvh_nearest, for one query of a call. Returns how many it found. */
uint32_t carom_find_nearest(query_scope *scope, uint32_t index, const carom_point *point, float max_distance,
                            uint32_t *ids, float *distances, uint32_t k);

#endif
