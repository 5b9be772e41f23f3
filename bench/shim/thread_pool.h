/* A small job system, to lend to the library through carom_options. */
#ifndef BENCH_THREAD_POOL_H
#define BENCH_THREAD_POOL_H

#include <carom/options.h>

CAROM_BEGIN

/* Fills in the scheduler, parallel_for and workers. The calling thread is one of them. False if threads cannot start.
 */
bool thread_pool_start(carom_options *options, uint32_t workers);

/* Does nothing if options have no scheduler. */
void thread_pool_stop(carom_options *options);

CAROM_END

#endif
