/* Patterns of use that could be cliffs for the world, each beside the usual cost that it is measured against. */
#include "scenes/cliff_stage.h"
#include "suites/suite.h"

#include <math.h>

/* Every scene divides its objects into a few hundred parts. */
enum { FEWEST_OBJECTS = 1000 };

typedef struct cliff_trial {
    trial base;
    answer *events; /* or NULL */
    bool played;
    cliff_costs costs;
} cliff_trial;

/* A pattern is long, and has its own medians, so it is played once however many iterations are asked for. */
static bool step(void *state) {
    cliff_trial *const run = state;
    const row *const self = run->base.row;
    if (run->played) return true;
    cliff_stage stage = {.options = self->threads,
                         .count = self->count,
                         .variant = self->recipe->variant,
                         .memory = &run->base.memory,
                         .events = run->events};
    run->costs = self->recipe->play(&stage);
    run->played = true;
    while (stage.world_count > 0)
        carom_world_destroy(stage.worlds[--stage.world_count]);
    return library_succeeded(stage.status, self->scene, run->base.why);
}

static bool solve(void *state, answer *out) {
    ((cliff_trial *)state)->events = out;
    return step(state);
}

static void report(void *state, measurement *out) {
    const cliff_costs costs = ((const cliff_trial *)state)->costs;
    out->nanoseconds = fmax(costs.cost, 1);
    measurement_count(out, "usual_ns", costs.usual);
    measurement_count(out, "over_usual", costs.cost / fmax(costs.usual, 1));
}

/* Only the best target is timed. */
static void plan(const run_settings *settings, row_list *rows, row model) {
    model.function = "world_cliff";
    model.library_target = widest_target();
    for (uint32_t cursor = 0; next_scene(FAMILY_PATTERNS, &cursor, &model);) {
        const count_choices counts = {model.recipe->count, {model.recipe->count}, FEWEST_OBJECTS};
        model.count = settings_count(settings, &counts, 0);
        if (settings_want_scene(settings, &model, false) && model.count >= FEWEST_OBJECTS)
            rows_add(rows, &model, "%s", model.library_target);
    }
}

static const trial_kind kind = {sizeof(cliff_trial), .step = step, .solve = solve, .report = report};
static const figure ratios[] = {
    {"usual", .counter = "usual_ns", .scale = 1e-3}, {"cost/usual", .counter = "over_usual"}, {0}};

const suite cliff_suite = {&kind, plan, NULL, "World cliffs", "microseconds", MICROSECONDS, .ratios = ratios};
