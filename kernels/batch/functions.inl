/* Moves data into and out of kernels: candidate pairs and structs to arrays, and bits to lists. */
#ifndef CAROM_BATCH_FUNCTIONS_INL
#define CAROM_BATCH_FUNCTIONS_INL

#include "bit_lists.inl"
#include "functions.h"

static uint32_t list_bits(const uint8_t *bits, uint32_t count, uint32_t first, uint32_t *indices) {
    uint32_t found = 0, at = 0;
    for (; count - at >= 64; at += 64) /* a whole word may write past its hits, as there is room for all 64 */
        found = append_few_bits(indices, found, first + at, load_little_endian(bits + at / 8));
    for (; at < count; at += 8)
        for (uint32_t byte = bits[at / 8]; byte; byte &= byte - 1)
            indices[found++] = first + at + lowest_bit(byte);
    return found;
}

/* A plain loop, which compilers vectorise. */
static carom_pair find_largest(const carom_pair *pairs, size_t count) {
    carom_pair most = {0, 0};
    for (size_t i = 0; i < count; i++)
        most = (carom_pair){max_u32(most.a, pairs[i].a), max_u32(most.b, pairs[i].b)};
    return most;
}

CAROM_INLINE void gather_side(const gather_plan *side, const carom_pair *pairs, uint32_t count, bool second) {
    const size_t row_length = side->row_length;
    for (size_t at = 0; at < count; at += LANES) {
        uint32_t lanes[LANES]; /* a copy that the stores cannot alias */
        CAROM_UNROLL
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] = second ? pairs[at + lane].b : pairs[at + lane].a;
        float *out = side->out;
        for (const float *const *array = side->arrays; *array; array++, out += row_length)
            store(out + at, gather(*array, lanes));
    }
}

static void gather_pairs(const gather_plan *a, const gather_plan *b, const carom_pair *pairs, uint32_t count) {
    gather_side(a, pairs, count, false);
    gather_side(b, pairs, count, true);
}

/* Unpacks one vector of structs by transposing four fields at a time. The last four may overlap the four before. */
CAROM_INLINE void unpack_quads(const char *structs, size_t stride, uint32_t fields, float *const *arrays, size_t at) {
    for (uint32_t field = 0; field < fields; field += 4) {
        const uint32_t from = min_u32(field, fields - 4);
        vfloat quad[4];
        load_quads(structs + at * stride + from * sizeof(float), stride, quad);
        CAROM_UNROLL
        for (uint32_t k = 0; k < 4; k++)
            store(arrays[from + k] + at, quad[k]);
    }
}

static void unpack_structs(const void *first, size_t stride, uint32_t count, uint32_t fields, float *const *arrays) {
    const char *const structs = first;
    uint32_t at = 0;
    if (fields >= 4) {
        for (; count - at >= LANES; at += LANES)
            unpack_quads(structs, stride, fields, arrays, at);
    } else if (stride % sizeof(float) == 0 && stride < UINT32_MAX / LANES) {
        uint32_t indices[LANES];
        for (uint32_t lane = 0; lane < LANES; lane++)
            indices[lane] = lane * (uint32_t)(stride / sizeof(float));
        for (; count - at >= LANES; at += LANES)
            for (uint32_t k = 0; k < fields; k++)
                store(arrays[k] + at, gather((const float *)(const void *)(structs + at * stride) + k, indices));
    }
    for (; at < count; at++)
        for (uint32_t k = 0; k < fields; k++)
            memcpy(arrays[k] + at, structs + at * stride + k * sizeof(float), sizeof(float));
}

const batch_functions TARGET(carom_batch) = {list_bits, find_largest, gather_pairs, unpack_structs};

#endif
