/* Compiles every probe for one target. The includer includes a vocabulary, and defines PROBES, first. */
#include "../../../kernels/simd/derived.inl"

/* CPUs differ in the NaN that arithmetic makes. */
static vint bits_of_value(vfloat a) { return as_int(choose(equal(a, a), a, splat(standard_nan()))); }

/* A float that depends on the bits of a double that narrow() drops. */
static vfloat low_part(vdouble a) { return narrow(f64_sub(f64_mul(a, f64_splat(1 + 0x1p-23)), widen(narrow(a)))); }

static vmask is_less_by_halves(vdouble a, vdouble b, vdouble c) {
    half_mask masks[HALVES];
    for (uint32_t k = 0; k < HALVES; k++)
        masks[k] = half_less(half_of(a, k), half_add(half_of(b, k), half_of(c, k)));
    return join_halves(masks);
}

static void spread_bits(uint64_t bits, uint32_t count, uint32_t *out) {
    for (uint32_t k = 0; k < count; k++)
        out[k] = bits >> k & 1;
    if (bits & ~low_bits(count)) out[0] = 2; /* a bit with no lane */
}

/* Masks of two kinds, as a target may keep only a mask's sign bits. */
#define LANE_PROBE(name, statement)                                                                                    \
    static void probe_##name(const probe_input *in, uint32_t *out) {                                                   \
        for (uint32_t at = 0; at < ITEMS; at += LANES) {                                                               \
            const vfloat a = load(in->a + at), b = load(in->b + at), c = load(in->c + at);                             \
            const vint i = int_load(in->int_a + at), j = int_load(in->int_b + at);                                     \
            const vmask p = has_sign(c), q = less(a, b);                                                               \
            (void)i, (void)j, (void)p, (void)q;                                                                        \
            statement;                                                                                                 \
        }                                                                                                              \
    }
#define INT(name, formula) LANE_PROBE(name, int_store(out + at, formula))
#define BITS(name, formula) INT(name, as_int(formula))
#define VALUE(name, formula) INT(name, bits_of_value(formula))
#define MASK(name, formula) LANE_PROBE(name, spread_bits(bits_of(formula), LANES, out + at))
#define BYTES(name, formula)                                                                                           \
    static void probe_##name(const probe_input *in, uint32_t *out) {                                                   \
        for (uint32_t at = 0; at < BYTE_ITEMS; at += BYTE_LANES) {                                                     \
            const vbyte x = byte_load(in->byte_a + at), y = byte_load(in->byte_b + at), result = formula;              \
            (void)x, (void)y;                                                                                          \
            memcpy((uint8_t *)out + at, &result, sizeof result);                                                       \
        }                                                                                                              \
    }
#include "lane_probes.h"
#undef INT
#undef BITS
#undef VALUE
#undef MASK
#undef BYTES

#include "other_probes.h"

#define INT(name, ...) {#name, probe_##name},
#define BITS INT
#define VALUE INT
#define MASK INT
#define BYTES INT
#define ROW(name) INT(name, )

/* clang-format off */
const probe PROBES[] = {
#include "lane_probes.h"
    ROW(bits_of_group) ROW(store_group_bytes) ROW(bits_of_zero_bytes) ROW(count_bits) ROW(compress) ROW(load_some)
    ROW(gather_quads) ROW(store_octets) ROW(store_interleaved) ROW(store_low_bytes) ROW(loose_products)
    {NULL, NULL},
};
/* clang-format on */
