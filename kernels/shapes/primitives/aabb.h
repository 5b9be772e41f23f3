/* The layout of an axis-aligned box. */
#ifndef CAROM_SHAPES_AABB_H
#define CAROM_SHAPES_AABB_H

#include "point.h"
#include <carom/aabbs.h>

enum { BOX_MIN = 0, BOX_MAX = 3, BOX_FIELDS = 6, BOX_Z_FIELDS = 1 << (BOX_MIN + Z) | 1 << (BOX_MAX + Z) };

/* A box, followed by its move. */
enum {
    MOVING_BOX_FIELDS = BOX_FIELDS + POINT_FIELDS,
    MOVING_BOX_Z_FIELDS = BOX_Z_FIELDS | POINT_Z_FIELDS << BOX_FIELDS
};

CAROM_INLINE shape_view view_of_aabbs(const carom_aabbs *set) {
    if (!set) return (shape_view){.usable = false};
    const shape_view boxes = {
        {set->min[X], set->min[Y], set->min[Z], set->max[X], set->max[Y], set->max[Z]}, BOX_FIELDS, set->count, false};
    return checked_view(boxes, BOX_Z_FIELDS);
}

#endif
