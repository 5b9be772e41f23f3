/* Two loops that never change and do not use the library. They show how fast the machine was during a run. */
#include "common/stopwatch.h"
#include "suites/suite.h"

#include <string.h>

enum { STEPS = 1000 };

/* Each step waits for the last, so its time follows the clock rate alone. */
static uint64_t spin(uint64_t value) {
    for (uint64_t step = 0; step < STEPS; step++)
        value = digest_add(value, step);
    return value;
}

/* Its steps are independent and fill the core, so like a kernel it slows when another hardware thread shares that. */
static uint64_t spin_wide(uint64_t value) {
    static volatile uint64_t words[4];
    uint64_t a = value, b = 1, c = 2, d = 3;
    for (uint64_t step = 0; step < STEPS; step++) {
        a += words[0] ^ step;
        b += words[1] | step;
        c ^= words[2] + step;
        d ^= words[3] - step;
    }
    return a + b + c + d;
}

static uint64_t run_loop(const row *self, uint64_t value) {
    return strcmp(self->scene, "wide") == 0 ? spin_wide(value) : spin(value);
}

static bool solve(const row *self, answer *out, failure *why) {
    (void)why;
    out->digest = run_loop(self, 0);
    return true;
}

static bool measure(const row *self, uint64_t iterations, measurement *out, failure *why) {
    (void)why;
    volatile uint64_t value = 0;
    const stopwatch watch = stopwatch_start();
    for (uint64_t i = 0; i < iterations; i++)
        value = run_loop(self, value);
    out->nanoseconds = (double)stopwatch_read(watch) / (double)iterations;
    out->items = 1;
    return true;
}

static void plan(const run_settings *settings, row_list *rows) {
    static const row_methods methods = {solve, measure};
    (void)settings;
    row model = {.function = "calibration", .scene = "fixed", .count = 1, .methods = &methods, .brief = true};
    rows_add(rows, &model, "scalar");
    row_set_scene(&model, "wide", 3);
    rows_add(rows, &model, "scalar");
}

const suite calibration_suite = {plan, NULL};
