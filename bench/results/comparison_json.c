/* A comparison as JSON, for other programs. */
#include "results/comparison.h"

#include <math.h>

/* The version of --format json. Fields are added without changing it. */
#define COMPARISON_JSON_FORMAT 1

static void add_truth(json_object *json, const char *key, bool value) {
    json_object_object_add(json, key, json_object_new_boolean(value));
}

static void add_run(json_object *json, const results *run, const char *target) {
    json_add_text(json, "commit", run->commit);
    json_add_text(json, "cpu_model", run->cpu_model);
    json_add_text(json, "compiler", run->compiler);
    json_add_text(json, "flags", run->flags);
    json_add_text(json, "target", target);
}

static void add_row(json_object *json, const compared_row *row, comparison_rules rules) {
    const bool has_interval = row->timed && row->change.low > 0;
    const result_row *new_row = row->new_row;
    json_add_text(json, "name", compared_row_either(row)->name);
    json_add_text(json, "verdict", verdicts[row->verdict].key);
    add_truth(json, "fails", verdicts[row->verdict].fails);
    add_truth(json, "judged", compared_row_is_judged(row, rules));
    json_add_number(json, "old_ns", row->old_time);
    json_add_number(json, "new_ns", row->new_time);
    json_add_count(json, "old_repetitions", row->old_row ? row->old_row->repetitions : 0);
    json_add_count(json, "new_repetitions", new_row ? new_row->repetitions : 0);
    json_add_number(json, "change", row->timed ? row->change.ratio - 1 : NAN);
    json_add_number(json, "change_low", has_interval ? row->change.low - 1 : NAN);
    json_add_number(json, "change_high", has_interval ? row->change.high - 1 : NAN);
    json_add_number(json, "speedup", row->timed ? 1 / row->change.ratio : NAN);
    json_add_number(json, "speedup_low", has_interval ? 1 / row->change.high : NAN);
    json_add_number(json, "speedup_high", has_interval ? 1 / row->change.low : NAN);
    json_add_text(json, "old_digest", row->expected_digest);
    json_add_text(json, "new_digest", new_row && new_row->digest[0] ? new_row->digest : NULL);
    json_add_text(json, "error", new_row ? new_row->error : NULL);
    add_truth(json, "measured_again", row->measured_again);
}

void comparison_print_json(FILE *stream, const comparison *compared) {
    const exit_code outcome = comparison_outcome(compared);
    const comparison_power power = comparison_measure_power(compared);
    const double clock = compared->drift.clock.ratio, with_sharing = clock * compared->drift.sharing;
    json_object *json = json_object_new_object();
    json_add_count(json, "format", COMPARISON_JSON_FORMAT);
    add_truth(json, "passed", outcome == EXIT_OK);
    add_truth(json, "inconclusive", outcome == EXIT_INCONCLUSIVE);
    add_run(json_add_object(json, "old"), compared->old_run, compared->rules.old_target);
    add_run(json_add_object(json, "new"), compared->new_run, compared->rules.new_target);
    add_truth(json, "same_cpu", compared->same_cpu);
    json_add_number(json, "fail_above", compared->rules.fail_above);
    json_add_number(json, "min_speedup", compared->rules.min_speedup > 0 ? compared->rules.min_speedup : NAN);
    add_truth(json, "strict", compared->rules.strict);
    add_truth(json, "digests_only", compared->rules.digests_only);
    json_add_count(json, "checked_digests", power.checked_digests);
    json_add_number(json, "confidence", 1 - COMPARISON_RISK);
    json_add_number(json, "drift_low", compared->drift.calibrated ? fmin(clock, with_sharing) - 1 : NAN);
    json_add_number(json, "drift_high", compared->drift.calibrated ? fmax(clock, with_sharing) - 1 : NAN);
    json_add_count(json, "repetitions_needed", compared->repetitions_needed);
    json_add_count(json, "timed_rows", power.timed_rows);
    json_add_count(json, "judged_rows", power.judged_rows);
    json_add_number(json, "detectable_typical", power.typical_slowdown);
    json_add_number(json, "detectable_worst", power.worst_slowdown);
    json_object *rows = json_add_array(json, "rows");
    for (size_t index = 0; index < compared->row_count; index++)
        add_row(json_append_object(rows), &compared->rows[index], compared->rules);
    json_print(stream, json);
    json_object_put(json);
}
