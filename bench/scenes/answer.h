/* What a run of a scene found, as digests that can be compared. */
#ifndef BENCH_ANSWER_H
#define BENCH_ANSWER_H

#include <carom/carom.h>

typedef struct answer {
    uint64_t digest; /* covers what was found, in any order. It is the same in every release. */
    uint64_t detail; /* covers what only one release promises, such as the order. A baseline's is not compared. */
} answer;

/* These fold a word, or pairs, into a digest that depends on the order. */
uint64_t digest_add(uint64_t digest, uint64_t word);
uint64_t digest_add_pairs(uint64_t digest, carom_pairs pairs);
uint64_t digest_add_events(uint64_t digest, const carom_events *events);
uint64_t digest_add_words(uint64_t digest, const void *words, size_t size); /* size is a multiple of 4 bytes */

answer answer_of_pairs(carom_pairs pairs);

/* The digest is the number that touch, and the detail covers all their bits. Neither depends on the order. */
answer answer_of_separations(const carom_separation *separations, size_t count);

/* The carom_pairs_digest of the pairs that enter or stay. */
uint64_t digest_touching(const carom_events *events);

/* One list and then the other, in an array that the caller frees. */
carom_pair *pairs_join(carom_pairs first, carom_pairs second);

#endif
