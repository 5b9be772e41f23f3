/* A hash table from 32-bit keys to 32-bit values. It works on lists of keys, so that their cache misses overlap.
 * No result of the library depends on where in it a key lies. */
#ifndef CAROM_CONTAINERS_HASH_TABLE_H
#define CAROM_CONTAINERS_HASH_TABLE_H

#include "buffer.h"
#include "cache_warming.h"

/* The value of a key that is not there. Stored values are below 2^31. */
#define ABSENT UINT32_MAX

/* The most keys in one call: enough to hide the latency of memory, and few enough that their buckets stay in L1. */
enum { KEY_BLOCK = 256 };

enum { BUCKET_KEYS = 7 };

/* One cache line. An empty entry has the value ABSENT. */
typedef struct bucket {
    uint32_t keys[BUCKET_KEYS + 1];   /* the last is not used */
    uint32_t values[BUCKET_KEYS + 1]; /* the last is ABSENT minus the number of keys that overflowed past here */
} bucket;

/* All zeros is a table with no room, which must be reset before its first use. functions.h has the operations. */
typedef struct hash_table {
    buffer buckets; /* the table may use only the front of it */
    uint32_t bucket_count;
    uint32_t room; /* the keys that it may hold */
} hash_table;

/* Empties the table and sizes it for count keys. It allocates only if its buffer is too small, and is as it was if
 * that fails. */
bool carom_table_reset(host_link *host, hash_table *table, uint32_t count);

CAROM_INLINE void clear_table(hash_table *table) {
    memset(table->buckets.data, 0xFF, table->bucket_count * sizeof(bucket));
}

/* The two halves of a copy: the first can fail and keeps to's keys, and the second cannot fail. */
CAROM_INLINE bool reserve_table_copy(host_link *host, hash_table *to, const hash_table *from) {
    return reserve_bytes(host, &to->buckets, from->bucket_count * sizeof(bucket), to->bucket_count * sizeof(bucket));
}

CAROM_INLINE void copy_table(hash_table *to, const hash_table *from) {
    copy_bytes(&to->buckets, &from->buckets, from->bucket_count * sizeof(bucket));
    to->bucket_count = from->bucket_count;
    to->room = from->room;
}

CAROM_INLINE void warm_table(const hash_table *table, size_t keys) {
    warm_up(table->buckets.data, table->bucket_count * sizeof(bucket), keys);
}

/* The length of the block that begins at first. */
CAROM_INLINE uint32_t block_length(size_t first, size_t count) {
    return count - first < KEY_BLOCK ? (uint32_t)(count - first) : KEY_BLOCK;
}

#endif
