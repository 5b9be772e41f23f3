/* Google Benchmark, as C sees it. Each case times itself, so that its set-up stays out of the figures. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include <carom/base.h>

CAROM_BEGIN

#include "common/failure.h"

#define MAX_COUNTERS 16

typedef struct counter {
    const char *name;
    double value;
} counter;

typedef struct measurement {
    double nanoseconds;  /* these three are for one iteration */
    double items, bytes; /* bytes may be 0 */
    char label[32];
    uint32_t counter_count;
    counter counters[MAX_COUNTERS];
} measurement;

typedef struct harness_case {
    const char *name;
    uint64_t min_iterations;
    bool (*measure)(void *data, uint64_t iterations, measurement *out, failure *why); /* called many times */
    void *data;
    measurement *result; /* receives the medians over the repetitions */
} harness_case;

/* What the --benchmark_* flags ask of the caller. */
typedef struct harness_requests {
    const char *out_path; /* or NULL */
    uint32_t repetitions;
    bool list_only;
    bool own_display; /* Google Benchmark writes to stdout itself */
} harness_requests;

/* Takes --benchmark_* flags, where a later one overrides an earlier. Call it once, before the others. */
bool harness_start(const char *const *flags, size_t count, harness_requests *out, failure *why);

/* Whether --benchmark_filter lets this name through. Cases that are added run whatever it says. */
bool harness_selects(const char *name);

void harness_add_context(const char *key, const char *value);
void harness_add(const harness_case *added);

/* Runs every case. The report for --benchmark_out is written to out, which may be NULL. */
void harness_run(FILE *out);

/* The size of the data cache at that level, or 0. */
size_t harness_cache_bytes(int level);

CAROM_END

#endif
