#include "results/comparison.h"

#include "common/memory.h"

#include <math.h>
#include <string.h>

/* Repetitions are grouped only while this many groups remain: enough for the rank test to forgive a few bad ones. */
#define LEAST_GROUPS 16

/* The calibration loops disagree when one run shared its core more than the other. Kernels then change by up to about
 * this further power of the loops' ratio (seen on AMD Zen 5: 13 % between the loops, up to 55 % in a kernel). */
#define SHARED_CORE_POWER 3

const result_row *compared_row_either(const compared_row *row) { return row->new_row ? row->new_row : row->old_row; }

static bool has_times(const result_row *row) { return row && !row->error; }

static double median_time(const result_row *row) {
    return has_times(row) ? sample_median((sample){row->times, row->repetitions}) : NAN;
}

/* Both sides get groups of the same size, since the fastest of a larger group tends to be faster. */
static void estimate_change(compared_row *row, double risk) {
    const size_t old_count = row->old_row->repetitions, new_count = row->new_row->repetitions;
    const size_t fewest = old_count < new_count ? old_count : new_count;
    const size_t group_size = fewest < LEAST_GROUPS ? 1 : fewest / LEAST_GROUPS;
    double *room = memory_allocate(old_count + new_count, sizeof *room);
    const sample before = fastest_of_groups(row->old_row->times_as_run, old_count, group_size, room);
    const sample after = fastest_of_groups(row->new_row->times_as_run, new_count, group_size, room + old_count);
    row->old_time = sample_median(before);
    row->new_time = sample_median(after);
    row->change = estimate_ratio(before, after, risk);
    free(room);
}

static void note_drift(comparison *compared, compared_row calibration) {
    estimate_change(&calibration, COMPARISON_RISK);
    const ratio_estimate own = calibration.change;
    const bool bounded = own.low > 0;
    const drift seen = {own.ratio, own.ratio, bounded ? own.low : own.ratio, bounded ? own.high : own.ratio};
    const drift known = compared->calibrated ? compared->drift : seen;
    compared->drift = (drift){fmin(known.least, seen.least), fmax(known.most, seen.most), fmin(known.low, seen.low),
                              fmax(known.high, seen.high)};
    compared->calibrated = true;
}

/* Nothing says which calibration loop a row resembles, so it gets the drift that leaves it the least change. */
static ratio_estimate without_drift(ratio_estimate raw, drift machine) {
    const double doubt = pow(machine.most / machine.least, SHARED_CORE_POWER);
    return (ratio_estimate){raw.ratio / fmin(fmax(raw.ratio, machine.least), machine.most),
                            raw.low / machine.high / doubt, raw.high / machine.low * doubt};
}

/* Walks both sorted lists together. */
static void pair_rows(comparison *compared) {
    const result_row *old_row = compared->old_run->rows, *old_end = old_row + compared->old_run->row_count;
    const result_row *new_row = compared->new_run->rows, *new_end = new_row + compared->new_run->row_count;
    while (old_row < old_end || new_row < new_end) {
        const int order = old_row == old_end ? 1 : new_row == new_end ? -1 : result_row_order(old_row, new_row);
        compared_row row = {.old_row = order <= 0 ? old_row++ : NULL, .new_row = order >= 0 ? new_row++ : NULL};
        row.timed = has_times(row.old_row) && has_times(row.new_row);
        row.old_time = median_time(row.old_row);
        row.new_time = median_time(row.new_row);
        if (!result_is_calibration(compared_row_either(&row)))
            compared->rows[compared->row_count++] = row;
        else if (row.timed && compared->same_cpu && compared->rules.cancel_drift)
            note_drift(compared, row);
    }
}

static const char *digest_of(const result_row *row) { return row && row->digest[0] ? row->digest : NULL; }

/* A row is held to its own old digest, or else to that of any old row that did the same work: so neon on one machine
 * is checked against avx2 on another. */
static void expect_digests(compared_row *rows, size_t count) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        const result_row *work = compared_row_either(&rows[first]);
        const char *any = NULL;
        for (; end < count && result_work_order(work, compared_row_either(&rows[end])) == 0; end++)
            any = any ? any : digest_of(rows[end].old_row);
        for (compared_row *row = rows + first; row < rows + end; row++) {
            const char *own = digest_of(row->old_row);
            if (digest_of(row->new_row)) row->expected_digest = own ? own : any;
        }
    }
}

static verdict judge_absence(const comparison *compared, const char *target) {
    const bool target_gone =
        results_has_target(compared->old_run, target) && !results_has_target(compared->new_run, target);
    return target_gone && !compared->same_cpu ? VERDICT_SKIPPED : VERDICT_MISSING;
}

static verdict judge_speed(ratio_estimate change, double fail_above) {
    if (change.low == 0) return VERDICT_TOO_FEW_REPETITIONS;
    if (change.high < 1) return VERDICT_FASTER;
    if (change.low <= 1) return VERDICT_NO_CLEAR_CHANGE;
    return change.ratio > 1 + fail_above ? VERDICT_REGRESSION : VERDICT_SLOWER;
}

static verdict judge(const comparison *compared, const compared_row *row) {
    if (!row->new_row) return judge_absence(compared, compared_row_either(row)->target);
    if (row->new_row->error) return VERDICT_ERROR;
    if (row->new_row->digest_varies ||
        (row->expected_digest && strcmp(row->expected_digest, row->new_row->digest) != 0))
        return VERDICT_DIFFERENT_DIGEST;
    if (!row->timed) return VERDICT_NEW;
    return compared->same_cpu ? judge_speed(row->change, compared->rules.fail_above) : VERDICT_OTHER_CPU;
}

static void judge_rows(comparison *compared) {
    size_t timed = 0;
    for (size_t index = 0; index < compared->row_count; index++)
        timed += compared->rows[index].timed;
    const double risk = COMPARISON_RISK / (double)(timed > 0 ? timed : 1);
    compared->repetitions_needed = repetitions_needed(risk);

    for (compared_row *row = compared->rows; row < compared->rows + compared->row_count; row++) {
        if (row->timed) {
            estimate_change(row, risk);
            row->change = without_drift(row->change, compared->drift);
        }
        row->verdict = judge(compared, row);
    }
}

comparison comparison_make(const results *old_run, const results *new_run, comparison_rules rules) {
    comparison compared = {.old_run = old_run,
                           .new_run = new_run,
                           .rules = rules,
                           .same_cpu = strcmp(old_run->cpu_model, new_run->cpu_model) == 0,
                           .drift = {1, 1, 1, 1},
                           .rows = memory_allocate(old_run->row_count + new_run->row_count, sizeof(compared_row))};
    pair_rows(&compared);
    expect_digests(compared.rows, compared.row_count);
    judge_rows(&compared);
    return compared;
}

void comparison_free(comparison *compared) {
    free(compared->rows);
    *compared = (comparison){0};
}

bool verdict_fails(verdict judged) {
    return judged == VERDICT_REGRESSION || judged == VERDICT_MISSING || judged == VERDICT_ERROR ||
           judged == VERDICT_DIFFERENT_DIGEST;
}

size_t comparison_count(const comparison *compared, verdict judged) {
    size_t count = 0;
    for (size_t index = 0; index < compared->row_count; index++)
        count += compared->rows[index].verdict == judged;
    return count;
}

bool comparison_passes(const comparison *compared) {
    for (size_t index = 0; index < compared->row_count; index++)
        if (verdict_fails(compared->rows[index].verdict)) return false;
    return true;
}
