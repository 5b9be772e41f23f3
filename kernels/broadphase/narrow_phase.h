/* The narrow phase: the exact test of the true shapes of pairs. It gathers their fields into short arrays, and gives
 * those to a kernel. */
#ifndef CAROM_BROADPHASE_NARROW_PHASE_H
#define CAROM_BROADPHASE_NARROW_PHASE_H

#include "../batch/view.h"
#include "record.h"
#include <carom/pairs.h>

/* The shapes that one member of each pair is a number of. All are of one kind. */
typedef struct shape_source {
    shape_view set;

    /* If not NULL, the shapes are read from here: row n has the fields of shape n side by side, without those whose
     * arrays the set lacks. Reading a row takes one or two cache lines, while the arrays take a line for each field. */
    const float *packed;
    uint32_t row_quads; /* the length of a row, in groups of four floats */
} shape_source;

/* Pair (a, b) is shape a of sides[0] and shape b of sides[1]. */
typedef struct shape_pairing {
    kernel_function *kernel; /* element by element, into bits */
    shape_source sides[SIDES];
    bool swapped; /* the kernel takes the second side's shape first */
} shape_pairing;

/* The groups of four floats that the fields of one shape take. */
uint32_t carom_quads_per_shape(const shape_view *set);

/* The pairs whose shapes are gathered at once. More spread the cost of a call further, and take more scratch. */
enum { NARROW_BLOCK = 128 };

/* The scratch for two shapes that take that many quads together. */
CAROM_INLINE size_t narrow_scratch_bytes(uint32_t quads) { return (size_t)quads * 4 * NARROW_BLOCK * sizeof(float); }

/* Sets bit i if pairs[i] touch. It overwrites PADDING pairs after the last. */
void carom_test_pairs(const shape_pairing *shapes, float *scratch, carom_pair *pairs, uint32_t count, uint8_t *bits);

/* The most pairs that a search hands to its narrow phase at once, with their padding. */
enum { PAIR_SLACK = 512 };

/* How a search decides the pairs that bounds cannot. test works as carom_test_pairs does. */
typedef struct narrow_phase {
    void (*test)(const void *shapes, void *scratch, carom_pair *pairs, uint32_t count, uint8_t *bits);
    const void *shapes;
    size_t scratch_bytes;
} narrow_phase;

/* The narrow phase of two sets that are each of one kind. */
narrow_phase carom_narrow_phase_of(const shape_pairing *shapes);

/* Moves the pairs that touch to the front, in order, and returns how many. */
uint32_t carom_keep_touching(const narrow_phase *narrow, void *scratch, carom_pair *pairs, uint32_t count);

#endif
