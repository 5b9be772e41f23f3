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
    double spread;       /* over the repetitions: the range of the middle half of their times, over the median */
    char label[96];
    uint32_t counter_count;
    counter counters[MAX_COUNTERS];
} measurement;

/* Each repetition runs that many iterations, or if that is 0, enough to last that many seconds. */
typedef struct harness_schedule {
    uint32_t repetitions, iterations;
    double seconds;
} harness_schedule;

typedef struct harness_case {
    const char *name;
    uint64_t min_iterations;
    harness_schedule schedule;
    bool (*measure)(void *data, uint64_t iterations, measurement *out, failure *why); /* called many times */
    void *data;
    measurement *result; /* receives the medians over the repetitions */
} harness_case;

/* What the --benchmark_* flags ask of the caller. */
typedef struct harness_requests {
    const char *out_path;      /* or NULL */
    const char *filter;        /* or NULL. The caller applies it: every case that is added runs. */
    harness_schedule schedule; /* a field that no flag sets is 0 */
    bool list_only;
    bool own_display; /* Google Benchmark writes to stdout itself */
} harness_requests;

/* Takes --benchmark_* flags, where a later one overrides an earlier. Call it once, before the others. */
bool harness_start(const char *const *flags, size_t count, harness_requests *out, failure *why);

void harness_add_context(const char *key, const char *value);
void harness_add(const harness_case *added);

/* Runs every case. The report for --benchmark_out is written to out, which may be NULL. */
void harness_run(FILE *out);

/* These two are for a case's measure to call. After a stop nothing more is measured, and the reports and the results
 * hold the repetitions that were finished. */
double harness_share_done(void); /* of the whole run, from 0 to 1 */
void harness_stop(void);

/* The size of the data cache at that level, or 0. */
size_t harness_cache_bytes(int level);

CAROM_END

#endif
