/* One family of queries for a fixed set of shapes, a mesh, placed meshes and a world.
 *
 *     carom_bvh *level;
 *     carom_hit hits[RAYS];
 *     carom_bvh_create_mesh(NULL, vertices, 3 * sizeof(float), vertex_count, indices, triangle_count, &level);
 *     carom_bvh_raycast_batch(level, rays, RAYS, NULL, hits);     hits[i].id is a triangle, if hits[i].t is finite
 *     carom_bvh_destroy(level);
 *
 * A query gives what testing every shape with the kernels of geometry.h would, bit for bit. It allocates nothing, runs
 * on the calling thread, and uses at most 64 KiB of stack. Queries may run on several threads at once. An invalid shape
 * or probe is no error, and hits nothing. */
#ifndef CAROM_BVH_H
#define CAROM_BVH_H

#include "geometry.h"
#include "options.h"
#include "world.h"

CAROM_BEGIN

/* A bounding volume hierarchy over a fixed set of shapes, a mesh, placed meshes or a world. */
typedef struct carom_bvh carom_bvh;

/* More shapes than this are CAROM_LIMIT_EXCEEDED. */
#define CAROM_BVH_MAX_SHAPES (1U << 26)

/* carom_bvh_create and carom_bvh_create_mesh copy their input. A shape's id is its index, and it has layer 0 and
 * category 1. The build uses the threads of the options, and makes the same tree with any number. On failure *out is
 * NULL. */
CAROM_API carom_status carom_bvh_create(const carom_options *options, const carom_geometries *shapes, carom_bvh **out);

/* A vertex is three floats, and the next begins stride bytes later: at least 12. indices has three for each triangle;
 * one that is not below vertex_count is CAROM_INVALID_ARGUMENT. */
CAROM_API carom_status carom_bvh_create_mesh(const carom_options *options, const float *vertices, size_t stride,
                                             uint32_t vertex_count, const uint32_t *indices, uint32_t triangle_count,
                                             carom_bvh **out);

/* A mesh in some place. transform is three rows of a rotation or any other invertible matrix, each followed by its
 * translation. A placed vertex is (float)(row[0] * x + row[1] * y + row[2] * z + row[3]), computed in doubles from left
 * to right. A singular or non-finite transform makes its instance invalid, so that it hits nothing. */
typedef struct carom_instance {
    const carom_bvh *mesh;
    float transform[3][4];
    uint32_t layer; /* below 32 */
    uint64_t category;
} carom_instance;

/* More instances than this are CAROM_LIMIT_EXCEEDED. */
#define CAROM_BVH_MAX_INSTANCES (1U << 24)

/* Every query of the result answers as it would for one mesh of all the placed triangles. An instance's id is its
 * index, and a triangle's index in its mesh is its part. Ties go to the lower id, and then to the lower part. A call
 * that gives no parts names each instance once, with the least t or distance of its triangles.
 *
 * The meshes are shared, not copied, and must outlive the result. An instance of anything but a mesh or a fixed set of
 * triangles, or with a layer of 32 or more, is CAROM_INVALID_ARGUMENT. On failure *out is NULL. */
CAROM_API carom_status carom_bvh_create_instances(const carom_options *options, const carom_instance *instances,
                                                  uint32_t count, carom_bvh **out);

/* Gives instance ids[i] the 12 floats from transforms[12 * i] on. If an id comes twice, its last transform counts. The
 * call allocates nothing, and over many calls takes time in proportion to count. An unknown id, or a bvh that
 * carom_bvh_create_instances did not make, is CAROM_INVALID_ARGUMENT, and nothing moves. */
CAROM_API carom_status carom_bvh_move_instances(carom_bvh *bvh, const uint32_t *ids, const float *transforms,
                                                uint32_t count);

/* Frees what one of the carom_bvh_create functions made. NULL does nothing. */
CAROM_API void carom_bvh_destroy(carom_bvh *bvh);

/* The objects of a world, as of its last successful step or carom_world_sync_queries, for any query below. The result
 * lives as long as the world, and follows its later steps. For the rules on threads, a query of it counts as a call
 * that takes the world const. NULL for a NULL world. */
CAROM_API const carom_bvh *carom_world_bvh(const carom_world *world);

/* The shape as queries see it, which for a world is not always the last one put. part is the triangle of an instance,
 * which is given as placed, and else 0. An unknown id or part is CAROM_INVALID_ARGUMENT, and an instance whose
 * transform is invalid is CAROM_INVALID_SHAPE. In a world with pending edits, an id that is unknown or has been removed
 * is looked for among the removed objects, one by one. */
CAROM_API carom_status carom_bvh_get_geometry(const carom_bvh *bvh, uint32_t id, uint32_t part, carom_geometry *out);

/* Which objects a query sees. A NULL filter sees all. Start any other with carom_query_filter_init, and then narrow it:
 * a zeroed filter has no layers, and so sees nothing.
 *
 * A query sees an object if the object's layer has its bit set in layers, its category has a bit in common with
 * categories, it is not the one that the query ignores, and accept, if there is one, returns true. categories of
 * UINT64_MAX see category 0 too.
 *
 * accept may be asked about any object, in any order and more than once. It runs in the host's floating-point mode, and
 * may make queries of its own. */
typedef struct carom_query_filter {
    size_t size; /* sizeof(carom_query_filter), so that the struct can grow */
    uint32_t layers;
    uint64_t categories;
    bool (*accept)(void *context, uint32_t id);
    void *context;

    /* NULL, or for each query of the call an id that it does not see, such as the shooter's. To let one query see all,
     * give it an id that no object has. It has no effect unless size covers it. */
    const uint32_t *ignore;
} carom_query_filter;

/* What carom_query_filter_init makes, as an initializer for C and C++. */
#define CAROM_QUERY_FILTER_ALL                                                                                         \
    { sizeof(carom_query_filter), CAROM_ALL_LAYERS, UINT64_MAX, NULL, NULL, NULL }

/* Makes a filter that sees all. size is sizeof(carom_query_filter), and no byte past it is written. */
CAROM_API void carom_query_filter_init(carom_query_filter *filter, size_t size);

/* Batches. Each gives the bits that the single calls below give, however the queries are split into batches, and is
 * mostly much quicker. With a count of 0 the arrays may be NULL. An output must not overlap an input. */

/* The first hit of each ray, with the id and t of carom_bvh_raycast_closest. point is carom_ray_point_at(ray, t). The
 * normal is a unit vector that faces the ray, with the bits that the shape's carom_*_raycast_normal gives, and zero if
 * the ray starts in the shape. A segment's lies in the plane z = 0, at right angles to it; if neither side faces the
 * ray, it points straight back along the ray. */
CAROM_API carom_status carom_bvh_raycast_batch(const carom_bvh *bvh, const carom_ray *rays, uint32_t count,
                                               const carom_query_filter *filter, carom_hit *hits);

/* Whether each ray has a hit: a byte each, 0 or 1. */
CAROM_API carom_status carom_bvh_raycast_any_batch(const carom_bvh *bvh, const carom_ray *rays, uint32_t count,
                                                   const carom_query_filter *filter, uint8_t *hits);

/* The objects that touch each probe, as pairs (index of the probe, id), sorted. pairs gets the first capacity of them,
 * and *found is the total. The pairs past *found may be overwritten. Probes may mix shapes; if one is of an unknown
 * shape, the call is CAROM_INVALID_ARGUMENT and writes nothing. */
CAROM_API carom_status carom_bvh_query_batch(const carom_bvh *bvh, const carom_geometry *probes, uint32_t count,
                                             const carom_query_filter *filter, carom_pair *pairs, size_t capacity,
                                             size_t *found);

/* carom_bvh_nearest for each point. Row i of ids, and of distances unless that is NULL, begins at i * k and has
 * found[i] items. */
CAROM_API carom_status carom_bvh_nearest_batch(const carom_bvh *bvh, const carom_point *points, uint32_t count,
                                               float max_distance, const carom_query_filter *filter, uint32_t *ids,
                                               float *distances, uint32_t k, uint32_t *found);

/* An object near a probe. In the separation the object is a, and the probe b. */
typedef struct carom_proximity {
    uint32_t probe, id, part;
    carom_separation separation;
} carom_proximity;

/* All that lies within margin of each probe, sorted by probe, id and part. out gets the first capacity of them, and
 * *found is the total. The items past *found may be overwritten. A margin that is negative or not finite finds nothing.
 * Probes may mix shapes; if one is of an unknown shape, the call is CAROM_INVALID_ARGUMENT and writes nothing.
 *
 * Each separation is that of carom_geometry_separation, except that a mesh or an instance never counts as 2D. An object
 * that does not touch, and whose distance is within its error of the margin, may be left out.
 *
 * In what carom_bvh_create_mesh or carom_bvh_create_instances made, the seams between triangles are left out, so that a
 * flat floor pushes only up. A seam is a triangle that is reached at an edge or a corner, where a neighbour is met on
 * its face, or is nearer and rises towards the probe. Neighbours have corners with equal coordinates. A real ridge,
 * corner or rim is kept. If no triangle is met on its face, as when a box's corner has sunk in right beside a seam,
 * the deepest is kept, and its normal may be slanted. */
CAROM_API carom_status carom_bvh_separation_batch(const carom_bvh *bvh, const carom_geometry *probes, uint32_t count,
                                                  float margin, const carom_query_filter *filter, carom_proximity *out,
                                                  size_t capacity, size_t *found);

/* The first hit of each sweep, by the rule of carom_geometry_sweep. It has the least t; of equal ones, the least
 * distance, and then the lowest id and part. A mesh or an instance never counts as 2D. If a sweep's shape is unknown,
 * the call is CAROM_INVALID_ARGUMENT and writes nothing.
 *
 * If the shape starts nearer than its skin to anything, that least distance is its skin for this sweep, so that no seam
 * stops it as it slides. So that it cannot pass through a thin wall, the skin shrinks no further than to a 64th of
 * itself, less 7/8 of the shape's half thickness. A seam may stop a shape that is deeper than that, or a box that has
 * sunk in by a corner.
 *
 * A sweep never pushes a shape back out, and each rounding of its position may cost it some of its skin. Restore that
 * with carom_bvh_separation_batch, as docs/examples/walker.c does. */
CAROM_API carom_status carom_bvh_sweep_batch(const carom_bvh *bvh, const carom_sweep *sweeps, uint32_t count,
                                             const carom_query_filter *filter, carom_hit *hits);

/* Single queries. */

/* The objects that touch the probe. ids gets the lowest capacity of them, in ascending order. *found is the total, even
 * when it exceeds capacity. The ids past *found may be overwritten. A probe of an unknown shape is
 * CAROM_INVALID_ARGUMENT. */
CAROM_API carom_status carom_bvh_query(const carom_bvh *bvh, const carom_geometry *probe,
                                       const carom_query_filter *filter, uint32_t *ids, uint32_t capacity,
                                       uint32_t *found);

/* The objects whose bounds pass the test of carom_aabbs_query_frustum, with the buffers of carom_bvh_query. The bounds
 * are those of carom_geometries_bounds. */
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

/* The first object that a moving sphere touches, with the t of carom_geometry_sweep_sphere. A miss is as for a ray.
 * What the sphere rests on is a hit at t = 0, so move a character with carom_bvh_sweep_batch. */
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
 * runs in the host's floating-point mode, and may make queries but must not change the tree. Nearer objects tend to
 * come first, but the order is not fixed. A half size that is negative or not finite meets nothing.
 *
 * If visit returns a hit's t that was rounded down, the ray ends short of that hit, and objects that tie with it may
 * not be visited. To see those too, return nextafterf(t, INFINITY). */
CAROM_API carom_status carom_bvh_cast(const carom_bvh *bvh, carom_ray ray, carom_vector half_size,
                                      const carom_query_filter *filter,
                                      float (*visit)(void *context, uint32_t id, float max_t), void *context);

CAROM_END

#endif
