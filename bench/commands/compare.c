/* The compare command: judges one result file against another, or one target against another. */
#include "commands/commands.h"

#include "results/gate.h"
#include "shim/name_filter.h"

#include <stdlib.h>
#include <string.h>

/* The rows that stand for one side. */
typedef struct selection {
    const name_filter *filter; /* or NULL for all names */
    const char *target;        /* or NULL for all targets */

    /* Or NULL. A row that is paired with one of these is shown under that row's name, so the filter tests that name. */
    const results *partners;
} selection;

static int work_order(const void *a, const void *b) { return result_work_order(a, b); }

static bool is_selected(const result_row *row, const void *context) {
    const selection *wanted = context;
    const results *partners = wanted->partners;
    if (wanted->target && strcmp(row->target, wanted->target) != 0) return false;
    const result_row *partner =
        partners ? bsearch(row, partners->rows, partners->row_count, sizeof *partners->rows, work_order) : NULL;
    return !wanted->filter || name_filter_accepts(wanted->filter, partner ? partner->name : row->name);
}

static bool has_target(const results *run, const char *target, const char *path, failure *why) {
    for (size_t index = 0; target && index < run->row_count; index++)
        if (!result_is_calibration(&run->rows[index]) && strcmp(run->rows[index].target, target) == 0) return true;
    return !target || FAIL(why, "%s has no row with the target '%s'", path, target);
}

static int judge(const gate *settings, const results *old_run, const results *new_run, const name_filter *filter) {
    comparison_rules rules = settings->rules;
    if (!rules.new_target) rules.unfiltered_old_run = old_run;
    results on_target = results_select(new_run, is_selected, &(selection){.target = rules.new_target});
    results new_rows = results_select(&on_target, is_selected, &(selection){.filter = filter});
    results old_rows = results_select(old_run, is_selected,
                                      &(selection){filter, rules.old_target, rules.old_target ? &on_target : NULL});
    comparison compared = comparison_make(&old_rows, &new_rows, rules);
    int code = EXIT_BAD_INPUT;
    if (compared.row_count == 0)
        complain("there is no row to compare; does --filter match none?");
    else if (rules.new_target && !rules.digests_only && comparison_measure_power(&compared).timed_rows == 0 &&
             !comparison_count(&compared, VERDICT_ERROR))
        complain("no work was timed on both '%s' and '%s'", rules.old_target, rules.new_target);
    else
        code = gate_conclude(settings, &compared);
    comparison_free(&compared);
    results_free(&old_rows);
    results_free(&new_rows);
    results_free(&on_target);
    return code;
}

static bool check_sides(comparison_rules rules, int file_count, failure *why) {
    if (!rules.old_target != !rules.new_target)
        return FAIL(why, "--baseline and --target go together; --filter chooses rows");
    if (file_count == 2) return true;
    if (!rules.new_target)
        return FAIL(why, "compare needs OLD.json NEW.json, or one file with --baseline and --target");
    return strcmp(rules.old_target, rules.new_target) != 0 || FAIL(why, "--baseline and --target are the same");
}

static int compare_files(gate *settings, char **paths, int file_count, const char *pattern) {
    failure why;
    results runs[2] = {{0}};
    const int last = file_count - 1;
    name_filter *filter = name_filter_create(pattern, "--filter", &why);
    settings->rules.cancel_drift = file_count == 2;
    bool ready =
        filter && check_sides(settings->rules, file_count, &why) && gate_prepare(settings, paths, file_count, &why);
    for (int index = 0; ready && index < file_count; index++)
        ready = results_read(paths[index], &runs[index], &why);
    ready = ready && has_target(&runs[0], settings->rules.old_target, paths[0], &why) &&
            has_target(&runs[last], settings->rules.new_target, paths[last], &why);
    const int code = ready ? judge(settings, &runs[0], &runs[last], filter) : failure_report(&why);
    results_free(&runs[0]);
    results_free(&runs[1]);
    name_filter_destroy(filter);
    return code;
}

int compare_command(int argc, char **argv) {
    gate settings = {0};
    const char *pattern = NULL;
    const option options[] = {
        GATE_OPTIONS(settings),
        {"filter", 0, "REGEX", "only rows whose name matches; a leading - inverts it", .text = &pattern},
        {"benchmark_filter", 0, "REGEX", "the same, as run spells it", .text = &pattern},
        {"baseline", 0, "NAME", "with --target: the target, baseline or peer to judge against",
         .text = &settings.rules.old_target},
        {"target", 0, "NAME", "with --baseline: the target to judge", .text = &settings.rules.new_target},
        {"min-speedup", 0, "X", "in place of --fail-above, fail a row that is clearly less than X times as fast",
         .number = &settings.rules.min_speedup},
    };
    const command_syntax syntax = {
        .operands = "OLD.json [NEW.json]",
        .description =
            "Compares two result files row by row. Write each with: carom-bench run --benchmark_out=FILE\n"
            "Exits with 1 on a regression, on a row that errored or went missing, and on a different digest.\n"
            "Exits with 3 if a row seems past the limit without proof, or if no row's speed could be judged.\n"
            "Speed is judged only on the same CPU model; across models, use --digests-only.\n"
            "One file is enough to judge one target against another:\n"
            "  carom-bench compare FILE --baseline sse2 --target avx2 --min-speedup 1.5 --filter _overlap/\n",
        .options = options,
        .option_count = COUNT_OF(options),
        .min_operands = 1,
        .max_operands = 2};
    const int file_count = arguments_parse(&syntax, argc, argv);
    return compare_files(&settings, argv + 1, file_count, pattern);
}
