/* One ray against many shapes. */
#ifndef CAROM_RAYS_H
#define CAROM_RAYS_H

#include "spheres.h"

CAROM_BEGIN

/* The points origin + t * direction for t in [0, max_t]. The direction need not be a unit vector, and may be zero.
 * Valid: origin and direction finite, and max_t >= 0, which may be +infinity. */
typedef struct carom_ray {
    float origin[3], direction[3], max_t;
} carom_ray;

/* t has set->count floats. t[i] is the first t at which the ray is in shape i, or +infinity for a miss. Hit or miss is
 * exact. t is within 1 ulp, at most max_t and FLT_MAX, and 0 only if the ray starts in the shape. */
CAROM_API carom_status carom_spheres_raycast(const carom_spheres *set, carom_ray ray, float *t);
CAROM_API carom_status carom_aabbs_raycast(const carom_aabbs *set, carom_ray ray, float *t);

/* One shape, for code that has no batch: returns t. */
CAROM_API float carom_sphere_raycast(carom_sphere sphere, carom_ray ray);
CAROM_API float carom_aabb_raycast(carom_aabb box, carom_ray ray);

CAROM_END

#endif
