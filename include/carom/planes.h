/* Planes, and the frustums that they bound. */
#ifndef CAROM_PLANES_H
#define CAROM_PLANES_H

#include "spheres.h"

CAROM_BEGIN

/* The points p with normal . p = distance. The normal points to the front, and need not be a unit vector.
 * Valid: all finite, and the normal not zero. Only a frustum's planes may have a zero normal: see
 * carom_spheres_query_frustum. */
typedef struct carom_plane {
    carom_vector normal;
    float distance;
} carom_plane;

/* A view of the caller's arrays, count floats each. With normal[2] NULL they stand upright on lines in z = 0. */
typedef struct carom_planes {
    const float *normal[3], *distance;
    uint32_t count;
} carom_planes;

typedef enum carom_side {
    CAROM_SIDE_BACK = 0,
    CAROM_SIDE_FRONT = 1,
    CAROM_SIDE_ON = 2,
    CAROM_SIDE_INVALID = 3 /* the point or the plane is */
} carom_side;

/* CAROM_INVALID_SHAPE if any plane is invalid. first may be NULL. */
CAROM_API carom_status carom_planes_validate(const carom_planes *set, carom_invalid *first);

/* sides has set->count bytes, and sides[i] is a carom_side. */
CAROM_API carom_status carom_points_side(const carom_points *set, carom_plane plane, uint8_t *sides);

/* Frustum culling: finds the shapes that lie wholly behind none of the planes, whose normals point inward. As with any
 * such test, that includes a few just outside an edge of the frustum. indices has room for set->count, and its
 * first *found are the hits, in ascending order.
 *
 * There may be any number of planes, and one that is not finite lets nothing pass. Here a normal may be zero, as that
 * of an infinite projection's far plane is: such a plane hides everything if its distance is above 0, and else nothing.
 */
CAROM_API carom_status carom_spheres_query_frustum(const carom_spheres *set, const carom_plane *planes,
                                                   uint32_t plane_count, uint32_t *indices, uint32_t *found);
CAROM_API carom_status carom_aabbs_query_frustum(const carom_aabbs *set, const carom_plane *planes,
                                                 uint32_t plane_count, uint32_t *indices, uint32_t *found);

/* One shape, for code that has no batch. */
CAROM_API carom_side carom_point_side(carom_point point, carom_plane plane);
CAROM_API bool carom_sphere_in_frustum(carom_sphere sphere, const carom_plane *planes, uint32_t plane_count);
CAROM_API bool carom_aabb_in_frustum(carom_aabb box, const carom_plane *planes, uint32_t plane_count);

/* These give a unit normal, each coordinate within 1 ulp. Seen from the front, a, b and c run anticlockwise; they must
 * not be in line. The distance is that normal times a, or times the point, within 1 ulp, and must not overflow. */
CAROM_API carom_status carom_plane_from_points(carom_point a, carom_point b, carom_point c, carom_plane *out);
CAROM_API carom_status carom_plane_from_normal_and_point(carom_vector normal, carom_point point, carom_plane *out);

/* The plane at this distance from the origin, in the direction of the normal, whatever its length. */
CAROM_API carom_status carom_plane_from_normal_and_distance(carom_vector normal, float distance, carom_plane *out);

/* Each coordinate is within 1 ulp. */
CAROM_API carom_status carom_plane_closest_point(carom_plane plane, carom_point point, carom_point *out);

CAROM_END

#endif
