/* What changed between two runs, row by row, and whether that fails the check. */
#ifndef BENCH_COMPARISON_H
#define BENCH_COMPARISON_H

#include "results/results.h"
#include "results/statistics.h"

/* The chance that noise alone puts the true change of any row outside its interval. The rows share it (Bonferroni). */
#define COMPARISON_RISK 0.05

typedef enum verdict {
    VERDICT_NO_CLEAR_CHANGE,
    VERDICT_FASTER,
    VERDICT_SLOWER,     /* clearly, but within the limit */
    VERDICT_REGRESSION, /* clearly slower, by more than the limit */
    VERDICT_TOO_FEW_REPETITIONS,
    VERDICT_OTHER_CPU,
    VERDICT_NEW,
    VERDICT_SKIPPED, /* absent because the other CPU lacks its target */
    VERDICT_MISSING,
    VERDICT_ERROR,
    VERDICT_DIFFERENT_DIGEST,
    VERDICT_COUNT
} verdict;

typedef struct compared_row {
    const result_row *old_row, *new_row; /* one may be NULL */
    verdict verdict;
    bool timed;                  /* both sides have times, and so change is set */
    double old_time, new_time;   /* the medians of the times that were ranked; NaN for a side without any */
    ratio_estimate change;       /* new time over old, less the drift */
    const char *expected_digest; /* what the new digest was checked against, or NULL */
    bool measured_again;
} compared_row;

typedef struct comparison_rules {
    double fail_above; /* 0.1 for 10 % */
    bool cancel_drift; /* by the calibration rows; runs that alternated have none to cancel */
} comparison_rules;

/* New time over old, across the calibration rows. */
typedef struct drift {
    double least, most; /* of their estimates */
    double low, high;   /* of their intervals */
} drift;

/* It points into both results. */
typedef struct comparison {
    const results *old_run, *new_run;
    comparison_rules rules;
    bool same_cpu;
    bool calibrated;
    drift drift;               /* all 1 unless calibrated */
    size_t repetitions_needed; /* a side, for this many rows */
    compared_row *rows;        /* all but the calibration, in the order of result_row_order */
    size_t row_count;
} comparison;

/* Release it with comparison_free. */
comparison comparison_make(const results *old_run, const results *new_run, comparison_rules rules);

/* A zeroed struct is allowed. */
void comparison_free(comparison *compared);

/* The new row, or else the old one. */
const result_row *compared_row_either(const compared_row *row);

bool verdict_fails(verdict judged);
size_t comparison_count(const comparison *compared, verdict judged);
bool comparison_passes(const comparison *compared);

#endif
