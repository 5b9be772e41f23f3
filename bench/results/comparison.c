#include "results/comparison.h"

#include "common/memory.h"

#include <math.h>
#include <string.h>

const verdict_facts verdicts[VERDICT_COUNT] = {
    [VERDICT_BASELINE] = {"baseline", "baseline", .fails = false},
    [VERDICT_SAME_DIGEST] = {"same_digest", "same digest", .fails = false},
    [VERDICT_NO_CLEAR_CHANGE] = {"no_clear_change", "no clear change", .seems_within_limit = true},
    [VERDICT_FAST_ENOUGH] = {"fast_enough", "fast enough", .seems_within_limit = true},
    [VERDICT_FASTER] = {"faster", "faster", .seems_within_limit = true},
    [VERDICT_SLOWER] = {"slower", "slower", .seems_within_limit = true},
    [VERDICT_INCONCLUSIVE] = {"inconclusive", "inconclusive", .fails = false},
    [VERDICT_TOO_SLOW] = {"too_slow", "too slow", .fails = true},
    [VERDICT_REGRESSION] = {"regression", "slower: regression", .fails = true},
    [VERDICT_TOO_FEW_REPETITIONS] = {"too_few_repetitions", "too few repetitions", .fails = false},
    [VERDICT_OTHER_CPU] = {"other_cpu", "not judged", .fails = false},
    [VERDICT_NEW] = {"new", "new", .fails = false},
    [VERDICT_SKIPPED] = {"skipped", "skipped", .fails = false},
    [VERDICT_MISSING] = {"missing", "missing", .fails = true},
    [VERDICT_ERROR] = {"error", "error", .fails = true},
    [VERDICT_DIFFERENT_DIGEST] = {"different_digest", "different digest", .fails = true},
};

const result_row *compared_row_either(const compared_row *row) { return row->new_row ? row->new_row : row->old_row; }

static bool has_times(const result_row *row) { return row && !row->error; }
static double fastest_time(const result_row *row) { return has_times(row) ? row->times[0] : NAN; }

/* Walks both sorted lists together. */
static void pair_rows(comparison *compared) {
    int (*const order_of)(const result_row *, const result_row *) =
        compared->rules.new_target ? result_work_order : result_row_order;
    const result_row *old_row = compared->old_run->rows, *old_end = old_row + compared->old_run->row_count;
    const result_row *new_row = compared->new_run->rows, *new_end = new_row + compared->new_run->row_count;
    while (old_row < old_end || new_row < new_end) {
        const int order = old_row == old_end ? 1 : new_row == new_end ? -1 : order_of(old_row, new_row);
        compared_row row = {.old_row = order <= 0 ? old_row++ : NULL, .new_row = order >= 0 ? new_row++ : NULL};
        row.timed = has_times(row.old_row) && has_times(row.new_row);
        row.old_time = fastest_time(row.old_row);
        row.new_time = fastest_time(row.new_row);
        if (!result_is_calibration(compared_row_either(&row))) compared->rows[compared->row_count++] = row;
    }
}

static const char *digest_of(const result_row *row) { return row && row->digest[0] ? row->digest : NULL; }

/* A row is held to its own old digest, or else to that of any old row that did the same work: so neon on one machine
 * is checked against avx2 on another. */
static void expect_digests(comparison *compared) {
    const results *source = compared->rules.unfiltered_old_run ? compared->rules.unfiltered_old_run : compared->old_run;
    const result_row *next = source->rows, *end = source->rows + source->row_count;
    for (compared_row *row = compared->rows; row < compared->rows + compared->row_count; row++) {
        if (!digest_of(row->new_row)) continue;
        while (next < end && (!digest_of(next) || result_work_order(next, row->new_row) < 0))
            next++;
        const char *of_same_work = next < end && result_work_order(next, row->new_row) == 0 ? next->digest : NULL;
        row->expected_digest = digest_of(row->old_row) ? row->old_row->digest : of_same_work;
    }
}

static verdict judge_absence(const comparison *compared, const char *target) {
    const bool target_gone =
        results_has_target(compared->old_run, target) && !results_has_target(compared->new_run, target);
    return compared->rules.digests_only || (target_gone && !compared->same_cpu) ? VERDICT_SKIPPED : VERDICT_MISSING;
}

/* The largest ratio of new time to old that passes. */
static double comparison_limit(comparison_rules rules) {
    return rules.min_speedup > 0 ? 1 / rules.min_speedup : 1 + rules.fail_above;
}

static verdict judge_speed(const comparison *compared, ratio_estimate change) {
    const double limit = comparison_limit(compared->rules);
    const bool needs_speedup = compared->rules.min_speedup > 0;
    if (needs_speedup && change.low > limit) return VERDICT_TOO_SLOW;
    if (change.ratio > limit) return !needs_speedup && change.low > 1 ? VERDICT_REGRESSION : VERDICT_INCONCLUSIVE;
    if (change.low == 0) return VERDICT_TOO_FEW_REPETITIONS;
    /* After a disturbed run the estimate cannot be trusted, so only the interval can clear a row. */
    if (compared->drift.sharing != 1 && change.high > limit) return VERDICT_INCONCLUSIVE;
    if (needs_speedup) return VERDICT_FAST_ENOUGH;
    if (change.high < 1) return VERDICT_FASTER;
    return change.low > 1 ? VERDICT_SLOWER : VERDICT_NO_CLEAR_CHANGE;
}

/* A baseline is judged only when the user has named it. */
static bool is_gated(const compared_row *row, comparison_rules rules) {
    if (rules.digests_only) return false;
    return row->timed && (rules.new_target || !(row->old_row->is_baseline || row->new_row->is_baseline));
}

static verdict judge(const comparison *compared, const compared_row *row) {
    if (!row->new_row) return judge_absence(compared, compared_row_either(row)->target);
    if (row->new_row->error) return VERDICT_ERROR;
    if (row->new_row->digest_varies ||
        (row->expected_digest && strcmp(row->expected_digest, row->new_row->digest) != 0))
        return VERDICT_DIFFERENT_DIGEST;
    if (compared->rules.digests_only) return row->expected_digest ? VERDICT_SAME_DIGEST : VERDICT_SKIPPED;
    if (!row->timed) return VERDICT_NEW;
    if (!is_gated(row, compared->rules)) return VERDICT_BASELINE;
    return compared->same_cpu ? judge_speed(compared, row->change) : VERDICT_OTHER_CPU;
}

static void judge_rows(comparison *compared) {
    size_t gated = 0;
    for (size_t index = 0; index < compared->row_count; index++)
        gated += is_gated(&compared->rows[index], compared->rules);
    const double risk = COMPARISON_RISK / (double)(gated > 0 ? gated : 1);
    compared->repetitions_needed = repetitions_needed(risk);

    for (compared_row *row = compared->rows; row < compared->rows + compared->row_count; row++) {
        if (row->timed) {
            const sample after = result_times(row->new_row);
            row->change =
                drift_cancel(&compared->drift, estimate_ratio(result_times(row->old_row), after, risk), after.count);
            row->old_time = row->change.before;
            row->new_time = row->change.after;
        }
        row->verdict = judge(compared, row);
    }
}

/* New time over old in the median row, before any drift is cancelled. */
static double median_change(const comparison *compared) {
    double *changes = memory_allocate(compared->row_count, sizeof *changes);
    size_t count = 0;
    for (const compared_row *row = compared->rows; row < compared->rows + compared->row_count; row++)
        if (row->timed) changes[count++] = row->new_time / row->old_time;
    const double median = count > 0 ? sample_quantile(sample_sort(changes, count), 0.5) : 1;
    free(changes);
    return median;
}

comparison comparison_make(const results *old_run, const results *new_run, comparison_rules rules) {
    comparison compared = {.old_run = old_run,
                           .new_run = new_run,
                           .rules = rules,
                           .same_cpu = strcmp(old_run->cpu_model, new_run->cpu_model) == 0,
                           .drift = DRIFT_NONE,
                           .rows = memory_allocate(old_run->row_count + new_run->row_count, sizeof(compared_row))};
    pair_rows(&compared);
    if (compared.same_cpu && rules.cancel_drift)
        compared.drift = drift_measure(old_run, new_run, median_change(&compared));
    expect_digests(&compared);
    judge_rows(&compared);
    return compared;
}

void comparison_free(comparison *compared) {
    free(compared->rows);
    *compared = (comparison){0};
}

size_t comparison_count(const comparison *compared, verdict judged) {
    size_t count = 0;
    for (size_t index = 0; index < compared->row_count; index++)
        count += compared->rows[index].verdict == judged;
    return count;
}

bool compared_row_is_too_wide(const compared_row *row, comparison_rules rules) {
    return verdicts[row->verdict].seems_within_limit && row->change.high > comparison_limit(rules);
}

bool compared_row_is_judged(const compared_row *row, comparison_rules rules) {
    if (row->verdict == VERDICT_REGRESSION || row->verdict == VERDICT_TOO_SLOW) return true;
    return verdicts[row->verdict].seems_within_limit && !compared_row_is_too_wide(row, rules);
}

/* The smallest slowdown that would fail this row. A slowdown moves the whole interval, so it must lift the lower end by
 * that end's distance from the estimate, and it must also pass the limit. */
static double detectable_slowdown(const comparison *compared, const compared_row *row) {
    if (!compared->same_cpu || row->change.low == 0) return HUGE_VAL;
    const double margin = row->change.ratio / row->change.low - 1;
    return compared->rules.min_speedup > 0 ? margin : fmax(margin, compared->rules.fail_above);
}

comparison_power comparison_measure_power(const comparison *compared) {
    comparison_power power = {.typical_slowdown = HUGE_VAL, .worst_slowdown = HUGE_VAL};
    double *slowdowns = memory_allocate(compared->row_count, sizeof *slowdowns);
    for (const compared_row *row = compared->rows; row < compared->rows + compared->row_count; row++) {
        power.checked_digests += row->expected_digest != NULL;
        if (!is_gated(row, compared->rules)) continue;
        slowdowns[power.timed_rows++] = detectable_slowdown(compared, row);
        power.judged_rows += compared_row_is_judged(row, compared->rules);
    }
    if (power.timed_rows > 0) {
        const sample sorted = sample_sort(slowdowns, power.timed_rows);
        power.typical_slowdown = sample_quantile(sorted, 0.5);
        power.worst_slowdown = sample_quantile(sorted, 1);
    }
    free(slowdowns);
    return power;
}

exit_code comparison_outcome(const comparison *compared) {
    for (size_t index = 0; index < compared->row_count; index++)
        if (verdicts[compared->rows[index].verdict].fails) return EXIT_CHECK_FAILED;
    const comparison_power power = comparison_measure_power(compared);
    if (compared->rules.digests_only) return power.checked_digests > 0 ? EXIT_OK : EXIT_INCONCLUSIVE;
    const bool in_doubt = power.judged_rows == 0 || comparison_count(compared, VERDICT_INCONCLUSIVE) > 0 ||
                          (compared->rules.strict && power.judged_rows < power.timed_rows);
    return in_doubt ? EXIT_INCONCLUSIVE : EXIT_OK;
}
