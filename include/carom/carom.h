/* carom: exact, fast collision tests that give the same answer on every CPU.
 *
 *     carom_world *world;
 *     carom_events events;
 *     carom_world_create(NULL, &world);
 *     carom_world_put_spheres(world, ids, &(carom_spheres){x, y, z, radius, count});
 *     carom_world_step(world, &events);     events.enter, events.stay and events.exit are pairs of ids
 *     carom_world_destroy(world);
 *
 * docs/api.md names the call for each job. Each header below is the reference for its topic, and docs/contract.md holds
 * the rules that they share. */
#ifndef CAROM_CAROM_H
#define CAROM_CAROM_H

#include "aabbs.h"
#include "base.h"
#include "broadphase.h"
#include "bvh.h"
#include "capsules.h"
#include "contacts.h"
#include "convert.h"
#include "geometry.h"
#include "lines.h"
#include "obbs.h"
#include "options.h"
#include "pair_cache.h"
#include "pairs.h"
#include "planes.h"
#include "points.h"
#include "rays.h"
#include "segments.h"
#include "spheres.h"
#include "sweeps.h"
#include "target.h"
#include "triangles.h"
#include "world.h"
#include "world_queries.h"

#endif
