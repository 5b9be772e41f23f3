/* A target: every function that is compiled once per instruction set. */
#ifndef CAROM_TARGETS_TARGET_H
#define CAROM_TARGETS_TARGET_H

#include "kernel.h"
#include <carom/pairs.h>

/* Candidates that a filter gathers at once. More spread the cost of a call further, and take more stack. */
enum { CANDIDATE_BLOCK = 128, MAX_LANES = 16 };

/* Items of arrays[k] go to out[k]. A NULL ends the arrays. */
typedef struct gathering {
    const float *arrays[MOVING_BOX_FIELDS + 1];
    float (*out)[CANDIDATE_BLOCK];
} gathering;

typedef struct all_pairs_job {
    const float *a[BOX_FIELDS], *b[BOX_FIELDS];
    uint32_t a_count, b_count;
    bool within; /* a and b are one set, and only pairs with a < b count */
    carom_pair *pairs;
    size_t capacity;
    uint32_t *invalid; /* if not NULL, gets the number of invalid shapes, unless b is empty */
} all_pairs_job;

struct pair_output;
struct partition_job;
struct record;
struct sorted_column;
struct sweep_plan;

/* All of these expect the default floating-point mode. */
typedef struct target {
    const char *name;
    kernel_function *kernels[KERNEL_COUNT];

    /* Return the number of pairs, stored or not. */
    size_t (*spheres_all_pairs)(const all_pairs_job *job);
    size_t (*aabbs_all_pairs)(const all_pairs_job *job);

    /* Lists first + i for each of count bits that is set, and returns how many. indices has room for count. */
    uint32_t (*list_bits)(const uint8_t *bits, uint32_t count, uint32_t first, uint32_t *indices);

    /* The largest a and the largest b. */
    carom_pair (*find_largest)(const carom_pair *pairs, size_t count);

    /* Gathers shape pairs[i].a of a, and pairs[i].b of b, to place i. pairs is padded to a multiple of MAX_LANES. */
    void (*gather_pairs)(const gathering *a, const gathering *b, const carom_pair *pairs, uint32_t count);

    void (*unpack_structs)(const void *first, size_t stride, uint32_t count, uint32_t fields, float *const *arrays);

    /* The steps of the broadphase. */
    void (*count_boxes)(struct partition_job *job);
    void (*copy_boxes)(struct partition_job *job);
    uint64_t (*sort_column)(const struct record *records, const struct sweep_plan *plan,
                            const struct sorted_column *out);
    bool (*sweep_column)(const struct sorted_column *sorted, uint64_t followers, uint64_t patience,
                         struct pair_output *out);

    const struct pair_kernels *pairs;
    const struct world_kernels *world;
} target;

extern const target carom_target_scalar, carom_target_sse2, carom_target_avx2, carom_target_avx512;
extern const target carom_target_neon, carom_target_simd128;

/* The one in use. A call reads it once, so that a change from another thread never splits its work. */
const target *carom_current_target(void);

#endif
