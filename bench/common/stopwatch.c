/* The wall clock is precise, but runs on while the thread is preempted. The thread's CPU clock does not, but reading it
 * is a system call. So the CPU clock is read outside the wall clock's interval, and the shorter time is the answer. */
#include "common/stopwatch.h"

#include "common/platform.h"

#include <math.h>

/* In nanoseconds. The CPU clock is read no more often than this, so that system calls do not disturb very short work.
 * The time of work that was preempted can be too long by as much. */
enum { THREAD_CLOCK_PERIOD = 20000 };

static bool counts_waiting;
static uint64_t discounted;

void stopwatch_discount(uint64_t nanoseconds) { discounted += nanoseconds; }
uint64_t stopwatch_now(void) { return platform_now() - discounted; }

void stopwatch_count_waiting(bool counts) { counts_waiting = counts; }

/* Some sandboxes advance the CPU clock only at each tick of the scheduler, which would make short work look free. */
static bool thread_clock_is_fine(void) {
    enum { READINGS = 8 };
    static int advances = -1;
    if (advances >= 0) return advances == READINGS;
    advances = 0;
    for (int reading = 0; reading < READINGS; reading++) {
        const uint64_t before = platform_thread_time(), began = platform_now();
        while (platform_now() - began < THREAD_CLOCK_PERIOD) {
        }
        advances += platform_thread_time() > before;
    }
    return advances == READINGS;
}

stopwatch stopwatch_start(void) {
    static stopwatch last_reading;
    if (!counts_waiting && platform_now() - last_reading.wall_time > THREAD_CLOCK_PERIOD) {
        last_reading.thread_time = platform_thread_time();
        last_reading.wall_time = platform_now();
    }
    return (stopwatch){stopwatch_now(), last_reading.thread_time};
}

uint64_t stopwatch_read(stopwatch watch) {
    const uint64_t wall_time = stopwatch_now() - watch.wall_time;
    if (counts_waiting || wall_time < THREAD_CLOCK_PERIOD) return wall_time;
    const uint64_t thread_time = platform_thread_time() - watch.thread_time;
    return thread_time < wall_time && thread_clock_is_fine() ? thread_time : wall_time;
}

/* A clock may tick more slowly than it can be read, so this takes means, and of those the least disturbed. */
double stopwatch_overhead(void) {
    enum { ROUNDS = 16, READINGS = 256 };
    static double least = INFINITY;
    if (least < INFINITY) return least;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t total = 0;
        for (int reading = 0; reading < READINGS; reading++)
            total += stopwatch_read(stopwatch_start());
        least = fmin(least, (double)total / READINGS);
    }
    return least;
}
