#include "profile/profile.h"

#include "common/simulated_workers.h"
#include "results/json_file.h"

#include <inttypes.h>

void export_csv(FILE *stream, const frame_log *log) {
    fputs("frame", stream);
    for (frame_measure measure = 0; measure < MEASURE_COUNT; measure++)
        fprintf(stream, ",%s", measure_name(measure));
    for (const frame_record *record = log->frames; record < log->frames + log->count; record++) {
        fprintf(stream, "\n%" PRIu32, record->number);
        for (frame_measure measure = 0; measure < MEASURE_COUNT; measure++)
            fprintf(stream, ",%" PRIu64, record->values[measure]);
    }
    fputc('\n', stream);
}

/* Events are written one by one, so that a long trace takes no memory. */
typedef struct trace {
    FILE *stream;
    uint64_t origin;
    const char *separator;
    const void *threads[MOST_WORKERS];
    uint32_t thread_count;
} trace;

static json_object *new_event(const char *phase, const char *name, uint32_t thread) {
    json_object *const event = json_object_new_object();
    json_add_text(event, "ph", phase);
    json_add_text(event, "name", name);
    json_add_count(event, "pid", 1);
    json_add_count(event, "tid", 1 + thread);
    return event;
}

static void write_event(trace *out, json_object *event) {
    fprintf(out->stream, "%s%s", out->separator, json_object_to_json_string_ext(event, JSON_C_TO_STRING_PLAIN));
    out->separator = ",\n";
    json_object_put(event);
}

/* The format counts microseconds. */
static void add_time(json_object *event, const char *key, uint64_t nanoseconds) {
    char text[32];
    snprintf(text, sizeof text, "%" PRIu64 ".%03" PRIu64, nanoseconds / 1000, nanoseconds % 1000);
    json_object_object_add(event, key, json_object_new_double_s((double)nanoseconds / 1000, text));
}

static json_object *new_slice(const trace *out, const char *name, uint32_t thread, uint64_t started, uint64_t ended) {
    json_object *const event = new_event("X", name, thread);
    add_time(event, "ts", started - out->origin);
    add_time(event, "dur", ended - started);
    return event;
}

/* Numbers the threads as they appear, and names each once. */
static uint32_t thread_number(trace *out, const void *thread) {
    uint32_t number = 0;
    while (number < out->thread_count && out->threads[number] != thread)
        number++;
    if (number < out->thread_count) return number;
    out->threads[out->thread_count++] = thread;
    json_object *const event = new_event("M", "thread_name", number);
    json_add_text(json_add_object(event, "args"), "name", number ? "worker" : "caller");
    write_event(out, event);
    return number;
}

static void write_frame(trace *out, const frame_record *record) {
    static const frame_measure plotted[] = {MEASURE_AWAKE, MEASURE_PAIRS};
    json_object *const whole = new_slice(out, "frame", 0, record->started, record->ended);
    json_object *const details = json_add_object(whole, "args");
    json_add_count(details, "frame", record->number);
    for (frame_measure measure = 0; measure < MEASURE_COUNT; measure++)
        json_add_count(details, measure_name(measure), record->values[measure]);
    write_event(out, whole);
    write_event(out, new_slice(out, "edits", 0, record->started, record->edited));
    write_event(out, new_slice(out, "step", 0, record->edited, record->ended));
    for (size_t k = 0; k < COUNT_OF(plotted); k++) {
        json_object *const counter = new_event("C", measure_name(plotted[k]), 0);
        add_time(counter, "ts", record->started - out->origin);
        json_add_count(json_add_object(counter, "args"), "count", record->values[plotted[k]]);
        write_event(out, counter);
    }
}

void export_trace(FILE *stream, const frame_log *log, const task_log *tasks) {
    trace out = {.stream = stream, .origin = log->frames[0].started, .separator = ""};
    fputs("{\"traceEvents\":[\n", stream);
    thread_number(&out, task_log_this_thread());
    for (uint32_t i = 0; i < log->count; i++)
        write_frame(&out, &log->frames[i]);
    for (const task_record *task = tasks->tasks; task && task < tasks->tasks + tasks->count; task++)
        if (task->started >= out.origin)
            write_event(&out, new_slice(&out, "task", thread_number(&out, task->thread), task->started, task->ended));
    fputs("\n]}\n", stream);
}
