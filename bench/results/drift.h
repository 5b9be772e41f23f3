/* How the machine changed between two runs, read from their calibration rows. The fixed loop follows the clock rate
 * alone. The wide loop also slows when a neighbour, such as another virtual machine, shares the core. */
#ifndef BENCH_DRIFT_H
#define BENCH_DRIFT_H

#include "results/results.h"

/* Ratios are new time over old. It points into the new run. */
typedef struct drift {
    bool calibrated;
    ratio_estimate clock;
    double sharing;  /* above 1 if a neighbour shared the core all through the new run, below 1 for the old; else 1 */
    sample new_wide; /* the wide loop's times in the new run; there may be none */
} drift;

#define DRIFT_NONE                                                                                                     \
    { .clock = {.ratio = 1, .low = 1, .high = 1}, .sharing = 1 }

/* median_change is new time over old in the median row that is not a calibration row. */
drift drift_measure(const results *old_run, const results *new_run, double median_change);

/* Takes the drift out of a row's change, and widens its interval by what is not known. */
ratio_estimate drift_cancel(const drift *machine, ratio_estimate change, size_t new_repetitions);

#endif
