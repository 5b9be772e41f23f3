/* The layout of a plane. Its normal comes first. */
#ifndef CAROM_SHAPES_PLANE_H
#define CAROM_SHAPES_PLANE_H

#include "../../batch/view.h"
#include <carom/planes.h>

enum { PLANE_DISTANCE = 3, PLANE_FIELDS = 4, PLANE_Z_FIELDS = 1 << Z };

/* The planes that a frustum kernel takes at once. Those kernels have no 2D loop. */
enum { FRUSTUM_PLANES = 6, FRUSTUM_FIELDS = FRUSTUM_PLANES * PLANE_FIELDS, FRUSTUM_Z_FIELDS = 0 };

CAROM_INLINE shape_view view_of_planes(const carom_planes *set) {
    if (!set) return (shape_view){.usable = false};
    const shape_view planes = {
        {set->normal[X], set->normal[Y], set->normal[Z], set->distance}, PLANE_FIELDS, set->count, false};
    return checked_view(planes, PLANE_Z_FIELDS);
}

#endif
