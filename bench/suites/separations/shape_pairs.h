/* The pairs of shapes whose separations are timed, and the sets of shapes that those rows are made of. */
#ifndef BENCH_SHAPE_PAIRS_H
#define BENCH_SHAPE_PAIRS_H

#include "common/memory.h"
#include "scenes/random.h"

#include <carom/carom.h>

/* carom_geometries_separation, for the arrays that shapes_as_structs makes. */
typedef void plain_separations(const float *a, const float *b, carom_pairs pairs, carom_separation *out);

typedef struct shape_pair {
    const char *batch_function, *single_function; /* the names of its rows */
    carom_shape a, b;
    uint32_t dimensions;
    plain_separations *plain;
} shape_pair;

/* All 21, and a tile against a circle. The last has NULL names. */
extern const shape_pair shape_pairs[];

/* A shape of about unit size around the origin, turned at random. */
carom_geometry shape_draw(random_state *random, carom_shape shape, bool is_3d);

/* A segment stays in the plane z = 0. */
carom_geometry shape_moved(carom_geometry shape, carom_vector offset);

/* Draws count pairs that touch. Every place at which two shapes touch is as likely, so many overlaps are deep. */
void shape_pairs_draw(const shape_pair *pair, uint32_t count, carom_geometry *a, carom_geometry *b);

/* Copy count shapes of one kind: into an array for each field, or into one array of structs. 2D has no z fields. */
carom_geometries shapes_as_arrays(memory_pool *memory, carom_shape shape, const carom_geometry *shapes, uint32_t count,
                                  bool is_3d);
const float *shapes_as_structs(memory_pool *memory, carom_shape shape, const carom_geometry *shapes, uint32_t count,
                               bool is_3d);

#endif
