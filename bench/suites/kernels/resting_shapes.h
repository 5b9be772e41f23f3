/* Capsules, and the ties of the shapes that only geometry.h tests: one shape at rest on another. */
#ifndef BENCH_KERNEL_RESTING_SHAPES_H
#define BENCH_KERNEL_RESTING_SHAPES_H

#include "suites/kernels/level_shapes.h"

void draw_capsule(random_state *random, bool is_3d, double spread, float *fields);

static const shape_type capsule_type = {7, 1 << 2 | 1 << 5, draw_capsule, NULL};

/* Makes a shape of the kind upper stand on one of the kind lower, whose top is level at y = 0. Places, sizes and turns
 * about y are any floats, as in a game. Two triangles instead share a corner or an edge, as in a mesh. */
void draw_at_rest(random_state *random, carom_shape upper, carom_shape lower, float *a, float *b);

#endif
