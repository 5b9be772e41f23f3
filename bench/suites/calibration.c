/* Two loops that never change and do not use the library. They show how fast the machine was during a run. */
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

typedef struct calibration_trial {
    trial base;
    uint64_t value;
} calibration_trial;

static bool step(void *state) {
    calibration_trial *const run = state;
    run->value = strcmp(run->base.row->scene, "wide") == 0 ? spin_wide(run->value) : spin(run->value);
    return true;
}

static bool solve(void *state, answer *out) {
    step(state);
    out->digest = ((const calibration_trial *)state)->value;
    return true;
}

static void plan(const run_settings *settings, row_list *rows, row model) {
    (void)settings;
    model.function = "calibration";
    model.count = 1;
    model.brief = true;
    row_set_scene(&model, "fixed", 3);
    rows_add(rows, &model, "scalar");
    row_set_scene(&model, "wide", 3);
    rows_add(rows, &model, "scalar");
}

static const trial_kind kind = {sizeof(calibration_trial), .step = step, .solve = solve};

const suite calibration_suite = {&kind, .plan = plan};
