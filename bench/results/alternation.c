#include "results/alternation.h"

#include "common/memory.h"
#include "common/progress.h"
#include "results/process.h"

#include <string.h>

#define FILTER_FLAG "--benchmark_filter="
#define OUT_FLAG "--benchmark_out="

/* The most that list_arguments adds to the caller's, the final NULL included. */
#define OWN_ARGUMENTS 8

typedef struct workspace {
    char folder[SCRATCH_PATH_SIZE], log[SCRATCH_PATH_SIZE + 32], out_argument[SCRATCH_PATH_SIZE + 32];
    const char *result; /* the path in out_argument */
    const char **arguments;
} workspace;

/* Lists the arguments that follow the program's name; of two equal flags, the later one counts. A round has a single
 * repetition, because repetitions in one process share its memory layout, and the rank test needs independent times.
 * The repetition is short, so that it may fit between two interruptions. */
static void list_arguments(const alternation *plan, workspace *work) {
    const char **next = work->arguments + 1;
    *next++ = "run";
    *next++ = "--benchmark_min_time=0.0005";
    for (size_t index = 0; index < plan->argument_count; index++)
        if (!plan->filter_argument || strncmp(plan->arguments[index], FILTER_FLAG, strlen(FILTER_FLAG)) != 0)
            *next++ = plan->arguments[index];
    if (plan->filter_argument) *next++ = plan->filter_argument;
    *next++ = "--benchmark_repetitions=1";
    *next++ = "--benchmark_out_format=json";
    *next = work->out_argument;
}

static void relay_log(const char *path) {
    FILE *log = fopen(path, "r");
    if (!log) return;
    for (char line[1024]; fgets(line, sizeof line, log);)
        fputs(line, stderr);
    fclose(log);
}

static bool has_error_row(const results *run) {
    for (size_t index = 0; index < run->row_count; index++)
        if (run->rows[index].error) return true;
    return false;
}

/* A program that fails only because a row did has still given a result: the comparison reports that row. */
static bool run_once(const workspace *work, results *run, failure *why) {
    int status = 0;
    remove(work->result);
    if (!process_run(work->arguments, work->log, &status, why)) return false;
    const bool read = results_read(work->result, run, why);
    if (status != EXIT_OK && !(read && status == EXIT_CHECK_FAILED && has_error_row(run)))
        return FAIL(why, "it exited with %d", status);
    return read || FAIL(why, "it wrote no usable result file: %s", why->text);
}

/* The first round's JSON collects the entries of the later ones. */
static void collect(json_object **all, json_object *round) {
    if (!*all) {
        *all = json_object_get(round);
        return;
    }
    json_object *to = json_member(*all, "benchmarks", json_type_array);
    const json_object *from = json_member(round, "benchmarks", json_type_array);
    for (size_t index = 0; index < json_object_array_length(from); index++)
        json_object_array_add(to, json_object_get(json_object_array_get_idx(from, index)));
}

/* In the order old, new, new, old, so that neither a steady drift nor going first favours a side. */
static bool run_rounds(const alternation *plan, const workspace *work, json_object *all[SIDE_COUNT], failure *why) {
    progress timing = progress_start(true);
    bool ran = true;
    for (uint32_t turn = 0; ran && turn < 2 * plan->rounds; turn++) {
        const uint32_t side = (turn + 1) / 2 % 2;
        if (progress_is_due(&timing)) progress_report(&timing, turn / (2.0 * plan->rounds), "");
        results round = {0};
        work->arguments[0] = plan->programs[side];
        ran = run_once(work, &round, why) || FAIL(why, "%s: %s", plan->programs[side], why->text);
        if (ran) collect(&all[side], round.root);
        results_free(&round);
    }
    progress_clear(&timing);
    if (!ran) relay_log(work->log);
    return ran;
}

static bool measure_in(const alternation *plan, workspace *work, results runs[SIDE_COUNT], failure *why) {
    snprintf(work->log, sizeof work->log, "%s/stderr.txt", work->folder);
    snprintf(work->out_argument, sizeof work->out_argument, OUT_FLAG "%s/result.json", work->folder);
    work->result = work->out_argument + strlen(OUT_FLAG);
    list_arguments(plan, work);

    json_object *all[SIDE_COUNT] = {NULL, NULL};
    const bool measured = run_rounds(plan, work, all, why) && results_from_json(all[SIDE_OLD], &runs[SIDE_OLD], why) &&
                          results_from_json(all[SIDE_NEW], &runs[SIDE_NEW], why);
    json_object_put(all[SIDE_OLD]);
    json_object_put(all[SIDE_NEW]);
    remove(work->log);
    remove(work->result);
    scratch_folder_remove(work->folder);
    return measured;
}

bool alternation_measure(const alternation *plan, results runs[SIDE_COUNT], failure *why) {
    workspace work = {.arguments = memory_allocate(plan->argument_count + OWN_ARGUMENTS, sizeof(const char *))};
    const bool measured = scratch_folder_create(work.folder, why) && measure_in(plan, &work, runs, why);
    free(work.arguments);
    return measured;
}
