/* The layout of a 2D segment, which also stands for the line through its ends. */
#ifndef CAROM_SHAPES_SEGMENT_H
#define CAROM_SHAPES_SEGMENT_H

#include "../../batch/view.h"
#include <carom/segments.h>

enum { SEGMENT_START = 0, SEGMENT_END = 2, SEGMENT_FIELDS = 4, SEGMENT_Z_FIELDS = 0 };

CAROM_INLINE shape_view view_of_segments(const carom_segments *set) {
    if (!set) return (shape_view){.usable = false};
    return checked_view((shape_view){{set->x0, set->y0, set->x1, set->y1}, SEGMENT_FIELDS, set->count, false}, 0);
}

#endif
