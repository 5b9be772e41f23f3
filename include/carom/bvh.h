/* One family of queries for a fixed set of shapes, a mesh and a world.
 *
 *     carom_bvh *level;
 *     carom_ray_hit hit;
 *     carom_bvh_create_mesh(NULL, vertices, 3 * sizeof(float), vertex_count, indices, triangle_count, &level);
 *     carom_bvh_raycast_closest(level, ray, NULL, &hit);     hit.id is a triangle, if hit.t is finite
 *     carom_bvh_destroy(level);
 *
 * A query gives what testing every shape with the kernels of geometry.h would, bit for bit. It allocates nothing, and
 * queries may run on several threads at once. An invalid shape or probe is no error, and hits nothing. */
#ifndef CAROM_BVH_H
#define CAROM_BVH_H

#include "geometry.h"
#include "options.h"
#include "world.h"

CAROM_BEGIN

/* A bounding volume hierarchy over a fixed set of shapes, a mesh or a world. */
typedef struct carom_bvh carom_bvh;

/* More shapes than this are CAROM_LIMIT_EXCEEDED. */
#define CAROM_BVH_MAX_SHAPES (UINT32_C(1) << 26)

/* carom_bvh_create and carom_bvh_create_mesh copy their input. A shape's id is its index, and it has layer 0 and
 * category 1. The build uses the threads of the options, and makes the same tree with any number. On failure *out is
 * NULL. */
CAROM_API carom_status carom_bvh_create(const carom_options *options, const carom_geometries *shapes, carom_bvh **out);

/* A vertex is three floats, and the next begins stride bytes later: at least 12. indices has three for each triangle;
 * one that is not below vertex_count is CAROM_INVALID_ARGUMENT. */
CAROM_API carom_status carom_bvh_create_mesh(const carom_options *options, const float *vertices, size_t stride,
                                             uint32_t vertex_count, const uint32_t *indices, uint32_t triangle_count,
                                             carom_bvh **out);

/* Frees what carom_bvh_create or carom_bvh_create_mesh made. NULL does nothing. */
CAROM_API void carom_bvh_destroy(carom_bvh *bvh);

/* The objects of a world, as of its last successful step or carom_world_sync_queries. It lives as long as the world,
 * and follows it; a query counts as a call that takes the world const. NULL for a NULL world. */
CAROM_API const carom_bvh *carom_world_bvh(const carom_world *world);

/* A query sees an object if its layer has its bit set in layers, its category has a bit in common with categories, and
 * accept, if there is one, returns true. A NULL filter sees all, and categories of UINT64_MAX see category 0 too. Start
 * from CAROM_QUERY_FILTER_ALL: a zeroed filter has no layers, and so sees nothing. accept may be asked about any
 * object, in any order and more than once. It runs in the host's floating-point mode, and may make queries of its
 * own. */
typedef struct carom_query_filter {
    size_t size; /* sizeof(carom_query_filter), so that the struct can grow */
    uint32_t layers;
    uint64_t categories;
    bool (*accept)(void *context, uint32_t id);
    void *context;
} carom_query_filter;

#define CAROM_QUERY_FILTER_ALL                                                                                         \
    { sizeof(carom_query_filter), CAROM_ALL_LAYERS, UINT64_MAX, NULL, NULL }

/* The objects that touch the probe. ids gets the lowest capacity of them, in ascending order. *found is the total, even
 * when it exceeds capacity. The ids past *found may be overwritten. A probe of an unknown shape is
 * CAROM_INVALID_ARGUMENT. */
CAROM_API carom_status carom_bvh_query(const carom_bvh *bvh, const carom_geometry *probe,
                                       const carom_query_filter *filter, uint32_t *ids, uint32_t capacity,
                                       uint32_t *found);

/* Likewise, the objects whose bounds carom_aabbs_query_frustum finds. The bounds are those of carom_geometries_bounds.
 */
CAROM_API carom_status carom_bvh_query_frustum(const carom_bvh *bvh, const carom_plane *planes, uint32_t plane_count,
                                               const carom_query_filter *filter, uint32_t *ids, uint32_t capacity,
                                               uint32_t *found);

/* t is as in rays.h. Hits are ordered by t, and equal t by id. t may be rounded down, so a cast whose max_t is that t
 * may miss: to keep the hit, pass nextafterf(t, INFINITY). */
typedef struct carom_ray_hit {
    uint32_t id;
    float t;
} carom_ray_hit;

/* The first hit; for a miss, id 0 and t = +infinity. */
CAROM_API carom_status carom_bvh_raycast_closest(const carom_bvh *bvh, carom_ray ray, const carom_query_filter *filter,
                                                 carom_ray_hit *hit);

/* Whether there is a hit: a line of sight. */
CAROM_API carom_status carom_bvh_raycast_any(const carom_bvh *bvh, carom_ray ray, const carom_query_filter *filter,
                                             bool *hit);

/* Every hit, in order. hits gets the first capacity of them, and *found is the total. */
CAROM_API carom_status carom_bvh_raycast_all(const carom_bvh *bvh, carom_ray ray, const carom_query_filter *filter,
                                             carom_ray_hit *hits, uint32_t capacity, uint32_t *found);

/* The first object that a moving sphere touches, with the t of carom_geometry_sweep_sphere. A miss is as for a ray. */
CAROM_API carom_status carom_bvh_sweep_sphere(const carom_bvh *bvh, carom_sphere sphere, carom_vector move,
                                              const carom_query_filter *filter, carom_ray_hit *hit);

/* The k nearest of the objects within max_distance, ordered by the rounded distance and then by id. Being within is
 * exact, and max_distance may be infinite. *found is at most k. ids has room for k, and so has distances unless it is
 * NULL; those past *found may be overwritten.
 *
 * A distance is 0 exactly if the shape holds the point, and at most max_distance and FLT_MAX. It is rounded up, so as a
 * max_distance or a sphere's radius it reaches its object. It is within 1 ulp, plus 2^-40 of the shape's size; for a
 * triangle or an oriented box that is nearly flat, 2^-23 of its size and distance. */
CAROM_API carom_status carom_bvh_nearest(const carom_bvh *bvh, carom_point point, float max_distance,
                                         const carom_query_filter *filter, uint32_t *ids, float *distances, uint32_t k,
                                         uint32_t *found);

/* For an engine's own narrow phase. A box of half_size (zero for a ray) moves along the ray, and visit gets each object
 * whose bounds it meets by max_t, exactly. visit returns max_t to go on, less to shorten the ray, or -1 to stop. It
 * runs in the host's floating-point mode. Nearer objects tend to come first, but the order is not fixed. A half size
 * that is negative or not finite meets nothing.
 *
 * If visit returns a hit's t that was rounded down, the ray ends short of that hit, and objects that tie with it may
 * not be visited. To see those too, return nextafterf(t, INFINITY). */
CAROM_API carom_status carom_bvh_cast(const carom_bvh *bvh, carom_ray ray, carom_vector half_size,
                                      const carom_query_filter *filter,
                                      float (*visit)(void *context, uint32_t id, float max_t), void *context);

CAROM_END

#endif
