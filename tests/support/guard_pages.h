/* Memory that ends where a forbidden page begins. */
#ifndef TESTS_GUARD_PAGES_H
#define TESTS_GUARD_PAGES_H

#include <stdbool.h>
#include <stdlib.h>

#if defined(_WIN32)
/* These are declared here, since <windows.h> takes names that tests of geometry need, such as POINT, near and far. */
__declspec(dllimport) void *__stdcall VirtualAlloc(void *start, size_t size, unsigned long kind, unsigned long access);
__declspec(dllimport) int __stdcall VirtualProtect(void *start, size_t size, unsigned long access, unsigned long *old);
__declspec(dllimport) int __stdcall VirtualFree(void *start, size_t size, unsigned long kind);
enum { MEM_COMMIT = 0x1000, MEM_RESERVE = 0x2000, MEM_RELEASE = 0x8000, PAGE_NOACCESS = 1, PAGE_READWRITE = 4 };

static inline size_t page_size(void) { return 4096; }

static inline void *map_pages(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

static inline bool forbid_page(void *page) {
    unsigned long old;
    return VirtualProtect(page, page_size(), PAGE_NOACCESS, &old);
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
