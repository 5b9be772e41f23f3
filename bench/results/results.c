#include "results/results.h"

#include "common/arguments.h"
#include "common/memory.h"

#include <ctype.h>
#include <string.h>

/* No real time is near either, and between them every ratio of two times is finite and positive. */
#define LEAST_NANOSECONDS 1e-9
#define MOST_NANOSECONDS 1e18

/* One item of the file's "benchmarks". */
typedef struct entry {
    json_object *json;
    const char *name, *error;
    double time;
    size_t position;
    bool aggregate; /* a median, which stands for its row if the repetitions themselves were left out */
} entry;

static bool read_context(json_object *root, results *run, failure *why) {
    run->context = json_member(root, "context", json_type_object);
    if (!run->context || !json_member(root, "benchmarks", json_type_array))
        return FAIL(why, "not a result file: it lacks \"context\" or \"benchmarks\"");
    const char *format = json_text(run->context, "carom_format", NULL);
    if (!format) return FAIL(why, "not written by carom-bench: its context has no \"carom_format\"");
    char *end = NULL;
    if (strtol(format, &end, 10) != RESULTS_FORMAT || *end)
        return FAIL(why, "result format \"%.20s\", but this carom-bench reads format %d", format, RESULTS_FORMAT);
    run->cpu_model = json_text(run->context, "cpu_model", "unknown");
    run->commit = json_text(run->context, "carom_commit", "unknown");
    run->compiler = json_text(run->context, "compiler", "unknown");
    run->flags = json_text(run->context, "flags", "");
    run->targets = json_text(run->context, "targets", "");
    return strlen(run->targets) <= RESULTS_MAX_NAME ||
           FAIL(why, "\"targets\" is past the limit of %d bytes", RESULTS_MAX_NAME);
}

static bool read_time(entry *item, failure *why) {
    static const struct {
        const char *name;
        double nanoseconds;
    } units[] = {{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
    const char *unit = json_text(item->json, "time_unit", "ns");
    size_t index = 0;
    while (index < COUNT_OF(units) && strcmp(unit, units[index].name) != 0)
        index++;
    if (index == COUNT_OF(units)) return FAIL(why, "%s has the unknown time_unit \"%.20s\"", item->name, unit);
    if (json_number(item->json, "real_time", &item->time)) item->time *= units[index].nanoseconds;
    if (item->time < LEAST_NANOSECONDS || item->time > MOST_NANOSECONDS)
        return FAIL(why, "%s has no real_time that is a positive number of a possible size", item->name);
    return true;
}

static bool read_entries(json_object *list, entry *entries, size_t *count, failure *why) {
    for (size_t index = 0; index < json_object_array_length(list); index++) {
        json_object *json = json_object_array_get_idx(list, index);
        entry item = {.json = json,
                      .position = index,
                      .name = json_text(json, "run_name", json_text(json, "name", "")),
                      .aggregate = strcmp(json_text(json, "run_type", ""), "aggregate") == 0};
        if (!*item.name) return FAIL(why, "item %zu of \"benchmarks\" has no name", index + 1);
        if (strlen(item.name) > RESULTS_MAX_NAME)
            return FAIL(why, "item %zu of \"benchmarks\" has a name past the limit of %d bytes", index + 1,
                        RESULTS_MAX_NAME);
        if (item.aggregate && strcmp(json_text(json, "aggregate_name", ""), "median") != 0) continue;
        if (json_object_get_boolean(json_member(json, "error_occurred", json_type_boolean)))
            item.error = json_text(json, "error_message", "no message");
        else if (!read_time(&item, why))
            return false;
        entries[(*count)++] = item;
    }
    return *count > 0 || FAIL(why, "it holds no rows; did the filter match nothing?");
}

/* By name; within a name the timed repetitions come first, in the file's order, then medians, then errors. */
static int entry_order(const void *first, const void *second) {
    const entry *a = first, *b = second;
    const int by_name = strcmp(a->name, b->name);
    if (by_name != 0) return by_name;
    if (!a->error != !b->error) return a->error ? 1 : -1;
    if (a->aggregate != b->aggregate) return a->aggregate ? 1 : -1;
    return (a->position > b->position) - (a->position < b->position);
}

static int time_order(const void *first, const void *second) {
    const entry *a = first, *b = second;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time) : entry_order(a, b);
}

static const char *cut_part(char **rest) {
    char *part = *rest;
    *rest += strcspn(part, "/");
    if (**rest) *(*rest)++ = '\0';
    return part;
}

/* Returns the end of what it used of storage. */
static char *split_name(result_row *row, char *storage) {
    const size_t size = strlen(row->name) + 1;
    char *rest = memcpy(storage, row->name, size);
    row->function = cut_part(&rest);
    row->target = cut_part(&rest);
    row->scene = cut_part(&rest);
    row->count = strtoull(cut_part(&rest), NULL, 10);
    return storage + size;
}

static void note_digest(result_row *row, json_object *json) {
    static const char prefix[] = "digest=";
    const char *label = strstr(json_text(json, "label", ""), prefix);
    if (!label) return;
    char digest[DIGEST_DIGITS + 1] = "";
    label += strlen(prefix);
    for (size_t at = 0; at < DIGEST_DIGITS && isxdigit((unsigned char)label[at]); at++)
        digest[at] = (char)tolower((unsigned char)label[at]);
    row->digest_varies |= row->digest[0] && strcmp(row->digest, digest) != 0;
    memcpy(row->digest, digest, sizeof digest);
}

/* From the entries of one name. times has room for count values. */
static result_row gather_row(entry *entries, size_t count, double *times) {
    result_row row = {.name = entries[0].name, .error = entries[count - 1].error, .times = times};
    for (size_t index = 0; index < count; index++) {
        if (entries[index].error || entries[index].aggregate != entries[0].aggregate) break;
        row.repetitions++;
        note_digest(&row, entries[index].json);
    }
    qsort(entries, row.repetitions, sizeof *entries, time_order);
    for (size_t index = 0; index < row.repetitions; index++)
        times[index] = entries[index].time;
    if (row.repetitions > 0) row.typical = entries[(row.repetitions - 1) / 2].json;
    double mark = 0;
    row.is_baseline = json_number(row.typical, "baseline", &mark) && mark != 0;
    return row;
}

static int row_order(const void *a, const void *b) { return result_row_order(a, b); }

static void gather_rows(entry *entries, size_t count, results *run) {
    size_t name_bytes = 0;
    for (size_t index = 0; index < count; index++)
        name_bytes += strlen(entries[index].name) + 1;
    run->rows = memory_allocate(count, sizeof *run->rows);
    run->times = memory_allocate(count, sizeof *run->times);
    run->name_parts = memory_allocate(name_bytes, 1);

    qsort(entries, count, sizeof *entries, entry_order);
    char *storage = run->name_parts;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(entries[end].name, entries[first].name) == 0)
            end++;
        result_row *row = &run->rows[run->row_count++];
        *row = gather_row(entries + first, end - first, run->times + first);
        storage = split_name(row, storage);
    }
    qsort(run->rows, run->row_count, sizeof *run->rows, row_order);
}

static bool read_rows(json_object *list, results *run, failure *why) {
    entry *entries = memory_allocate(json_object_array_length(list), sizeof *entries);
    size_t count = 0;
    const bool read = read_entries(list, entries, &count, why);
    if (read) gather_rows(entries, count, run);
    free(entries);
    return read;
}

bool results_from_json(json_object *root, results *out, failure *why) {
    results run = {.root = json_object_get(root)};
    if (!read_context(root, &run, why) || !read_rows(json_member(root, "benchmarks", json_type_array), &run, why)) {
        results_free(&run);
        return false;
    }
    *out = run;
    return true;
}

bool results_read(const char *path, results *out, failure *why) {
    json_object *root = json_read_file(path, why);
    const bool read = root && results_from_json(root, out, why);
    json_object_put(root);
    return read || FAIL(why, "%s: %s", path, why->text);
}

results results_select(const results *run, bool (*keep)(const result_row *row, const void *context),
                       const void *context) {
    results chosen = *run;
    chosen.root = NULL;
    chosen.times = NULL;
    chosen.name_parts = NULL;
    chosen.rows = memory_allocate(run->row_count, sizeof *chosen.rows);
    chosen.row_count = 0;
    for (const result_row *row = run->rows; row < run->rows + run->row_count; row++)
        if (result_is_calibration(row) || keep(row, context)) chosen.rows[chosen.row_count++] = *row;
    return chosen;
}

void results_free(results *run) {
    json_object_put(run->root);
    free(run->rows);
    free(run->times);
    free(run->name_parts);
    *run = (results){0};
}

int result_work_order(const result_row *a, const result_row *b) {
    int order = strcmp(a->function, b->function);
    if (order == 0) order = strcmp(a->scene, b->scene);
    return order != 0 ? order : (a->count > b->count) - (a->count < b->count);
}

int result_row_order(const result_row *a, const result_row *b) {
    const int order = result_work_order(a, b);
    return order != 0 ? order : strcmp(a->name, b->name);
}

const result_row *results_find(const results *run, const result_row *like) {
    return bsearch(like, run->rows, run->row_count, sizeof *run->rows, row_order);
}

bool result_is_calibration(const result_row *row) { return strcmp(row->function, "calibration") == 0; }

bool results_has_target(const results *run, const char *target) {
    for (; *target; target += strspn(target, "-")) {
        char word[LIST_NAME_SIZE];
        snprintf(word, sizeof word, "%.*s", (int)strcspn(target, "-"), target);
        if (list_has(run->targets, word)) return true;
        target += strcspn(target, "-");
    }
    return false;
}
