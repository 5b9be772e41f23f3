#include "hash.h"

uint64_t carom_pairs_digest(carom_pairs pairs) {
    const size_t count = pairs.items ? pairs.count : 0;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += hash_pair(&pairs.items[i]);
    return finish_digest(sum, count);
}
