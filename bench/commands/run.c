/* The run command: plans the rows, checks and times each, and prints the tables. */
#include "commands/commands.h"
#include "commands/machine.h"
#include "common/memory.h"
#include "common/output.h"
#include "common/platform.h"
#include "shim/thread_pool.h"
#include "suites/suite.h"

#include <inttypes.h>
#include <string.h>

static const char *const default_flags[] = {"--benchmark_min_time=0.01", "--benchmark_repetitions=3",
                                            "--benchmark_enable_random_interleaving=true"};

typedef struct session session;

typedef struct task {
    session *owner;
    row *timed;
    char name[ROW_NAME_SIZE];
    failure why; /* once the row has failed */
} task;

struct session {
    run_settings settings;
    const char *targets; /* or NULL */
    uint32_t workers;
    carom_options threads;
    harness_requests requests;
    row_list rows;
    int code;

    bool shows_progress;
    uint64_t repetitions_begun;
    const task *last_task;
    uint64_t last_iterations;
};

static void clear_progress(const session *run) {
    if (run->shows_progress) fprintf(stderr, "\r%79s\r", "");
}

/* The harness calls a row with ever more iterations until it runs long enough; any other call is a new repetition. */
static void show_progress(session *run, const task *current, uint64_t iterations) {
    const bool continues = current == run->last_task && iterations > run->last_iterations;
    run->last_task = current;
    run->last_iterations = iterations;
    if (continues || !run->shows_progress) return;
    const uint64_t percent = 100 * run->repetitions_begun++ / (run->rows.count * run->requests.repetitions);
    fprintf(stderr, "\r%3" PRIu64 " %%  %-72.72s", percent < 99 ? percent : 99, current->name);
}

static bool measure_task(void *data, uint64_t iterations, measurement *out, failure *why) {
    task *current = data;
    session *run = current->owner;
    row *timed = current->timed;
    show_progress(run, current, iterations);
    if (timed->state != ROW_FAILED) {
        const bool checked = timed->state == ROW_CHECKED || row_check(&run->rows, timed, &current->why);
        if (checked && row_measure(timed, iterations, out, &current->why)) return true;
        timed->state = ROW_FAILED;
        run->code = EXIT_CHECK_FAILED;
        clear_progress(run);
        complain("%s: %s", current->name, current->why.text);
    }
    *why = current->why;
    return false;
}

static bool check_targets(const session *run, failure *why) {
    const char *list = run->targets ? run->targets : "";
    for (char name[LIST_NAME_SIZE]; list_next(&list, name);) {
        size_t i = 0;
        while (i < run->rows.count && strcmp(run->rows.items[i].target, name) != 0)
            i++;
        if (i == run->rows.count)
            return FAIL(why,
                        "no row of this run has the target '%s'; this CPU runs %s, 'carom-bench info' lists the peers, "
                        "and baselines need --full",
                        name, machine_describe().targets);
    }
    return true;
}

static bool choose_rows(session *run, failure *why) {
    row_list *rows = &run->rows;
    calibration_suite.plan(&run->settings, rows);
    const size_t calibrations = rows->count;
    suites_plan(&run->settings, rows);
    if (!check_targets(run, why)) return false;
    size_t kept = 0, matched = 0;
    for (size_t i = 0; i < rows->count; i++) {
        char name[ROW_NAME_SIZE];
        row_name(&rows->items[i], name);
        const bool matches = (!run->targets || list_has(run->targets, rows->items[i].target)) && harness_selects(name);
        if (matches || i < calibrations) rows->items[kept++] = rows->items[i];
        matched += matches;
    }
    rows->count = kept;
    return matched || FAIL(why, "--benchmark_filter matches no row; --benchmark_list_tests names them%s",
                           run->settings.covers == COVER_FULL ? "" : ", and --full adds more");
}

static void add_context(void) {
    const machine facts = machine_describe();
    harness_add_context("carom_format", "1");
    harness_add_context("carom_version", carom_version());
    harness_add_context("carom_commit", build_commit);
    harness_add_context("cpu_model", facts.cpu_model);
    harness_add_context("compiler", build_compiler);
    harness_add_context("flags", build_flags);
    harness_add_context("targets", facts.targets);
}

static bool time_rows(session *run, failure *why) {
    output out = {0};
    if (run->requests.out_path && !output_open(&out, run->requests.out_path, why)) return false;
    const bool shows_tables = !run->requests.own_display && out.stream != stdout;
    run->shows_progress = !run->requests.own_display && platform_is_terminal(stderr);
    if (shows_tables) machine_print();
    fflush(stdout);

    task *tasks = memory_allocate(run->rows.count, sizeof *tasks);
    for (size_t i = 0; i < run->rows.count; i++) {
        row *timed = &run->rows.items[i];
        tasks[i] = (task){.owner = run, .timed = timed};
        row_name(timed, tasks[i].name);
        harness_add(&(harness_case){tasks[i].name, timed->min_iterations, measure_task, &tasks[i], &timed->result});
    }
    add_context();
    harness_run(out.stream);
    clear_progress(run);
    free(tasks);
    if (shows_tables) suites_print(&run->settings, &run->rows);
    return !out.stream || output_commit(&out, why);
}

/* Scenes that only the kernels or the pair cache know have rows, but cannot be opened. */
static bool open_file(run_settings *settings, failure *why) {
    if (!settings->scene_name) return true;
    row_list rows = {0};
    suites_plan(settings, &rows);
    free(rows.items);
    if (rows.count) return true;
    settings->file = scene_open(&(scene_request){.name = settings->scene_name, .count = settings->count}, why);
    return settings->file != NULL;
}

static bool start_harness(session *run, int argc, char **argv, failure *why) {
    const size_t count = COUNT_OF(default_flags) + (size_t)argc - 1;
    const char **flags = memory_allocate(count, sizeof *flags);
    for (size_t i = 0; i < count; i++)
        flags[i] = i < COUNT_OF(default_flags) ? default_flags[i] : argv[1 + i - COUNT_OF(default_flags)];
    const bool started = harness_start(flags, count, &run->requests, why);
    free((void *)flags);
    return started;
}

static bool execute(session *run, failure *why) {
    if (run->workers > 1) {
        if (!thread_pool_start(&run->threads, run->workers)) return FAIL(why, "cannot start the threads");
        run->settings.threads = &run->threads;
    }
    if (!open_file(&run->settings, why) || !choose_rows(run, why)) return false;
    if (!run->requests.list_only) return time_rows(run, why);
    for (size_t i = 0; i < run->rows.count; i++) {
        char name[ROW_NAME_SIZE];
        row_name(&run->rows.items[i], name);
        puts(name);
    }
    return true;
}

int run_command(int argc, char **argv) {
    session run = {.threads.size = sizeof(carom_options)};
    bool full = false;
    const option options[] = {
        {"scene", 0, "NAME|FILE", "only this scene, or your own CSV or mesh", .text = &run.settings.scene_name},
        {"count", 0, "N", "only this many shapes or pairs", .integer = &run.settings.count, .min = 1,
         .max = SCENE_MAX_COUNT},
        {"target", 0, "NAME,...", "only these targets, baselines or peers", .text = &run.targets},
        {"threads", 0, "N", "also run the broadphase and the world on N threads", .integer = &run.workers, .min = 1,
         .max = 256},
        {"full", 0, NULL, "every size, scene, hit rate and baseline", .flag = &full},
    };
    const command_syntax syntax = {
        .description = "Checks each row against the scalar target, times it, and prints tables of the medians.\n"
                       "Rows are named function/target/scene/count. Every flag of Google Benchmark works too:\n"
                       "  --benchmark_filter=REGEX   --benchmark_list_tests   --benchmark_out=FILE.json\n"
                       "  --benchmark_repetitions=N (default 3, interleaved)   --benchmark_min_time=SECONDS (0.01)\n",
        .options = options,
        .option_count = COUNT_OF(options),
        .passed_prefix = "--benchmark_"};
    int code;
    if (!arguments_parse(&syntax, &argc, argv, &code)) return code;
    run.settings.covers = full ? COVER_FULL : COVER_PROFILE;

    failure why;
    const bool executed = start_harness(&run, argc, argv, &why) && execute(&run, &why);
    thread_pool_stop(&run.threads);
    scene_close(run.settings.file);
    free(run.rows.items);
    return executed ? run.code : failure_report(&why);
}
