/* The layout of a 2D line, ax + by = c. */
#ifndef CAROM_SHAPES_LINE_H
#define CAROM_SHAPES_LINE_H

#include "../../batch/view.h"
#include <carom/lines.h>

enum { LINE_A, LINE_B, LINE_C, LINE_FIELDS, LINE_Z_FIELDS = 0 };

CAROM_INLINE shape_view view_of_lines(const carom_lines *set) {
    if (!set) return (shape_view){.usable = false};
    return checked_view((shape_view){{set->a, set->b, set->c}, LINE_FIELDS, set->count, false}, 0);
}

#endif
