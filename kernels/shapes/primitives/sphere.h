/* The layout of a sphere. Its centre comes first. */
#ifndef CAROM_SHAPES_SPHERE_H
#define CAROM_SHAPES_SPHERE_H

#include "point.h"
#include <carom/spheres.h>

enum { RADIUS = 3, SPHERE_FIELDS = 4, SPHERE_Z_FIELDS = 1 << Z };

/* A sphere, followed by its move. */
enum {
    MOVING_SPHERE_FIELDS = SPHERE_FIELDS + POINT_FIELDS,
    MOVING_SPHERE_Z_FIELDS = SPHERE_Z_FIELDS | POINT_Z_FIELDS << SPHERE_FIELDS
};

/* The values of a contact. */
enum { CONTACT_DEPTH = 0, CONTACT_NORMAL = 1, CONTACT_FIELDS = 4 };

CAROM_INLINE shape_view view_of_spheres(const carom_spheres *set) {
    if (!set) return (shape_view){.usable = false};
    return checked_view((shape_view){{set->x, set->y, set->z, set->radius}, SPHERE_FIELDS, set->count, false},
                        SPHERE_Z_FIELDS);
}

#endif
