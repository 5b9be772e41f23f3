/* Runs two builds of carom-bench in turn, so that whatever the machine does to one it does to the other. */
#ifndef BENCH_ALTERNATION_H
#define BENCH_ALTERNATION_H

#include "results/results.h"

enum { SIDE_OLD, SIDE_NEW, SIDE_COUNT };

typedef struct alternation {
    const char *programs[SIDE_COUNT];
    char *const *arguments; /* for their run command */
    size_t argument_count;
    const char *filter_argument; /* or NULL. It takes the place of any --benchmark_filter among arguments. */
    uint32_t rounds;
} alternation;

/* Each round starts both programs afresh, since a process's memory layout can bias all of its timings. Every round adds
 * a repetition to runs, which the caller zeroes before and frees after, whatever the outcome. */
bool alternation_measure(const alternation *plan, results runs[SIDE_COUNT], failure *why);

#endif
