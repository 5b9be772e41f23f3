/* The layout of a capsule. */
#ifndef CAROM_SHAPES_CAPSULE_H
#define CAROM_SHAPES_CAPSULE_H

#include "ray.h"
#include "sphere.h"
#include <carom/capsules.h>

enum { CAPSULE_A = 0, CAPSULE_B = 3, CAPSULE_RADIUS = 6, CAPSULE_FIELDS = 7 };
enum { CAPSULE_Z_FIELDS = 1 << (CAPSULE_A + Z) | 1 << (CAPSULE_B + Z) };

/* A path is the capsule that a moving sphere sweeps: the sphere, its move, and the time at which it stops, which may be
 * infinite. The far end need not be a point of floats. */
enum { PATH_MOVE = SPHERE_FIELDS, PATH_TIME = MOVING_SPHERE_FIELDS, PATH_FIELDS };

/* A ray is the path of a sphere with no radius. */
CAROM_INLINE void path_of_ray(const float *ray, float path[PATH_FIELDS]) {
    memcpy(path, ray + RAY_ORIGIN, sizeof(float[3]));
    path[RADIUS] = 0;
    memcpy(path + PATH_MOVE, ray + RAY_DIRECTION, sizeof(float[3]));
    path[PATH_TIME] = ray[RAY_LIMIT];
}

CAROM_INLINE shape_view view_of_capsules(const carom_capsules *set) {
    if (!set) return (shape_view){.usable = false};
    const shape_view capsules = {{set->a[X], set->a[Y], set->a[Z], set->b[X], set->b[Y], set->b[Z], set->radius},
                                 CAPSULE_FIELDS,
                                 set->count,
                                 false};
    return checked_view(capsules, CAPSULE_Z_FIELDS);
}

#endif
