/* What compare and ab share: their options, and the step from a comparison to an exit code. */
#ifndef BENCH_GATE_H
#define BENCH_GATE_H

#include "common/arguments.h"
#include "results/comparison.h"

typedef struct gate {
    const char *fail_above_text, *format, *path; /* as given, or NULL */
    comparison_rules rules;
    comparison_printer *print;
} gate;

/* The options that fill a gate, which starts zeroed. */
#define GATE_OPTIONS(settings)                                                                                         \
    {"fail-above", 0, "PERCENT", "fail a row whose time clearly grew by more than this (default 10%)",                 \
     .text = &(settings).fail_above_text},                                                                             \
        {"strict", 0, NULL, "also exit with 3 if any row's speed could not be judged",                                 \
         .flag = &(settings).rules.strict},                                                                            \
        {"digests-only", 0, NULL, "compare only the answers, as across CPUs; a row may be missing",                    \
         .flag = &(settings).rules.digests_only},                                                                      \
        {"format", 0, "NAME", "text (default), markdown or json", .text = &(settings).format},                         \
        OUTPUT_OPTION(&(settings).path, "write here, not to stdout")

/* Makes sense of the parsed options and tries the output, so that a mistake shows before a long measurement. */
bool gate_prepare(gate *settings, char *const *inputs, int input_count, failure *why);

/* Writes the comparison, and returns the exit code. */
int gate_conclude(const gate *settings, const comparison *compared);

#endif
