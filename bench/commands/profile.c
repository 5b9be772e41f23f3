/* The profile command: plays a scene through the world, and says why its slowest frames were slow. */
#include "profile/profile.h"
#include "commands/commands.h"
#include "common/output.h"
#include "common/text.h"
#include "suites/grid.h"

#include <inttypes.h>
#include <string.h>

const char *program_path = "carom-bench";

enum { DEFAULT_FRAMES = 300, DEFAULT_WORST = 3, MAX_WORST = 20 };

typedef struct profile_job {
    profiler timer;
    const char *csv_path, *trace_path;
    uint32_t worst;
} profile_job;

static double microseconds_of(const frame_record *record, frame_measure measure) {
    return (double)record->values[measure] / 1000;
}

static void print_table(const frame_record *const *columns, uint32_t count) {
    grid table = {.left_aligned = 1};
    grid_line *line = grid_add_line(&table);
    APPEND(line->cells[0], "frame");
    APPEND(line->cells[1], "median");
    for (uint32_t k = 1; k < count; k++)
        APPEND(line->cells[1 + k], "%" PRIu32, columns[k]->number);
    for (size_t row = 0; row < SHOWN_MEASURES; row++) {
        const frame_measure measure = shown_measures[row];
        const bool is_stage = is_time(measure) && measure != MEASURE_TIME;
        line = grid_add_line(&table);
        APPEND(line->cells[0], "%s%s", is_stage ? "  " : "", measure_label(measure));
        for (uint32_t k = 0; k < count; k++) {
            if (is_time(measure))
                grid_write_figure(line, 1 + k, microseconds_of(columns[k], measure), false);
            else
                APPEND(line->cells[1 + k], "%" PRIu64, columns[k]->values[measure]);
        }
    }
    grid_print(&table, "The slowest frames beside the median: microseconds, and counts");
}

/* failure_set keeps the control characters of an id's name off the terminal. */
static void print_causes(const scene_facts *facts, const diagnosis *found) {
    if (found->count == 0) puts("    nothing: it is close to the median frame");
    for (const cause *each = found->causes; each < found->causes + found->count; each++) {
        failure culprit = {""};
        if (each->has_culprit && facts->id_names) failure_set(&culprit, "%s ", facts->id_names[each->culprit]);
        if (each->has_culprit && !facts->id_names) failure_set(&culprit, "%" PRIu32 " ", each->culprit);
        printf("    %s: %s%s\n", each->name, culprit.text, each->detail);
    }
}

static void print_text_option(const char *name, const char *value) {
    if (!value) return;
    printf(" --%s ", name);
    text_write_shell_word(stdout, value);
}

/* 0 means that the option was not given. */
static void print_number_option(const char *name, double value) {
    if (value != 0) printf(" --%s %.15g", name, value);
}

/* The command that times the same scene in the same way, and opens its page on that frame. */
static void print_replay_command(const profiler *timer, uint32_t number) {
    const scene_request *const request = &timer->request;
    const bool is_piped = !strcmp(request->name, "-");
    fputs(is_piped ? "    see it, given the same input: " : "    see it: ", stdout);
    text_write_shell_word(stdout, program_path);
    fputs(" replay ", stdout);
    if (!is_piped && *request->name == '-') fputs("./", stdout); /* or the name would be taken for an option */
    text_write_shell_word(stdout, request->name);
    print_number_option("count", request->count);
    print_number_option("seed", request->seed);
    print_text_option("shape", request->shape);
    print_number_option("frames", request->frames || scene_is_generated(timer->source) ? timer->log.count : 0);
    print_number_option("frame-rate", request->frame_rate);
    print_text_option("columns", request->table.columns);
    print_number_option("radius", request->table.radius);
    print_number_option("threads", timer->workers);
    print_number_option("passes", timer->passes == DEFAULT_PASSES ? 0 : timer->passes);
    printf(" --first-frame %" PRIu32 "\n", number);
}

static void print_profile(const profile_job *job) {
    const frame_log *const log = &job->timer.log;
    const frame_record median = frame_log_quantile(log, 0.5), p99 = frame_log_quantile(log, 0.99);
    const frame_record *columns[1 + MAX_WORST] = {&median, log->frames};
    const uint32_t count = frame_log_slowest(log, 0, log->count, job->worst, columns + 1);
    printf("%" PRIu32 " frames on %s, each at the quickest of %" PRIu32 " passes. A frame is its edits and its step; "
           "queries are not timed.\n",
           log->count, carom_target_name(), job->timer.passes);
    printf("median %.1f us, p99 %.1f us, worst %.1f us\n", microseconds_of(&median, MEASURE_TIME),
           microseconds_of(&p99, MEASURE_TIME), microseconds_of(columns[1], MEASURE_TIME));
    if (log->count > 1)
        printf("The first frame loads %" PRIu64 " objects in %.1f us, and is not counted among the slowest.\n",
               log->frames->values[MEASURE_OBJECTS], microseconds_of(log->frames, MEASURE_TIME));
    print_table(columns, 1 + count);
    puts("\nLikely causes");
    for (uint32_t k = 1; k <= count; k++) {
        const diagnosis found = diagnose(log, columns[k], &median);
        printf("  frame %" PRIu32 "\n", columns[k]->number);
        print_causes(scene_describe(job->timer.source), &found);
        print_replay_command(&job->timer, columns[k]->number);
    }
}

static void write_csv(FILE *stream, const profile_job *job) { export_csv(stream, &job->timer.log); }
static void write_trace(FILE *stream, const profile_job *job) {
    export_trace(stream, &job->timer.log, &job->timer.tasks);
}

static bool write_file(const char *path, void (*write)(FILE *, const profile_job *), const profile_job *job,
                       failure *why) {
    if (!path) return true;
    output out;
    if (!output_open(&out, path, why)) return false;
    write(out.stream, job);
    return output_commit(&out, why);
}

static bool is_stdout(const char *path) { return path && !strcmp(path, "-"); }

static bool execute(profile_job *job, char *const *operand, failure *why) {
    if (!inputs_are_spared(operand, 1, job->csv_path, why) || !inputs_are_spared(operand, 1, job->trace_path, why) ||
        !profiler_open(&job->timer, why) || !profiler_run(&job->timer, why) ||
        !write_file(job->csv_path, write_csv, job, why) || !write_file(job->trace_path, write_trace, job, why))
        return false;
    if (!is_stdout(job->csv_path) && !is_stdout(job->trace_path)) print_profile(job);
    return true;
}

int profile_command(int argc, char **argv) {
    profile_job job = {.timer = {.request.generated_frames = DEFAULT_FRAMES, .passes = DEFAULT_PASSES},
                       .worst = DEFAULT_WORST};
    const option options[] = {
        {"worst", 0, "N", "explain this many of the slowest frames (default 3)", .integer = &job.worst, .min = 1,
         .max = MAX_WORST},
        {"csv", 0, "FILE", "write a row for each frame", .text = &job.csv_path},
        {"trace", 0, "FILE", "write the frames and the workers' tasks, for Perfetto", .text = &job.trace_path},
        PROFILER_OPTIONS(job.timer),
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
    job.timer.request.name = argv[1];

    failure why;
    const bool executed = execute(&job, argv + 1, &why);
    profiler_close(&job.timer);
    return executed ? EXIT_OK : failure_report(&why);
}
