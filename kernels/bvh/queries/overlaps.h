/* Finding what touches some probes, or what lies in a frustum. All of it expects the default floating-point mode. */
#ifndef CAROM_BVH_OVERLAPS_H
#define CAROM_BVH_OVERLAPS_H

#include "../bvh.h"
#include "ranking.h"

typedef struct overlap_query {
    region_traversal traversal;
    query_scope *scope;
    uint32_t first; /* the index in its call of the traversal's probe 0 */

    /* The probes from that one on, or NULL for a frustum. Those of one traversal are of one shape. */
    const carom_geometry *probes;
    const carom_plane *planes;
    uint32_t plane_count;

    region_fit fit_in_meshes; /* that of the plan, before it was changed to suit the bounds of instances */
    ranking *alone;           /* gets the ids, if there is only one probe */
} overlap_query;

/* Makes a probe's region, but for its layers. Returns false if the probe is invalid. */
bool carom_region_of_probe(const carom_geometry *probe, region *out, region_kind *kind);

CAROM_INLINE region_fit fit_of_probe(carom_shape shape) {
    return shape == CAROM_SHAPE_AABB || shape == CAROM_SHAPE_SPHERE ? IS_PROBE : HOLDS_PROBE;
}

/* Runs a query whose plan is set, but for its decide. */
void carom_find_overlaps(overlap_query *query);

/* Turns items into ids, and drops those that their probes do not see from both lists. Returns how many are left. */
uint32_t carom_keep_seen(const overlap_query *query, uint32_t *items, uint32_t *probes, uint32_t count);

/* Ranks the ids that touch one probe, and sorts them. Only the query's scope need be set. */
void carom_find_overlaps_alone(overlap_query *query, const carom_geometry *probes, uint32_t index, ranking *ids);

/* Finds out which of the traversal's candidates touch their probes, or lie in the frustum. */
void carom_confirm_candidates(const overlap_query *query, const tree_view *in, bool touches[MOST_CANDIDATES]);

#endif
