/* Sharing a loop among the host's workers. No result may depend on how many tasks there are. */
#ifndef CAROM_CONTAINERS_TASKS_H
#define CAROM_CONTAINERS_TASKS_H

#include "../base/bits.h"
#include "../base/host.h"

/* Wraps a size from which a loop is split or takes another path. The builds that check assertions shrink all such
 * sizes, so that the small scenes of the model tests and the fuzzers take every path. */
#ifdef CAROM_ASSERTIONS
#define SPLIT_SIZE(items) ((items) / 256 + 1)
#else
#define SPLIT_SIZE(items) (items)
#endif

/* One task for each worker, but none with fewer than least items: waking a thread takes microseconds. */
CAROM_INLINE uint32_t tasks_for(const host_link *host, size_t items, uint32_t least) {
    const size_t most = items / least;
    return most < host->options.workers ? max_u32((uint32_t)most, 1) : host->options.workers;
}

/* Divides the items into equal shares, and returns the first item of one. With share == shares it returns items. */
CAROM_INLINE uint32_t share_start(uint32_t items, uint32_t shares, uint32_t share) {
    return share == 0 ? 0 : share >= shares ? items : (uint32_t)((uint64_t)items * share / shares);
}

CAROM_INLINE uint64_t whole_lines(uint64_t bytes) { return (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE; }

/* Lays arrays out in one block, each on cache lines of its own. With a NULL start it only adds up their sizes. */
typedef struct arena {
    char *start;
    uint64_t used;
} arena;

CAROM_INLINE void *take_array(arena *from, uint64_t count, size_t item_size) {
    void *const array = from->start ? from->start + from->used : NULL;
    from->used += whole_lines(count * item_size);
    return array;
}

#endif
