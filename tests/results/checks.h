/* Two assertions that cmocka lacks. */
#ifndef TESTS_RESULTS_CHECKS_H
#define TESTS_RESULTS_CHECKS_H

#include "support/testing.h"

#include <math.h>
#include <string.h>

static inline void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part)) fail_msg("\"%s\" lacks \"%s\"", text, part);
}

static inline void assert_near(double value, double expected) {
    if (!(fabs(value - expected) <= 1e-6 * fabs(expected))) fail_msg("%.9g is not %.9g", value, expected);
}

#endif
