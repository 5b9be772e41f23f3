#include "scenes/answer.h"

#include "common/memory.h"
#include "scenes/random.h"

#include <string.h>

uint64_t digest_add(uint64_t digest, uint64_t word) { return random_bits(&(random_state){digest ^ word}); }

uint64_t digest_add_pairs(uint64_t digest, carom_pairs pairs) {
    for (size_t i = 0; i < pairs.count; i++)
        digest = digest_add(digest, (uint64_t)pairs.items[i].a << 32 | pairs.items[i].b);
    return digest_add(digest, pairs.count);
}

uint64_t digest_add_events(uint64_t digest, const carom_events *events) {
    return digest_add_pairs(digest_add_pairs(digest_add_pairs(digest, events->enter), events->stay), events->exit);
}

uint64_t digest_add_words(uint64_t digest, const void *words, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)words + at, sizeof word);
        digest = digest_add(digest, word);
    }
    return digest;
}

answer answer_of_separations(const carom_separation *separations, size_t count) {
    answer found = {0, 0};
    for (size_t i = 0; i < count; i++) {
        found.digest += separations[i].distance <= 0;
        found.detail += digest_add_words(0, &separations[i], sizeof separations[i]);
    }
    return found;
}

answer answer_of_pairs(carom_pairs pairs) { return (answer){carom_pairs_digest(pairs), digest_add_pairs(0, pairs)}; }

uint64_t digest_touching(const carom_events *events) {
    carom_pair *const pairs = pairs_join(events->enter, events->stay);
    const uint64_t digest = carom_pairs_digest((carom_pairs){pairs, events->enter.count + events->stay.count});
    free(pairs);
    return digest;
}

carom_pair *pairs_join(carom_pairs first, carom_pairs second) {
    carom_pair *const joined = memory_allocate(first.count + second.count, sizeof *joined);
    for (size_t i = 0; i < first.count + second.count; i++)
        joined[i] = i < first.count ? first.items[i] : second.items[i - first.count];
    return joined;
}
