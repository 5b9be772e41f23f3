#include "results/statistics.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Up to this many ratios, U's distribution is counted exactly. Beyond it the normal curve is used, whose tails are
 * the heavier, so the interval errs on the wide side. */
#define MOST_EXACT_RATIOS 2500

double sample_median(sample times) { return (times.values[(times.count - 1) / 2] + times.values[times.count / 2]) / 2; }

static int ascending(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

sample fastest_of_groups(const double *times, size_t count, size_t group_size, double *fastest) {
    const size_t groups = count / group_size;
    memcpy(fastest, times, groups * sizeof *times);
    for (size_t index = groups; index < groups * group_size; index++)
        fastest[index % groups] = fmin(fastest[index % groups], times[index]);
    qsort(fastest, groups, sizeof *fastest, ascending);
    return (sample){fastest, groups};
}

/* The number of orderings with U = u is the coefficient of q^u in the product, for i from 1 to small, of
 * (1 - q^(large + i)) / (1 - q^i). Only the lower half is needed. */
static size_t exact_cut(size_t small, size_t large, double risk) {
    const size_t half = small * large / 2;
    double orderings[MOST_EXACT_RATIOS / 2 + 1] = {1};
    double total = 1;
    for (size_t i = 1; i <= small; i++) {
        for (size_t u = half; u >= large + i; u--)
            orderings[u] -= orderings[u - large - i];
        for (size_t u = i; u <= half; u++)
            orderings[u] += orderings[u - i];
        total = total * (double)(large + i) / (double)i;
    }
    size_t cut = 0;
    for (double tail = orderings[0]; cut < half && 2 * tail <= risk * total; tail += orderings[cut])
        cut++;
    return cut;
}

static size_t normal_cut(size_t small, size_t large, double risk) {
    const double mean = (double)small * (double)large / 2;
    const double deviation = sqrt(mean * (double)(small + large + 1) / 6);
    size_t accepted = 0, refused = (size_t)mean + 1;
    while (refused - accepted > 1) {
        const size_t cut = accepted + (refused - accepted) / 2;
        if (erfc((mean - (double)cut + 0.5) / (deviation * sqrt(2))) <= risk)
            accepted = cut;
        else
            refused = cut;
    }
    return accepted;
}

size_t rank_cut(size_t before, size_t after, double risk) {
    const size_t small = before < after ? before : after, large = before < after ? after : before;
    return large <= MOST_EXACT_RATIOS / small ? exact_cut(small, large, risk) : normal_cut(small, large, risk);
}

size_t repetitions_needed(double risk) {
    size_t count = 1;
    while (rank_cut(count, count, risk) == 0)
        count++;
    return count;
}

static uint64_t count_ratios_up_to(sample before, sample after, double limit) {
    uint64_t count = 0;
    size_t within = 0;
    for (size_t i = 0; i < before.count; i++) {
        while (within < after.count && after.values[within] / before.values[i] <= limit)
            within++;
        count += within;
    }
    return count;
}

static double from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The ratio of that rank, from 1, without listing them all: positive doubles are in the order of their bits, so a
 * bisection over the bits ends on the very value. */
static double ranked_ratio(sample before, sample after, uint64_t rank) {
    uint64_t below = 0, reached = UINT64_C(0x7ff0000000000000);
    while (reached - below > 1) {
        const uint64_t middle = below + (reached - below) / 2;
        if (count_ratios_up_to(before, after, from_bits(middle)) >= rank)
            reached = middle;
        else
            below = middle;
    }
    return from_bits(reached);
}

ratio_estimate estimate_ratio(sample before, sample after, double risk) {
    const uint64_t ratios = (uint64_t)before.count * after.count;
    const uint64_t cut = rank_cut(before.count, after.count, risk);
    return (ratio_estimate){
        .ratio = (ranked_ratio(before, after, (ratios + 1) / 2) + ranked_ratio(before, after, ratios / 2 + 1)) / 2,
        .low = cut > 0 ? ranked_ratio(before, after, cut) : 0,
        .high = cut > 0 ? ranked_ratio(before, after, ratios + 1 - cut) : HUGE_VAL};
}
