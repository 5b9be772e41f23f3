/* An allocator that counts, checks the sizes that come back, fills new blocks with junk, and can refuse. */
#ifndef TESTS_ALLOCATOR_H
#define TESTS_ALLOCATOR_H

#include "aligned_memory.h"

#include <carom/options.h>
#include <stdlib.h>
#include <string.h>

typedef struct test_allocator {
    size_t calls, refusals, bytes, peak_bytes;
    size_t refuse_call; /* the call to refuse, counted from 1; 0 for none */
} test_allocator;

/* The size lies in front of the block, so that ASan sees a step past its end. */
enum { TEST_BLOCK_HEADER = 64 };

static inline void *test_allocate(void *allocator, size_t size, size_t alignment) {
    test_allocator *counts = allocator;
    if (++counts->calls == counts->refuse_call) {
        counts->refusals++;
        return NULL;
    }
    if (size == 0 || alignment > TEST_BLOCK_HEADER) abort();
    void *const start = allocate_aligned(TEST_BLOCK_HEADER + size, TEST_BLOCK_HEADER);
    memcpy(start, &size, sizeof size);
    counts->bytes += size;
    if (counts->bytes > counts->peak_bytes) counts->peak_bytes = counts->bytes;
    return memset((char *)start + TEST_BLOCK_HEADER, (int)(counts->calls * 37 % 256), size);
}

static inline void test_release(void *allocator, void *block, size_t size) {
    char *start = (char *)block - TEST_BLOCK_HEADER;
    if (memcmp(start, &size, sizeof size) != 0) abort();
    ((test_allocator *)allocator)->bytes -= size;
    release_aligned(start);
}

static inline void lend_allocator(carom_options *options, test_allocator *allocator) {
    options->allocator = allocator;
    options->allocate = test_allocate;
    options->release = test_release;
}

#endif
