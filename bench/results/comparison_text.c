/* A comparison as people read it: in plain text or in Markdown. */
#include "results/comparison.h"

#include "common/text.h"

#include <math.h>
#include <string.h>

/* A longer name pushes its own line out, not the whole table. */
#define WIDEST_NAME_COLUMN 72

typedef enum text_style { STYLE_PLAIN, STYLE_MARKDOWN } text_style;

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

static bool shows_speedups(const comparison *compared) {
    return compared->rules.new_target || compared->rules.min_speedup > 0;
}

static const char *words_for(const comparison *compared, verdict judged) {
    return judged == VERDICT_NEW && compared->rules.new_target ? "without a baseline" : verdicts[judged].words;
}

static void describe_change(const comparison *compared, ratio_estimate change, row_words *words) {
    if (shows_speedups(compared)) {
        snprintf(words->change, sizeof words->change, "%.2fx", 1 / change.ratio);
        if (change.low > 0)
            snprintf(words->interval, sizeof words->interval, "%.2fx to %.2fx", 1 / change.high, 1 / change.low);
    } else {
        snprintf(words->change, sizeof words->change, "%+.1f%%", percent(change.ratio));
        if (change.low > 0)
            snprintf(words->interval, sizeof words->interval, "%+.1f%% to %+.1f%%", percent(change.low),
                     percent(change.high));
    }
}

static row_words describe_row(const comparison *compared, const compared_row *row) {
    const result_row *either = compared_row_either(row);
    const char *judged = words_for(compared, row->verdict);
    const char *caveat = compared_row_is_too_wide(row, compared->rules) ? ", but too wide to judge" : "";
    row_words words = {.name = either->name, .error = row->verdict == VERDICT_ERROR ? either->error : NULL};
    format_time(words.old_time, sizeof words.old_time, row->old_time);
    format_time(words.new_time, sizeof words.new_time, row->new_time);
    if (row->timed) describe_change(compared, row->change, &words);
    if (row->verdict != VERDICT_DIFFERENT_DIGEST)
        snprintf(words.verdict, sizeof words.verdict, "%s%s%s", judged, caveat,
                 row->measured_again ? " (measured again)" : "");
    else if (either->digest_varies)
        snprintf(words.verdict, sizeof words.verdict, "%s between repetitions", judged);
    else
        snprintf(words.verdict, sizeof words.verdict, "%s: %s, was %s", judged, either->digest, row->expected_digest);
    return words;
}

/* Text that came from a file or from the command line. */
static void print_quoted(FILE *stream, const char *text, text_style style) {
    style == STYLE_MARKDOWN ? text_write_code_span(stream, text, false) : (void)fputs(text, stream);
}

static void print_run(FILE *stream, const char *side, const results *run, const char *target, text_style style) {
    fputs(side, stream);
    if (target) print_quoted(stream, target, style);
    fputs(target ? " of commit " : "commit ", stream);
    print_quoted(stream, run->commit, style);
    fputs(" on ", stream);
    print_quoted(stream, run->cpu_model, style);
    fputc('\n', stream);
}

static const char *bullet_of(text_style style) { return style == STYLE_MARKDOWN ? "- " : ""; }

static void print_difference(FILE *stream, const char *what, const char *before, const char *after, text_style style) {
    if (strcmp(before, after) == 0) return;
    fprintf(stream, "%sThe %s differ: ", bullet_of(style), what);
    print_quoted(stream, *before ? before : "none", style);
    fputs(" in the old run, ", stream);
    print_quoted(stream, *after ? after : "none", style);
    fputs(" in the new.\n", stream);
}

static void print_machine_notes(FILE *stream, const comparison *compared, text_style style) {
    const char *bullet = bullet_of(style);
    print_difference(stream, "compilers", compared->old_run->compiler, compared->new_run->compiler, style);
    print_difference(stream, "flags", compared->old_run->flags, compared->new_run->flags, style);
    if (!compared->same_cpu)
        fprintf(
            stream,
            "%sThe CPU models differ, so there is no speed verdict. To compare only the answers, use --digests-only.\n",
            bullet);
    else if (compared->drift.calibrated)
        fprintf(stream, "%sThe calibration loop changed by %+.1f%%; that drift is taken out of every row.\n", bullet,
                percent(compared->drift.clock.ratio));
    else if (compared->rules.cancel_drift)
        fprintf(stream, "%sA run has no calibration row, so machine drift is not cancelled.\n", bullet);
    if (compared->drift.sharing != 1)
        fprintf(stream, "%sA neighbour shared the core all through the %s run. Repeat that run, or use ab.\n", bullet,
                compared->drift.sharing > 1 ? "new" : "old");
}

static bool lacks_an_interval(const compared_row *row) {
    return row->verdict == VERDICT_TOO_FEW_REPETITIONS ||
           (row->verdict == VERDICT_INCONCLUSIVE && row->change.low == 0);
}

/* What the reader must know to trust the table, one sentence a line. */
static void print_notes(FILE *stream, const comparison *compared, text_style style) {
    const char *bullet = bullet_of(style);
    if (compared->rules.digests_only) {
        fprintf(stream, "%sOnly digests are compared. A row is skipped unless both runs have one for it.\n", bullet);
        return;
    }
    if (compared->rules.min_speedup > 0)
        fprintf(stream, "%sA row fails if its speed-up is clearly below %gx.\n", bullet, compared->rules.min_speedup);
    else
        fprintf(stream, "%s%sA row fails if it is clearly slower, and by more than %g%%.\n", bullet,
                shows_speedups(compared) ? "" : "Changes are in time. ", compared->rules.fail_above * 100);
    fprintf(stream,
            "%sTimes are those of the fastest repetitions. The intervals hold for all rows together with %g%% "
            "confidence.\n",
            bullet, 100 - COMPARISON_RISK * 100);
    fprintf(stream, "%sDigests checked: %zu.\n", bullet, comparison_measure_power(compared).checked_digests);
    print_machine_notes(stream, compared, style);
    if (comparison_count(compared, VERDICT_BASELINE) > 0)
        fprintf(stream, "%sBaselines and peers are not carom's code, so their speed is not judged.\n", bullet);
    if (comparison_count(compared, VERDICT_SKIPPED) > 0)
        fprintf(stream, "%sSkipped rows are for targets that the new run's CPU lacks.\n", bullet);
    if (comparison_count(compared, VERDICT_INCONCLUSIVE) > 0)
        fprintf(stream, "%sInconclusive rows may be past the limit, but there is no proof. Measure them again.\n",
                bullet);
    size_t index = 0;
    while (index < compared->row_count && !lacks_an_interval(&compared->rows[index]))
        index++;
    if (index < compared->row_count)
        fprintf(stream, "%sToo few repetitions for a speed verdict: this many rows need at least %zu a side.\n", bullet,
                compared->repetitions_needed);
}

static const char *outcome_words(const comparison *compared) {
    const exit_code outcome = comparison_outcome(compared);
    if (outcome != EXIT_INCONCLUSIVE) return outcome == EXIT_OK ? "Passed" : "Failed";
    if (compared->rules.digests_only) return "No digest checked";
    return comparison_count(compared, VERDICT_INCONCLUSIVE) > 0 ? "Inconclusive" : "Speed not judged";
}

/* Such as "Failed: 1 missing, 11 no clear change", the gravest first. */
static void print_outcome(FILE *stream, const comparison *compared) {
    const char *separator = ": ";
    fputs(outcome_words(compared), stream);
    for (int judged = VERDICT_COUNT - 1; judged >= 0; judged--) {
        const size_t count = comparison_count(compared, (verdict)judged);
        if (count == 0) continue;
        fprintf(stream, "%s%zu %s", separator, count,
                judged == VERDICT_REGRESSION ? "regressed" : words_for(compared, (verdict)judged));
        separator = ", ";
    }
}

/* A percentage rounded up, so that the comparison never claims more than it could see. */
static double percent_rounded_up(double fraction) { return ceil(fraction * 1000 - 1e-6) / 10; }

static void print_power(FILE *stream, const comparison *compared) {
    const comparison_power power = comparison_measure_power(compared);
    if (compared->rules.digests_only) {
        fprintf(stream, "Digests checked: %zu.\n", power.checked_digests);
        return;
    }
    const char *kind = compared->rules.min_speedup > 0 ? "shortfall" : "slowdown";
    const double typical = percent_rounded_up(power.typical_slowdown), worst = percent_rounded_up(power.worst_slowdown);
    fprintf(stream, "Judged the speed of %zu of %zu %s; ", power.judged_rows, power.timed_rows,
            power.timed_rows == 1 ? "row" : "rows");
    if (isinf(typical))
        fprintf(stream, "no %s could have been caught%s.\n", kind, power.judged_rows > 0 ? " in most" : "");
    else if (isinf(worst))
        fprintf(stream,
                "the smallest %s that could have been caught is %g%% in the median row, and none in the noisiest.\n",
                kind, typical);
    else if (worst > typical)
        fprintf(stream,
                "the smallest %s that could have been caught is %g%% in the median row, and %g%% in the noisiest.\n",
                kind, typical, worst);
    else
        fprintf(stream, "the smallest %s that could have been caught is %g%%.\n", kind, fabs(worst));
}

static row_words headings_of(const comparison *compared) {
    static const row_words changes = {"row", NULL, "old", "new", "change", "interval", "verdict"};
    static const row_words speedups = {"row", NULL, "old", "new", "speed-up", "interval", "verdict"};
    return shows_speedups(compared) ? speedups : changes;
}

static void print_text_line(FILE *stream, const row_words *words, size_t name_column, bool fails) {
    const size_t width = text_width(words->name);
    fprintf(stream, "%s%*s  %8s  %8s  %8s  %-18s  %s%s%s%s\n", words->name,
            (int)(width < name_column ? name_column - width : 0), "", words->old_time, words->new_time, words->change,
            words->interval, fails ? "FAIL " : "", words->verdict, words->error ? ": " : "",
            words->error ? words->error : "");
}

void comparison_print_text(FILE *stream, const comparison *compared) {
    const row_words heading = headings_of(compared);
    size_t name_column = strlen(heading.name);
    for (size_t index = 0; index < compared->row_count; index++) {
        const size_t width = text_width(compared_row_either(&compared->rows[index])->name);
        if (width > name_column && width <= WIDEST_NAME_COLUMN) name_column = width;
    }
    print_run(stream, "old: ", compared->old_run, compared->rules.old_target, STYLE_PLAIN);
    print_run(stream, "new: ", compared->new_run, compared->rules.new_target, STYLE_PLAIN);
    fputc('\n', stream);
    print_text_line(stream, &heading, name_column, false);
    for (size_t index = 0; index < compared->row_count; index++) {
        const row_words words = describe_row(compared, &compared->rows[index]);
        print_text_line(stream, &words, name_column, verdicts[compared->rows[index].verdict].fails);
    }
    fputc('\n', stream);
    print_notes(stream, compared, STYLE_PLAIN);
    print_outcome(stream, compared);
    fputs(". ", stream);
    print_power(stream, compared);
}

/* The rows that fail or are inconclusive, or else the others. */
static void print_markdown_rows(FILE *stream, const comparison *compared, bool urgent) {
    const char *emphasis = urgent ? "**" : "";
    for (size_t index = 0; index < compared->row_count; index++) {
        const verdict judged = compared->rows[index].verdict;
        if ((verdicts[judged].fails || judged == VERDICT_INCONCLUSIVE) != urgent) continue;
        const row_words words = describe_row(compared, &compared->rows[index]);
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
    print_outcome(stream, compared);
    fputs("\n\n", stream);
    print_run(stream, "- Old: ", compared->old_run, compared->rules.old_target, STYLE_MARKDOWN);
    print_run(stream, "- New: ", compared->new_run, compared->rules.new_target, STYLE_MARKDOWN);
    print_notes(stream, compared, STYLE_MARKDOWN);
    fprintf(stream, "\n| row | old | new | %s | interval | verdict |\n| --- | ---: | ---: | ---: | --- | --- |\n",
            headings_of(compared).change);
    print_markdown_rows(stream, compared, true);
    print_markdown_rows(stream, compared, false);
    fputc('\n', stream);
    print_power(stream, compared);
}
