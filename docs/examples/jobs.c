/* Lends the world a job system: here a small pool of POSIX threads. The events are the same with any number. */
#include "check.h"

#include <pthread.h>
#include <string.h>

enum { HELPERS = 3, SIDE = 200, COUNT = SIDE * SIDE };

typedef struct pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    void (*task)(void *data, uint32_t index);
    void *data;
    uint32_t count, started, finished;
    bool closing;
} pool;

/* Runs a task, or waits for a change. The lock is held. */
static void work_or_wait(pool *jobs) {
    if (jobs->started == jobs->count) {
        pthread_cond_wait(&jobs->changed, &jobs->lock);
        return;
    }
    const uint32_t index = jobs->started++;
    pthread_mutex_unlock(&jobs->lock);
    jobs->task(jobs->data, index);
    pthread_mutex_lock(&jobs->lock);
    if (++jobs->finished == jobs->count) pthread_cond_broadcast(&jobs->changed);
}

static void *help(void *scheduler) {
    pool *const jobs = scheduler;
    pthread_mutex_lock(&jobs->lock);
    while (!jobs->closing)
        work_or_wait(jobs);
    pthread_mutex_unlock(&jobs->lock);
    return NULL;
}

/* All that carom asks of a job system. The calling thread works too. */
static void parallel_for(void *scheduler, uint32_t count, void (*task)(void *data, uint32_t index), void *data) {
    pool *const jobs = scheduler;
    pthread_mutex_lock(&jobs->lock);
    jobs->task = task;
    jobs->data = data;
    jobs->count = count;
    jobs->started = jobs->finished = 0;
    pthread_cond_broadcast(&jobs->changed);
    while (jobs->finished < count)
        work_or_wait(jobs);
    pthread_mutex_unlock(&jobs->lock);
}

/* A square of circles, each of which touches its four neighbours. */
static carom_events step_lattice(carom_world *world) {
    static uint32_t ids[COUNT];
    static float x[COUNT], y[COUNT], radius[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint32_t column = i % SIDE, row = i / SIDE;
        ids[i] = i;
        x[i] = (float)column;
        y[i] = (float)row;
        radius[i] = 0.5f;
    }
    carom_events events;
    check(carom_world_put_spheres(world, ids, &(carom_spheres){x, y, NULL, radius, COUNT}));
    check(carom_world_step(world, &events));
    return events;
}

int main(void) {
    static pool jobs = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    pthread_t helpers[HELPERS];
    for (int i = 0; i < HELPERS; i++)
        if (pthread_create(&helpers[i], NULL, help, &jobs) != 0) return EXIT_FAILURE;

    const carom_options options = {
        .size = sizeof options, .scheduler = &jobs, .parallel_for = parallel_for, .workers = HELPERS + 1};
    carom_world *threaded, *plain;
    check(carom_world_create(&options, &threaded));
    check(carom_world_create(NULL, &plain));
    const carom_pairs a = step_lattice(threaded).enter, b = step_lattice(plain).enter;
    const bool same = a.count == b.count && memcmp(a.items, b.items, a.count * sizeof *a.items) == 0;
    printf("%zu pairs on %d threads, %s on one\n", a.count, HELPERS + 1, same ? "and the same" : "but others");
    carom_world_destroy(threaded);
    carom_world_destroy(plain);

    pthread_mutex_lock(&jobs.lock);
    jobs.closing = true;
    pthread_cond_broadcast(&jobs.changed);
    pthread_mutex_unlock(&jobs.lock);
    for (int i = 0; i < HELPERS; i++)
        pthread_join(helpers[i], NULL);
}
