/* The layout of a point or a vector. */
#ifndef CAROM_SHAPES_POINT_H
#define CAROM_SHAPES_POINT_H

#include "../../batch/view.h"
#include <carom/points.h>

enum { POINT_FIELDS = 3, POINT_Z_FIELDS = 1 << Z };

CAROM_INLINE shape_view view_of_vectors(const carom_vectors *set) {
    if (!set) return (shape_view){.usable = false};
    return checked_view((shape_view){{set->x, set->y, set->z}, POINT_FIELDS, set->count, false}, POINT_Z_FIELDS);
}

/* Each shape followed by its move. NULL moves are all zeros. */
CAROM_INLINE shape_view with_moves(shape_view set, const carom_vectors *moves) {
    CAROM_ASSERT(set.fields + POINT_FIELDS <= sizeof set.arrays / sizeof *set.arrays);
    if (moves) {
        const shape_view vectors = view_of_vectors(moves);
        memcpy(set.arrays + set.fields, vectors.arrays, POINT_FIELDS * sizeof *vectors.arrays);
        set.usable = set.usable && vectors.usable && vectors.count == set.count;
    }
    set.fields += POINT_FIELDS;
    return set;
}

#endif
