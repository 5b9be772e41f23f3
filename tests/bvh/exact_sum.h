/* The sign of a sum of doubles, with no rounding. */
#ifndef TESTS_BVH_EXACT_SUM_H
#define TESTS_BVH_EXACT_SUM_H

#include <stddef.h>

/* Each term is added to those before it, which keep the rounding errors. Then they do not overlap, so the last that is
 * not 0 has the sign of the sum (Shewchuk's Grow-Expansion). */
static inline int sign_of_sum(double *terms, size_t count) {
    for (size_t i = 1; i < count; i++)
        for (size_t k = 0; k < i; k++) {
            const double sum = terms[i] + terms[k], from_other = sum - terms[i];
            terms[k] = (terms[i] - (sum - from_other)) + (terms[k] - from_other);
            terms[i] = sum;
        }
    while (count > 1 && terms[count - 1] == 0)
        count--;
    return (terms[count - 1] > 0) - (terms[count - 1] < 0);
}

#endif
