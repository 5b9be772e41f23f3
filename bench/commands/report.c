#include "commands/commands.h"

#include "common/arguments.h"
#include "common/output.h"
#include "common/progress.h"
#include "common/text.h"
#include "pages/page.h"
#include "results/results.h"

#include <limits.h>
#include <math.h>
#include <string.h>

/* A page at either limit takes a browser a few seconds to open. */
enum { REPORT_MAX_FILES = 1000, REPORT_MAX_ROWS = 1000000 };

/* What the page gets; unpackRuns in report/model.js reads it. A row's texts seldom change from run to run, so each
 * distinct set of them is written once, and a row holds its index. */
typedef struct report {
    json_object *runs, *texts;
    json_object *text_indices; /* by the JSON of an item of texts */
    size_t row_count;
} report;

/* Google Benchmark writes counters among its own fields. "baseline" is a mark for compare, not a figure. */
static bool is_counter(const char *key) {
    return !list_has("family_index,per_family_instance_index,repetitions,repetition_index,threads,iterations,real_time,"
                     "cpu_time,items_per_second,bytes_per_second,baseline",
                     key);
}

static void add_counters(json_object *counters, json_object *entry) {
    const struct json_object_iterator end = json_object_iter_end(entry);
    for (struct json_object_iterator at = json_object_iter_begin(entry); !json_object_iter_equal(&at, &end);
         json_object_iter_next(&at)) {
        const char *key = json_object_iter_peek_name(&at);
        double value = 0;
        if (is_counter(key) && json_number(entry, key, &value)) json_add_number(counters, key, value);
    }
}

static json_object *text_index(report *data, const result_row *row) {
    const char *setting = strstr(json_text(row->typical, "label", ""), "setting=");
    json_object *texts = json_object_new_object(), *index = NULL;
    json_add_text(texts, "name", row->name);
    json_add_text(texts, "function", row->function);
    json_add_text(texts, "target", row->target);
    json_add_text(texts, "scene", row->scene);
    json_add_count(texts, "count", row->count);
    json_add_text(texts, "error", row->error);
    json_add_text(texts, "digest", row->digest);
    json_add_text(texts, "setting", setting ? setting + strlen("setting=") : "");
    const char *key = json_object_to_json_string(texts);
    if (!json_object_object_get_ex(data->text_indices, key, &index)) {
        index = json_object_new_uint64(json_object_array_length(data->texts));
        json_object_object_add(data->text_indices, key, index);
        json_object_array_add(data->texts, json_object_get(texts));
    }
    json_object_put(texts);
    return json_object_get(index);
}

static void add_row(report *data, json_object *rows, const result_row *row) {
    json_object *json = json_object_new_array(), *typical = row->error ? NULL : row->typical;
    double items = NAN, bytes = NAN;
    json_number(typical, "items_per_second", &items);
    json_number(typical, "bytes_per_second", &bytes);
    const double figures[] = {(double)row->repetitions, typical ? row->times[(row->repetitions - 1) / 2] : NAN,
                              typical ? row->times[0] : NAN, items, bytes};
    json_object_array_add(json, text_index(data, row));
    for (size_t index = 0; index < COUNT_OF(figures); index++)
        json_append_number(json, figures[index]);
    json_object *counters = json_append_object(json);
    if (typical) add_counters(counters, typical);
    json_object_array_add(rows, json);
}

static void add_caches(json_object *caches, const json_object *listed) {
    for (size_t index = 0; listed && index < json_object_array_length(listed); index++) {
        json_object *cache = json_object_array_get_idx(listed, index);
        double level = 0, bytes = 0;
        if (!json_number(cache, "level", &level) || !json_number(cache, "size", &bytes) || bytes <= 0 ||
            strcmp(json_text(cache, "type", ""), "Instruction") == 0)
            continue;
        json_object *json = json_append_object(caches);
        json_add_number(json, "level", level);
        json_add_number(json, "bytes", bytes);
    }
}

static void add_run(report *data, json_object *json, const results *run, const char *path) {
    json_add_text(json, "file", without_folders(path));
    json_add_text(json, "cpu", run->cpu_model);
    json_add_text(json, "commit", run->commit);
    json_add_text(json, "targets", run->targets);
    json_add_text(json, "version", json_text(run->context, "carom_version", "unknown"));
    json_add_text(json, "compiler", run->compiler);
    json_add_text(json, "flags", run->flags);
    json_add_text(json, "date", json_text(run->context, "date", ""));
    json_add_text(json, "missingPeers", json_text(run->context, "missing_peers", ""));
    add_caches(json_add_array(json, "caches"), json_member(run->context, "caches", json_type_array));
    json_object *rows = json_add_array(json, "rows");
    for (size_t index = 0; index < run->row_count; index++)
        add_row(data, rows, &run->rows[index]);
}

static bool add_file(report *data, const char *path, failure *why) {
    results run;
    if (!results_read(path, &run, why)) return false;
    json_object *json = json_object_new_object();
    add_run(data, json, &run, path);
    json_append_as_text(data->runs, json);
    data->row_count += run.row_count;
    results_free(&run);
    return data->row_count <= REPORT_MAX_ROWS ||
           FAIL(why, "%s takes the report past its limit of %d rows; give fewer files", path, REPORT_MAX_ROWS);
}

static bool add_files(report *data, char **paths, int count, failure *why) {
    if (count > REPORT_MAX_FILES)
        return FAIL(why, "%d files are past the report's limit of %d; give only the newest", count, REPORT_MAX_FILES);
    progress reading = progress_start(true);
    bool read = true;
    for (int index = 0; read && index < count; index++) {
        if (progress_is_due(&reading)) progress_report(&reading, (double)index / count, "");
        read = add_file(data, paths[index], why);
    }
    progress_clear(&reading);
    return read;
}

int report_command(int argc, char **argv) {
    const char *path = "report.html";
    const option options[] = {OUTPUT_OPTION(&path, "the page to write (default report.html; - is stdout)")};
    const command_syntax syntax = {
        .operands = "RESULT.json...",
        .description = "Draws result files as one web page that works offline, with the losses and slowdowns first.\n"
                       "It takes up to 1000 files, of any machines and commits, with a million rows in all.\n"
                       "Write a result file with: carom-bench run --full --benchmark_out=RESULT.json\n",
        .options = options,
        .option_count = COUNT_OF(options),
        .min_operands = 1,
        .max_operands = INT_MAX};
    const int file_count = arguments_parse(&syntax, argc, argv);

    failure why;
    json_object *json = json_object_new_object();
    report data = {json_add_array(json, "runs"), json_add_array(json, "texts"),
                   .text_indices = json_object_new_object()};
    const bool read =
        inputs_are_spared(argv + 1, file_count, path, &why) && add_files(&data, argv + 1, file_count, &why);
    const int code = read ? page_write(&report_page, json, path) : failure_report(&why);
    json_object_put(data.text_indices);
    json_object_put(json);
    return code;
}
