#include "commands/commands.h"

#include "pages/page.h"
#include "results/inputs.h"
#include "results/results.h"

#include <math.h>
#include <string.h>

#define REPORT_MAX_FILES 64

static void copy_number(json_object *to, const char *name, const json_object *from, const char *key) {
    double value = NAN;
    json_number(from, key, &value);
    json_add_number(to, name, value);
}

/* Google Benchmark writes counters among its own fields. "baseline" is a mark for compare, not a figure. */
static bool is_counter(const char *key) {
    static const char *const own[] = {"family_index",     "per_family_instance_index",
                                      "repetitions",      "repetition_index",
                                      "threads",          "iterations",
                                      "real_time",        "cpu_time",
                                      "items_per_second", "bytes_per_second",
                                      "baseline"};
    for (size_t index = 0; index < COUNT_OF(own); index++)
        if (strcmp(key, own[index]) == 0) return false;
    return true;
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

/* The types Row and Run in report/model.js describe what these two write. */
static void add_row(json_object *json, const result_row *row) {
    json_add_text(json, "name", row->name);
    json_add_text(json, "function", row->function);
    json_add_text(json, "target", row->target);
    json_add_text(json, "scene", row->scene);
    json_add_count(json, "count", row->count);
    json_add_text(json, "error", row->error);
    json_add_text(json, "digest", row->digest);
    json_add_count(json, "repetitions", row->repetitions);
    json_add_number(json, "nanoseconds", row->error ? NAN : row->times[(row->repetitions - 1) / 2]);
    json_object *typical = row->error ? NULL : row->typical;
    copy_number(json, "itemsPerSecond", typical, "items_per_second");
    copy_number(json, "bytesPerSecond", typical, "bytes_per_second");
    json_object *counters = json_add_object(json, "counters");
    if (typical) add_counters(counters, typical);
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

static const char *without_folders(const char *path) {
    for (const char *at = path; *at; at++)
        if (*at == '/' || *at == '\\') path = at + 1;
    return path;
}

static void add_run(json_object *json, const results *run, const char *path) {
    json_add_text(json, "file", without_folders(path));
    json_add_text(json, "cpu", run->cpu_model);
    json_add_text(json, "commit", run->commit);
    json_add_text(json, "targets", run->targets);
    json_add_text(json, "version", json_text(run->context, "carom_version", "unknown"));
    json_add_text(json, "compiler", run->compiler);
    json_add_text(json, "flags", run->flags);
    json_add_text(json, "date", json_text(run->context, "date", ""));
    add_caches(json_add_array(json, "caches"), json_member(run->context, "caches", json_type_array));
    json_object *rows = json_add_array(json, "rows");
    for (size_t index = 0; index < run->row_count; index++)
        add_row(json_append_object(rows), &run->rows[index]);
}

static bool add_file(json_object *runs, const char *path, failure *why) {
    results run;
    if (!results_read(path, &run, why)) return false;
    add_run(json_append_object(runs), &run, path);
    results_free(&run);
    return true;
}

int report_command(int argc, char **argv) {
    const char *path = "report.html";
    const option options[] = {page_output_option(&path, "the page to write (default report.html; - is stdout)")};
    const command_syntax syntax = {
        .operands = "RESULT.json...",
        .description = "Draws the results of one machine, or of up to 64, as one web page that works offline.\n"
                       "Write a result file with: carom-bench run --full --benchmark_out=RESULT.json\n",
        .options = options,
        .option_count = COUNT_OF(options),
        .min_operands = 1,
        .max_operands = REPORT_MAX_FILES};
    int code = EXIT_OK;
    if (!arguments_parse(&syntax, &argc, argv, &code)) return code;

    failure why;
    json_object *runs = json_object_new_array();
    bool read = inputs_are_spared(argv + 1, argc - 1, path, &why);
    for (int index = 1; read && index < argc; index++)
        read = add_file(runs, argv[index], &why);
    code = read ? page_write(&report_page, runs, path) : failure_report(&why);
    json_object_put(runs);
    return code;
}
