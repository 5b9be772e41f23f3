/* Walks the benchmark's table of kernels. */
#ifndef TESTS_BENCH_KERNELS_H
#define TESTS_BENCH_KERNELS_H

#include "suites/kernels/batch.h"
#include "support/testing.h"

/* Calls check for each kernel, in 2D and in 3D where it has both forms. */
static inline void for_each_kernel(void (*check)(const kernel *subject, bool is_3d)) {
    for (uint32_t i = 0; kernel_at(i); i++)
        for (uint32_t dimensions = 2; dimensions <= 3; dimensions++)
            if (!kernel_at(i)->form->dimensions || kernel_at(i)->form->dimensions == dimensions)
                check(kernel_at(i), dimensions == 3);
}

#endif
