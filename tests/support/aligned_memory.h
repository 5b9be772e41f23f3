/* Aligned blocks from the C library. Windows has functions of its own for them. */
#ifndef TESTS_ALIGNED_MEMORY_H
#define TESTS_ALIGNED_MEMORY_H

#include <stdlib.h>

#ifdef _WIN32
#include <malloc.h>

static inline void *allocate_aligned(size_t size, size_t alignment) {
    void *const block = _aligned_malloc(size, alignment);
    if (!block) abort();
    return block;
}

static inline void release_aligned(void *block) { _aligned_free(block); }

#else

static inline void *allocate_aligned(size_t size, size_t alignment) {
    void *block = NULL;
    if (posix_memalign(&block, alignment, size) != 0) abort();
    return block;
}

static inline void release_aligned(void *block) { free(block); }

#endif

#endif
