/* How often a row is repeated, and for how long. The defaults are what compare needs to judge the run. */
#ifndef BENCH_SCHEDULE_H
#define BENCH_SCHEDULE_H

#include "suites/suite.h"

/* What a row's schedule depends on, beside the row itself. */
typedef struct schedule_plan {
    size_t brief_rows, frame_rows;
    uint32_t least_brief_repetitions, needed_repetitions;
    harness_schedule asked; /* by the user; a field that is 0 is left to the plan */
} schedule_plan;

schedule_plan schedule_make(const run_settings *settings, const row_list *rows, harness_schedule asked);
harness_schedule schedule_row(const schedule_plan *plan, const row *timed);

#endif
