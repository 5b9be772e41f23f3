/* The ratio of two sets of times, with a confidence interval.
 *
 * Noise only ever adds time, and on a shared machine it can spoil most repetitions of a run. So the estimate compares
 * the fastest repetitions. The interval comes from the precedence test, a rank test that assumes no distribution: if
 * both sides are equally fast, it is unlikely that many repetitions of one side are all faster than the other's
 * fastest. */
#ifndef BENCH_STATISTICS_H
#define BENCH_STATISTICS_H

#include <stddef.h>

/* At least one value, all positive and finite, ascending. */
typedef struct sample {
    const double *values;
    size_t count;
} sample;

typedef struct ratio_estimate {
    double before, after; /* the times that stand for the two sides */
    double ratio;         /* after / before */
    double low, high;     /* the ratios that the test does not reject; 0 and infinity if there are too few values */
} ratio_estimate;

/* Sorts values in place. */
sample sample_sort(double *values, size_t count);

/* The value that lies that share of the way from the least to the greatest, rounding down. */
double sample_quantile(sample sorted, double share);

/* risk is the chance, above 0 and below 1, that the interval misses the true ratio. */
ratio_estimate estimate_ratio(sample before, sample after, double risk);

/* The least k such that, with equal distributions, k of count values come before the other side's value of other_rank
 * with a chance of at most risk / 2. Ranks start at 1, the fastest. It is 0 if there are too few values. */
size_t precedence_rank(size_t count, size_t other_count, size_t other_rank, double risk);

/* The fewest values a side that give an interval at this risk. */
size_t repetitions_needed(double risk);

#endif
