/* A probe applies one operation to a list of inputs, in such a way that the output does not depend on the width. */
#ifndef TESTS_PROBE_H
#define TESTS_PROBE_H

#include "../../../kernels/base/bits.h"

enum { CORNERS = 32, ITEMS = 4 * CORNERS * CORNERS };

/* a and b begin with every pair of corner values. Each array is one item longer, and is used from its second on, so
 * that no address is aligned. */
typedef struct probe_input {
    const float *a, *b, *c;
    const uint32_t *int_a, *int_b;  /* the bits of a and b */
    const uint32_t *indices;        /* below ITEMS - 4 */
    const uint8_t *byte_a, *byte_b; /* every pair of bytes */
} probe_input;

enum { BYTE_ITEMS = 256 * 256, OUTPUT_WORDS = BYTE_ITEMS };

typedef struct probe {
    const char *name;
    void (*run)(const probe_input *in, uint32_t *out);
} probe;

/* Each ends with a NULL name. A target that this build lacks has none. */
extern const probe scalar_probes[], sse2_probes[], avx2_probes[], avx512_probes[], neon_probes[], simd128_probes[];

#endif
