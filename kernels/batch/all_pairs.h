/* The arguments of a test of every shape against every other. */
#ifndef CAROM_BATCH_ALL_PAIRS_H
#define CAROM_BATCH_ALL_PAIRS_H

#include "kernel.h"
#include <carom/pairs.h>

/* The fields of the largest shape that has such a test. */
enum { ALL_PAIRS_FIELDS = 6 };

typedef struct all_pairs_job {
    const float *a[ALL_PAIRS_FIELDS], *b[ALL_PAIRS_FIELDS];
    uint32_t a_count, b_count;
    bool within; /* a and b are one set, and only pairs with a < b count */
    carom_pair *pairs;
    size_t capacity;
    uint32_t *invalid; /* if not NULL, gets the number of invalid shapes, unless b is empty */
} all_pairs_job;

/* Returns the number of pairs, stored or not. It expects the default floating-point mode. */
typedef size_t all_pairs_function(const all_pairs_job *job);

#endif
