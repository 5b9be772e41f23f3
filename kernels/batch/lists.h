/* Moving data into and out of the kernels: candidates and structs to arrays, and bits to lists. */
#ifndef CAROM_BATCH_LISTS_H
#define CAROM_BATCH_LISTS_H

#include "../simd/derived.h"
#include "../targets/target.h"

/* Appends first + i for each bit that is set. The list needs room for 64 more. */
CAROM_OUTLINE uint32_t append_bits(uint32_t *list, uint32_t count, uint32_t first, uint64_t word) {
    if (LANES < 8 && count_bits(word) <= 24) { /* narrow vectors take longer than that many steps */
        for (; word; word &= word - 1)
            list[count++] = first + lowest_bit(word);
        return count;
    }
    vint indices = counting_from(first);
    CAROM_UNROLL_A_LITTLE
    for (uint32_t lane = 0; lane < 64; lane += LANES, word >>= LANES) {
        count = append_lanes(list, count, indices, (uint32_t)word & ALL_LANES);
        indices = int_add(indices, int_splat(LANES));
    }
    return count;
}

/* The same, where few bits are usually set. Two or fewer take no loop, and so no branch to mispredict. */
CAROM_INLINE uint32_t append_few_bits(uint32_t *list, uint32_t count, uint32_t first, uint64_t word) {
    const uint64_t second = word & (word - 1);
    if (CAROM_RARELY(second & (second - 1))) return append_bits(list, count, first, word);
    list[count] = first + lowest_bit(word | UINT64_C(1) << 63);
    list[(size_t)count + 1] = first + lowest_bit(second | UINT64_C(1) << 63);
    return count + (word != 0) + (second != 0);
}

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
        most = (carom_pair){larger(most.a, pairs[i].a), larger(most.b, pairs[i].b)};
    return most;
}

CAROM_INLINE void gather_side(const gathering *side, const carom_pair *pairs, uint32_t count, bool second) {
    for (size_t at = 0; at < count; at += LANES) {
        uint32_t lanes[LANES]; /* a copy that the stores cannot alias */
        CAROM_UNROLL
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] = second ? pairs[at + lane].b : pairs[at + lane].a;
        float(*out)[CANDIDATE_BLOCK] = side->out;
        for (const float *const *array = side->arrays; *array; array++, out++)
            store(*out + at, gather(*array, lanes));
    }
}

static void gather_pairs(const gathering *a, const gathering *b, const carom_pair *pairs, uint32_t count) {
    gather_side(a, pairs, count, false);
    gather_side(b, pairs, count, true);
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
