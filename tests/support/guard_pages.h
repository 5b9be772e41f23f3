/* Memory that ends where a forbidden page begins. */
#ifndef TESTS_GUARD_PAGES_H
#define TESTS_GUARD_PAGES_H

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static inline size_t whole_pages(size_t size) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    return (size + page - 1) / page * page;
}

static inline void *allocate_guarded(size_t size) {
    const size_t open = whole_pages(size);
    char *start = mmap(NULL, open + whole_pages(1), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start + open, whole_pages(1), PROT_NONE) != 0) abort();
    return start + open - size;
}

static inline void release_guarded(void *block, size_t size) {
    munmap((char *)block + size - whole_pages(size), whole_pages(size) + whole_pages(1));
}

#endif
