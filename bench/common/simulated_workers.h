/* Workers that the machine does not have. The tasks run in turn on the calling thread; each is timed, and dealt to the
 * worker that is free first. The stopwatch then counts only the busiest worker.
 *
 * That shows how well work is shared. It leaves out waking threads, moving cache lines between cores, and the limit on
 * memory bandwidth, so real threads gain less. */
#ifndef BENCH_SIMULATED_WORKERS_H
#define BENCH_SIMULATED_WORKERS_H

#include <carom/options.h>
#include <stdbool.h>

enum { MOST_WORKERS = 256 };

/* The options must stay where they are. */
void simulated_workers_lend(carom_options *options, uint32_t workers);

bool workers_are_simulated(const carom_options *options);

#endif
