/* The containers' loops that are compiled once per target. None does float arithmetic. */
#ifndef CAROM_CONTAINERS_FUNCTIONS_H
#define CAROM_CONTAINERS_FUNCTIONS_H

#include "../dispatch/dispatch.h"
#include "hash_table.h"
#include <carom/pairs.h>

/* Lists for the hash table are at most KEY_BLOCK long. */
typedef struct containers_functions {
    /* Writes each key's value, or ABSENT. Also lists the positions of the absent keys, and returns how many. */
    uint32_t (*find)(const hash_table *table, const uint32_t *keys, uint32_t count, uint32_t *values, uint32_t *absent);
    uint32_t (*find_one)(const hash_table *table, uint32_t key);

    /* Each key that is absent gets the next of the fresh values. Returns how many did. The table has room for all. */
    uint32_t (*find_or_insert)(hash_table *table, const uint32_t *keys, uint32_t count, const uint32_t *fresh,
                               uint32_t *values);

    /* The keys are distinct and absent, and the table has room for them. */
    void (*insert)(hash_table *table, const uint32_t *keys, uint32_t count, const uint32_t *values);

    /* The keys are distinct and present. */
    void (*remove)(hash_table *table, const uint32_t *keys, uint32_t count);

    /* Hashes each pair to a number below limit, which is at most 65,536. */
    void (*hash_pairs)(const carom_pair *pairs, uint32_t count, uint32_t limit, uint16_t *numbers);

    /* Copies pairs with the smaller number first. */
    void (*order_pairs)(const carom_pair *from, uint32_t count, carom_pair *to);

    /* Lists the positions of the words that are ABSENT, and returns how many. positions has room for count. */
    uint32_t (*list_absent)(const uint32_t *words, uint32_t count, uint32_t *positions);

    /* Turns each 64 bytes into a word with a bit for those that are not 0, and clears them. Returns the bits set. */
    uint32_t (*pack_marks)(uint8_t *marks, uint32_t words, uint64_t *bits);

    /* A bit for each of up to 64 words that differs between a and b. */
    uint64_t (*compare_words)(const uint32_t *a, const uint32_t *b, uint32_t count);
} containers_functions;

extern const containers_functions carom_containers_scalar, carom_containers_vec128, carom_containers_avx2,
    carom_containers_avx512;

CAROM_INLINE const containers_functions *current_containers_functions(void) {
    static const containers_functions *const tables[] = {TABLES_OF_ALL_TARGETS(carom_containers)};
    return tables[current_target()];
}

#endif
