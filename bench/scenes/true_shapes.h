/* Still scenes of shapes other than boxes, for the call that pairs true shapes. They are the same on every platform. */
#ifndef BENCH_TRUE_SHAPES_H
#define BENCH_TRUE_SHAPES_H

#include "scenes/random.h"

#include <carom/carom.h>

enum { MOST_SHAPE_FIELDS = 9 };

typedef struct shape_recipe {
    const char *name;
    carom_shape shape;
    uint32_t dimensions;
    double volume; /* of space, for each shape */
    bool equal;    /* spheres of one radius */

    /* Writes the fields of one shape, in the order of its struct. The first three hold a random point of the space. */
    void (*make)(random_state *random, uint32_t index, uint32_t count, float fields[MOST_SHAPE_FIELDS]);
} shape_recipe;

/* Ends with a NULL name. */
extern const shape_recipe shape_recipes[];

typedef struct shape_scene {
    float *arrays; /* one after the other; free() releases them */
    carom_geometries shapes;
} shape_scene;

shape_scene shape_scene_make(const shape_recipe *chosen, uint32_t count);

#endif
