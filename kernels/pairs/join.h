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

/* The most items that a source is asked for at once. Blocks begin at multiples of this, and so of 64. */
enum { JOIN_BLOCK = SPLIT_SIZE(512) < 64 ? 64 : 512 };

/* Gives the keys for count items of a list, from first on, and returns how many it kept. For the old keys it also gives
 * a position for each; for the new ones, positions is NULL. Several tasks call it at once, for different blocks. */
typedef uint32_t key_source(const void *list, uint32_t first, uint32_t count, carom_pair *keys, uint32_t *positions);

typedef struct key_list {
    key_source *source;
    const void *list;
    uint32_t count;
} key_list;

/* Last frame's keys, which are distinct. If picked has a source, they are the keys that it gives. Otherwise they are
 * the count keys from position first on. */
typedef struct old_keys {
    const carom_pair *keys;
    uint32_t first, count;
    key_list picked;
} old_keys;

/* All zeros is an empty one. */
typedef struct hash_join {
    buffer keys;      /* the new keys, chunk after chunk; after the match, only the unmatched ones */
    buffer segments;  /* a row for each chunk, which says where its segments lie */
    buffer workspace; /* where tasks hold a chunk while they split it */
    uint32_t parts, tasks;
    uint32_t chunks, end; /* of the new keys so far; chunks may end in a gap */
    uint32_t count;       /* of the new keys so far; after the match, of the unmatched ones */
} hash_join;

/* The counts are estimates, which affect only the speed. */
void carom_join_begin(const host_link *host, hash_join *join, uint32_t old_count, uint32_t new_count);

/* Adds a list of new keys, which may repeat. */
carom_status carom_join_add(host_link *host, hash_join *join, key_list added);

/* Sets marks[position] for each old key that is not among the new ones, and keeps just the new keys that are not among
 * the old ones, in no stated order. False if out of memory. */
bool carom_join_match(host_link *host, hash_join *join, const old_keys *old, uint8_t *marks, buffer *scratch);

/* Between updates: makes about as much room as that many keys on each side take. */
bool carom_join_reserve(host_link *host, hash_join *join, uint32_t count, buffer *scratch);

void carom_join_release(host_link *host, hash_join *join);

#endif
