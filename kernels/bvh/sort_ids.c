/* Splits the ids by their highest differing bit, until a part is dense enough for a bitmap or short enough for a radix
 * sort. Neither compares, and so neither mispredicts. */
#include "sort_ids.h"

#include "../batch/functions.h"

enum {
    SORT_WORDS = 2048,            /* of stack: a bitmap, or room for ids */
    BITMAP_IDS = 32 * SORT_WORDS, /* the span of the bitmap */
    BITS_PER_ID = 64,             /* a sparser bitmap takes longer to read than a radix sort takes */
    FEW_IDS = 8,                  /* are sorted by insertion */
    DIGIT_BITS = 8
};

static void sort_by_insertion(uint32_t *ids, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        const uint32_t id = ids[i];
        uint32_t at = i;
        for (; at > 0 && ids[at - 1] > id; at--)
            ids[at] = ids[at - 1];
        ids[at] = id;
    }
}

/* The ids lie in the span from first on. Listing a piece of the bitmap needs room for all its bits, so the last few ids
 * are listed singly. */
CAROM_OUTLINE void sort_by_bitmap(uint32_t *ids, uint32_t count, uint32_t first, uint32_t span) {
    enum { PIECE = 512 };
    uint8_t bitmap[BITMAP_IDS / 8];
    memset(bitmap, 0, ((size_t)span + PIECE - 1) / PIECE * (PIECE / 8));
    CAROM_UNROLL_A_LITTLE
    for (size_t i = 0; i < count; i++)
        bitmap[(ids[i] - first) / 8] |= (uint8_t)(1U << (ids[i] - first) % 8);
    uint32_t done = 0, at = 0;
    for (; done + PIECE <= count; at += PIECE)
        done += current_batch_functions()->list_bits(bitmap + at / 8, PIECE, first + at, ids + done);
    for (; done < count; at += 64)
        for (uint64_t bits = load_little_endian(bitmap + at / 8); bits; bits &= bits - 1)
            ids[done++] = first + at + lowest_bit(bits);
}

/* The ids differ only in their lowest bits. */
CAROM_OUTLINE void sort_by_digits(uint32_t *ids, uint32_t count, uint32_t bits) {
    uint32_t spare[SORT_WORDS], *from = ids, *to = spare;
    const uint32_t passes = (bits + DIGIT_BITS - 1) / DIGIT_BITS, width = (bits + passes - 1) / passes;
    const uint32_t mask = (1U << width) - 1;
    for (uint32_t shift = 0; shift < bits; shift += width) {
        uint16_t next[1 << DIGIT_BITS] = {0};
        for (size_t i = 0; i < count; i++)
            next[from[i] >> shift & mask]++; /* NOLINT(clang-analyzer-core.*): the pass before wrote each place */
        for (uint32_t digit = 0, first = 0; digit <= mask; digit++) {
            const uint32_t size = next[digit];
            next[digit] = (uint16_t)first;
            first += size;
        }
        for (size_t i = 0; i < count; i++)
            to[next[from[i] >> shift & mask]++] = from[i];
        uint32_t *const emptied = from;
        from = to;
        to = emptied;
    }
    if (from != ids) memcpy(ids, from, count * sizeof *ids);
}

/* Moves the ids without the bit to the front, with no branch, and returns how many those are. */
static uint32_t partition_by_bit(uint32_t *ids, uint32_t count, uint32_t bit) {
    size_t low = 0;
    CAROM_UNROLL_A_LITTLE
    for (size_t i = 0; i < count; i++) {
        const uint32_t id = ids[i];
        ids[i] = ids[low];
        ids[low] = id;
        low += (id & bit) == 0;
    }
    return (uint32_t)low;
}

void carom_sort_ids(uint32_t *ids, uint32_t count) { /* NOLINT(misc-no-recursion) */
    if (count <= FEW_IDS) {
        sort_by_insertion(ids, count);
        return;
    }
    uint32_t differing = 0;
    for (size_t i = 0; i < count; i++)
        differing |= ids[i] ^ ids[0];
    const uint32_t bits = highest_bit(differing) + 1;
    const uint64_t span = UINT64_C(1) << bits;
    if (span <= BITMAP_IDS && span <= (uint64_t)count * BITS_PER_ID) {
        sort_by_bitmap(ids, count, ids[0] >> bits << bits, (uint32_t)span);
    } else if (count <= SORT_WORDS) {
        sort_by_digits(ids, count, bits);
    } else {
        const uint32_t low = partition_by_bit(ids, count, 1U << (bits - 1));
        carom_sort_ids(ids, low);
        carom_sort_ids(ids + low, count - low);
    }
}
