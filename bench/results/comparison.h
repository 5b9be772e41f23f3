/* What changed between two runs, row by row, and whether that fails the check. */
#ifndef BENCH_COMPARISON_H
#define BENCH_COMPARISON_H

#include "results/drift.h"

/* The chance that noise alone puts the true change of any row outside its interval. The rows share it (Bonferroni). */
#define COMPARISON_RISK 0.05

typedef enum verdict {
    VERDICT_BASELINE,    /* not carom's code, so its time is shown but not judged */
    VERDICT_SAME_DIGEST, /* with digests_only */
    VERDICT_NO_CLEAR_CHANGE,
    VERDICT_FAST_ENOUGH, /* it has the least speed-up that was asked for */
    VERDICT_FASTER,
    VERDICT_SLOWER,       /* clearly, but within the limit */
    VERDICT_INCONCLUSIVE, /* it seems past the limit, without proof */
    VERDICT_TOO_SLOW,     /* clearly below the least speed-up */
    VERDICT_REGRESSION,   /* clearly slower, by more than the limit */
    VERDICT_TOO_FEW_REPETITIONS,
    VERDICT_OTHER_CPU,
    VERDICT_NEW,
    VERDICT_SKIPPED, /* absent because the other CPU lacks its target; with digests_only, without two digests */
    VERDICT_MISSING,
    VERDICT_ERROR,
    VERDICT_DIFFERENT_DIGEST,
    VERDICT_COUNT
} verdict;

typedef struct verdict_facts {
    const char *key, *words; /* in JSON, and as people read it */
    bool fails, seems_within_limit;
} verdict_facts;

extern const verdict_facts verdicts[VERDICT_COUNT];

typedef struct compared_row {
    const result_row *old_row, *new_row; /* one may be NULL */
    verdict verdict;
    bool timed;                  /* both sides have times, and so change is set */
    double old_time, new_time;   /* the times that were compared; NaN for a side without any */
    ratio_estimate change;       /* new time over old, less the drift */
    const char *expected_digest; /* what the new digest was checked against, or NULL */
    bool measured_again;
} compared_row;

typedef struct comparison_rules {
    double fail_above;  /* 0.1 for 10 % */
    double min_speedup; /* or 0. It takes the place of fail_above. */
    bool strict;        /* every row must be judged */
    bool digests_only;  /* no speed is judged, and a row may be missing */
    bool cancel_drift;  /* by the calibration rows; runs that alternated have none to cancel */

    /* Or NULL. Each run then holds one target, and rows are paired by their work, not by their name. */
    const char *old_target, *new_target;

    /* Or NULL. The old run before a filter took rows out. All of its digests are still used to check the new ones. */
    const results *unfiltered_old_run;
} comparison_rules;

/* It points into both results. */
typedef struct comparison {
    const results *old_run, *new_run;
    comparison_rules rules;
    bool same_cpu;
    drift drift;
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

size_t comparison_count(const comparison *compared, verdict judged);

/* Whether the row's speed is known to fail, or its whole interval is within the limit. */
bool compared_row_is_judged(const compared_row *row, comparison_rules rules);

/* Whether the row's estimate is within the limit, but its interval reaches past it. */
bool compared_row_is_too_wide(const compared_row *row, comparison_rules rules);

/* What a comparison could see. */
typedef struct comparison_power {
    size_t timed_rows;  /* carom's own, with times on both sides */
    size_t judged_rows; /* of those */
    size_t checked_digests;

    /* The smallest slowdown that would have failed, as a fraction: in the median row, and in the noisiest. With a least
     * speed-up it is the shortfall from that. Infinite where no slowdown would have failed. */
    double typical_slowdown, worst_slowdown;
} comparison_power;

comparison_power comparison_measure_power(const comparison *compared);

/* EXIT_OK, EXIT_CHECK_FAILED or EXIT_INCONCLUSIVE. A comparison that could judge nothing never passes. */
exit_code comparison_outcome(const comparison *compared);

typedef void comparison_printer(FILE *stream, const comparison *compared);
comparison_printer comparison_print_text, comparison_print_markdown, comparison_print_json;

#endif
