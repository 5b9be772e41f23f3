/* The profile command: plays a scene through the world, and says why its slowest frames were slow. */
#include "profile/profile.h"
#include "commands/commands.h"
#include "common/memory.h"
#include "common/output.h"
#include "common/simulated_workers.h"
#include "shim/thread_pool.h"
#include "suites/grid.h"

#include <inttypes.h>
#include <string.h>

enum { DEFAULT_FRAMES = 300, DEFAULT_PASSES = 3, DEFAULT_WORST = 3, MAX_WORST = 20 };

typedef struct profile_job {
    scene_request request;
    const char *csv_path, *trace_path;
    uint32_t passes, worst, workers;
    scene *source;
    carom_options pool;
    task_log tasks;
    frame_log log;
} profile_job;

/* Lists up to `most` frames, slowest first, and returns how many. */
static uint32_t find_slowest(const frame_log *log, uint32_t most, const frame_record **slowest) {
    uint32_t count = 0;
    for (const frame_record *record = log->frames; record < log->frames + log->count; record++) {
        uint32_t place = count < most ? count++ : most;
        for (; place > 0 && slowest[place - 1]->values[MEASURE_TIME] < record->values[MEASURE_TIME]; place--)
            if (place < most) slowest[place] = slowest[place - 1];
        if (place < most) slowest[place] = record;
    }
    return count;
}

static double microseconds_of(const frame_record *record, frame_measure measure) {
    return (double)record->values[measure] / 1000;
}

static void print_table(const frame_record *const *columns, uint32_t count) {
    static const char *const time_names[TIME_MEASURES] = {"total", "  edits", "  prepare", "  find", "  events"};
    grid table = {.left_aligned = 1};
    grid_line *line = grid_add_line(&table);
    APPEND(line->cells[0], "frame");
    APPEND(line->cells[1], "median");
    for (uint32_t k = 1; k < count; k++)
        APPEND(line->cells[1 + k], "%" PRIu32, columns[k]->number);
    for (frame_measure measure = 0; measure < MEASURE_HUB_PAIRS; measure++) {
        const bool is_time = measure < (frame_measure)TIME_MEASURES;
        line = grid_add_line(&table);
        APPEND(line->cells[0], "%s", is_time ? time_names[measure] : measure_name(measure));
        for (uint32_t k = 0; k < count; k++) {
            if (is_time)
                grid_write_figure(line, 1 + k, microseconds_of(columns[k], measure), false);
            else
                APPEND(line->cells[1 + k], "%" PRIu64, columns[k]->values[measure]);
        }
    }
    grid_print(&table, "The slowest frames beside the median: microseconds, and counts");
}

static void print_profile(const profile_job *job) {
    const frame_record median = frame_log_quantile(&job->log, 0.5), p99 = frame_log_quantile(&job->log, 0.99);
    const frame_record *columns[1 + MAX_WORST] = {&median, job->log.frames};
    const uint32_t count = find_slowest(&job->log, job->worst, columns + 1);
    printf("%" PRIu32 " frames on %s, each at the quickest of %" PRIu32 " passes\n", job->log.count,
           carom_target_name(), job->passes);
    printf("median %.1f us, p99 %.1f us, worst %.1f us\n", microseconds_of(&median, MEASURE_TIME),
           microseconds_of(&p99, MEASURE_TIME), microseconds_of(columns[1], MEASURE_TIME));
    print_table(columns, 1 + count);
    puts("\nLikely causes");
    for (uint32_t k = 1; k <= count; k++) {
        printf("  frame %" PRIu32 "\n", columns[k]->number);
        diagnosis_print(stdout, scene_describe(job->source), &job->log, columns[k], &median);
    }
}

static void write_csv(FILE *stream, const profile_job *job) { export_csv(stream, &job->log); }
static void write_trace(FILE *stream, const profile_job *job) { export_trace(stream, &job->log, &job->tasks); }

static bool write_file(const char *path, void (*write)(FILE *, const profile_job *), const profile_job *job,
                       failure *why) {
    if (!path) return true;
    output out;
    if (!output_open(&out, path, why)) return false;
    write(out.stream, job);
    return output_commit(&out, why);
}

static bool is_stdout(const char *path) { return path && !strcmp(path, "-"); }

static bool play_and_report(profile_job *job, failure *why) {
    if (!frame_log_record(job->source, job->passes, job->tasks.pool ? &job->tasks : NULL, &job->log, why) ||
        !write_file(job->csv_path, write_csv, job, why) || !write_file(job->trace_path, write_trace, job, why))
        return false;
    if (!is_stdout(job->csv_path) && !is_stdout(job->trace_path)) print_profile(job);
    return true;
}

static bool execute(profile_job *job, char *const *operand, failure *why) {
    if (!inputs_are_spared(operand, 1, job->csv_path, why) || !inputs_are_spared(operand, 1, job->trace_path, why))
        return false;
    if (job->workers > 1) {
        if (!thread_pool_start(&job->pool, job->workers)) return FAIL(why, "cannot start the threads");
        job->tasks.pool = &job->pool;
    }
    job->source = scene_open(&job->request, why);
    return job->source && play_and_report(job, why);
}

int profile_command(int argc, char **argv) {
    profile_job job = {.request.generated_frames = DEFAULT_FRAMES,
                       .passes = DEFAULT_PASSES,
                       .worst = DEFAULT_WORST,
                       .pool.size = sizeof(carom_options)};
    const option options[] = {
        {"worst", 0, "N", "explain this many of the slowest frames (default 3)", .integer = &job.worst, .min = 1,
         .max = MAX_WORST},
        {"passes", 0, "N", "play it this often, and keep each frame's quickest time (default 3)",
         .integer = &job.passes, .min = 1, .max = 1000},
        {"threads", 0, "N", "lend the world N threads", .integer = &job.workers, .min = 1, .max = MOST_WORKERS},
        {"csv", 0, "FILE", "write a row for each frame", .text = &job.csv_path},
        {"trace", 0, "FILE", "write the frames and the workers' tasks, for Perfetto", .text = &job.trace_path},
        SCENE_OPTIONS(job.request),
    };
    const command_syntax syntax = {
        "SCENE|FILE",
        "Plays a scene through the world, and shows its slowest frames beside the median, with the likely\ncause of "
        "each. A generated scene runs for 300 frames by default.\n",
        options,
        COUNT_OF(options),
        1,
        1,
        NULL};
    arguments_parse(&syntax, argc, argv);
    job.request.name = argv[1];

    failure why;
    const bool executed = execute(&job, argv + 1, &why);
    thread_pool_stop(&job.pool);
    scene_close(job.source);
    free(job.log.frames);
    free(job.tasks.tasks);
    return executed ? EXIT_OK : failure_report(&why);
}
