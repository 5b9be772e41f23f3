/* Sizing the hash table. hash_table.inl searches and changes it. */
#include "hash_table.h"

/* Keys per ten buckets, after a reset and at most. A fuller table is smaller, and has more keys away from home. */
enum { FRESH_LOAD = 42, HIGHEST_LOAD = 51 };

bool carom_table_reset(host_link *host, hash_table *table, uint32_t count) {
    const uint64_t bucket_count = (uint64_t)count * 10 / FRESH_LOAD + 4;
    if (!reserve_bytes(host, &table->buckets, bucket_count * sizeof(bucket), 0)) return false;
    table->bucket_count = (uint32_t)bucket_count;
    table->room = (uint32_t)(bucket_count * HIGHEST_LOAD / 10);
    clear_table(table);
    return true;
}
