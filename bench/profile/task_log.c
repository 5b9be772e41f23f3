#include "profile/profile.h"

#include "common/memory.h"
#include "common/platform.h"

const void *task_log_this_thread(void) {
    static _Thread_local char mark;
    return &mark;
}

typedef struct logged_job {
    void (*task)(void *data, uint32_t index);
    void *data;
    task_record *records; /* one for each task, so that no two threads write the same */
} logged_job;

static void run_task(void *data, uint32_t index) {
    const logged_job *const job = data;
    const uint64_t started = platform_now();
    job->task(job->data, index);
    job->records[index] = (task_record){started, platform_now(), task_log_this_thread()};
}

static void run_job(void *scheduler, uint32_t count, void (*task)(void *data, uint32_t index), void *data) {
    task_log *const log = scheduler;
    log->tasks = memory_reserve(log->tasks, &log->capacity, log->count + count, sizeof *log->tasks);
    logged_job job = {task, data, log->tasks + log->count};
    log->pool->parallel_for(log->pool->scheduler, count, run_task, &job);
    log->count += count;
}

const carom_options *task_log_restart(task_log *log) {
    log->count = 0;
    log->options = *log->pool;
    log->options.scheduler = log;
    log->options.parallel_for = run_job;
    return &log->options;
}
