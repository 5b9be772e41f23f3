/* Stands between the library and a job system, and notes when each task ran and on which thread. */
#ifndef BENCH_TASK_LOG_H
#define BENCH_TASK_LOG_H

#include <carom/options.h>

typedef struct task_record {
    uint64_t started, ended; /* by platform_now */
    const void *thread;      /* the same for all tasks of one thread */
} task_record;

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

#endif
