/* Searching and changing the hash table: open addressing, with buckets of one cache line.
 *
 * Each key has a home bucket. If that is full it goes to the next with room, and the buckets that it passes count it.
 * So a search ends at the first bucket that nothing has passed, and removal leaves no tombstone. */
#ifndef CAROM_CONTAINERS_HASH_TABLE_INL
#define CAROM_CONTAINERS_HASH_TABLE_INL

#include "../simd/derived.inl"
#include "functions.h"
#include "hash.h"

/* Keys between fetching a bucket and reading it. CPUs drop fetches when too many are under way. */
enum { FETCH_AHEAD = 32 };

enum { PASSED = BUCKET_KEYS }; /* the index of the overflow count among a bucket's values */

CAROM_INLINE bucket *bucket_at(const hash_table *table, uint32_t index) {
    return (bucket *)table->buckets.data + index;
}

CAROM_INLINE uint32_t bucket_after(const hash_table *table, uint32_t index) {
    return index + 1 == table->bucket_count ? 0 : index + 1;
}

CAROM_INLINE uint32_t home_of(uint32_t key, uint32_t bucket_count) {
    return scaled_hash(hash_pair(&(carom_pair){key, 0}), bucket_count);
}

/* Each key's home. The last FETCH_AHEAD are only there to be fetched. */
typedef struct home_list {
    uint32_t at[KEY_BLOCK + FETCH_AHEAD];
} home_list;

/* The hashing has a loop of its own, which compilers vectorise. */
CAROM_OUTLINE void find_homes(const hash_table *table, const uint32_t *keys, uint32_t count,
                              home_list *restrict homes) {
    const uint32_t bucket_count = table->bucket_count;
    for (size_t i = 0; i < count; i++)
        homes->at[i] = home_of(keys[i], bucket_count);
    memset(homes->at + count, 0, FETCH_AHEAD * sizeof(uint32_t));
    for (size_t i = 0; i < min_u32(count, FETCH_AHEAD); i++)
        prefetch(bucket_at(table, homes->at[i]));
}

CAROM_INLINE uint32_t next_home(const hash_table *table, const home_list *homes, size_t i) {
    prefetch(bucket_at(table, homes->at[i + FETCH_AHEAD]));
    return homes->at[i];
}

/* A bit for each entry of a bucket whose word, among its keys or its values, is the given one. */
CAROM_INLINE uint32_t entries_with(const bucket *in, size_t first_word, uint32_t word) {
    const uint32_t *const words = (const uint32_t *)(const void *)in;
#if LANES == 16
    return bits_of(int_equal(int_load(words), int_splat(word))) >> first_word;
#else
    uint32_t bits = 0;
    CAROM_UNROLL
    for (uint32_t k = 0; k < BUCKET_KEYS; k += LANES)
        bits |= bits_of(int_equal(int_load(words + first_word + k), int_splat(word))) << k;
    return bits;
#endif
}

CAROM_INLINE uint32_t empty_entries(const bucket *in) { return entries_with(in, BUCKET_KEYS + 1, ABSENT); }

/* The entry that holds the key, or PASSED. Which one does is random, so there is no branch on it. */
CAROM_INLINE uint32_t entry_of(const bucket *in, uint32_t key) {
    return lowest_bit((entries_with(in, 0, key) & ~empty_entries(in)) | 1U << PASSED);
}

/* A stored value, or ABSENT, or else a number between those that says to look further. */
CAROM_INLINE uint32_t value_in(const bucket *in, uint32_t key) { return in->values[entry_of(in, key)]; }
CAROM_INLINE bool is_conclusive(uint32_t value) { return value + 1 <= (uint32_t)INT32_MAX + 1; }

CAROM_INLINE uint32_t find_past_home(const hash_table *table, uint32_t key, uint32_t home) {
    for (uint32_t index = bucket_after(table, home); index != home; index = bucket_after(table, index)) {
        const uint32_t value = value_in(bucket_at(table, index), key);
        if (is_conclusive(value)) return value;
    }
    return ABSENT;
}

static uint32_t find_keys(const hash_table *table, const uint32_t *keys, uint32_t count, uint32_t *values,
                          uint32_t *absent) {
    const hash_table own = *table; /* a copy that the stores cannot alias */
    home_list homes;
    uint32_t missed[KEY_BLOCK], misses = 0, doubts = 0, absent_count = 0;
    find_homes(&own, keys, count, &homes);
    CAROM_UNROLL_A_LITTLE
    for (size_t i = 0; i < count; i++)
        values[i] = value_in(bucket_at(&own, next_home(&own, &homes, i)), keys[i]);

    uint32_t at = 0;
    for (; count - at >= LANES; at += LANES)
        misses = append_lanes(absent, misses, counting_from(at), bits_of(has_sign(as_float(int_load(values + at)))));
    for (; at < count; at++) {
        absent[misses] = at;
        misses += values[at] >> 31;
    }
    for (uint32_t k = 0; k < misses; k++) {
        const bool is_open = values[absent[k]] != ABSENT;
        prefetch(bucket_at(&own, homes.at[absent[k]]) + is_open);
        missed[doubts] = absent[k];
        doubts += is_open;
    }
    if (doubts == 0) return misses;
    for (uint32_t k = 0; k < doubts; k++)
        values[missed[k]] = find_past_home(&own, keys[missed[k]], homes.at[missed[k]]);
    for (uint32_t k = 0; k < misses; k++) {
        absent[absent_count] = absent[k];
        absent_count += values[absent[k]] == ABSENT;
    }
    return absent_count;
}

static uint32_t find_key(const hash_table *table, uint32_t key) {
    const uint32_t home = home_of(key, table->bucket_count), value = value_in(bucket_at(table, home), key);
    return is_conclusive(value) ? value : find_past_home(table, key, home);
}

CAROM_INLINE void insert_key(const hash_table *table, uint32_t key, uint32_t index, uint32_t value) {
    uint32_t entry;
    for (; (entry = lowest_bit(empty_entries(bucket_at(table, index)) | 1U << PASSED)) == PASSED;
         index = bucket_after(table, index))
        bucket_at(table, index)->values[PASSED]--;
    bucket_at(table, index)->keys[entry] = key;
    bucket_at(table, index)->values[entry] = value;
}

CAROM_INLINE void remove_key(const hash_table *table, uint32_t key, uint32_t index) {
    uint32_t entry;
    for (; (entry = entry_of(bucket_at(table, index), key)) == PASSED; index = bucket_after(table, index))
        bucket_at(table, index)->values[PASSED]++;
    bucket_at(table, index)->values[entry] = ABSENT;
}

static void insert_keys(hash_table *table, const uint32_t *keys, uint32_t count, const uint32_t *values) {
    const hash_table own = *table;
    home_list homes;
    find_homes(&own, keys, count, &homes);
    for (size_t i = 0; i < count; i++)
        insert_key(&own, keys[i], next_home(&own, &homes, i), values[i]);
}

static uint32_t find_or_insert_keys(hash_table *table, const uint32_t *keys, uint32_t count, const uint32_t *fresh,
                                    uint32_t *values) {
    const hash_table own = *table;
    home_list homes;
    uint32_t inserted = 0;
    find_homes(&own, keys, count, &homes);
    for (size_t i = 0; i < count; i++) {
        values[i] = value_in(bucket_at(&own, next_home(&own, &homes, i)), keys[i]);
        if (!is_conclusive(values[i])) values[i] = find_past_home(&own, keys[i], homes.at[i]);
        if (values[i] == ABSENT) insert_key(&own, keys[i], homes.at[i], values[i] = fresh[inserted++]);
    }
    return inserted;
}

static void remove_keys(hash_table *table, const uint32_t *keys, uint32_t count) {
    const hash_table own = *table;
    home_list homes;
    find_homes(&own, keys, count, &homes);
    for (size_t i = 0; i < count; i++)
        remove_key(&own, keys[i], next_home(&own, &homes, i));
}

#endif
