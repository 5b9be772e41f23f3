/* The public views in one common form, and the checks that they all need. */
#ifndef CAROM_BATCH_SHAPES_H
#define CAROM_BATCH_SHAPES_H

#include "../targets/kernel.h"
#include <carom/convert.h>

enum { MAX_SHAPE_FIELDS = 15 };

typedef struct shapes {
    const float *arrays[MAX_SHAPE_FIELDS]; /* a NULL one is all zeros */
    uint32_t fields, count;
    bool usable; /* the view is there, and so is every array that it needs */
} shapes;

/* Sets usable. The arrays whose bit is set in depth may be missing, but only all together. */
CAROM_INLINE shapes checked_shapes(shapes set, uint32_t depth) {
    uint32_t missing = 0;
    CAROM_UNROLL
    for (uint32_t k = 0; k < set.fields; k++)
        missing |= (uint32_t)!set.arrays[k] << k;
    set.usable = set.count == 0 || missing == 0 || missing == depth;
    return set;
}

CAROM_INLINE shapes shapes_of_spheres(const carom_spheres *set) {
    if (!set) return (shapes){.usable = false};
    return checked_shapes((shapes){{set->x, set->y, set->z, set->radius}, SPHERE_FIELDS, set->count, false}, 1U << Z);
}

CAROM_INLINE shapes shapes_of_aabbs(const carom_aabbs *set) {
    if (!set) return (shapes){.usable = false};
    const shapes boxes = {
        {set->min[X], set->min[Y], set->min[Z], set->max[X], set->max[Y], set->max[Z]}, BOX_FIELDS, set->count, false};
    return checked_shapes(boxes, 1U << (BOX_MIN + Z) | 1U << (BOX_MAX + Z));
}

CAROM_INLINE shapes shapes_of_lines(const carom_lines *set) {
    if (!set) return (shapes){.usable = false};
    return checked_shapes((shapes){{set->a, set->b, set->c}, LINE_FIELDS, set->count, false}, 0);
}

CAROM_INLINE shapes shapes_of_segments(const carom_segments *set) {
    if (!set) return (shapes){.usable = false};
    return checked_shapes((shapes){{set->x0, set->y0, set->x1, set->y1}, SEGMENT_FIELDS, set->count, false}, 0);
}

CAROM_INLINE shapes shapes_of_vectors(const carom_vectors *set) {
    if (!set) return (shapes){.usable = false};
    return checked_shapes((shapes){{set->x, set->y, set->z}, 3, set->count, false}, 1U << Z);
}

#endif
