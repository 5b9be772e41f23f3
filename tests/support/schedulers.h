/* Two job systems: one that runs the tasks serially in a random order, and one with real threads (link Threads). */
#ifndef TESTS_SCHEDULERS_H
#define TESTS_SCHEDULERS_H

#include "random.h"

#include <carom/options.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static inline void run_shuffled(void *seed, uint32_t count, void (*task)(void *, uint32_t), void *data) {
    uint32_t *left = malloc((count + 1) * sizeof *left);
    for (uint32_t i = 0; i < count; i++)
        left[i] = i;
    for (; count > 0; count--) {
        const uint32_t pick = draw_below(seed, count);
        task(data, left[pick]);
        left[pick] = left[count - 1];
    }
    free(left);
}

static inline void lend_shuffled_scheduler(carom_options *options, uint32_t workers, uint64_t *seed) {
    options->scheduler = seed;
    options->parallel_for = run_shuffled;
    options->workers = workers;
}

typedef struct shared_tasks {
    void (*task)(void *, uint32_t);
    void *data;
    uint32_t count;
    atomic_uint next;
} shared_tasks;

static inline void *take_tasks(void *data) {
    shared_tasks *tasks = data;
    for (uint32_t index = tasks->next++; index < tasks->count; index = tasks->next++)
        tasks->task(tasks->data, index);
    return NULL;
}

static inline void run_on_threads(void *scheduler, uint32_t count, void (*task)(void *, uint32_t), void *data) {
    (void)scheduler;
    enum { THREADS = 3 };
    shared_tasks tasks = {task, data, count, 0};
    pthread_t threads[THREADS];
    for (int t = 0; t < THREADS; t++)
        if (pthread_create(&threads[t], NULL, take_tasks, &tasks) != 0) abort();
    for (int t = 0; t < THREADS; t++)
        pthread_join(threads[t], NULL);
}

static inline void lend_threads(carom_options *options, uint32_t workers) {
    options->parallel_for = run_on_threads;
    options->workers = workers;
}

#endif
