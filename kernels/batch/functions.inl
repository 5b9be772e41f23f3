/* Moves data into and out of kernels: candidate pairs and structs to arrays, and bits to lists. */
#ifndef CAROM_BATCH_FUNCTIONS_INL
#define CAROM_BATCH_FUNCTIONS_INL

#include "answer.inl"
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

/* Indices in a row, as where each shape is paired with its like in another set, need only one load. */
CAROM_INLINE void gather_vector(const gather_plan *side, const carom_pair *pairs, bool second, size_t at) {
    uint32_t lanes[LANES]; /* a copy that the stores cannot alias */
    CAROM_UNROLL
    for (size_t lane = 0; lane < LANES; lane++)
        lanes[lane] = second ? pairs[lane].b : pairs[lane].a;
    bool is_in_a_row = LANES > 1 && lanes[LANES - 1] - lanes[0] == LANES - 1;
    for (uint32_t lane = 1; is_in_a_row && lane + 1 < LANES; lane++)
        is_in_a_row = lanes[lane] - lanes[0] == lane;
    if (is_in_a_row) {
        for (size_t k = 0; side->arrays[k]; k++)
            store(side->rows[k] + at, load(side->arrays[k] + lanes[0]));
        return;
    }
    for (size_t k = 0; side->arrays[k]; k++)
        store(side->rows[k] + at, gather(side->arrays[k], lanes));
}

/* A last vector that is not full is padded with the pair (0, 0). */
static void gather_pairs(const gather_plan *a, const gather_plan *b, const carom_pair *pairs, uint32_t count) {
    const size_t whole = count - count % LANES;
    for (size_t at = 0; at < whole; at += LANES)
        gather_vector(a, pairs + at, false, at);
    for (size_t at = 0; at < whole; at += LANES)
        gather_vector(b, pairs + at, true, at);
    if (whole == count) return;
    carom_pair padded[LANES] = {{0, 0}};
    memcpy(padded, pairs + whole, (count - whole) * sizeof *pairs);
    gather_vector(a, padded, false, whole);
    gather_vector(b, padded, true, whole);
}

/* A whole vector is stored at or before the place from which it was loaded, and so overwrites nothing that is needed.
 */
static void pack_values(const kernel_batch *batch) {
    float *values[MAX_VALUES];
    uint32_t arrays = 0, found = 0;
    for (uint32_t k = 0; k < MAX_VALUES; k++)
        if (batch->values[k]) values[arrays++] = batch->values[k];
    CAROM_ASSERT(arrays > 0);
    uint8_t *const bits = batch->output;
    const uint32_t count = batch->count;
    uint32_t at = 0;
    for (; count - at >= LANES; at += LANES) {
        const vmask hit = is_finite(load(values[0] + at));
        store_lane_bits(bits, at, hit);
        if (!any(hit)) continue;
        for (uint32_t k = 0; k < arrays; k++)
            store(values[k] + found, as_float(compress(as_int(load(values[k] + at)), bits_of(hit))));
        found += count_lanes(bits_of(hit));
    }
    for (; at < count; at++) {
        const uint32_t hit = fabsf(values[0][at]) < INFINITY;
        bits[at / 8] = (uint8_t)((at % 8 ? bits[at / 8] : 0U) | hit << at % 8);
        for (uint32_t k = 0; k < arrays; k++)
            values[k][found] = values[k][at];
        found += hit;
    }
}

/* A pair takes two lanes, so each of its bits is doubled to compress it. */
static uint32_t keep_pairs(const uint8_t *bits, const carom_pair *pairs, uint32_t count, carom_pair *kept) {
    static const uint8_t doubled[16] = {0x00, 0x03, 0x0C, 0x0F, 0x30, 0x33, 0x3C, 0x3F,
                                        0xC0, 0xC3, 0xCC, 0xCF, 0xF0, 0xF3, 0xFC, 0xFF};
    enum { PAIRS_IN_VECTOR = LANES >= 8 ? LANES / 2 : 1 };
    uint32_t found = 0;
    for (uint32_t first = 0; first < count; first += 64) {
        uint64_t word = load_little_endian(bits + first / 8) & low_bits(count - first);
        if (LANES < 8 || count - first < 64 || count_bits(word) <= 16) {
            for (; word; word &= word - 1)
                kept[found++] = pairs[first + lowest_bit(word)];
            continue;
        }
        CAROM_UNROLL_A_LITTLE
        for (uint32_t at = first; at < first + 64; at += PAIRS_IN_VECTOR, word >>= PAIRS_IN_VECTOR) {
            const uint32_t lanes = (doubled[word & 15] | (uint32_t)doubled[word >> 4 & 15] << 8) & ALL_LANES;
            int_store(&kept[found].a, compress(int_load(&pairs[at].a), lanes));
            found += count_lanes(lanes) / 2;
        }
    }
    return found;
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

static void columns_to_rows(const float *const *columns, uint32_t count, float *rows) {
    for (uint32_t at = 0; at < count; at += LANES) {
        vfloat words[8];
        CAROM_UNROLL
        for (uint32_t k = 0; k < 8; k++)
            words[k] = !columns[k]           ? zero()
                       : count - at >= LANES ? load(columns[k] + at)
                                             : load_some(columns[k] + at, count - at);
        store_octets(rows + (size_t)at * 8, words);
    }
}

const batch_functions TARGET(carom_batch) = {list_bits,  find_largest,   gather_pairs,   pack_values,
                                             keep_pairs, unpack_structs, columns_to_rows};

#endif
