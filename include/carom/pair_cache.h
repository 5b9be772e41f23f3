/* This frame's pairs in; enter, stay and exit events out. */
#ifndef CAROM_PAIR_CACHE_H
#define CAROM_PAIR_CACHE_H

#include "options.h"
#include "pairs.h"

CAROM_BEGIN

typedef struct carom_events {
    carom_pairs enter, stay, exit;
} carom_events;

/* A small number beside each event, to index the caller's own per-pair data (a contact manifold). A pair keeps it
 * from enter to exit, and it is not reused in the step that frees it. All are below limit. */
typedef struct carom_slots {
    const uint32_t *enter, *stay, *exit;
    uint32_t limit;
} carom_slots;

typedef struct carom_pair_cache carom_pair_cache;

CAROM_API carom_status carom_pair_cache_create(const carom_options *options, carom_pair_cache **out);
CAROM_API void carom_pair_cache_destroy(carom_pair_cache *cache); /* NULL is allowed */

/* Takes any ids, in any order, either way round, repeats included; drops (a, a). Reports each pair once, with a < b.
 * The views live until the next update.
 * CAROM_LIMIT_EXCEEDED past max_pairs distinct pairs. After any failure the cache still holds the last frame. */
CAROM_API carom_status carom_pair_cache_update(carom_pair_cache *cache, carom_pairs now, carom_events *out);

/* The slots of the last successful update's events, in the same order. These views live as long as those. */
CAROM_API carom_status carom_pair_cache_slots(const carom_pair_cache *cache, carom_slots *out);

CAROM_END

#endif
