/* Capsules. geometry.h tests them against every shape. */
#ifndef CAROM_CAPSULES_H
#define CAROM_CAPSULES_H

#include "rays.h"

CAROM_BEGIN

/* The points within radius of the segment from a to b, which may have zero length. Valid: all finite, radius >= 0. */
typedef struct carom_capsule {
    carom_point a, b;
    float radius;
} carom_capsule;

/* A view of the caller's arrays, count floats each. With a[2] and b[2] NULL their segments lie at z = 0. */
typedef struct carom_capsules {
    const float *a[3], *b[3], *radius;
    uint32_t count;
} carom_capsules;

/* The smallest float box around it; NaN for an invalid capsule. */
CAROM_API carom_aabb carom_capsule_bounds(carom_capsule capsule);

/* Returns t, as carom_sphere_raycast does. */
CAROM_API float carom_capsule_raycast(carom_capsule capsule, carom_ray ray);

/* In the two bounds below, size is the radius plus the distances from the point, or the ray's origin, to a and to b. */

/* As carom_sphere_raycast_normal. Each coordinate is within 2^-18 sqrt(size / radius), which a grazing ray can reach.
 */
CAROM_API carom_vector carom_capsule_raycast_normal(carom_capsule capsule, carom_ray ray);

/* Each coordinate is within 1 ulp + 2^-44 size. */
CAROM_API carom_status carom_capsule_closest_point(carom_capsule capsule, carom_point point, carom_point *out);

CAROM_END

#endif
