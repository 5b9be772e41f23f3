/* The loops that move data into and out of kernels, as each target compiles them. */
#ifndef CAROM_BATCH_FUNCTIONS_H
#define CAROM_BATCH_FUNCTIONS_H

#include "../dispatch/dispatch.h"
#include "kernel.h"
#include <carom/pairs.h>

/* Candidate pairs are gathered in multiples of the widest target's vector. */
enum { MAX_LANES = 16 };

/* The items that are gathered from arrays[k] go to the row at out + k * row_length. */
typedef struct gather_plan {
    const float *arrays[MAX_INPUTS + 1]; /* a NULL ends them */
    float *out;
    size_t row_length;
} gather_plan;

typedef struct batch_functions {
    /* Lists first + i for each of count bits that is set, and returns how many. indices has room for count. */
    uint32_t (*list_bits)(const uint8_t *bits, uint32_t count, uint32_t first, uint32_t *indices);

    /* The largest a and the largest b. */
    carom_pair (*find_largest)(const carom_pair *pairs, size_t count);

    /* Gathers shape pairs[i].a of a, and pairs[i].b of b, to place i. pairs is padded to a multiple of MAX_LANES. */
    void (*gather_pairs)(const gather_plan *a, const gather_plan *b, const carom_pair *pairs, uint32_t count);

    /* As carom_floats_unpack. */
    void (*unpack_structs)(const void *first, size_t stride, uint32_t count, uint32_t fields, float *const *arrays);
} batch_functions;

extern const batch_functions carom_batch_scalar, carom_batch_vec128, carom_batch_avx2, carom_batch_avx512;

CAROM_INLINE const batch_functions *current_batch_functions(void) {
    static const batch_functions *const tables[] = {FOR_EACH_TARGET(carom_batch)};
    return tables[current_target()];
}

#endif
