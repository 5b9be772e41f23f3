/* What each frame of a scene cost in the world, and how much it had to do, and why it was slow. */
#ifndef BENCH_PROFILE_H
#define BENCH_PROFILE_H

#include "common/simulated_workers.h"
#include "profile/object_log.h"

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

/* In the order of the CSV's columns. The times are nanoseconds, and come first. */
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
    MEASURE_WAKES, /* of the moves, those with MARK_WOKE */
    MEASURE_CANDIDATES,
    MEASURE_PAIRS,
    MEASURE_ENTERS,
    MEASURE_EXITS,
    MEASURE_HUB_PAIRS, /* the events of frame_record's hub */
    MEASURE_BYTES,
    MEASURE_MOVES,
    MEASURE_FILTER_CHANGES,
    MEASURE_COUNT
} frame_measure;

enum { TIME_MEASURES = MEASURE_OBJECTS, SHOWN_MEASURES = 16 };

static inline bool is_time(frame_measure measure) { return measure < (frame_measure)TIME_MEASURES; }

/* Its column in the CSV, such as "find_ns", and its row in a table, such as "find". */
const char *measure_name(frame_measure measure);
const char *measure_label(frame_measure measure);

/* The rows of profile's table, and of the page's. */
extern const frame_measure shown_measures[SHOWN_MEASURES];

typedef struct frame_record {
    uint32_t number;
    uint32_t hub;                 /* as in step_counts */
    bool is_shifted, is_restored; /* a recording moved the origin, or replaced the world's state */
    bool has_new_matrix;          /* a recording changed which layers collide */
    uint64_t values[MEASURE_COUNT];
    uint64_t started, edited, ended; /* in the last pass, by platform_now */
} frame_record;

typedef struct frame_log {
    frame_record *frames;
    uint32_t count;
} frame_log;

/* Plays a scene several times. Each frame keeps the times of its quickest pass, so that a disturbance from outside does
 * not look like a slow frame. It starts as all zero, but for the first group of fields. */
typedef struct profiler {
    scene_request request;
    uint32_t passes, workers;
    void (*watch)(void *watcher, const frame_record *untimed, const object_log *objects, const carom_events *events);
    void *watcher; /* watch may be NULL, or else sees each frame of the first pass */

    scene *source;
    carom_options pool;
    task_log tasks; /* of the last pass */
    frame_log log;
} profiler;

enum { DEFAULT_PASSES = 3 };

#define PROFILER_OPTIONS(self)                                                                                         \
    {"passes",                                                                                                         \
     0,                                                                                                                \
     "N",                                                                                                              \
     "play it this often, and keep each frame's quickest time (default 3)",                                            \
     .integer = &(self).passes,                                                                                        \
     .min = 1,                                                                                                         \
     .max = 1000},                                                                                                     \
        {"threads", 0, "N", "lend the world N threads", .integer = &(self).workers, .min = 1, .max = MOST_WORKERS},    \
        SCENE_OPTIONS((self).request)

/* Open starts the threads and opens the scene. Close it whether these succeed or not. */
bool profiler_open(profiler *self, failure *why);
bool profiler_run(profiler *self, failure *why);
void profiler_close(profiler *self);

/* For each measure by itself, the value that this share of the frames do not exceed. */
frame_record frame_log_quantile(const frame_log *log, double share);

/* Lists up to `most` of the frames from index first up to end, slowest first, and returns how many. The scene's first
 * frame loads everything, so it counts only if there is no other. */
uint32_t frame_log_slowest(const frame_log *log, uint32_t first, uint32_t end, uint32_t most,
                           const frame_record **slowest);

/* It reads as "name: detail", or as "name: culprit detail". */
typedef struct cause {
    const char *name;
    char detail[128];
    bool has_culprit;
    uint32_t culprit; /* an id */
} cause;

enum { MAX_CAUSES = 12 }; /* no fewer than can apply at once */

typedef struct diagnosis {
    cause causes[MAX_CAUSES];
    uint32_t count; /* 0 if the frame's time is close to the median's */
} diagnosis;

/* The likely causes of a slow frame, by comparing its work with the median frame's. */
diagnosis diagnose(const frame_log *log, const frame_record *slow, const frame_record *median);

/* The log as files for other tools. First, a row for each frame. */
void export_csv(FILE *stream, const frame_log *log);

/* The last pass in the Trace Event format, which Perfetto and chrome://tracing open. */
void export_trace(FILE *stream, const frame_log *log, const task_log *tasks);

#endif
