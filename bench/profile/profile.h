/* What each frame of a scene cost in the world, and how much it had to do, and why it was slow. */
#ifndef BENCH_PROFILE_H
#define BENCH_PROFILE_H

#include "scenes/scene.h"

typedef struct task_record {
    uint64_t started, ended; /* by platform_now */
    const void *thread;      /* the same for all tasks of one thread */
} task_record;

/* Stands between the library and a job system, and notes when each task ran and on which thread. */
typedef struct task_log {
    const carom_options *pool;
    carom_options options;
    task_record *tasks; /* the caller frees them */
    size_t count, capacity;
} task_log;

/* Forgets the tasks so far, and returns the options to give the library. Set pool first. */
const carom_options *task_log_restart(task_log *log);

/* The thread of a task_record, for the calling thread. */
const void *task_log_this_thread(void);

/* The times are nanoseconds, and come first. */
typedef enum frame_measure {
    MEASURE_TIME,
    MEASURE_EDIT_TIME,
    MEASURE_PREPARE_TIME,
    MEASURE_FIND_TIME,
    MEASURE_EVENTS_TIME,
    MEASURE_OBJECTS,
    MEASURE_PUTS, /* of objects that changed or are new */
    MEASURE_SPAWNS,
    MEASURE_REMOVALS,
    MEASURE_AWAKE,
    MEASURE_WAKES, /* the net number of still objects that woke */
    MEASURE_CANDIDATES,
    MEASURE_PAIRS,
    MEASURE_ENTERS,
    MEASURE_EXITS,
    MEASURE_HUB_PAIRS, /* the pairs and exits of frame_record's hub */
    MEASURE_BYTES,
    MEASURE_COUNT
} frame_measure;

enum { TIME_MEASURES = MEASURE_OBJECTS };

/* Its column in the CSV, such as "find_ns". */
const char *measure_name(frame_measure measure);

typedef struct frame_record {
    uint32_t number;
    uint32_t hub; /* the id of an object that is in over a quarter of the pairs and exits, if there is one */
    uint32_t settings_changes;    /* at least so many old objects got another layer, group or mask */
    bool is_shifted, is_restored; /* a recording moved the origin, or replaced the world's state */
    bool has_new_matrix;          /* a recording changed which layers collide */
    uint64_t values[MEASURE_COUNT];
    uint64_t started, edited, ended; /* in the last pass, by platform_now */
} frame_record;

typedef struct frame_log {
    frame_record *frames;
    uint32_t count;
} frame_log;

/* By how much a is over b, or 0. */
static inline uint64_t excess(uint64_t a, uint64_t b) { return a > b ? a - b : 0; }

/* Plays the scene that many times. Each frame keeps the times of its quickest pass, so that a disturbance from outside
 * does not look like a slow frame. tasks, which may be NULL, ends with those of the last pass. The caller frees
 * out->frames. */
bool frame_log_record(scene *source, uint32_t passes, task_log *tasks, frame_log *out, failure *why);

/* For each measure by itself, the value that this share of the frames do not exceed. */
frame_record frame_log_quantile(const frame_log *log, double share);

/* Writes one line for each likely cause, by comparing the frame's work with the median frame's. */
void diagnosis_print(FILE *stream, const scene_facts *facts, const frame_log *log, const frame_record *slow,
                     const frame_record *median);

/* The log as files for other tools. First, a row for each frame. */
void export_csv(FILE *stream, const frame_log *log);

/* The last pass in the Trace Event format, which Perfetto and chrome://tracing open. */
void export_trace(FILE *stream, const frame_log *log, const task_log *tasks);

#endif
