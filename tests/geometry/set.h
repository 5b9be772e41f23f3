/* Single shapes laid out as a view, with each array ending at a guard page. */
#ifndef TESTS_GEOMETRY_SET_H
#define TESTS_GEOMETRY_SET_H

#include "draw.h"

typedef struct shape_set {
    carom_geometries view;
    float *arrays[15];
    uint32_t count;
} shape_set;

/* The shapes are of one kind, and lie stride bytes apart. If every z is 0, those arrays are left out. */
shape_set make_set(const carom_geometry *shapes, size_t stride, uint32_t count);
void release_set(shape_set *set);

#endif
