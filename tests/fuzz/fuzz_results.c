/* Any bytes are either refused with a message, or give results that can be compared and printed. A form feed parts an
 * old file from a new one. */
#include "fuzz.h"

#include "results/comparison.h"

#include <math.h>
#include <string.h>

static void require_well_formed(const results *run) {
    for (const result_row *row = run->rows; row < run->rows + run->row_count; row++) {
        REQUIRE(results_find(run, row) == row);
        REQUIRE(row->error || row->repetitions > 0);
        for (size_t index = 0; index < row->repetitions; index++)
            REQUIRE(isfinite(row->times[index]) && row->times[index] > 0 && row->times[index] >= row->times[0]);
    }
}

static bool read_text(const uint8_t *text, size_t size, results *out) {
    failure why = {""};
    json_object *root = json_read_text((const char *)text, size, &why);
    const bool read = root && results_from_json(root, out, &why);
    json_object_put(root);
    REQUIRE(read || why.text[0]);
    if (read) require_well_formed(out);
    return read;
}

/* The caller frees it. */
static char *printed(comparison_printer *print, const comparison *compared) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    REQUIRE(stream);
    print(stream, compared);
    fclose(stream);
    for (size_t at = 0; at < size; at++)
        REQUIRE((uint8_t)text[at] >= ' ' || text[at] == '\n');
    return text;
}

static size_t count_table_lines(const char *markdown) {
    size_t count = 0;
    for (; (markdown = strstr(markdown, "\n|")) != NULL; markdown++)
        count++;
    return count;
}

static void require_printable(const comparison *compared) {
    free(printed(comparison_print_text, compared));

    char *markdown = printed(comparison_print_markdown, compared);
    REQUIRE(count_table_lines(markdown) == 2 + compared->row_count);
    free(markdown);

    failure why;
    char *json = printed(comparison_print_json, compared);
    json_object *root = json_read_text(json, strlen(json), &why);
    REQUIRE(root && json_object_array_length(json_member(root, "rows", json_type_array)) == compared->row_count);
    json_object_put(root);
    free(json);
}

static void compare_by(const results *old_run, const results *new_run, comparison_rules rules) {
    comparison compared = comparison_make(old_run, new_run, rules);
    for (const compared_row *row = compared.rows; row < compared.rows + compared.row_count; row++) {
        if (row->timed) REQUIRE(row->change.low <= row->change.ratio && row->change.ratio <= row->change.high);
        if (old_run == new_run)
            REQUIRE(row->verdict != VERDICT_FASTER && row->verdict != VERDICT_REGRESSION &&
                    row->verdict != VERDICT_MISSING);
    }
    if (rules.strict && comparison_outcome(&compared) == EXIT_OK)
        REQUIRE(comparison_measure_power(&compared).judged_rows > 0);
    require_printable(&compared);
    comparison_free(&compared);
}

static bool has_target(const result_row *row, const void *target) { return strcmp(row->target, target) == 0; }

/* Whole runs, and then the target of the first old row against that of the last new one. */
static void compare(const results *old_run, const results *new_run) {
    compare_by(old_run, new_run, (comparison_rules){.fail_above = 0, .cancel_drift = true});
    const comparison_rules rules = {.min_speedup = 1.5,
                                    .strict = true,
                                    .old_target = old_run->rows[0].target,
                                    .new_target = new_run->rows[new_run->row_count - 1].target};
    results old_rows = results_select(old_run, has_target, rules.old_target);
    results new_rows = results_select(new_run, has_target, rules.new_target);
    compare_by(&old_rows, &new_rows, rules);
    results_free(&old_rows);
    results_free(&new_rows);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *gap = memchr(data, '\f', size);
    const size_t old_size = gap ? (size_t)(gap - data) : size;
    results old_run = {0}, new_run = {0};
    if (read_text(data, old_size, &old_run)) {
        if (!gap)
            compare(&old_run, &old_run);
        else if (read_text(gap + 1, size - old_size - 1, &new_run))
            compare(&old_run, &new_run);
    }
    results_free(&old_run);
    results_free(&new_run);
    return 0;
}
