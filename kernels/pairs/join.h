/* Compares this frame's keys with last frame's: a partitioned hash join.
 *
 * Looking keys up in one large table misses the cache for each. So both sides are first split by hash into parts, and
 * each part is joined by itself, in a table that fits the cache. A task splits one chunk of a list at a time, within
 * that chunk's own memory, so a part is one segment of every chunk. The parts are independent tasks too. */
#ifndef CAROM_PAIRS_JOIN_H
#define CAROM_PAIRS_JOIN_H

#include "../containers/buffer.h"
#include "../containers/tasks.h"
#include <carom/pairs.h>

typedef struct key_list {
    const carom_pair *keys;
    uint32_t count;
} key_list;

CAROM_INLINE uint64_t word_of(const carom_pair *key) {
    uint64_t word;
    memcpy(&word, key, sizeof word);
    return word;
}

/* Fibonacci hashing: the top bits of a product with 2^64 over the golden ratio. */
CAROM_INLINE size_t bucket_of_key(const carom_pair *key, uint32_t shift) {
    return (size_t)(word_of(key) * UINT64_C(0x9E3779B97F4A7C15) >> shift);
}

/* All zeros is an empty one. */
typedef struct hash_join {
    buffer keys;      /* the new keys, chunk after chunk; after the match, only the unmatched ones */
    buffer segments;  /* a row for each chunk, which says where its segments lie */
    buffer workspace; /* where tasks hold a chunk while they split it */
    uint32_t parts, tasks;
    uint32_t chunks; /* of the new keys */
    uint32_t count;  /* of the unmatched keys */
} hash_join;

/* Sets marks[i] if old key i is not among the new ones. Leaves the new keys that are not among the old ones in the
 * join, in no stated order. The old keys are distinct, and have a < b. The new ones may repeat, and be either way
 * round. False if out of memory. */
bool carom_join(host_link *host, hash_join *join, key_list old, key_list now, uint8_t *marks, buffer *scratch);

/* Between updates: makes about as much room as that many keys on each side take. */
bool carom_join_reserve(host_link *host, hash_join *join, uint32_t count, buffer *scratch);

void carom_join_release(host_link *host, hash_join *join);

#endif
