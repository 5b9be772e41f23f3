/* The ab command: runs two builds in turn, and measures suspect rows again before it judges them. */
#include "commands/commands.h"

#include "results/alternation.h"
#include "results/gate.h"

#include <string.h>

/* Enough for the rank test on tens of thousands of rows. */
#define DEFAULT_ROUNDS 12

/* The suspect rows are few, so each later stage gives them this many times the rounds of the first. */
static const uint32_t later_stages[] = {8, 24};

/* A longer list of suspects would strain a command line; all rows are then run again. */
#define FILTER_SIZE 8000

typedef struct measurement {
    results runs[SIDE_COUNT];
    comparison compared;
} measurement;

static bool measure(const alternation *plan, comparison_rules rules, measurement *out, failure *why) {
    if (!alternation_measure(plan, out->runs, why)) return false;
    out->compared = comparison_make(&out->runs[SIDE_OLD], &out->runs[SIDE_NEW], rules);
    return true;
}

static void measurement_free(measurement *measured) {
    comparison_free(&measured->compared);
    results_free(&measured->runs[SIDE_OLD]);
    results_free(&measured->runs[SIDE_NEW]);
}

/* The first stage is too short to fail a row, so a regression is measured again too. So is a row whose interval reaches
 * past the limit, if its estimate is past half of it or if --strict needs every row judged. */
static bool is_suspect(const compared_row *row, comparison_rules rules) {
    if (row->verdict == VERDICT_INCONCLUSIVE) return true;
    if (row->verdict == VERDICT_REGRESSION) return !row->measured_again;
    const bool unproved = compared_row_is_too_wide(row, rules) || row->verdict == VERDICT_TOO_FEW_REPETITIONS;
    return unproved && (rules.strict || row->change.ratio > 1 + rules.fail_above / 2);
}

/* A character that is special in a regular expression becomes '.', which matches it in every dialect. */
static bool write_filter(const comparison *compared, comparison_rules rules, char filter[FILTER_SIZE]) {
    size_t end = (size_t)snprintf(filter, FILTER_SIZE, "--benchmark_filter=^(");
    for (const compared_row *row = compared->rows; row < compared->rows + compared->row_count; row++) {
        if (!is_suspect(row, rules)) continue;
        if (end + strlen(row->new_row->name) + sizeof ")$" > FILTER_SIZE) return false;
        for (const char *name = row->new_row->name; *name; name++)
            filter[end++] = (char)(strchr("\\^$|?*+()[]{}", *name) ? '.' : *name);
        filter[end++] = '|';
    }
    memcpy(filter + end - 1, ")$", sizeof ")$");
    return true;
}

/* A later measurement stands alone: pooling it with an earlier would keep the bad luck that made a row suspect. */
static void take_later_verdicts(comparison *first, comparison_rules rules, const comparison *later) {
    const compared_row *again = later->rows, *end = later->rows + later->row_count;
    for (compared_row *row = first->rows; row < first->rows + first->row_count; row++) {
        if (!is_suspect(row, rules)) continue;
        while (again < end && result_row_order(compared_row_either(again), row->new_row) < 0)
            again++;
        if (again == end || result_row_order(compared_row_either(again), row->new_row) != 0) continue;
        *row = *again;
        row->measured_again = true;
    }
}

static bool measure_suspects(alternation plan, uint32_t factor, comparison *first, measurement *later, failure *why) {
    /* A comparison that has judged no row cannot pass, so until one is judged every unproved row is a suspect. */
    comparison_rules rules = first->rules;
    rules.strict |= comparison_measure_power(first).judged_rows == 0;
    size_t suspects = 0;
    for (size_t index = 0; index < first->row_count; index++)
        suspects += is_suspect(&first->rows[index], rules);
    if (suspects == 0) return true;

    complain("measuring %zu suspect %s again", suspects, suspects == 1 ? "row" : "rows");
    char filter[FILTER_SIZE];
    plan.filter_argument = write_filter(first, rules, filter) ? filter : NULL;
    plan.rounds *= factor;
    if (!measure(&plan, first->rules, later, why)) return false;
    take_later_verdicts(first, rules, &later->compared);
    return true;
}

int ab_command(int argc, char **argv) {
    gate settings = {0};
    alternation plan = {0};
    const option options[] = {GATE_OPTIONS(settings),
                              {"rounds", 0, "N", "times to run each build (default 12; with --digests-only, 1)",
                               .integer = &plan.rounds, .min = 1, .max = 100}};
    const command_syntax syntax = {
        .operands = "OLD_BINARY NEW_BINARY [-- RUN_OPTION...]",
        .description = "Runs two builds of carom-bench in turn and compares them, as compare does. A row that looks\n"
                       "slower is measured again, for longer, and only that measurement can fail it.\n"
                       "A row that stays in doubt is inconclusive, and the exit code is then 3, as it is if\n"
                       "no row's speed could be judged.\n"
                       "Whatever follows -- is given to the run command of both, as in\n"
                       "  carom-bench ab old/carom-bench new/carom-bench -- --benchmark_filter=spheres\n",
        .options = options,
        .option_count = COUNT_OF(options),
        .min_operands = 2,
        .max_operands = 2};

    int own = 1;
    while (own < argc && strcmp(argv[own], "--") != 0)
        own++;
    if (own < argc) {
        plan.arguments = argv + own + 1;
        plan.argument_count = (size_t)(argc - own - 1);
    }
    arguments_parse(&syntax, own, argv);
    if (plan.rounds == 0) plan.rounds = settings.rules.digests_only ? 1 : DEFAULT_ROUNDS;
    plan.programs[SIDE_OLD] = argv[1];
    plan.programs[SIDE_NEW] = argv[2];

    failure why;
    measurement first = {0}, later[COUNT_OF(later_stages)] = {0};
    bool measured = gate_prepare(&settings, argv + 1, 2, &why) && measure(&plan, settings.rules, &first, &why);
    for (size_t stage = 0; measured && stage < COUNT_OF(later); stage++)
        measured = measure_suspects(plan, later_stages[stage], &first.compared, &later[stage], &why);
    const int code = measured ? gate_conclude(&settings, &first.compared) : failure_report(&why);
    measurement_free(&first);
    for (size_t stage = 0; stage < COUNT_OF(later); stage++)
        measurement_free(&later[stage]);
    return code;
}
