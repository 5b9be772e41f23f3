/* What an object borrows from the program around it: memory, threads and the floating-point mode. */
#ifndef CAROM_BASE_HOST_H
#define CAROM_BASE_HOST_H

#include "float_mode.h"
#include <carom/options.h>

/* More workers than this are not used. */
enum { MAX_WORKERS = 64 };

typedef struct host_link {
    carom_options options; /* with every default filled in */
    size_t bytes;          /* allocated and not yet released */
    float_mode mode;       /* the host's, while entered */
    bool entered;
} host_link;

/* CAROM_INVALID_ARGUMENT if the options make no sense. They may be NULL. */
carom_status carom_host_link(host_link *host, const carom_options *options);

/* Between these two the floating-point mode is the default, except in the calls back to the host that this file makes.
 * Leave before calling another object that may call back, so that it sees the host's mode. */
CAROM_INLINE void enter_library(host_link *host) {
    host->mode = enter_float_mode();
    host->entered = true;
}

CAROM_INLINE void leave_library(host_link *host) {
    host->entered = false;
    leave_float_mode(host->mode);
}

/* Blocks are aligned to CACHE_LINE and not cleared. NULL means refused; releasing NULL does nothing. The link may lie
 * in the block that it releases. */
void *carom_host_allocate(host_link *host, size_t size);
void carom_host_release(host_link *host, void *block, size_t size);

/* Runs task(data, 0) to task(data, count - 1), each in the default mode, on the host's threads if it lent any. */
typedef void task_function(void *data, uint32_t index);
void carom_host_run(host_link *host, uint32_t count, task_function *task, void *data);

/* The bytes of a struct up to the end of one of its fields. */
#define SIZE_UP_TO(type, field) (offsetof(type, field) + sizeof(((type *)0)->field))

/* The bytes of a caller's struct that begins with its size. A size of 0 means the struct's first version, which is the
 * only one that every caller has. Returns 0 for a size below that version's, which no release's struct has. */
CAROM_INLINE size_t declared_size(const void *sized, size_t first_version) {
    size_t size;
    memcpy(&size, sized, sizeof size);
    if (size == 0) return first_version;
    return size < first_version ? 0 : size;
}

/* Copies such a struct to a caller's, which may be older or newer. */
carom_status carom_copy_sized(void *to, size_t first_version, const void *from, size_t size);

#endif
