/* Fills one target's table of container functions. */
#ifndef CAROM_CONTAINERS_FUNCTIONS_INL
#define CAROM_CONTAINERS_FUNCTIONS_INL

#include "hash_table.inl"
#include "sort.h"

static void hash_pairs(const carom_pair *restrict pairs, uint32_t count, uint32_t limit, uint16_t *restrict numbers) {
    for (size_t i = 0; i < count; i++)
        numbers[i] = (uint16_t)((mix_pair(pairs[i]) >> 16) * limit >> 16);
}

static void order_pairs(const carom_pair *restrict from, uint32_t count, carom_pair *restrict to) {
    for (size_t i = 0; i < count; i++)
        to[i] = ordered_pair(from[i].a, from[i].b);
}

static uint32_t list_absent(const uint32_t *words, uint32_t count, uint32_t *positions) {
    uint32_t found = 0, at = 0;
    for (; count - at >= LANES; at += LANES)
        found = append_lanes(positions, found, counting_from(at),
                             bits_of(int_equal(int_load(words + at), int_splat(ABSENT))));
    for (; at < count; at++) {
        positions[found] = at;
        found += words[at] == ABSENT;
    }
    return found;
}

static uint32_t pack_marks(uint8_t *marks, uint32_t words, uint64_t *bits) {
    uint32_t count = 0;
    for (size_t word = 0; word < words; word++, marks += 64) {
        uint64_t zeros = 0;
        for (uint32_t at = 0; at < 64; at += BYTE_LANES)
            zeros |= bits_of_zero_bytes(byte_load(marks + at)) << at;
        memset(marks, 0, 64);
        bits[word] = ~zeros;
        count += count_bits(~zeros);
    }
    return count;
}

static uint64_t compare_words(const uint32_t *a, const uint32_t *b, uint32_t count) {
    uint64_t same = 0;
    uint32_t at = 0;
    for (; count - at >= LANES; at += LANES)
        same |= (uint64_t)bits_of(int_equal(int_load(a + at), int_load(b + at))) << at;
    for (; at < count; at++)
        same |= (uint64_t)(a[at] == b[at]) << at;
    return same ^ low_bits(count);
}

const containers_functions TARGET(carom_containers) = {find_keys,   find_key,     find_or_insert_keys, insert_keys,
                                                       remove_keys, hash_pairs,   order_pairs,         list_absent,
                                                       pack_marks,  compare_words};

#endif
