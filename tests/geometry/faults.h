/* A search goes on after a wrong answer, so that one run shows what the wrong ones have in common. */
#ifndef TESTS_GEOMETRY_FAULTS_H
#define TESTS_GEOMETRY_FAULTS_H

#include "draw.h"

#include <stdio.h>

/* Prints the first few faults with their input and answer. Returns 1 for a fault, and 0 for NULL. */
static inline uint32_t report(const char *fault, uint32_t round, const shape_pair *pair, const float *values,
                              int count) {
    static uint32_t printed;
    if (!fault) return 0;
    if (printed++ >= rounds_of(40)) return 1;
    fprintf(stderr, "round %u on %s: %s\n", round, carom_target_name(), fault);
    print_shape(&pair->a);
    print_shape(&pair->b);
    for (int k = 0; k < count; k++)
        fprintf(stderr, "%a%c", values[k], k + 1 < count ? ' ' : '\n');
    return 1;
}

/* Under a sanitizer a search takes every fifth round, which still meets each pair of shapes, flavour and twist. */
#ifdef SANITIZED
enum { ROUND_STEP = 5 };
#else
enum { ROUND_STEP = 1 };
#endif

#endif
