/* The containers' loops that are compiled once per target. None does float arithmetic. */
#ifndef CAROM_CONTAINERS_FUNCTIONS_H
#define CAROM_CONTAINERS_FUNCTIONS_H

#include "../dispatch/dispatch.h"
#include "hash_table.h"

enum { BUCKET_KEYS = 5 };

/* One cache line. An empty entry has UINT32_MAX in all three. */
typedef struct bucket {
    uint32_t a[BUCKET_KEYS], b[BUCKET_KEYS];
    uint32_t values[BUCKET_KEYS + 1]; /* the last is ABSENT, less the number of keys that have passed this bucket */
} bucket;

/* Lists are at most KEY_BLOCK long, unless they are of marks. hash_table.h describes the first five. */
typedef struct containers_functions {
    uint32_t (*find)(const hash_table *table, const carom_pair *keys, uint32_t count, uint32_t *values,
                     uint32_t *absent);
    uint32_t (*find_or_insert)(hash_table *table, const carom_pair *keys, uint32_t count, const uint32_t *fresh,
                               uint32_t *values);
    void (*insert)(hash_table *table, const carom_pair *keys, uint32_t count, const uint32_t *values);
    void (*replace)(hash_table *table, const carom_pair *keys, uint32_t count, const uint32_t *values);
    void (*remove)(hash_table *table, const carom_pair *keys, uint32_t count);

    /* Copies pairs with the smaller number first. */
    void (*order_pairs)(const carom_pair *from, uint32_t count, carom_pair *to);

    /* Turns each 64 bytes into a word with a bit for those that are not 0, and clears them. Returns the bits set. */
    uint32_t (*pack_marks)(uint8_t *marks, uint32_t words, uint64_t *bits);

    /* A bit for each of up to 64 words that differs between a and b. */
    uint64_t (*compare_words)(const uint32_t *a, const uint32_t *b, uint32_t count);
} containers_functions;

extern const containers_functions carom_containers_scalar, carom_containers_vec128, carom_containers_avx2,
    carom_containers_avx512;

CAROM_INLINE const containers_functions *current_containers_functions(void) {
    static const containers_functions *const tables[] = {FOR_EACH_TARGET(carom_containers)};
    return tables[current_target()];
}

#endif
