#include "results/gate.h"

#include "common/output.h"
#include "common/platform.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A bare number below 1 could be meant as a fraction, and would silently be a hundred times too strict. */
static bool parse_percent(const char *text, double *fraction, failure *why) {
    char *end = NULL;
    const double value = strtod(text, &end);
    const bool has_sign = strcmp(end + strspn(end, " "), "%") == 0;
    if (end == text || (*end && !has_sign) || !isfinite(value) || value < 0)
        return FAIL(why, "--fail-above takes a percentage such as 10%%, not \"%s\"", text);
    if (!has_sign && value > 0 && value < 1)
        return FAIL(why, "--fail-above %s is ambiguous: write %g%% or %g%%", text, value * 100, value);
    *fraction = value / 100;
    return true;
}

/* A pipe is not tried, since its reader would see the end of the file. */
static bool can_write(const char *path, failure *why) {
    output out;
    if (!path || platform_path_kind(path) == PATH_OTHER) return true;
    if (!output_open(&out, path, why)) return false;
    output_discard(&out);
    return true;
}

bool gate_prepare(gate *settings, char *const *inputs, int input_count, failure *why) {
    static const struct {
        const char *name;
        comparison_printer *print;
    } formats[] = {
        {"text", comparison_print_text}, {"markdown", comparison_print_markdown}, {"json", comparison_print_json}};
    if (!settings->format) settings->format = "text";
    for (size_t index = 0; index < COUNT_OF(formats); index++)
        if (strcmp(settings->format, formats[index].name) == 0) settings->print = formats[index].print;
    if (!settings->print) return FAIL(why, "--format takes text, markdown or json, not \"%s\"", settings->format);
    comparison_rules *rules = &settings->rules;
    if (rules->digests_only && (settings->fail_above_text || rules->strict || rules->min_speedup > 0))
        return FAIL(why, "--digests-only judges no speed, so it takes no --fail-above, --strict or --min-speedup");
    return parse_percent(settings->fail_above_text ? settings->fail_above_text : "10%", &rules->fail_above, why) &&
           inputs_are_spared(inputs, input_count, settings->path, why) && can_write(settings->path, why);
}

int gate_conclude(const gate *settings, const comparison *compared) {
    failure why;
    output out;
    if (!output_open(&out, settings->path, &why)) return failure_report(&why);
    settings->print(out.stream, compared);
    if (!output_commit(&out, &why)) return failure_report(&why);
    if (comparison_count(compared, VERDICT_TOO_FEW_REPETITIONS) > 0)
        complain("speed was not judged: too few repetitions (at least %zu a side are needed)",
                 compared->repetitions_needed);
    return (int)comparison_outcome(compared);
}
