/* The memory limit: a loop that only reads the bytes that a kernel reads. */
#ifndef BENCH_KERNEL_READ_H
#define BENCH_KERNEL_READ_H

#include "suites/kernels/kernel.h"

/* For the index-th of AUTO_TARGETS. */
baseline_loop *read_loop(size_t index);

#endif
