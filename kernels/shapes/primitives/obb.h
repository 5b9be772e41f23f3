/* The layout of an oriented box. Its centre comes first. */
#ifndef CAROM_SHAPES_OBB_H
#define CAROM_SHAPES_OBB_H

#include "../../batch/view.h"
#include <carom/obbs.h>

enum { OBB_HALF_SIZE = 3, OBB_AXES = 6, OBB_FIELDS = 15 };

/* A rectangle's view leaves out every z and the whole third axis, which is (0, 0, 1). */
enum { OBB_Z_FIELDS = 1 << Z | 1 << (OBB_HALF_SIZE + Z) | 1 << (OBB_AXES + Z) | 0xF << (OBB_AXES + 3 + Z) };
_Static_assert(OBB_FIELDS - 1 == UNIT_FIELD, "only the z of an oriented box's third axis is 1 when it is missing");

CAROM_INLINE shape_view view_of_obbs(const carom_obbs *set) {
    if (!set) return (shape_view){.usable = false};
    shape_view boxes = {.fields = OBB_FIELDS, .count = set->count};
    memcpy(boxes.arrays, set->center, sizeof set->center);
    memcpy(boxes.arrays + OBB_HALF_SIZE, set->half_size, sizeof set->half_size);
    memcpy(boxes.arrays + OBB_AXES, set->axes, sizeof set->axes);
    return checked_view(boxes, OBB_Z_FIELDS);
}

#endif
