/* Memory that ends where a forbidden page begins. */
#ifndef TESTS_GUARD_PAGES_H
#define TESTS_GUARD_PAGES_H

#include <stdbool.h>
#include <stdlib.h>

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#define NOGDI
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#undef near /* relics of 16-bit Windows, and common words in geometry */
#undef far

static inline size_t page_size(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwPageSize;
}

static inline void *map_pages(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

static inline bool forbid_page(void *page) {
    DWORD before;
    return VirtualProtect(page, page_size(), PAGE_NOACCESS, &before);
}

static inline void unmap_pages(void *start, size_t size) {
    (void)size;
    VirtualFree(start, 0, MEM_RELEASE);
}

#elif defined(__linux__) || defined(__APPLE__)
#include <sys/mman.h>
#include <unistd.h>

static inline size_t page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

static inline void *map_pages(size_t size) {
    void *const start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

static inline bool forbid_page(void *page) { return mprotect(page, page_size(), PROT_NONE) == 0; }
static inline void unmap_pages(void *start, size_t size) { munmap(start, size); }

#else
/* Elsewhere, as in WebAssembly, the blocks have no guard. */
static inline size_t page_size(void) { return 16; }
static inline void *map_pages(size_t size) { return calloc(size, 1); }
static inline bool forbid_page(void *page) { return page != NULL; }

static inline void unmap_pages(void *start, size_t size) {
    (void)size;
    free(start);
}
#endif

static inline size_t whole_pages(size_t size) { return (size + page_size() - 1) / page_size() * page_size(); }

static inline void *allocate_guarded(size_t size) {
    const size_t open = whole_pages(size);
    char *const start = map_pages(open + page_size());
    if (!start || !forbid_page(start + open)) abort();
    return start + open - size;
}

static inline void release_guarded(void *block, size_t size) {
    unmap_pages((char *)block + size - whole_pages(size), whole_pages(size) + page_size());
}

#endif
