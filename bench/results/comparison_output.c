#include "results/comparison_output.h"

#include "results/text.h"

#include <math.h>
#include <string.h>

/* The version of --format json. Fields are added without changing it. */
#define COMPARISON_JSON_FORMAT 1

/* A longer name pushes its own line out, not the whole table. */
#define WIDEST_NAME_COLUMN 72

/* Calibration loops further apart than this widen the intervals enough to be worth a warning. */
#define DISTURBED_RATIO 1.05

static const struct {
    const char *key, *words;
} verdict_names[VERDICT_COUNT] = {
    [VERDICT_NO_CLEAR_CHANGE] = {"no_clear_change", "no clear change"},
    [VERDICT_FASTER] = {"faster", "faster"},
    [VERDICT_SLOWER] = {"slower", "slower"},
    [VERDICT_REGRESSION] = {"regression", "slower: regression"},
    [VERDICT_TOO_FEW_REPETITIONS] = {"too_few_repetitions", "too few repetitions"},
    [VERDICT_OTHER_CPU] = {"other_cpu", "not judged"},
    [VERDICT_NEW] = {"new", "new"},
    [VERDICT_SKIPPED] = {"skipped", "skipped"},
    [VERDICT_MISSING] = {"missing", "missing"},
    [VERDICT_ERROR] = {"error", "error"},
    [VERDICT_DIFFERENT_DIGEST] = {"different_digest", "different digest"},
};

/* A row as people read it. Only name and error come from a file. */
typedef struct row_words {
    const char *name, *error;
    char old_time[32], new_time[32], change[48], interval[96], verdict[96];
} row_words;

static void format_time(char *text, size_t size, double time) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    for (; time >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        time /= 1000;
    if (isnan(time))
        snprintf(text, size, "-");
    else
        snprintf(text, size, "%.*f %s", time < 9.995 ? 2 : time < 99.95 ? 1 : 0, time, units[unit]);
}

static double percent(double ratio) { return (ratio - 1) * 100; }

static bool has_interval(const compared_row *row) { return row->timed && row->change.low > 0; }

static row_words describe_row(const compared_row *row) {
    const result_row *either = compared_row_either(row);
    const char *judged = verdict_names[row->verdict].words;
    row_words words = {.name = either->name, .error = row->verdict == VERDICT_ERROR ? either->error : NULL};
    format_time(words.old_time, sizeof words.old_time, row->old_time);
    format_time(words.new_time, sizeof words.new_time, row->new_time);
    if (row->timed) snprintf(words.change, sizeof words.change, "%+.1f%%", percent(row->change.ratio));
    if (has_interval(row))
        snprintf(words.interval, sizeof words.interval, "%+.1f%% to %+.1f%%", percent(row->change.low),
                 percent(row->change.high));
    if (row->verdict != VERDICT_DIFFERENT_DIGEST)
        snprintf(words.verdict, sizeof words.verdict, "%s%s", judged, row->measured_again ? " (measured again)" : "");
    else if (either->digest_varies)
        snprintf(words.verdict, sizeof words.verdict, "%s between repetitions", judged);
    else
        snprintf(words.verdict, sizeof words.verdict, "%s: %s, was %s", judged, either->digest, row->expected_digest);
    return words;
}

static size_t count_checked_digests(const comparison *compared) {
    size_t count = 0;
    for (size_t index = 0; index < compared->row_count; index++)
        count += compared->rows[index].expected_digest != NULL;
    return count;
}

/* What the reader must know to trust the table, one sentence a line. */
static void print_notes(FILE *stream, const comparison *compared, const char *bullet) {
    fprintf(stream, "%sChanges are in time. A row fails if it is clearly slower, and by more than %g%%.\n", bullet,
            compared->rules.fail_above * 100);
    fprintf(stream, "%sThe intervals hold for all rows together with %g%% confidence.\n", bullet,
            100 - COMPARISON_RISK * 100);
    fprintf(stream, "%sDigests checked: %zu.\n", bullet, count_checked_digests(compared));
    if (!compared->same_cpu)
        fprintf(stream, "%sThe CPU models differ, so there is no speed verdict.\n", bullet);
    else if (compared->calibrated)
        fprintf(stream,
                "%sThe calibration loops changed by %+.1f%% to %+.1f%%; that drift is taken out of every row.\n",
                bullet, percent(compared->drift.least), percent(compared->drift.most));
    else if (compared->rules.cancel_drift)
        fprintf(stream, "%sA run has no calibration row, so machine drift is not cancelled.\n", bullet);
    if (compared->drift.most > DISTURBED_RATIO * compared->drift.least)
        fprintf(stream, "%sA neighbour disturbed one run, which can hide a change. Run both again, or use ab.\n",
                bullet);
    if (comparison_count(compared, VERDICT_SKIPPED) > 0)
        fprintf(stream, "%sSkipped rows are for targets that the new run's CPU lacks.\n", bullet);
    if (comparison_count(compared, VERDICT_TOO_FEW_REPETITIONS) > 0)
        fprintf(stream, "%sToo few repetitions for a speed verdict: this many rows need at least %zu a side.\n", bullet,
                compared->repetitions_needed);
}

/* Such as "Failed: 1 missing, 11 no clear change", the gravest first. */
static void print_summary(FILE *stream, const comparison *compared) {
    const char *separator = ": ";
    fputs(comparison_passes(compared) ? "Passed" : "Failed", stream);
    for (int judged = VERDICT_COUNT - 1; judged >= 0; judged--) {
        const size_t count = comparison_count(compared, (verdict)judged);
        if (count == 0) continue;
        if (judged == VERDICT_REGRESSION)
            fprintf(stream, "%s%zu regressed", separator, count);
        else
            fprintf(stream, "%s%zu %s", separator, count, verdict_names[judged].words);
        separator = ", ";
    }
    fputc('\n', stream);
}

static void print_text_line(FILE *stream, const row_words *words, size_t name_column, bool fails) {
    const size_t width = text_width(words->name);
    fprintf(stream, "%s%*s  %8s  %8s  %8s  %-18s  %s%s%s%s\n", words->name,
            (int)(width < name_column ? name_column - width : 0), "", words->old_time, words->new_time, words->change,
            words->interval, fails ? "FAIL " : "", words->verdict, words->error ? ": " : "",
            words->error ? words->error : "");
}

void comparison_print_text(FILE *stream, const comparison *compared) {
    static const row_words heading = {"row", NULL, "old", "new", "change", "interval", "verdict"};
    size_t name_column = strlen(heading.name);
    for (size_t index = 0; index < compared->row_count; index++) {
        const size_t width = text_width(compared_row_either(&compared->rows[index])->name);
        if (width > name_column && width <= WIDEST_NAME_COLUMN) name_column = width;
    }
    fprintf(stream, "old: commit %s on %s\n", compared->old_run->commit, compared->old_run->cpu_model);
    fprintf(stream, "new: commit %s on %s\n\n", compared->new_run->commit, compared->new_run->cpu_model);
    print_text_line(stream, &heading, name_column, false);
    for (size_t index = 0; index < compared->row_count; index++) {
        const row_words words = describe_row(&compared->rows[index]);
        print_text_line(stream, &words, name_column, verdict_fails(compared->rows[index].verdict));
    }
    fputc('\n', stream);
    print_notes(stream, compared, "");
    print_summary(stream, compared);
}

static void print_markdown_run(FILE *stream, const char *side, const results *run) {
    fprintf(stream, "- %s: commit ", side);
    text_write_code_span(stream, run->commit, false);
    fputs(" on ", stream);
    text_write_code_span(stream, run->cpu_model, false);
    fputc('\n', stream);
}

/* The rows that fail, or the others. */
static void print_markdown_rows(FILE *stream, const comparison *compared, bool failing) {
    const char *emphasis = failing ? "**" : "";
    for (size_t index = 0; index < compared->row_count; index++) {
        if (verdict_fails(compared->rows[index].verdict) != failing) continue;
        const row_words words = describe_row(&compared->rows[index]);
        fputs("| ", stream);
        text_write_code_span(stream, words.name, true);
        fprintf(stream, " | %s | %s | %s | %s | %s%s%s ", words.old_time, words.new_time, words.change, words.interval,
                emphasis, words.verdict, emphasis);
        if (words.error) text_write_code_span(stream, words.error, true);
        fputs("|\n", stream);
    }
}

void comparison_print_markdown(FILE *stream, const comparison *compared) {
    fputs("### ", stream);
    print_summary(stream, compared);
    fputc('\n', stream);
    print_markdown_run(stream, "Old", compared->old_run);
    print_markdown_run(stream, "New", compared->new_run);
    print_notes(stream, compared, "- ");
    fputs("\n| row | old | new | change | interval | verdict |\n| --- | ---: | ---: | ---: | --- | --- |\n", stream);
    print_markdown_rows(stream, compared, true);
    print_markdown_rows(stream, compared, false);
}

static void add_run(json_object *json, const results *run) {
    json_add_text(json, "commit", run->commit);
    json_add_text(json, "cpu_model", run->cpu_model);
}

static void add_row(json_object *json, const compared_row *row) {
    const result_row *new_row = row->new_row;
    json_add_text(json, "name", compared_row_either(row)->name);
    json_add_text(json, "verdict", verdict_names[row->verdict].key);
    json_object_object_add(json, "fails", json_object_new_boolean(verdict_fails(row->verdict)));
    json_add_number(json, "old_ns", row->old_time);
    json_add_number(json, "new_ns", row->new_time);
    json_add_count(json, "old_repetitions", row->old_row ? row->old_row->repetitions : 0);
    json_add_count(json, "new_repetitions", new_row ? new_row->repetitions : 0);
    json_add_number(json, "change", row->timed ? row->change.ratio - 1 : NAN);
    json_add_number(json, "change_low", has_interval(row) ? row->change.low - 1 : NAN);
    json_add_number(json, "change_high", has_interval(row) ? row->change.high - 1 : NAN);
    json_add_text(json, "old_digest", row->expected_digest);
    json_add_text(json, "new_digest", new_row && new_row->digest[0] ? new_row->digest : NULL);
    json_add_text(json, "error", new_row ? new_row->error : NULL);
    json_object_object_add(json, "measured_again", json_object_new_boolean(row->measured_again));
}

void comparison_print_json(FILE *stream, const comparison *compared) {
    json_object *json = json_object_new_object();
    json_add_count(json, "format", COMPARISON_JSON_FORMAT);
    json_object_object_add(json, "passed", json_object_new_boolean(comparison_passes(compared)));
    add_run(json_add_object(json, "old"), compared->old_run);
    add_run(json_add_object(json, "new"), compared->new_run);
    json_object_object_add(json, "same_cpu", json_object_new_boolean(compared->same_cpu));
    json_add_number(json, "fail_above", compared->rules.fail_above);
    json_add_number(json, "confidence", 1 - COMPARISON_RISK);
    json_add_number(json, "drift_low", compared->calibrated ? compared->drift.least - 1 : NAN);
    json_add_number(json, "drift_high", compared->calibrated ? compared->drift.most - 1 : NAN);
    json_add_count(json, "repetitions_needed", compared->repetitions_needed);
    json_object *rows = json_add_array(json, "rows");
    for (size_t index = 0; index < compared->row_count; index++)
        add_row(json_append_object(rows), &compared->rows[index]);
    json_print(stream, json);
    json_object_put(json);
}
