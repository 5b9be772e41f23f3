/* Where a task writes its pairs, and the narrow phase, which decides the pairs that a float test could not. */
#ifndef CAROM_BROADPHASE_OUTPUT_H
#define CAROM_BROADPHASE_OUTPUT_H

#include "../batch/view.h"
#include "record.h"
#include <carom/pairs.h>

/* The exact test of true shapes. Pair (a, b) is shape a of sets[0] and shape b of sets[1]. */
typedef struct narrow_phase {
    kernel_function *kernel; /* element by element, into bits */
    shape_view sets[SIDES];

    /* If not NULL, a copy of the set with the fields of each shape side by side, in whole quads. Missing arrays are
     * left out. Reading a packed shape takes one or two cache lines, while reading it from the arrays takes a line for
     * each field. */
    const float *packed[SIDES];
    bool swapped; /* the kernel takes the second set's shape first */
} narrow_phase;

/* Makes a set's arrays, from shape `first` on, the first inputs of a batch. */
CAROM_INLINE void start_inputs_at(const shape_view *set, uint32_t first, kernel_batch *batch) {
    for (uint32_t k = 0; k < set->fields; k++)
        batch->in[k] = set->arrays[k] ? set->arrays[k] + first : NULL;
}

/* The groups of four floats that hold one packed shape. */
uint32_t carom_quads_per_shape(const shape_view *set);

/* The pairs whose shapes are gathered at once. More spread the cost of a call further, and take more scratch. */
enum { NARROW_BLOCK = 128 };

CAROM_INLINE size_t narrow_scratch_bytes(const narrow_phase *narrow) {
    return (size_t)(carom_quads_per_shape(&narrow->sets[0]) + carom_quads_per_shape(&narrow->sets[1])) * 4 *
           NARROW_BLOCK * sizeof(float);
}

/* Moves the pairs that touch to the front, in order, and returns how many. It overwrites PADDING pairs after them. */
uint32_t carom_keep_touching(const narrow_phase *narrow, float *scratch, carom_pair *pairs, uint32_t count);

typedef struct pair_output {
    carom_pair *pairs;
    size_t count, room;
    uint32_t second_id;         /* the first id of the second side, or 0 if there is none */
    const narrow_phase *narrow; /* NULL if the boxes are the true shapes */
    float *narrow_scratch;
    uint64_t candidates;
    bool full; /* a search stopped for lack of room */
} pair_output;

/* The most pairs that a task asks room for at once, with their padding. */
enum { PAIR_SLACK = 512 };

/* Whether count more pairs fit, with their padding. If not, the output is marked as full. */
CAROM_INLINE bool has_room(pair_output *out, uint32_t count) {
    CAROM_ASSERT(count + PADDING <= PAIR_SLACK);
    out->full = out->room - out->count < count + PADDING;
    return !out->full;
}

/* Adds the pairs that were written after the end of the output, and returns how many stay. If any is uncertain, all
 * go through the narrow phase. That keeps their order, which therefore does not depend on what a target's float test
 * is certain of. */
CAROM_INLINE uint32_t commit_pairs(pair_output *out, uint32_t written, bool uncertain) {
    CAROM_ASSERT(out->count + written + PADDING <= out->room);
    if (uncertain) written = carom_keep_touching(out->narrow, out->narrow_scratch, out->pairs + out->count, written);
    out->count += written;
    return written;
}

#endif
