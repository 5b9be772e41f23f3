/* A hash table from pairs to 32-bit values. It works on lists of keys, so that their cache misses overlap.
 * No result of the library depends on where in it a key lies. */
#ifndef CAROM_CONTAINERS_HASH_TABLE_H
#define CAROM_CONTAINERS_HASH_TABLE_H

#include "buffer.h"
#include "prefetch.h"
#include <carom/pairs.h>

/* The value of a key that is not there. Stored values are below 2^31, and (UINT32_MAX, UINT32_MAX) is never stored. */
#define ABSENT UINT32_MAX

/* The most keys in one call: enough to hide the latency of memory, and few enough that their buckets stay in L1. */
enum { KEY_BLOCK = 256 };

/* All zeros is an empty one. */
typedef struct hash_table {
    buffer buckets;
    uint32_t bucket_count;
    uint32_t room; /* the keys that it may hold */
} hash_table;

/* Makes room for count keys in all, at most 1 << 30. On failure it is as it was. */
bool carom_table_reserve(host_link *host, hash_table *table, size_t count);

/* The two halves of a copy: the first can fail and keeps to's keys, and the second cannot fail. */
bool carom_table_reserve_copy(host_link *host, hash_table *to, const hash_table *from);
void carom_table_copy(hash_table *to, const hash_table *from);

/* Also lists the indices of the absent keys, and returns how many. Both arrays have room for count. */
uint32_t carom_table_find(const hash_table *table, const carom_pair *keys, uint32_t count, uint32_t *values,
                          uint32_t *absent);
uint32_t carom_table_find_one(const hash_table *table, carom_pair key);

/* Each key that is absent gets the next of the fresh values. Returns how many did. There is room for all. */
uint32_t carom_table_find_or_insert(hash_table *table, const carom_pair *keys, uint32_t count, const uint32_t *fresh,
                                    uint32_t *values);

/* The keys are distinct and absent, and there is room for them. */
void carom_table_insert(hash_table *table, const carom_pair *keys, uint32_t count, const uint32_t *values);

/* The keys are distinct and present. */
void carom_table_replace(hash_table *table, const carom_pair *keys, uint32_t count, const uint32_t *values);
void carom_table_remove(hash_table *table, const carom_pair *keys, uint32_t count);

CAROM_INLINE void warm_table(const hash_table *table, size_t keys) {
    warm_up(table->buckets.data, table->buckets.size, keys);
}

/* The length of the block that begins at first. */
CAROM_INLINE uint32_t block_length(size_t first, size_t count) {
    return count - first < KEY_BLOCK ? (uint32_t)(count - first) : KEY_BLOCK;
}

#endif
