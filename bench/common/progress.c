#include "common/progress.h"

#include "common/failure.h"
#include "common/platform.h"

#include <math.h>

/* In seconds. A log gets its first line after FIRST_LOG_LINE, and the gaps then double up to LONGEST_LOG_GAP. */
#define TERMINAL_GAP 0.25
#define FIRST_LOG_LINE 10.0
#define LONGEST_LOG_GAP 60.0

enum { LINE_WIDTH = 79 };

progress progress_start(bool owns_terminal) {
    const bool in_terminal = owns_terminal && platform_is_terminal(stderr);
    return (progress){in_terminal, platform_now(), in_terminal ? TERMINAL_GAP : FIRST_LOG_LINE};
}

static double seconds_elapsed(const progress *job) { return (double)(platform_now() - job->began) * 1e-9; }

bool progress_is_due(const progress *job) { return seconds_elapsed(job) >= job->next_report; }

void progress_report(progress *job, double share_done, const char *doing) {
    if (share_done <= 0) return;
    const double elapsed = seconds_elapsed(job), seconds_left = elapsed * (1 - share_done) / share_done;
    const bool in_minutes = seconds_left > 90;
    char line[LINE_WIDTH + 1];
    const int used = snprintf(line, sizeof line, "%.0f%% done, about %.0f %s left", fmin(floor(100 * share_done), 99),
                              ceil(in_minutes ? seconds_left / 60 : seconds_left), in_minutes ? "min" : "s");
    if (job->in_terminal)
        fprintf(stderr, "\r%s  %-*.*s", line, LINE_WIDTH - 2 - used, LINE_WIDTH - 2 - used, doing);
    else
        complain("%s", line);
    job->next_report = elapsed + (job->in_terminal ? TERMINAL_GAP : fmin(elapsed, LONGEST_LOG_GAP));
}

void progress_clear(const progress *job) {
    if (job->in_terminal) fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
}
