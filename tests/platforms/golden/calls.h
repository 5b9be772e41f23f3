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

/* Functions of single shapes. Among their arguments, A(sphere) is a sphere of the first sets, and B of the second. */
#define A(shape) shape##_at(&in->a, i)
#define B(shape) shape##_at(&in->b, i)

/* One that returns a whole number. */
#define DECIDES(name, ...)                                                                                             \
    CASE(name) {                                                                                                       \
        for (uint32_t i = 0; i < SINGLES; i++)                                                                         \
            note(sum, carom_##name(__VA_ARGS__));                                                                      \
    }

/* One that returns a float, or a struct of them. */
#define RETURNS(name, type, ...)                                                                                       \
    CASE(name) {                                                                                                       \
        for (uint32_t i = 0; i < SINGLES; i++) {                                                                       \
            const type result = carom_##name(__VA_ARGS__);                                                             \
            note_words(sum, &result, sizeof result / 4);                                                               \
        }                                                                                                              \
    }

/* One that may fail, and else writes such a struct through a last argument. */
#define MAKES(name, type, ...)                                                                                         \
    CASE(name) {                                                                                                       \
        for (uint32_t i = 0; i < SINGLES; i++) {                                                                       \
            type result;                                                                                               \
            memset(&result, 0, sizeof result);                                                                         \
            note(sum, carom_##name(__VA_ARGS__, &result));                                                             \
            note_words(sum, &result, sizeof result / 4);                                                               \
        }                                                                                                              \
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
