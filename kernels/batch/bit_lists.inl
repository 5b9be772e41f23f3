/* Turning a word of bits into a list of indices. */
#ifndef CAROM_BATCH_BIT_LISTS_INL
#define CAROM_BATCH_BIT_LISTS_INL

#include "../simd/derived.inl"

/* Appends first + i for each bit that is set. The list needs room for 64 more. */
CAROM_OUTLINE uint32_t append_bits(uint32_t *list, uint32_t count, uint32_t first, uint64_t word) {
    if (LANES < 8 && count_bits(word) <= 24) { /* with few lanes, a step for each bit is quicker */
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

#endif
