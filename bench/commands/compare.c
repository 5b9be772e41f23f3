#include "commands/commands.h"

#include "results/gate.h"

int compare_command(int argc, char **argv) {
    gate settings;
    option options[GATE_OPTION_COUNT];
    gate_options(&settings, options);
    const command_syntax syntax = {
        .operands = "OLD.json NEW.json",
        .description =
            "Compares two result files row by row. Exits with 1 on a regression, on a row that errored or\n"
            "went missing, and on a different digest. Speed is judged only on the same CPU model.\n"
            "Many short repetitions stand up to noise best. Write each file with\n"
            "  carom-bench run --benchmark_repetitions=100 --benchmark_min_time=0.0005 --benchmark_out=FILE\n",
        .options = options,
        .option_count = COUNT_OF(options),
        .min_operands = 2,
        .max_operands = 2};
    int code = EXIT_OK;
    if (!arguments_parse(&syntax, &argc, argv, &code)) return code;

    failure why;
    results old_run = {0}, new_run = {0};
    if (gate_prepare(&settings, argv + 1, &why) && results_read(argv[1], &old_run, &why) &&
        results_read(argv[2], &new_run, &why)) {
        const comparison_rules rules = {.fail_above = settings.fail_above, .cancel_drift = true};
        comparison compared = comparison_make(&old_run, &new_run, rules);
        code = gate_conclude(&settings, &compared);
        comparison_free(&compared);
    } else {
        code = failure_report(&why);
    }
    results_free(&old_run);
    results_free(&new_run);
    return code;
}
