/* A loop that never changes and does not use the library. It shows how fast the machine was during a run. */
#include "common/platform.h"
#include "suites/suite.h"

enum { STEPS = 1000 };

static uint64_t spin(uint64_t value) {
    for (uint64_t step = 0; step < STEPS; step++)
        value = digest_add(value, step);
    return value;
}

static bool solve(const row *self, answer *out, failure *why) {
    (void)self, (void)why;
    out->digest = spin(0);
    return true;
}

static bool measure(const row *self, uint64_t iterations, measurement *out, failure *why) {
    (void)self, (void)why;
    volatile uint64_t value = 0;
    const uint64_t began = platform_now();
    for (uint64_t i = 0; i < iterations; i++)
        value = spin(value);
    out->nanoseconds = (double)(platform_now() - began) / (double)iterations;
    out->items = 1;
    return true;
}

static void plan(const run_settings *settings, row_list *rows) {
    static const row_methods methods = {solve, measure};
    (void)settings;
    rows_add(rows, &(row){.function = "calibration", .scene = "fixed", .count = 1, .methods = &methods}, "scalar");
}

const suite calibration_suite = {plan, NULL};
