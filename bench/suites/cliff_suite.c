/* Patterns of use that could be cliffs for the world, each beside the usual cost that it is measured against. */
#include "scenes/finder.h"
#include "suites/cliff_stage.h"
#include "suites/summary.h"

#include <math.h>

/* Every scene divides its objects into a few hundred parts. */
enum { FEWEST_OBJECTS = 1000 };

static bool play(const row *self, answer *events, cliff_costs *out, failure *why) {
    const cliff_scene *const chosen = self->subject;
    cliff_stage stage = {.options = self->threads, .count = self->count, .events = events};
    *out = chosen->play(&stage, chosen->variant);
    stage_release(&stage);
    return library_succeeded(stage.status, chosen->name, why);
}

static bool solve(const row *self, answer *out, failure *why) { return play(self, out, &(cliff_costs){0, 0}, why); }

/* A scene is long, and has its own medians, so it is played once however many iterations are asked for. */
static bool measure(const row *self, uint64_t iterations, measurement *out, failure *why) {
    (void)iterations;
    cliff_costs costs;
    if (!play(self, NULL, &costs, why)) return false;
    out->nanoseconds = fmax(costs.cost, 1);
    out->items = self->count;
    measurement_count(out, "usual_ns", costs.usual);
    measurement_count(out, "over_usual", costs.cost / fmax(costs.usual, 1));
    return true;
}

static const row_methods methods = {solve, measure};

/* Only the best target is timed. */
static void plan(const run_settings *settings, row_list *rows) {
    row model = {.function = "world_cliff", .methods = &methods, .min_iterations = 1};
    for (uint32_t i = 0; carom_target_at(i); i++)
        model.library_target = carom_target_at(i);
    for (const cliff_scene *chosen = cliff_scenes; chosen->name; chosen++) {
        const count_choices counts = {{chosen->count}, {chosen->count}, FEWEST_OBJECTS};
        model.subject = chosen;
        model.count = settings_count(settings, &counts, 0);
        row_set_scene(&model, chosen->name, 3);
        if (settings_want_scene(settings, &model, false) && model.count >= FEWEST_OBJECTS)
            rows_add(rows, &model, "%s", model.library_target);
    }
}

static void print(const run_settings *settings, const row_list *rows) {
    static const figure figures[] = {
        {"usual", .counter = "usual_ns", .scale = 1e-3},
        {"cost/usual", .counter = "over_usual", .scale = 1},
    };
    summary_print_targets(rows, &methods, "World cliffs: microseconds", MICROSECONDS);
    summary_print_figures(settings, rows, &methods, "World cliffs: beside the usual cost", figures, COUNT_OF(figures));
}

const suite cliff_suite = {plan, print};
