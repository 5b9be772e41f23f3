/* Each key has a home bucket of one cache line. If that is full it goes to the next with room, and the buckets that it
 * passes count it. So a search ends at the first bucket that nothing has passed, and removal leaves no tombstone. */
#include "table.h"

#include "hash.h"

/* In an empty entry, beside the value ABSENT. */
#define NO_KEY UINT64_MAX

enum { BUCKET_KEYS = 5 };

/* Keys per ten buckets, after growing and at most. A fuller table is smaller, and has more keys away from home. */
enum { FRESH_LOAD = 26, HIGHEST_LOAD = 31 };

typedef struct bucket {
    uint64_t keys[BUCKET_KEYS];
    uint32_t values[BUCKET_KEYS];
    uint32_t passed;
} bucket;

CAROM_INLINE bucket *bucket_at(const key_table *table, uint32_t index) { return (bucket *)table->buckets.data + index; }

CAROM_INLINE uint32_t after(const key_table *table, uint32_t index) {
    return index + 1 == table->bucket_count ? 0 : index + 1;
}

CAROM_INLINE void fetch_homes(const key_table *table, const uint64_t *keys, uint32_t count, uint32_t *homes) {
    const uint64_t bucket_count = table->bucket_count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t home = (uint32_t)((hash_word(keys[i]) >> 32) * bucket_count >> 32);
        prefetch(bucket_at(table, home));
        homes[i] = home;
    }
}

/* A bit for each entry that holds the key. Which one does is random, so there is no branch on it. */
CAROM_INLINE uint32_t entries_with(const bucket *in, uint64_t key) {
    uint32_t bits = 0;
    CAROM_UNROLL
    for (uint32_t k = 1; k <= BUCKET_KEYS; k++)
        bits = 2 * bits + (in->keys[BUCKET_KEYS - k] == key);
    return bits;
}

CAROM_INLINE uint32_t value_in(const bucket *in, uint64_t key) {
    uint32_t value = ABSENT;
    CAROM_UNROLL
    for (uint32_t k = 0; k < BUCKET_KEYS; k++)
        value &= in->values[k] | (0U - (in->keys[k] != key));
    return value;
}

static uint32_t find_away_from_home(const key_table *table, uint64_t key, uint32_t home) {
    for (uint32_t index = after(table, home); index != home; index = after(table, index)) {
        const uint32_t value = value_in(bucket_at(table, index), key);
        if (value != ABSENT || bucket_at(table, index)->passed == 0) return value;
    }
    return ABSENT;
}

void carom_table_find(const key_table *table, const uint64_t *keys, uint32_t count, uint32_t *values) {
    const key_table own = *table; /* a copy that the stores cannot alias */
    if (own.bucket_count == 0) {
        memset(values, 0xFF, count * sizeof *values);
        return;
    }
    uint32_t homes[KEY_BLOCK], missed[KEY_BLOCK], misses = 0, doubts = 0;
    fetch_homes(&own, keys, count, homes);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t value = value_in(bucket_at(&own, homes[i]), keys[i]);
        values[i] = value;
        missed[misses] = i;
        misses += value == ABSENT;
    }
    for (uint32_t k = 0; k < misses; k++) {
        const bucket *const home = bucket_at(&own, homes[missed[k]]);
        const bool passed = home->passed != 0;
        prefetch(home + passed);
        missed[doubts] = missed[k];
        doubts += passed;
    }
    for (uint32_t k = 0; k < doubts; k++)
        values[missed[k]] = find_away_from_home(&own, keys[missed[k]], homes[missed[k]]);
}

/* The first bucket from index on that holds the key, and the entry there. Adds change to the buckets on the way. */
CAROM_INLINE bucket *walk_to(const key_table *table, uint64_t key, uint32_t index, uint32_t change, uint32_t *entry) {
    uint32_t entries;
    while ((entries = entries_with(bucket_at(table, index), key)) == 0) {
        bucket_at(table, index)->passed += change;
        index = after(table, index);
    }
    *entry = lowest_bit(entries);
    return bucket_at(table, index);
}

void carom_table_insert(key_table *table, const uint64_t *keys, uint32_t count, const uint32_t *values) {
    uint32_t homes[KEY_BLOCK], entry;
    fetch_homes(table, keys, count, homes);
    for (uint32_t i = 0; i < count; i++) {
        bucket *const found = walk_to(table, NO_KEY, homes[i], 1, &entry);
        found->keys[entry] = keys[i];
        found->values[entry] = values[i];
    }
}

uint32_t carom_table_find_or_insert(key_table *table, const uint64_t *keys, uint32_t count, const uint32_t *fresh,
                                    uint32_t *values) {
    uint32_t homes[KEY_BLOCK], entry, inserted = 0;
    fetch_homes(table, keys, count, homes);
    for (uint32_t i = 0; i < count; i++) {
        const bucket *const home = bucket_at(table, homes[i]);
        values[i] = value_in(home, keys[i]);
        if (values[i] == ABSENT && home->passed) values[i] = find_away_from_home(table, keys[i], homes[i]);
        if (values[i] != ABSENT) continue;
        bucket *const found = walk_to(table, NO_KEY, homes[i], 1, &entry);
        found->keys[entry] = keys[i];
        found->values[entry] = values[i] = fresh[inserted++];
    }
    return inserted;
}

void carom_table_replace(key_table *table, const uint64_t *keys, uint32_t count, const uint32_t *values) {
    uint32_t homes[KEY_BLOCK], entry;
    fetch_homes(table, keys, count, homes);
    for (uint32_t i = 0; i < count; i++) {
        bucket *const found = walk_to(table, keys[i], homes[i], 0, &entry);
        found->values[entry] = values[i];
    }
}

void carom_table_remove(key_table *table, const uint64_t *keys, uint32_t count) {
    uint32_t homes[KEY_BLOCK], entry;
    fetch_homes(table, keys, count, homes);
    for (uint32_t i = 0; i < count; i++) {
        bucket *const found = walk_to(table, keys[i], homes[i], 0U - 1, &entry);
        found->keys[entry] = NO_KEY;
        found->values[entry] = ABSENT;
    }
}

static void insert_all_of(key_table *to, const key_table *from) {
    uint64_t keys[KEY_BLOCK];
    uint32_t values[KEY_BLOCK], count = 0;
    for (uint32_t index = 0; index < from->bucket_count; index++) {
        for (uint32_t k = 0; k < BUCKET_KEYS; k++) {
            keys[count] = bucket_at(from, index)->keys[k];
            values[count] = bucket_at(from, index)->values[k];
            count += keys[count] != NO_KEY;
        }
        if (count + BUCKET_KEYS <= KEY_BLOCK && index + 1 < from->bucket_count) continue;
        carom_table_insert(to, keys, count, values);
        count = 0;
    }
}

static void clear(key_table *table) {
    for (uint32_t index = 0; index < table->bucket_count; index++)
        *bucket_at(table, index) =
            (bucket){{NO_KEY, NO_KEY, NO_KEY, NO_KEY, NO_KEY}, {ABSENT, ABSENT, ABSENT, ABSENT, ABSENT}, 0};
}

static bool grow_to(host_link *host, key_table *table, uint64_t bucket_count) {
    if (bucket_count > SIZE_MAX / 2 / sizeof(bucket)) return false;
    const size_t size = (size_t)bucket_count * sizeof(bucket);
    key_table grown = {
        {carom_host_allocate(host, size), size}, (uint32_t)bucket_count, (uint32_t)(bucket_count * HIGHEST_LOAD / 10)};
    if (!grown.buckets.data) return false;
    clear(&grown);
    insert_all_of(&grown, table);
    carom_buffer_release(host, &table->buckets);
    *table = grown;
    return true;
}

bool carom_table_reserve(host_link *host, key_table *table, size_t count) {
    return count <= table->room || grow_to(host, table, (uint64_t)count * 10 / FRESH_LOAD + 4);
}

bool carom_table_reserve_copy(host_link *host, key_table *to, const key_table *from) {
    return from->bucket_count <= to->bucket_count || grow_to(host, to, from->bucket_count);
}

/* A larger table stays as large, so that a world that is rolled back need not grow a second time. */
void carom_table_copy(key_table *to, const key_table *from) {
    if (to->bucket_count != from->bucket_count) {
        clear(to);
        insert_all_of(to, from);
    } else if (from->bucket_count) {
        memcpy(to->buckets.data, from->buckets.data, from->bucket_count * sizeof(bucket));
    }
}
