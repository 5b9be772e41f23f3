/* Sorting boxes by which of their sides are unusually long.
 *
 * A tree groups boxes by their centres, so one beam or endless column stretches every node above it. A forest therefore
 * has a tree for each size class. A class is a bit for each axis on which a box is much longer than the typical one. */
#ifndef CAROM_BVH_SIZE_CLASS_H
#define CAROM_BVH_SIZE_CLASS_H

#include "../base/bits.h"
#include "../shapes/primitives/aabb.h"

enum { SIZE_CLASSES = 8 };

/* A side is long at this many times the typical one. Each class that is in use costs every query a few more nodes. */
#define LONG_SIDE_RATIO 8.0f

/* Longer sides count as this long. */
#define LONGEST_SIDE 0x1p120f

typedef struct box_size {
    float sides[3];
} box_size;

CAROM_INLINE float side_of(float min, float max) { return min_f32(max - min, LONGEST_SIDE); }

CAROM_INLINE uint32_t size_class_of(carom_aabb box, box_size typical) {
    uint32_t size_class = 0;
    for (uint32_t k = 0; k < 3; k++)
        size_class |= (uint32_t)(side_of(box.min[k], box.max[k]) > LONG_SIDE_RATIO * typical.sides[k]) << k;
    return size_class;
}

/* The sides of a box, with the shortest raised to the middle one, so that a flat box is as typical as a cube. */
CAROM_INLINE box_size size_of(carom_aabb box) {
    const float x = side_of(box.min[X], box.max[X]), y = side_of(box.min[Y], box.max[Y]);
    const float z = side_of(box.min[Z], box.max[Z]), middle = max_f32(min_f32(x, y), min_f32(max_f32(x, y), z));
    return (box_size){{max_f32(x, middle), max_f32(y, middle), max_f32(z, middle)}};
}

/* The median of each side, over those of count sizes in which it is not 0. */
box_size carom_median_size(const box_size *sizes, uint32_t count);

/* Moves the typical size of count boxes toward that of one more, so that it follows their median. */
void carom_follow_size(box_size *typical, uint32_t count, box_size next);

/* How much a distance along each axis counts among boxes of some size: less where the boxes are long, since they
 * overlap there anyway. The largest weight is 1. */
typedef struct axis_weights {
    float of[3];
} axis_weights;

axis_weights carom_axis_weights(box_size size, box_size typical);

#endif
