/* The Mann-Whitney rank test, read as an interval for the ratio of two sets of times (Hodges and Lehmann, 1963).
 * It assumes no distribution, and a few wild repetitions do not move it. */
#ifndef BENCH_STATISTICS_H
#define BENCH_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

/* At least one value, all positive and finite, ascending. */
typedef struct sample {
    const double *values;
    size_t count;
} sample;

typedef struct ratio_estimate {
    double ratio;     /* the median of after[j] / before[i] over all i and j */
    double low, high; /* the ratios that the test does not reject; 0 and infinity if it can reject none */
} ratio_estimate;

double sample_median(sample times);

/* Deals times out like cards into count / group_size groups, and writes the least of each group to fastest, ascending.
 * Noise only ever adds time, and each group spans the whole run, so most groups hold an undisturbed repetition. */
sample fastest_of_groups(const double *times, size_t count, size_t group_size, double *fastest);

/* risk is the chance, above 0 and below 1, that the interval misses the true ratio. */
ratio_estimate estimate_ratio(sample before, sample after, double risk);

/* How many of the 'before * after' ratios the interval drops at each end, the end itself included: the largest k with
 * 2 P(U < k) <= risk. It is 0 if there are too few values for an interval. */
size_t rank_cut(size_t before, size_t after, double risk);

/* The fewest values a side that give an interval at this risk. */
size_t repetitions_needed(double risk);

#endif
