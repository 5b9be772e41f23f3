/* Reading a whole block into the cache before many random reads.
 *
 * Between two frames a game's other work pushes the tables out of the cache. Memory gives lines about six times as fast
 * in order as at random, even with prefetching, so reading all of a table first can be cheaper than missing in it. */
#ifndef CAROM_CONTAINERS_CACHE_WARMING_H
#define CAROM_CONTAINERS_CACHE_WARMING_H

#include "../base/compiler.h"

enum {
    WARM_ONE_IN = 4,         /* of the lines, this share must be wanted */
    WARM_AT_LEAST = 1 << 18, /* bytes; the scenes of smaller tables stay in the cache */
    WARM_AT_MOST = 12 << 20  /* bytes; a larger table would not stay there long enough */
};

/* For a block that is about to be read in so many random places. */
static inline void warm_up(const void *block, size_t size, size_t reads) {
    if (size < WARM_AT_LEAST || size > WARM_AT_MOST || reads < size / CACHE_LINE / WARM_ONE_IN) return;
    for (size_t at = 0; at < size; at += CACHE_LINE)
        (void)((const volatile char *)block)[at];
}

#endif
