#include "results/statistics.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

static int ascending(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

sample sample_sort(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
    return (sample){values, count};
}

double sample_quantile(sample sorted, double share) {
    return sorted.values[(size_t)(fmin(share, 1) * (double)(sorted.count - 1))];
}

/* With n and m values, all orders of the n + m are equally likely. The number of the n that come before the r-th of the
 * m is then negative hypergeometric: it is j with the chance C(j + r - 1, j) C(n + m - j - r, n - j) / C(n + m, n). */
size_t precedence_rank(size_t count, size_t other_count, size_t other_rank, double risk) {
    const double n = (double)count, m = (double)other_count, r = (double)other_rank;
    double chance = 1, tail = 1;
    for (size_t i = 0; i < other_rank; i++)
        chance *= (m - (double)i) / (n + m - (double)i);
    for (size_t rank = 1; rank <= count; rank++) {
        const double j = (double)(rank - 1);
        tail -= chance;
        if (2 * tail <= risk) return rank;
        chance *= (j + r) / (j + 1) * (n - j) / (n + m - j - r);
    }
    return 0;
}

size_t repetitions_needed(double risk) {
    size_t count = 1;
    while (precedence_rank(count, count, 1, risk) == 0)
        count++;
    return count;
}

/* From this many repetitions on the fastest is passed over, and one more for each REPETITIONS_PER_OUTLIER: now and then
 * a virtual machine's CPU clock loses time, and a repetition reads too fast. */
enum { LEAST_TO_SPARE_ONE = 32, REPETITIONS_PER_OUTLIER = 200 };

/* The rank that stands for a side. The fastest of many repetitions would beat the fastest of a few by luck alone, so
 * the larger side takes the rank at which the smaller side's is expected. */
static size_t matching_rank(size_t count, size_t other_count) {
    const size_t fewest = count < other_count ? count : other_count;
    const size_t rank = (fewest >= LEAST_TO_SPARE_ONE ? 2U : 1U) + fewest / REPETITIONS_PER_OUTLIER;
    return (rank * (count + 1) + fewest / 2) / (fewest + 1);
}

ratio_estimate estimate_ratio(sample before, sample after, double risk) {
    const size_t before_rank = matching_rank(before.count, after.count),
                 after_rank = matching_rank(after.count, before.count);
    const size_t before_bound = precedence_rank(before.count, after.count, after_rank, risk);
    const size_t after_bound = precedence_rank(after.count, before.count, before_rank, risk);
    const double before_time = before.values[before_rank - 1], after_time = after.values[after_rank - 1];
    const bool bounded = before_bound >= before_rank && after_bound >= after_rank;
    return (ratio_estimate){.before = before_time,
                            .after = after_time,
                            .ratio = after_time / before_time,
                            .low = bounded ? after_time / before.values[before_bound - 1] : 0,
                            .high = bounded ? after.values[after_bound - 1] / before_time : HUGE_VAL};
}
