/* Moving data into and out of the kernels: candidates and structs to arrays, and bits to lists. */
#ifndef CAROM_BATCH_LISTS_H
#define CAROM_BATCH_LISTS_H

#include "../simd/derived.h"
#include "../targets/target.h"

/* A word with up to this many bits is listed without a loop, and so without a branch to mispredict. */
enum { FEW_BITS = 3 };

static uint32_t list_bits(const uint8_t *bits, uint32_t count, uint32_t first, uint32_t *indices) {
    uint32_t found = 0, at = 0;
    for (; count - at >= 64; at += 64) { /* a whole word may write past its hits, as there is room for all 64 */
        uint64_t word = load_little_endian(bits + at / 8);
        const uint32_t hits = count_bits(word);
        if (hits <= FEW_BITS) {
            CAROM_UNROLL
            for (uint32_t k = 0; k < FEW_BITS; k++) {
                indices[found + k] = first + at + lowest_bit(word | UINT64_C(1) << 63);
                word &= word - 1;
            }
            found += hits;
        } else {
            for (uint32_t lane = 0; lane < 64; lane += LANES)
                found = append_lanes(indices, found, counting_from(first + at + lane),
                                     (uint32_t)(word >> lane) & ALL_LANES);
        }
    }
    for (; at < count; at += 8)
        for (uint32_t byte = bits[at / 8]; byte; byte &= byte - 1)
            indices[found++] = first + at + lowest_bit(byte);
    return found;
}

static void gather_fields(const float *const *arrays, uint32_t fields, const uint32_t *indices, uint32_t count,
                          float (*out)[CANDIDATE_BLOCK]) {
    for (uint32_t at = 0; at < count; at += LANES) {
        uint32_t lanes[LANES]; /* a copy that the stores cannot alias */
        memcpy(lanes, indices + at, sizeof lanes);
        for (uint32_t k = 0; k < fields; k++)
            if (arrays[k]) store(out[k] + at, gather(arrays[k], lanes));
    }
}

/* Four fields at a time, by transposing. The last four may overlap the ones before. */
CAROM_INLINE void unpack_quads(const char *structs, size_t stride, uint32_t fields, float *const *arrays, size_t at) {
    for (uint32_t field = 0; field < fields; field += 4) {
        const uint32_t from = smaller(field, fields - 4);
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

#endif
