/* Lists of pairs of indices or ids. */
#ifndef CAROM_PAIRS_H
#define CAROM_PAIRS_H

#include "base.h"

CAROM_BEGIN

typedef struct carom_pair {
    uint32_t a, b;
} carom_pair;

typedef struct carom_pairs {
    const carom_pair *items;
    size_t count;
} carom_pairs;

/* Sorts by a, then by b, in place and in linear time, without allocating. */
CAROM_API carom_status carom_pairs_sort(carom_pair *items, size_t count);

/* A 64-bit XXH3 digest that is the same for any order of the list, on any platform, in any release.
 * (a, b) and (b, a) are different pairs, and repeats count. It is XXH3_64bits of two 64-bit words: the sum of
 * XXH3_64bits of each pair's a and b, and the count. All numbers are little-endian. */
CAROM_API uint64_t carom_pairs_digest(carom_pairs pairs);

CAROM_END

#endif
