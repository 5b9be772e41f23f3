/* XXH3, inlined privately: the library neither needs nor exports a symbol of xxHash. */
#ifndef CAROM_CONTAINERS_HASH_H
#define CAROM_CONTAINERS_HASH_H

#include "../base/bits.h"
#include <carom/pairs.h>

#define XXH_INLINE_ALL
#define XXH_NO_PREFETCH /* which would include an x86 header on ARM64EC */
#define XXH_NO_STREAM
#define XXH_VECTOR 0 /* inputs are a few words long, so its vector code would only cost compile time */
#include <xxhash.h>

/* For tables, which may differ between machines: this hashes the pair as it lies in memory. */
CAROM_INLINE uint32_t hash_pair(const carom_pair *pair) { return (uint32_t)(XXH3_64bits(pair, sizeof *pair) >> 32); }

/* A cheaper hash whose loops vectorise well, from xxHash's 32-bit primes. Only its high bits are good. */
CAROM_INLINE uint32_t mix_pair(carom_pair pair) {
    const uint32_t sum = (pair.a ^ pair.a >> 15) * XXH_PRIME32_1 + (pair.b ^ pair.b >> 15) * XXH_PRIME32_2;
    return (sum ^ sum >> 15) * XXH_PRIME32_3;
}

/* Maps a hash evenly to the numbers below limit. */
CAROM_INLINE uint32_t scaled_hash(uint32_t hash, uint32_t limit) { return (uint32_t)((uint64_t)hash * limit >> 32); }

/* A set is digested as the sum of its members' hashes, which no order changes. This mixes in their number. */
CAROM_INLINE uint64_t finish_digest(uint64_t sum, uint64_t count) {
    uint8_t bytes[16];
    store_little_endian(bytes, sum, 8);
    store_little_endian(bytes + 8, count, 8);
    return XXH3_64bits(bytes, sizeof bytes);
}

#endif
