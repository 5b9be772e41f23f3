/* Times a piece of work, leaving out any time for which the system ran another process in its place. Every row is timed
 * with it, so that a busy machine does not make a row look slow. It is for the main thread only. */
#ifndef BENCH_STOPWATCH_H
#define BENCH_STOPWATCH_H

#include <stdbool.h>
#include <stdint.h>

typedef struct stopwatch {
    uint64_t wall_time, thread_time;
} stopwatch;

stopwatch stopwatch_start(void);

/* The nanoseconds since the start. */
uint64_t stopwatch_read(stopwatch watch);

/* What a stopwatch reads around no work at all, in nanoseconds. */
double stopwatch_overhead(void);

/* Work that is shared among threads may sleep while it waits for them, so all of its wall-clock time must count. */
void stopwatch_count_waiting(bool counts);

/* Takes time off every stopwatch that is running, and off stopwatch_now: what simulated workers would have saved. */
void stopwatch_discount(uint64_t nanoseconds);
uint64_t stopwatch_now(void);

#endif
