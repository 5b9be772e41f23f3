/* Result files made to order, laid out as Google Benchmark writes them. */
#ifndef TESTS_MADE_RESULTS_H
#define TESTS_MADE_RESULTS_H

#include "results/json_file.h"

typedef struct made_row {
    const char *name;
    double time;     /* of the first repetition; each later one takes 0.1 % longer */
    int repetitions; /* 0 means 10 */
    const char *digest, *error;
    bool is_baseline;
} made_row;

json_object *made_results(const char *cpu_model, const char *targets);
void made_add(json_object *root, made_row row);

#endif
