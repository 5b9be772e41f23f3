/* What compare and ab share: their options, and the step from a comparison to an exit code. */
#ifndef BENCH_GATE_H
#define BENCH_GATE_H

#include "common/arguments.h"
#include "results/comparison_output.h"

typedef struct gate {
    const char *fail_above_text, *format, *path; /* as given */
    comparison_rules rules;
    comparison_printer *print;
} gate;

/* Sets the defaults, and lists the options --fail-above, --strict, --digests-only, --format and --output. */
#define GATE_OPTION_COUNT 5
void gate_options(gate *settings, option options[GATE_OPTION_COUNT]);

/* Makes sense of the parsed options and tries the output, so that a mistake shows before a long measurement. */
bool gate_prepare(gate *settings, char *const *inputs, int input_count, failure *why);

/* Writes the comparison, and returns the exit code. */
int gate_conclude(const gate *settings, const comparison *compared);

#endif
