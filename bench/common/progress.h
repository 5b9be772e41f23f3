/* Tells the user on stderr how long a job has left: on one changing line in a terminal, and now and then in a log. */
#ifndef BENCH_PROGRESS_H
#define BENCH_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    bool in_terminal;
    uint64_t began;
    double next_report; /* in seconds since it began */
} progress;

/* Pass false if other output may come meanwhile: even a terminal is then treated as a log. */
progress progress_start(bool owns_terminal);

/* Whether it is time to call progress_report. */
bool progress_is_due(const progress *job);

/* share_done is from 0 to 1. While it is 0 there is nothing to estimate from, and nothing is printed. */
void progress_report(progress *job, double share_done, const char *doing);

/* Erases the terminal's line, before anything else is printed. */
void progress_clear(const progress *job);

#endif
