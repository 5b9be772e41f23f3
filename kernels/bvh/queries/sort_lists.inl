/* The insertion sort of ranking.c for many short lists of ids at once, with a list in each lane. */
#ifndef CAROM_BVH_SORT_LISTS_INL
#define CAROM_BVH_SORT_LISTS_INL

#include "../../simd/derived.inl"
#include "../functions.h"

/* Adding this makes a signed comparison an unsigned one, and adding it again undoes that. */
#define UNSIGNED_ORDER UINT32_C(0x80000000)

/* Row r has id r of each list, or the highest id past a list's end. */
CAROM_INLINE void load_lists(const uint32_t *ids, const uint32_t *starts, uint32_t rows, vint *out) {
    const vint lengths = int_sub(int_load(starts + 1), int_load(starts));
    for (uint32_t first = 0; first < rows; first += 8) {
        vfloat octet[8];
        gather_octets(ids + first, starts, sizeof *ids, octet);
        CAROM_UNROLL
        for (uint32_t r = 0; r < 8; r++)
            out[first + r] = choose_int(int_less(int_splat(first + r), lengths),
                                        int_add(as_int(octet[r]), int_splat(UNSIGNED_ORDER)), int_splat(INT32_MAX));
    }
}

/* Each list is written with all the rows, and the next one overwrites what was too much. */
CAROM_INLINE void store_lists(const vint *in, uint32_t rows, const uint32_t *starts, uint32_t *ids) {
    float octets[SHORT_LIST / 8][8 * LANES];
    for (uint32_t first = 0; first < rows; first += 8) {
        vfloat octet[8];
        CAROM_UNROLL
        for (uint32_t r = 0; r < 8; r++)
            octet[r] = as_float(int_add(in[first + r], int_splat(UNSIGNED_ORDER)));
        store_octets(octets[first / 8], octet);
    }
    for (size_t lane = 0; lane < LANES; lane++)
        for (size_t first = 0; first < rows; first += 8)
            memcpy(ids + starts[lane] + first, octets[first / 8] + 8 * lane, 8 * sizeof *ids);
}

static void sort_lists(const uint32_t *ids, const uint32_t *starts, uint32_t lists, uint32_t *sorted) {
    for (uint32_t first = 0; first < lists; first += LANES) {
        uint32_t rows = 0;
        for (uint32_t list = first; list < first + LANES; list++)
            rows = max_u32(rows, starts[list + 1] - starts[list]);
        CAROM_ASSERT(rows <= SHORT_LIST);
        vint kept[SHORT_LIST];
        load_lists(ids, starts + first, rows, kept);
        for (uint32_t end = 1; end < rows; end++) {
            vint passing = kept[end];
            for (uint32_t at = 0; at < end; at++) {
                const vint lower = int_minimum(kept[at], passing);
                passing = int_maximum(kept[at], passing);
                kept[at] = lower;
            }
            kept[end] = passing;
        }
        store_lists(kept, rows, starts + first, sorted);
    }
}

#endif
