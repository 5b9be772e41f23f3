/* The layout of an oriented box. Its centre comes first, and none of its arrays may be missing. */
#ifndef CAROM_SHAPES_OBB_H
#define CAROM_SHAPES_OBB_H

#include "../batch/view.h"
#include <carom/obbs.h>

enum { OBB_HALF_SIZE = 3, OBB_AXES = 6, OBB_FIELDS = 15, OBB_Z_FIELDS = 0 };

CAROM_INLINE shape_view view_of_obbs(const carom_obbs *set) {
    if (!set) return (shape_view){.usable = false};
    shape_view boxes = {.fields = OBB_FIELDS, .count = set->count};
    memcpy(boxes.arrays, set->center, sizeof set->center);
    memcpy(boxes.arrays + OBB_HALF_SIZE, set->half_size, sizeof set->half_size);
    memcpy(boxes.arrays + OBB_AXES, set->axes, sizeof set->axes);
    return checked_view(boxes, 0);
}

#endif
