/* Allocates, and runs tasks, through the callbacks in carom_options. */
#include "host.h"

#include <stdlib.h>

#define DEFAULT_MAX_PAIRS ((size_t)1 << 26)
#define HIGHEST_MAX_PAIRS ((size_t)1 << 30)

/* The library cannot ask how many threads a job system has. More tasks keep more of them busy, and cost more to share
 * out. */
enum { DEFAULT_WORKERS = 8 };

/* Windows has no aligned_alloc. The byte before the aligned block holds its offset from what malloc returned. */
static void *allocate_by_malloc(void *allocator, size_t size, size_t alignment) {
    (void)allocator;
    uint8_t *const start = malloc(size + alignment);
    if (!start) return NULL;
    const size_t offset = alignment - (uintptr_t)start % alignment;
    start[offset - 1] = (uint8_t)offset;
    return start + offset;
}

static void release_by_free(void *allocator, void *block, size_t size) {
    (void)allocator;
    (void)size;
    uint8_t *const bytes = block;
    free(bytes - bytes[-1]);
}

carom_status carom_host_link(host_link *host, const carom_options *options) {
    carom_options chosen = {0};
    if (options) {
        const size_t size = declared_size(options, SIZE_UP_TO(carom_options, workers));
        if (size == 0) return CAROM_INVALID_ARGUMENT;
        memcpy(&chosen, options, size < sizeof chosen ? size : sizeof chosen);
    }
    if (!chosen.allocate != !chosen.release) return CAROM_INVALID_ARGUMENT;
    chosen.size = sizeof chosen;
    if (chosen.max_pairs == 0) chosen.max_pairs = DEFAULT_MAX_PAIRS;
    if (chosen.max_pairs > HIGHEST_MAX_PAIRS) chosen.max_pairs = HIGHEST_MAX_PAIRS;
    if (!chosen.allocate) {
        chosen.allocate = allocate_by_malloc;
        chosen.release = release_by_free;
    }
    if (chosen.workers == 0) chosen.workers = DEFAULT_WORKERS;
    if (!chosen.parallel_for) chosen.workers = 1;
    if (chosen.workers > MAX_WORKERS) chosen.workers = MAX_WORKERS;
    *host = (host_link){.options = chosen};
    return CAROM_OK;
}

/* Restores the host's floating-point mode for a callback. Returns whether to enter the library's mode again after
 * it. */
static bool begin_callback(host_link *host) {
    const bool entered = host->entered;
    if (entered) leave_library(host);
    return entered;
}

void *carom_host_allocate(host_link *host, size_t size) {
    const bool entered = begin_callback(host);
    void *const block = host->options.allocate(host->options.allocator, size, CACHE_LINE);
    if (entered) enter_library(host);
    if (block) host->bytes += size;
    return block;
}

void carom_host_release(host_link *host, void *block, size_t size) {
    if (!block) return;
    host->bytes -= size;
    const bool entered = begin_callback(host);
    host->options.release(host->options.allocator, block, size);
    if (entered) enter_library(host);
}

typedef struct lent_task {
    task_function *task;
    void *data;
} lent_task;

static void run_in_default_mode(void *data, uint32_t index) {
    const lent_task *const lent = data;
    const float_mode mode = enter_float_mode();
    lent->task(lent->data, index);
    leave_float_mode(mode);
}

void carom_host_run(host_link *host, uint32_t count, task_function *task, void *data) {
    lent_task lent = {task, data};
    if (host->options.workers == 1 || count < 2) {
        for (uint32_t index = 0; index < count; index++)
            run_in_default_mode(&lent, index);
        return;
    }
    const bool entered = begin_callback(host);
    host->options.parallel_for(host->options.scheduler, count, run_in_default_mode, &lent);
    if (entered) enter_library(host);
}

carom_status carom_copy_sized(void *to, size_t first_version, const void *from, size_t size) {
    const size_t room = to ? declared_size(to, first_version) : 0;
    if (room == 0) return CAROM_INVALID_ARGUMENT;
    memset((char *)to + sizeof room, 0, room - sizeof room);
    memcpy((char *)to + sizeof room, (const char *)from + sizeof room, (room < size ? room : size) - sizeof room);
    return CAROM_OK;
}
