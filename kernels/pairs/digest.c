#include "hash.h"
#include <carom/pairs.h>

uint64_t carom_pairs_digest(carom_pairs pairs) {
    const size_t count = pairs.items ? pairs.count : 0;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += hash_word((uint64_t)pairs.items[i].b << 32 | pairs.items[i].a);
    return finish_digest(sum, count);
}
