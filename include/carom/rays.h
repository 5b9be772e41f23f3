/* One ray against many shapes. */
#ifndef CAROM_RAYS_H
#define CAROM_RAYS_H

#include "obbs.h"
#include "planes.h"
#include "triangles.h"

CAROM_BEGIN

/* The points origin + t * direction for t in [0, max_t]. The direction need not be a unit vector, and may be zero.
 * Valid: origin and direction finite, and max_t >= 0, which may be +infinity. */
typedef struct carom_ray {
    float origin[3], direction[3], max_t;
} carom_ray;

/* t has set->count floats. t[i] is the first t at which the ray is in shape i, or +infinity for a miss. Hit or miss is
 * exact. t is within 1 ulp, at most max_t and FLT_MAX, and 0 only if the ray starts in the shape. t may be
 * rounded down, so a ray whose max_t is that t may miss: to keep the hit, pass nextafterf(t, INFINITY). */
CAROM_API carom_status carom_spheres_raycast(const carom_spheres *set, carom_ray ray, float *t);
CAROM_API carom_status carom_aabbs_raycast(const carom_aabbs *set, carom_ray ray, float *t);
CAROM_API carom_status carom_obbs_raycast(const carom_obbs *set, carom_ray ray, float *t);

/* Planes and triangles are hit from either side, and edge on. A ray through a shared edge hits both triangles. */
CAROM_API carom_status carom_planes_raycast(const carom_planes *set, carom_ray ray, float *t);
CAROM_API carom_status carom_triangles_raycast(const carom_triangles *set, carom_ray ray, float *t);

/* One shape, for code that has no batch: returns t. */
CAROM_API float carom_sphere_raycast(carom_sphere sphere, carom_ray ray);
CAROM_API float carom_aabb_raycast(carom_aabb box, carom_ray ray);
CAROM_API float carom_obb_raycast(carom_obb box, carom_ray ray);
CAROM_API float carom_plane_raycast(carom_plane plane, carom_ray ray);
CAROM_API float carom_triangle_raycast(carom_triangle triangle, carom_ray ray);

/* The unit normal where the ray enters the shape, on the ray's side, each coordinate within 2^-23. At an edge of a box
 * it is that of the lowest axis that the ray enters by. A ray in a triangle's plane gets the normal, in that plane, of
 * the first of ab, bc and ca that it enters by. A sphere or triangle with no area faces straight back along the ray.
 *
 * The normal is zero if the ray starts in the shape. It is zero for a miss too, with one exception: a ray whose max_t
 * is below FLT_MAX, and is the t that a longer ray gives, has the normal of that hit. That holds even where t was
 * rounded down, so that the ray ends just short of the shape and a cast of it misses. */
CAROM_API carom_vector carom_sphere_raycast_normal(carom_sphere sphere, carom_ray ray);
CAROM_API carom_vector carom_aabb_raycast_normal(carom_aabb box, carom_ray ray);
CAROM_API carom_vector carom_obb_raycast_normal(carom_obb box, carom_ray ray);
CAROM_API carom_vector carom_plane_raycast_normal(carom_plane plane, carom_ray ray);
CAROM_API carom_vector carom_triangle_raycast_normal(carom_triangle triangle, carom_ray ray);

/* The direction is to - from, rounded to nearest, and max_t is 1: set it to INFINITY for a ray that goes on. */
CAROM_API carom_status carom_ray_from_points(carom_point from, carom_point to, carom_ray *out);

/* The same ray with a unit direction, so that t is a distance. Direction and max_t are within 1 ulp. */
CAROM_API carom_status carom_ray_normalize(carom_ray ray, carom_ray *out);

/* origin + t * direction, whatever max_t is, each coordinate within 1 ulp; NaN unless those are all finite. */
CAROM_API carom_point carom_ray_point_at(carom_ray ray, float t);

/* Each coordinate is within 1 ulp. */
CAROM_API carom_status carom_ray_closest_point(carom_ray ray, carom_point point, carom_point *out);

CAROM_END

#endif
