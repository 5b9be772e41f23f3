/* Short forms of some single queries of bvh.h, for a world and a mask of layers. For batches, normals, sweeps, contacts
 * or any other filter, pass carom_world_bvh(world) to the calls of bvh.h. Either way a query sees the world as it was
 * at its last successful step or carom_world_sync_queries. */
#ifndef CAROM_WORLD_QUERIES_H
#define CAROM_WORLD_QUERIES_H

#include "bvh.h"
#include "points.h"
#include "rays.h"
#include "world.h"

CAROM_BEGIN

/* Queries see the objects whose layer has its bit set in layers: CAROM_ALL_LAYERS sees all, and 0 sees nothing. They
 * allocate nothing, change no later result, and may run on several threads at once. *found is the total, even when it
 * exceeds capacity. The first query after a step may take about as long as the step did, to make the others quick. */

/* The objects that touch the probe. ids gets the lowest capacity of them, in ascending order. */
CAROM_API carom_status carom_world_query_point(const carom_world *world, carom_point point, uint32_t layers,
                                               uint32_t *ids, uint32_t capacity, uint32_t *found);
CAROM_API carom_status carom_world_query_aabb(const carom_world *world, carom_aabb probe, uint32_t layers,
                                              uint32_t *ids, uint32_t capacity, uint32_t *found);
CAROM_API carom_status carom_world_query_sphere(const carom_world *world, carom_sphere probe, uint32_t layers,
                                                uint32_t *ids, uint32_t capacity, uint32_t *found);

/* The first hit; for a miss, id 0 and t = +infinity. */
CAROM_API carom_status carom_world_raycast_closest(const carom_world *world, carom_ray ray, uint32_t layers,
                                                   carom_ray_hit *hit);

/* Whether there is a hit: a line of sight. */
CAROM_API carom_status carom_world_raycast_any(const carom_world *world, carom_ray ray, uint32_t layers, bool *hit);

/* hits gets the first capacity of them, in order. */
CAROM_API carom_status carom_world_raycast_all(const carom_world *world, carom_ray ray, uint32_t layers,
                                               carom_ray_hit *hits, uint32_t capacity, uint32_t *found);

CAROM_END

#endif
