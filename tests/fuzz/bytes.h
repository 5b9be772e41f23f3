/* The fuzzer's input, read as a stream of choices. After its end, every choice is 0. */
#ifndef TESTS_FUZZ_BYTES_H
#define TESTS_FUZZ_BYTES_H

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

typedef struct bytes {
    const uint8_t *next;
    size_t left;
} bytes;

static inline uint32_t take_byte(bytes *input) {
    if (input->left == 0) return 0;
    input->left--;
    return *input->next++;
}

static inline uint32_t take_word(bytes *input, int size) {
    uint32_t word = 0;
    while (size-- > 0)
        word = word << 8 | take_byte(input);
    return word;
}

/* Mostly halves near 0, so that shapes touch exactly; else a value that breaks arithmetic, or any bits at all. */
static inline float take_float(bytes *input) {
    static const float awkward[] = {NAN,      INFINITY,  -INFINITY, FLT_MAX, -FLT_MAX,  FLT_MIN,
                                    0x1p100F, -0x1p100F, 0x1p24F,   -0.0F,   0x1p-149F, 0x1.000002p0F};
    const uint32_t choice = take_byte(input);
    if (choice < 224) return (float)(choice % 64) / 2 - (choice < 128 ? 0.0F : 16.0F);
    if (choice < 248) return awkward[choice % (sizeof awkward / sizeof *awkward)];
    const uint32_t bits = take_word(input, 4);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
