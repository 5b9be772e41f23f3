/* Growing and copying the table. hash_table.inl searches it. */
#include "functions.h"

/* Keys per ten buckets, after growing and at most. A fuller table is smaller, and has more keys away from home. */
enum { FRESH_LOAD = 24, HIGHEST_LOAD = 29 };

uint32_t carom_table_find(const hash_table *table, const carom_pair *keys, uint32_t count, uint32_t *values,
                          uint32_t *absent) {
    if (table->bucket_count) return current_containers_functions()->find(table, keys, count, values, absent);
    for (uint32_t i = 0; i < count; i++) {
        values[i] = ABSENT;
        absent[i] = i;
    }
    return count;
}

uint32_t carom_table_find_one(const hash_table *table, carom_pair key) {
    uint32_t value, absent;
    carom_table_find(table, &key, 1, &value, &absent);
    return value;
}

uint32_t carom_table_find_or_insert(hash_table *table, const carom_pair *keys, uint32_t count, const uint32_t *fresh,
                                    uint32_t *values) {
    return current_containers_functions()->find_or_insert(table, keys, count, fresh, values);
}

void carom_table_insert(hash_table *table, const carom_pair *keys, uint32_t count, const uint32_t *values) {
    current_containers_functions()->insert(table, keys, count, values);
}

void carom_table_replace(hash_table *table, const carom_pair *keys, uint32_t count, const uint32_t *values) {
    current_containers_functions()->replace(table, keys, count, values);
}

void carom_table_remove(hash_table *table, const carom_pair *keys, uint32_t count) {
    current_containers_functions()->remove(table, keys, count);
}

static void insert_all_of(hash_table *to, const hash_table *from) {
    const bucket *const buckets = from->buckets.data;
    carom_pair keys[KEY_BLOCK];
    uint32_t values[KEY_BLOCK], count = 0;
    for (uint32_t index = 0; index < from->bucket_count; index++) {
        for (uint32_t k = 0; k < BUCKET_KEYS; k++) {
            keys[count] = (carom_pair){buckets[index].a[k], buckets[index].b[k]};
            values[count] = buckets[index].values[k];
            count += values[count] != ABSENT;
        }
        if (count + BUCKET_KEYS <= KEY_BLOCK && index + 1 < from->bucket_count) continue;
        carom_table_insert(to, keys, count, values);
        count = 0;
    }
}

static void refill(hash_table *to, const hash_table *from) {
    memset(to->buckets.data, 0xFF, to->buckets.size);
    insert_all_of(to, from);
}

static bool grow_to(host_link *host, hash_table *table, uint64_t bucket_count) {
    if (bucket_count > SIZE_MAX / 2 / sizeof(bucket)) return false;
    const size_t size = (size_t)bucket_count * sizeof(bucket);
    hash_table grown = {
        {carom_host_allocate(host, size), size}, (uint32_t)bucket_count, (uint32_t)(bucket_count * HIGHEST_LOAD / 10)};
    if (!grown.buckets.data) return false;
    refill(&grown, table);
    carom_buffer_release(host, &table->buckets);
    *table = grown;
    return true;
}

bool carom_table_reserve(host_link *host, hash_table *table, size_t count) {
    return count <= table->room || grow_to(host, table, (uint64_t)count * 10 / FRESH_LOAD + 4);
}

bool carom_table_reserve_copy(host_link *host, hash_table *to, const hash_table *from) {
    return from->bucket_count <= to->bucket_count || grow_to(host, to, from->bucket_count);
}

/* A larger table stays as large, so that a world that is rolled back need not grow a second time. */
void carom_table_copy(hash_table *to, const hash_table *from) {
    if (to->bucket_count != from->bucket_count)
        refill(to, from);
    else if (from->bucket_count)
        memcpy(to->buckets.data, from->buckets.data, from->buckets.size);
}
