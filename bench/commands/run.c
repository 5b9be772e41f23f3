/* The run command: plans the rows, checks and times each, and prints the tables. */
#include "commands/commands.h"
#include "common/memory.h"
#include "common/output.h"
#include "common/platform.h"
#include "common/progress.h"
#include "common/simulated_workers.h"
#include "peers/peers.h"
#include "shim/name_filter.h"
#include "shim/thread_pool.h"
#include "suites/peer_trial.h"
#include "suites/schedule.h"
#include "suites/summary.h"

#include <string.h>

static const char interleaving_flag[] = "--benchmark_enable_random_interleaving=true";

typedef struct session session;

typedef struct task {
    session *owner;
    row *timed;
    failure why; /* once the row has failed */
} task;

struct session {
    run_settings settings;
    const char *targets, *peer_path; /* or NULL */
    table_request table;
    uint32_t workers;
    carom_options threads;
    bool simulates;
    harness_requests requests;
    row_list rows;
    bool details; /* the full tables, in place of the overview */
    progress timing;
    int code;
};

static bool measure_task(void *data, uint64_t iterations, measurement *out, failure *why) {
    task *current = data;
    session *run = current->owner;
    row *timed = current->timed;
    if (platform_interrupted()) harness_stop();
    if (progress_is_due(&run->timing)) progress_report(&run->timing, harness_share_done(), timed->name);
    if (timed->state != ROW_FAILED) {
        const bool checked = timed->state == ROW_CHECKED || row_check(&run->rows, timed, &current->why);
        if (checked && row_measure(timed, iterations, out, &current->why)) return true;
        timed->state = ROW_FAILED;
        run->code = EXIT_CHECK_FAILED;
        progress_clear(&run->timing);
        complain("%s: %s", timed->name, current->why.text);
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
                        "no row of this run has the target '%s'; this CPU runs %s, the baselines are plain, "
                        "auto-TARGET and read, and 'carom-bench info' lists the peers",
                        name, machine_describe().targets);
    }
    return true;
}

static bool check_user_peer(const session *run, failure *why) {
    const broadphase_peer *const peer = run->settings.user_peer;
    for (size_t i = 0; i < run->rows.count; i++)
        if (run->rows.items[i].baseline == (const baseline *)peer) return true;
    return !peer || FAIL(why,
                         "the peer '%s' has no row in this run; it needs a scene of at most %d valid, finite boxes in "
                         "its dimensions",
                         peer->about.name, MAX_PEER_COUNT);
}

static bool choose_rows(session *run, failure *why) {
    row_list *rows = &run->rows;
    suite_plan(&calibration_suite, &run->settings, rows);
    const size_t calibrations = rows->count;
    suites_plan(&run->settings, rows);
    if (!check_user_peer(run, why)) return false;
    name_filter *filter =
        check_targets(run, why) ? name_filter_create(run->requests.filter, "--benchmark_filter", why) : NULL;
    if (!filter) return false;
    size_t kept = 0, matched = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const row *const self = &rows->items[i];
        const bool matches =
            (!run->targets || list_has(run->targets, self->target)) && name_filter_accepts(filter, self->name);
        if (matches || i < calibrations) rows->items[kept++] = *self;
        matched += matches;
    }
    name_filter_destroy(filter);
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
    harness_add_context("missing_peers", missing_peers);
}

/* The caller frees the tasks, after the harness has run. */
static task *add_tasks(session *run) {
    const schedule_plan plan = schedule_make(&run->settings, &run->rows, run->requests.schedule);
    task *tasks = memory_allocate(run->rows.count, sizeof *tasks);
    for (size_t i = 0; i < run->rows.count; i++) {
        row *timed = &run->rows.items[i];
        tasks[i] = (task){.owner = run, .timed = timed};
        harness_add(&(harness_case){.name = timed->name,
                                    .min_iterations = timed->min_iterations,
                                    .schedule = schedule_row(&plan, timed),
                                    .measure = measure_task,
                                    .data = &tasks[i],
                                    .result = &timed->result});
    }
    return tasks;
}

static void print_tables(const session *run) {
    const bool details = run->details || platform_interrupted();
    details ? summary_print(&run->settings, &run->rows) : overview_print(&run->rows);
    putchar('\n');
    overview_print_worst_loss(stdout, &run->rows);
    printf("A ~ marks a noisy figure: the middle half of its repetitions spans more than %d%%.\n", NOISY_PERCENT);
    if (!details) puts("carom is exact; plain and auto, its vectorised form, are not. --details shows every row.");
}

static void report_interruption(const row_list *rows) {
    size_t measured = 0;
    for (size_t i = 0; i < rows->count; i++)
        measured += row_time(&rows->items[i]) > 0;
    complain("interrupted; kept the finished repetitions of %zu of %zu rows", measured, rows->count);
}

static bool time_rows(session *run, failure *why) {
    output out = {0};
    if (run->requests.out_path && !output_open(&out, run->requests.out_path, why)) return false;
    const bool shows_tables = !run->requests.own_display && out.stream != stdout;
    platform_defer_interrupts();
    if (shows_tables) machine_print();
    if (shows_tables) machine_print_missing_peers();
    fflush(stdout);

    task *tasks = add_tasks(run);
    add_context();
    run->timing = progress_start(!run->requests.own_display);
    harness_run(out.stream);
    progress_clear(&run->timing);
    free(tasks);
    const bool written = !out.stream || output_commit(&out, why);
    if (shows_tables) print_tables(run);
    if (platform_interrupted()) report_interruption(&run->rows);
    return written;
}

/* A name for which no suite has a row is taken for a file. */
static bool open_file(run_settings *settings, table_request table, failure *why) {
    row_list rows = {0};
    if (settings->scene_name) suites_plan(settings, &rows);
    free(rows.items);
    if (!settings->scene_name || rows.count)
        return table_request_is_empty(table) || FAIL(why, "--columns and --radius need a CSV file as the --scene");
    settings->file = scene_open(
        &(scene_request){
            .name = settings->scene_name, .count = settings->count, .shape = settings->file_shape, .table = table},
        why);
    return settings->file != NULL;
}

static bool start_harness(session *run, int argc, char **argv, failure *why) {
    const char **flags = memory_allocate((size_t)argc, sizeof *flags);
    for (int i = 0; i < argc; i++)
        flags[i] = i == 0 ? interleaving_flag : argv[i];
    const bool started = harness_start(flags, (size_t)argc, &run->requests, why);
    free((void *)flags);
    return started;
}

static bool execute(session *run, failure *why) {
    if (run->simulates && run->workers < 2) return FAIL(why, "--simulate needs --threads N, with N at least 2");
    if (run->workers > 1) {
        if (run->simulates)
            simulated_workers_lend(&run->threads, run->workers);
        else if (!thread_pool_start(&run->threads, run->workers))
            return FAIL(why, "cannot start the threads");
        run->settings.threads = &run->threads;
    }
    if (run->peer_path) {
        run->settings.user_peer = user_peer_load(run->peer_path, why);
        if (!run->settings.user_peer) return false;
    }
    run->details |= run->settings.covers == COVER_FULL || run->settings.scene_name || run->settings.count ||
                    run->settings.threads || run->targets || run->requests.filter;
    if (!open_file(&run->settings, run->table, why) || !choose_rows(run, why)) return false;
    if (!run->requests.list_only) return time_rows(run, why);
    for (size_t i = 0; i < run->rows.count; i++)
        puts(run->rows.items[i].name);
    return true;
}

int run_command(int argc, char **argv) {
    session run = {.threads.size = sizeof(carom_options)};
    bool full = false;
    const option options[] = {
        {"scene", 0, "NAME|FILE", "only this scene, or your own CSV, recording or mesh",
         .text = &run.settings.scene_name},
        {"shape", 0, "SHAPE", "boxes or triangles, for a mesh", .text = &run.settings.file_shape},
        TABLE_OPTIONS(run.table),
        {"count", 0, "N", "only this many shapes or pairs", .integer = &run.settings.count, .min = 1,
         .max = SCENE_MAX_COUNT},
        {"target", 0, "NAME,...", "only these targets, baselines or peers", .text = &run.targets},
        {"threads", 0, "N", "also run each row that can use threads with N", .integer = &run.workers, .min = 1,
         .max = MOST_WORKERS},
        {"simulate", 0, NULL, "simulate those threads: run their tasks in turn, and count the busiest",
         .flag = &run.simulates},
        {"peer", 0, "LIBRARY", "also time your own broadphase; see carom_bench_peer.h", .text = &run.peer_path},
        {"full", 0, NULL, "every size, scene and hit rate", .flag = &full},
        {"details", 0, NULL, "print the full tables, as any option that chooses rows does", .flag = &run.details},
    };
    const command_syntax syntax = {
        .description =
            "Checks each row against the scalar target, times it, and prints an overview of the medians.\n"
            "Rows are named function/target/scene/count. Every flag of Google Benchmark works too:\n"
            "  --benchmark_filter=REGEX   --benchmark_list_tests   --benchmark_out=FILE.json\n"
            "  --benchmark_repetitions=N  --benchmark_min_time=SECONDS\n"
            "The default repetitions suit compare. After Ctrl-C the tables and the file hold those that finished.\n",
        .options = options,
        .option_count = COUNT_OF(options),
        .passed_prefix = "--benchmark_"};
    const int flag_count = arguments_parse(&syntax, argc, argv);
    run.settings.covers = full ? COVER_FULL : COVER_OVERVIEW;
    run.settings.with_read = full || (run.targets && list_has(run.targets, "read"));

    failure why;
    const bool executed = start_harness(&run, 1 + flag_count, argv, &why) && execute(&run, &why);
    if (!run.simulates) thread_pool_stop(&run.threads);
    scene_close(run.settings.file);
    free(run.rows.items);
    const int code = executed ? run.code : failure_report(&why);
    platform_obey_interrupt();
    return code;
}
