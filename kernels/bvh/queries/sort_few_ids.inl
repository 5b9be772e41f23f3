/* The shortest lists of a ranking: each id's place is the number of lower ones, which takes no branch on an id. */
#ifndef CAROM_BVH_SORT_FEW_IDS_INL
#define CAROM_BVH_SORT_FEW_IDS_INL

#include "../../simd/derived.inl"
#include "../functions.h"

/* Flipping the top bit makes a signed comparison an unsigned one. */
#define UNSIGNED_ORDER UINT32_C(0x80000000)

static void sort_few_ids(uint32_t *ids, uint32_t count) {
    uint32_t flipped[FEW_IDS], places[FEW_IDS];
    for (uint32_t at = 0; at < count; at += LANES) {
        const vfloat some = load_some((const float *)(const void *)(ids + at), min_u32(count - at, LANES));
        int_store(flipped + at, int_add(as_int(some), int_splat(UNSIGNED_ORDER)));
    }
    for (uint32_t at = 0; at < count; at += LANES) {
        const vint own = int_load(flipped + at);
        vint lower = int_splat(0);
        for (uint32_t other = 0; other < count; other++)
            lower = int_add(lower, as_int(choose(int_less(int_splat(flipped[other]), own), as_float(int_splat(1)), zero())));
        int_store(places + at, lower);
    }
    for (uint32_t i = 0; i < count; i++)
        ids[places[i]] = flipped[i] ^ UNSIGNED_ORDER;
}

#endif
