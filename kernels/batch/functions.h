/* The loops that move data into and out of kernels, as each target compiles them. */
#ifndef CAROM_BATCH_FUNCTIONS_H
#define CAROM_BATCH_FUNCTIONS_H

#include "../dispatch/dispatch.h"
#include "view.h"
#include <carom/pairs.h>

/* The elements in the widest target's vector, and in its group of vectors. */
enum { MAX_LANES = 16, MAX_GROUP_LANES = 64 };

/* The items that are gathered from arrays[k] go to rows[k]. */
typedef struct gather_plan {
    const float *arrays[MAX_SHAPE_FIELDS + 1]; /* a NULL ends them */
    float *rows[MAX_SHAPE_FIELDS];
} gather_plan;

typedef struct batch_functions {
    /* Lists first + i for each of count bits that is set, and returns how many. indices has room for count. */
    uint32_t (*list_bits)(const uint8_t *bits, uint32_t count, uint32_t first, uint32_t *indices);

    /* The largest a and the largest b. */
    carom_pair (*find_largest)(const carom_pair *pairs, size_t count);

    /* Gathers shape pairs[i].a of a, and pairs[i].b of b, to place i. The rows have room for whole vectors. */
    void (*gather_pairs)(const gather_plan *a, const gather_plan *b, const carom_pair *pairs, uint32_t count);

    /* Sets a bit of batch->output for each element whose first value is finite, and moves the values of those
     * elements to the front of their arrays. */
    void (*pack_values)(const kernel_batch *batch);

    /* Copies the pairs whose bit is set to kept, and returns how many. kept has room for count, and may overlap the
     * pairs if it starts no later. The bits are read in whole 64-bit words. */
    uint32_t (*keep_pairs)(const uint8_t *bits, const carom_pair *pairs, uint32_t count, carom_pair *kept);

    /* As carom_floats_unpack. */
    void (*unpack_structs)(const void *first, size_t stride, uint32_t count, uint32_t fields, float *const *arrays);

    /* Makes rows of eight floats from eight arrays, of which a NULL one is zeros. It writes whole vectors of rows. */
    void (*columns_to_rows)(const float *const *columns, uint32_t count, float *rows);
} batch_functions;

extern const batch_functions carom_batch_scalar, carom_batch_vec128, carom_batch_avx2, carom_batch_avx512;

/* AVX-512 would pad a kernel's batch of up to this many to a step of 64, and so leaves it to the AVX2 code. */
enum { SHORT_BATCH = 32 };

CAROM_INLINE const batch_functions *batch_functions_of(target_id target) {
    static const batch_functions *const tables[] = {TABLES_OF_ALL_TARGETS(carom_batch)};
    return tables[target];
}

CAROM_INLINE const batch_functions *current_batch_functions(void) { return batch_functions_of(current_target()); }

#endif
