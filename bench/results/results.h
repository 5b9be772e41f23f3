/* One run of the benchmark, read from Google Benchmark's JSON, with each row's repetitions gathered. */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include "results/json_file.h"
#include "results/statistics.h"

#define RESULTS_FORMAT 1
#define RESULTS_MAX_NAME 1000 /* bytes in a row's name */
#define DIGEST_DIGITS 16

/* All text here is printable, and lives as long as the results do. */
typedef struct result_row {
    const char *name;
    const char *function, *target, *scene; /* the parts of the name; "" where it has none */
    uint64_t count;
    const char *error;              /* or NULL */
    char digest[DIGEST_DIGITS + 1]; /* "" if the row has none */
    bool is_baseline;               /* a peer or a reference loop, which is not carom's code */
    bool digest_varies;             /* between its repetitions */
    const double *times;            /* wall-clock nanoseconds per iteration, ascending */
    size_t repetitions;             /* 0 only with an error */
    json_object *typical;           /* the entry with the middle time, for its rates and counters; or NULL */
} result_row;

typedef struct results {
    const char *cpu_model, *commit, *targets, *compiler, *flags;
    json_object *context;
    result_row *rows; /* in the order of result_row_order */
    size_t row_count;

    json_object *root;
    double *times; /* of every row */
    char *name_parts;
} results;

/* The message names the file. After success, call results_free. */
bool results_read(const char *path, results *out, failure *why);

/* The same from parsed JSON, of which it keeps its own reference. */
bool results_from_json(json_object *root, results *out, failure *why);

/* The calibration rows of run, and those that keep accepts. It points into run. Release it with results_free. */
results results_select(const results *run, bool (*keep)(const result_row *row, const void *context),
                       const void *context);

/* A zeroed struct is allowed. */
void results_free(results *run);

/* Rows that do the same work, by function, scene and count, must give the same digest on any target. */
int result_work_order(const result_row *a, const result_row *b);

/* By work, then by name. */
int result_row_order(const result_row *a, const result_row *b);

/* The row of the same name, or NULL. */
const result_row *results_find(const results *run, const result_row *like);

/* Of a row without an error. */
static inline sample result_times(const result_row *row) { return (sample){row->times, row->repetitions}; }

bool result_is_calibration(const result_row *row);

/* Whether a row's target, such as avx2, auto-avx2 or avx2-threads4, names one that the run's CPU could run. */
bool results_has_target(const results *run, const char *target);

#endif
