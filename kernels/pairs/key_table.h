/* A small set of keys, by open addressing. */
#ifndef CAROM_PAIRS_KEY_TABLE_H
#define CAROM_PAIRS_KEY_TABLE_H

#include "join.h"

/* A vacant bucket is 0, which is no key. */
typedef struct key_table {
    uint64_t *buckets;
    uint32_t shift;
} key_table;

CAROM_INLINE size_t bucket_count(key_table table) { return (size_t)1 << (64 - table.shift); }

/* At most a quarter of its buckets will be taken, so that a collision is rare. */
CAROM_INLINE key_table take_key_table(arena *room, uint32_t keys) {
    key_table table = {NULL, 63 - min_u32(highest_bit((uint64_t)keys * 4 + 1), 30)};
    table.buckets = take_array(room, bucket_count(table), sizeof *table.buckets);
    return table;
}

/* The key's bucket, or else a vacant one. The only branch is on a collision. */
CAROM_INLINE uint64_t *bucket_for(key_table table, const carom_pair *key) {
    size_t at = bucket_of_key(key, table.shift);
    while (CAROM_RARELY((table.buckets[at] != 0) & (table.buckets[at] != word_of(key))))
        at = (at + 1) & (bucket_count(table) - 1);
    return &table.buckets[at];
}

CAROM_INLINE bool has_key(key_table table, const carom_pair *key) { return *bucket_for(table, key) != 0; }

static inline void fill_key_table(key_table table, key_list list) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): only an arena that measures gives NULL */
    memset(table.buckets, 0, bucket_count(table) * sizeof *table.buckets);
    for (size_t i = 0; i < list.count; i++)
        *bucket_for(table, &list.keys[i]) = word_of(&list.keys[i]);
}

#endif
