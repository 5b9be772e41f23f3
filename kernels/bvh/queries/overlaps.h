/* Finding what touches some probes, or what lies in a frustum. All of it expects the default floating-point mode. */
#ifndef CAROM_BVH_OVERLAPS_H
#define CAROM_BVH_OVERLAPS_H

#include "../bvh.h"
#include "ranking.h"

/* Each of several probes has room for as many ids. Its count goes on past that room. */
typedef struct id_buckets {
    uint32_t *ids, *counts;
    uint32_t room;
} id_buckets;

typedef struct overlap_query {
    region_traversal traversal;
    query_scope *scope;
    uint32_t first; /* the index in its call of the traversal's probe 0 */

    /* The probes from that one on, or NULL for a frustum. Those of one traversal are of one shape. */
    const carom_geometry *probes;
    region_fit fit; /* of their regions */
    const carom_plane *planes;
    uint32_t plane_count;

    ranking *alone; /* gets the ids, if there is only one probe. It is NULL if they go to the buckets */
    id_buckets buckets;
} overlap_query;

/* Makes a probe's region, but for its layers. Returns false if the probe is invalid. */
bool carom_region_of_probe(const carom_geometry *probe, region *out, region_kind *kind);

CAROM_INLINE region_fit fit_of_probe(carom_shape shape) {
    return shape == CAROM_SHAPE_AABB || shape == CAROM_SHAPE_SPHERE ? IS_PROBE : HOLDS_PROBE;
}

/* Runs a query whose members other than the traversal are set, for the regions that have those numbers. */
void carom_find_overlaps(overlap_query *query, region_kind kind, const region *regions, const uint32_t *numbers,
                         uint32_t count);

/* Ranks the ids that touch one probe, and sorts them. Only the query's scope need be set. */
void carom_find_overlaps_alone(overlap_query *query, const carom_geometry *probes, uint32_t index, ranking *ids);

/* Moves the candidates that touch their probes, or lie in the frustum, to the front of their list as hits. Returns how
 * many. */
uint32_t carom_confirm_candidates(const overlap_query *query, const tree_view *in, probe_list *candidates,
                                  uint32_t count);

#endif
