/* The forms of call that many kernels share. Each macro defines a case with the name of the function that it calls;
 * its other arguments are members of a shape_sets, or functions that take one shape from it. */
#ifndef TESTS_GOLDEN_CALLS_H
#define TESTS_GOLDEN_CALLS_H

#include "golden.h"

#define CASE(name) static void name(digest *sum, const sample *in)

#define VALIDATE(name, set)                                                                                            \
    CASE(name) {                                                                                                       \
        carom_invalid first;                                                                                           \
        note(sum, carom_##name(&in->a.set, &first));                                                                   \
        note(sum, (uint64_t)first.index << 32 | first.flaw);                                                           \
    }

#define OVERLAP(name, first, second)                                                                                   \
    CASE(name) {                                                                                                       \
        uint8_t hits[(SET_SIZE + 7) / 8];                                                                              \
        must(carom_##name(&in->a.first, &in->b.second, hits));                                                         \
        note_bytes(sum, hits, sizeof hits);                                                                            \
    }

#define QUERY(name, set, probe_at)                                                                                     \
    CASE(name) {                                                                                                       \
        for (uint32_t i = 0; i < PROBES; i++) {                                                                        \
            uint32_t indices[SET_SIZE], found;                                                                         \
            must(carom_##name(&in->a.set, probe_at(&in->b, i), indices, &found));                                      \
            note_words(sum, indices, found);                                                                           \
        }                                                                                                              \
    }

#define FILTER(name, first, second)                                                                                    \
    CASE(name) {                                                                                                       \
        carom_pair kept[SET_SIZE];                                                                                     \
        size_t found;                                                                                                  \
        must(carom_##name(&in->a.first, &in->b.second, in->candidates, kept, &found));                                 \
        note_pairs(sum, (carom_pairs){kept, found});                                                                   \
    }

/* A function of two single shapes that returns a whole number. */
#define SINGLE(name, first_at, second_at)                                                                              \
    CASE(name) {                                                                                                       \
        for (uint32_t i = 0; i < SET_SIZE; i += 3)                                                                     \
            note(sum, carom_##name(first_at(&in->a, i), second_at(&in->b, i)));                                        \
    }

/* A function that writes a box for each shape; the rest are its arguments before the boxes. */
#define BOUNDS(name, ...)                                                                                              \
    CASE(name) {                                                                                                       \
        float fields[6][SET_SIZE];                                                                                     \
        const carom_aabb_arrays out = {{fields[0], fields[1], fields[2]}, {fields[3], fields[4], fields[5]}};          \
        must(carom_##name(__VA_ARGS__, &out));                                                                         \
        note_words(sum, fields, sizeof fields / sizeof(float));                                                        \
    }

#endif
