/* The layouts of a triangle, in space and in the plane. */
#ifndef CAROM_SHAPES_TRIANGLE_H
#define CAROM_SHAPES_TRIANGLE_H

#include "../../batch/view.h"
#include <carom/triangles.h>

enum { TRIANGLE_A = 0, TRIANGLE_B = 3, TRIANGLE_C = 6, TRIANGLE_FIELDS = 9 };
enum { TRIANGLE_Z_FIELDS = 1 << (TRIANGLE_A + Z) | 1 << (TRIANGLE_B + Z) | 1 << (TRIANGLE_C + Z) };
enum { TRIANGLE_2D_FIELDS = 6, TRIANGLE_2D_Z_FIELDS = 0 };

CAROM_INLINE shape_view view_of_triangles(const carom_triangles *set) {
    if (!set) return (shape_view){.usable = false};
    const shape_view triangles = {
        {set->a[X], set->a[Y], set->a[Z], set->b[X], set->b[Y], set->b[Z], set->c[X], set->c[Y], set->c[Z]},
        TRIANGLE_FIELDS,
        set->count,
        false};
    return checked_view(triangles, TRIANGLE_Z_FIELDS);
}

#endif
