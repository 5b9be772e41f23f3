/* The public views in one common form, and the checks that they all need. */
#ifndef CAROM_BATCH_SHAPES_H
#define CAROM_BATCH_SHAPES_H

#include "../targets/kernel.h"
#include <carom/convert.h>
#include <carom/planes.h>

enum { MAX_SHAPE_FIELDS = 15 };

typedef struct shapes {
    const float *arrays[MAX_SHAPE_FIELDS]; /* a NULL one is all zeros */
    uint32_t fields, count;
    bool usable; /* the view is there, and so is every array that it needs */
} shapes;

/* Sets usable. The arrays whose bit is set in depth may be missing, but only all together. */
CAROM_INLINE shapes checked_shapes(shapes set, uint32_t depth) {
    set.usable = are_present(set.arrays, set.fields, 0) || are_present(set.arrays, set.fields, depth) || set.count == 0;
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

CAROM_INLINE shapes shapes_of_planes(const carom_planes *set) {
    if (!set) return (shapes){.usable = false};
    const shapes planes = {
        {set->normal[X], set->normal[Y], set->normal[Z], set->distance}, PLANE_FIELDS, set->count, false};
    return checked_shapes(planes, 1U << Z);
}

CAROM_INLINE shapes shapes_of_triangles(const carom_triangles *set) {
    if (!set) return (shapes){.usable = false};
    const shapes triangles = {
        {set->a[X], set->a[Y], set->a[Z], set->b[X], set->b[Y], set->b[Z], set->c[X], set->c[Y], set->c[Z]},
        TRIANGLE_FIELDS,
        set->count,
        false};
    return checked_shapes(triangles, 1U << (TRIANGLE_A + Z) | 1U << (TRIANGLE_B + Z) | 1U << (TRIANGLE_C + Z));
}

CAROM_INLINE shapes shapes_of_obbs(const carom_obbs *set) {
    if (!set) return (shapes){.usable = false};
    shapes boxes = {.fields = OBB_FIELDS, .count = set->count};
    memcpy(boxes.arrays, set->center, sizeof set->center);
    memcpy(boxes.arrays + OBB_HALF_SIZE, set->half_size, sizeof set->half_size);
    memcpy(boxes.arrays + OBB_AXES, set->axes, sizeof set->axes);
    return checked_shapes(boxes, 0);
}

/* Each shape followed by its move. NULL moves are all zeros. */
CAROM_INLINE shapes with_moves(shapes set, const carom_vectors *moves) {
    if (moves) {
        const shapes vectors = shapes_of_vectors(moves);
        memcpy(set.arrays + set.fields, vectors.arrays, 3 * sizeof *vectors.arrays);
        set.usable = set.usable && vectors.usable && vectors.count == set.count;
    }
    set.fields += 3;
    return set;
}

#endif
