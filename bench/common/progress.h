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

double progress_elapsed(const progress *job); /* in seconds */

/* Whether it is time to call progress_report. */
bool progress_is_due(const progress *job);
void progress_report(progress *job, double seconds_left, const char *doing);

/* Erases the terminal's line, before anything else is printed. */
void progress_clear(const progress *job);

#endif
