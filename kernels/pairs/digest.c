/* A digest of a list of pairs that does not depend on their order. */
#include "../containers/hash.h"

uint64_t carom_pairs_digest(carom_pairs pairs) {
    const size_t count = pairs.items ? pairs.count : 0;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t bytes[8];
        store_little_endian(bytes, (uint64_t)pairs.items[i].b << 32 | pairs.items[i].a, sizeof bytes);
        sum += XXH3_64bits(bytes, sizeof bytes);
    }
    return finish_digest(sum, count);
}
