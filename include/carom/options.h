/* What the broadphase, the pair cache, a BVH and the world borrow from their host: memory and threads. */
#ifndef CAROM_OPTIONS_H
#define CAROM_OPTIONS_H

#include "base.h"

CAROM_BEGIN

/* Copied at creation. NULL options, or a zero field, mean the default. */
typedef struct carom_options {
    size_t size;      /* sizeof(carom_options), so that the struct can grow */
    size_t max_pairs; /* default 1 << 26, and never above 1 << 30; finding more is CAROM_LIMIT_EXCEEDED */

    /* Give both functions or neither. They run on the calling thread only. allocate returns NULL to refuse. */
    void *allocator;
    void *(*allocate)(void *allocator, size_t size, size_t alignment);
    void (*release)(void *allocator, void *block, size_t size);

    /* parallel_for runs task(data, 0) to task(data, count - 1), in any order or serially, and returns when all are
     * done. It is never nested. Tasks allocate nothing, never wait for each other, and use at most 16 KiB of stack,
     * or 64 KiB if they work on capsules, oriented boxes or triangles. */
    void *scheduler;
    void (*parallel_for)(void *scheduler, uint32_t count, void (*task)(void *data, uint32_t index), void *data);

    /* The threads that parallel_for can use at once: 8 by default, and above 64 is 64. With 1, or with no parallel_for,
     * all work stays on the calling thread. */
    uint32_t workers;
} carom_options;

CAROM_END

#endif
