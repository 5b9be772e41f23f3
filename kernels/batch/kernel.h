/* How a batch kernel is described and called. */
#ifndef CAROM_BATCH_KERNEL_H
#define CAROM_BATCH_KERNEL_H

#include "../base/bits.h"

/* A kernel's inputs are the fields of its shapes, one shape after the other, in the order of the public structs. Its
 * values are the floats that it writes for each element. shapes/kernels.h asserts that every kernel fits these. */
enum { MAX_INPUTS = 32, MAX_VALUES = 6 };

/* What a kernel writes for each element, beside its values. */
typedef enum kernel_output { WRITES_NOTHING, WRITES_BIT, WRITES_BYTE } kernel_output;

/* How much code a filter's loop is worth. Unrolling gains 10 to 20 % where a filter does little more than load its
 * arrays, of which it may have MAX_GROUPED_ARRAYS. A filter that is not long may wait for memory, and so gets a second
 * loop that prefetches. */
typedef enum filter_size { UNROLLED_FILTER, SHORT_FILTER, LONG_FILTER } filter_size;
enum { MAX_GROUPED_ARRAYS = 18 };

/* A kernel with a 2D loop is quicker when every z is missing. Any other kernel has those arrays filled in. An
 * upward loop is one loop, which runs with the rounding of rounding.h on the targets that have it. */
typedef enum kernel_loops { ONE_LOOP, WITH_2D_LOOP, UPWARD_LOOP } kernel_loops;

typedef struct kernel_layout {
    uint32_t arrays;    /* inputs that differ from element to element; they come first */
    uint32_t constants; /* inputs that do not: a probe */
    uint32_t z_fields;  /* a bit for each input that is a z coordinate */
    uint32_t ones;      /* a bit for each input that is 1, and not 0, if its array is missing */
    kernel_loops loops;
    kernel_output output;
    uint32_t values;
    filter_size size;
} kernel_layout;

/* The arguments of one call. */
typedef struct kernel_batch {
    const float *in[MAX_INPUTS]; /* count floats for an array, and one for a constant; a NULL array is all 0 or 1 */
    float *values[MAX_VALUES];   /* count floats each; any but the first may be NULL if not wanted */
    uint8_t *output;
    uint32_t count;
} kernel_batch;

/* Whether the NULL arrays are exactly those whose bit is set in `missing`. */
CAROM_INLINE bool are_present(const float *const *arrays, uint32_t count, uint32_t missing) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < count; k++)
        if (CAROM_RARELY((arrays[k] == NULL) != (missing >> k & 1))) return false;
    return true;
}

/* The answer for one element. */
typedef struct kernel_result {
    uint8_t code; /* what WRITES_BYTE would write: 0 for a miss, 1 for a hit, or a carom_meet or carom_side */
    float values[MAX_VALUES];
} kernel_result;

/* A kernel for a whole batch, and for one element. Both expect the default floating-point mode. */
typedef void kernel_function(const kernel_batch *batch);
typedef kernel_result single_function(const float *in);

/* The loops of a kernel's first two stages. They answer for the first count elements, and set a bit for each answer
 * that is certain. A filter's loop that lacks the variant runs as LOOP_3D. */
typedef enum loop_variant { LOOP_3D, LOOP_2D, LOOP_PREFETCHING } loop_variant;
typedef enum filter_outcome { ALL_CERTAIN, SOME_UNCERTAIN, FILTER_GAVE_UP } filter_outcome;
typedef filter_outcome filter_loop(const kernel_batch *batch, uint32_t count, loop_variant variant,
                                   uint8_t *certain_bits);
typedef void estimate_loop(const kernel_batch *batch, uint32_t count, uint8_t *certain_bits);

/* Runs the last two stages of the kernel with that id on the listed elements. The indices ascend, and have room for a
 * vector more. */
typedef void predicate_runner(uint32_t id, const kernel_layout *layout, const kernel_batch *batch, uint32_t *indices,
                              uint32_t count);

/* Makes a batch of the count elements from first on, which is a multiple of 8. */
void carom_slice_batch(const kernel_layout *layout, const kernel_batch *batch, uint32_t first, uint32_t count,
                       kernel_batch *slice);

/* Runs a kernel with arrays of constants in place of its missing ones. */
void carom_run_filled_in(kernel_function *run, const kernel_layout *layout, const kernel_batch *batch);

#endif
