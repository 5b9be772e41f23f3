/* Every operation of the vector vocabulary gives the bits of kernels/simd/scalar.h, on each target.
 * It needs no test library, so that it runs on every platform. */
#include "../../support/guard_pages.h"
#include "../../support/random.h"
#include "probe.h"

#include <carom/target.h>
#include <stdio.h>

/* Zeros, subnormals, the ends of the range, ties of rounding, the limits of to_int, infinities and NaNs. */
static const uint32_t corners[CORNERS] = {
    0x00000000, 0x80000000, 0x00000001, 0x80000001, 0x007FFFFF, 0x00800000, 0x80800000, 0x1F800000,
    0x33800000, 0x3F000000, 0xBF000000, 0x3F7FFFFF, 0x3F800000, 0xBF800000, 0x3F800001, 0x3FC00000,
    0xC0200000, 0x40400000, 0x4B000001, 0x4E800000, 0xCE800000, 0x01000001, 0x000000FF, 0x5F800000,
    0x7F7FFFFF, 0xFF7FFFFF, 0x7F800000, 0xFF800000, 0x7FC00000, 0xFFC00000, 0x7FFFFFFF, 0xFFFFFFFF,
};

/* A 32-bit x86 makes a signalling NaN quiet merely by returning it, so none is drawn. */
static uint32_t draw_word(uint64_t *seed) {
    const uint32_t word = (uint32_t)draw_bits(seed);
    return (word & 0x7F800000) == 0x7F800000 ? word | 0x00400000 : word;
}

static probe_input make_input(void) {
    static float *a, b[1 + ITEMS], c[1 + ITEMS];
    static uint32_t int_a[1 + ITEMS], int_b[1 + ITEMS], indices[1 + ITEMS];
    static uint8_t byte_a[1 + BYTE_ITEMS], byte_b[1 + BYTE_ITEMS];
    uint64_t seed = 1;
    for (uint32_t k = 0; k < ITEMS; k++) {
        const bool is_corner = k < CORNERS * CORNERS, is_tame = k >= ITEMS / 2;
        int_a[1 + k] = is_corner ? corners[k / CORNERS]
                       : is_tame ? float_bits(draw_between(&seed, -9, 9))
                                 : draw_word(&seed);
        int_b[1 + k] = is_corner ? corners[k % CORNERS]
                       : is_tame ? float_bits(draw_between(&seed, -9, 9))
                                 : draw_word(&seed);
        c[1 + k] = float_of_bits(draw_word(&seed));
        indices[1 + k] = draw_below(&seed, ITEMS - 4);
    }
    a = allocate_guarded(sizeof int_a); /* load_some is tried up to its end */
    memcpy(a, int_a, sizeof int_a);
    memcpy(b, int_b, sizeof b);
    for (uint32_t k = 0; k < BYTE_ITEMS; k++) {
        byte_a[1 + k] = (uint8_t)k;
        byte_b[1 + k] = (uint8_t)(k + k / 256);
    }
    return (probe_input){a + 1, b + 1, c + 1, int_a + 1, int_b + 1, indices + 1, byte_a + 1, byte_b + 1};
}

static const struct {
    const char *name;
    const probe *probes;
} vocabularies[] = {
    {"scalar", scalar_probes},
#if defined(CAROM_X86)
    {"sse2", sse2_probes},
    {"avx2", avx2_probes},
    {"avx512", avx512_probes},
#elif defined(CAROM_NEON)
    {"neon", neon_probes},
#elif defined(CAROM_SIMD128)
    {"simd128", simd128_probes},
#endif
};

static bool matches_scalar(const char *target, const probe *tested, const probe *reference, const probe_input *in) {
    static uint32_t expected[1 + OUTPUT_WORDS], got[1 + OUTPUT_WORDS];
    memset(expected, 0, sizeof expected);
    memset(got, 0, sizeof got);
    reference->run(in, expected + 1);
    tested->run(in, got + 1);
    for (uint32_t k = 0; k <= OUTPUT_WORDS; k++) {
        if (got[k] == expected[k]) continue;
        printf("FAILED: %s on %s: word %d is %08x, not %08x\n", tested->name, target, (int)k - 1, (unsigned)got[k],
               (unsigned)expected[k]);
        return false;
    }
    return true;
}

int main(void) {
    const probe_input in = make_input();
    int failures = 0;
    for (size_t v = 0; v < sizeof vocabularies / sizeof vocabularies[0]; v++) {
        const char *const name = vocabularies[v].name;
        if (carom_target_use(name) != CAROM_OK) {
            printf("SKIPPED: %s, which cannot run here\n", name);
            continue;
        }
        int count = 0;
        for (; scalar_probes[count].name; count++)
            failures += !matches_scalar(name, &vocabularies[v].probes[count], &scalar_probes[count], &in);
        printf("%s: %d probes\n", name, count);
    }
    return failures != 0;
}
