/* The sort splits the results by the highest bit in which their ranks differ, until a part is short, or is ids that
 * are dense enough for a bitmap or few enough to be sorted by digits. None of that branches on a comparison. */
#include "ranking.h"

#include "../../batch/functions.h"

enum {
    BITMAP_IDS = 1 << 17, /* the span of the bitmap, which is on the stack */
    BITS_PER_ID = 64,     /* a sparser bitmap takes longer to read than a sort by digits takes */
    SPARE_IDS = 4096,     /* on the stack, for a sort by digits */
    DIGIT_BITS = 8
};

CAROM_INLINE void store_rank(const ranking *list, size_t at, uint64_t rank) {
    const uint32_t id = (uint32_t)rank, key = (uint32_t)(rank >> 32);
    memcpy(list->ids + at * list->stride, &id, sizeof id);
    if (list->keys) memcpy(list->keys + at * list->stride, &key, sizeof key);
}

/* Adding */

/* An insertion sort with no branch: at each place the lower rank stays, and the higher moves on to the next. */
CAROM_INLINE void insert_sorted(double *few, uint32_t capacity, uint64_t *ranks, uint32_t count) {
    for (uint32_t first = 0; first < capacity; first += RANK_BLOCK) {
        double kept[RANK_BLOCK];
        CAROM_UNROLL
        for (uint32_t at = 0; at < RANK_BLOCK; at++)
            kept[at] = few[first + at];
        for (uint32_t i = 0; i < count; i++) {
            double passing;
            memcpy(&passing, &ranks[i], sizeof passing);
            CAROM_UNROLL
            for (uint32_t at = 0; at < RANK_BLOCK; at++) {
                const double lower = kept[at] < passing ? kept[at] : passing;
                passing = kept[at] > passing ? kept[at] : passing;
                kept[at] = lower;
            }
            memcpy(&ranks[i], &passing, sizeof passing);
        }
        CAROM_UNROLL
        for (uint32_t at = 0; at < RANK_BLOCK; at++)
            few[first + at] = kept[at];
    }
}

/* Puts a rank into the heap, whose place `at` is empty. */
static void sift_down(const ranking *list, size_t at, uint64_t rank) {
    for (size_t child; (child = 2 * at + 1) < list->capacity; at = child) {
        child += child + 1 < list->capacity && stored_rank(list, child + 1) > stored_rank(list, child);
        if (stored_rank(list, child) < rank) break;
        store_rank(list, at, stored_rank(list, child));
    }
    store_rank(list, at, rank);
}

CAROM_OUTLINE void replace_highest(const ranking *list, uint64_t rank) {
    const bool is_first_overflow = list->found == list->capacity;
    for (size_t at = is_first_overflow ? list->capacity / 2 : 0; at-- > 0;)
        sift_down(list, at, stored_rank(list, at));
    if (rank < stored_rank(list, 0)) sift_down(list, 0, rank);
}

void carom_rank_all(ranking *list, uint64_t *ranks, uint32_t count) {
    if (is_always_sorted(list)) {
        insert_sorted(list->few, list->capacity, ranks, count);
        list->found += count;
        return;
    }
    for (uint32_t i = 0; i < count; i++, list->found++) {
        if (list->found < list->capacity)
            store_rank(list, list->found, ranks[i]);
        else if (list->capacity > 0)
            replace_highest(list, ranks[i]);
    }
}

void carom_rank(ranking *list, uint64_t rank) { carom_rank_all(list, &rank, 1); }

/* Sorting */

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
    uint32_t spare[SPARE_IDS], *from = ids, *to = spare;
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

static void store_few(const ranking *list, size_t first, const double *few, uint32_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t rank;
        memcpy(&rank, &few[i], sizeof rank);
        store_rank(list, first + i, rank);
    }
}

CAROM_OUTLINE void sort_few(const ranking *list, size_t first, uint32_t count) {
    double few[FEW_RANKS];
    uint64_t ranks[FEW_RANKS];
    for (size_t i = 0; i < count; i++)
        ranks[i] = stored_rank(list, first + i);
    clear_few(few, count);
    insert_sorted(few, count, ranks, count);
    store_few(list, first, few, count);
}

/* How many of the lowest bits tell the ranks of a part apart. */
static uint32_t count_differing_bits(const ranking *list, size_t first, uint32_t count) {
    uint64_t differing = 1;
    if (list->keys) {
        for (size_t i = first; i < first + count; i++)
            differing |= stored_rank(list, i) ^ stored_rank(list, first);
    } else {
        const uint32_t *const ids = (const uint32_t *)(const void *)list->ids + first;
        CAROM_UNROLL_A_LITTLE
        for (size_t i = 0; i < count; i++)
            differing |= ids[i] ^ ids[0];
    }
    return highest_bit(differing) + 1;
}

/* Moves the ranks without the bit to the front of a part, with no branch, and returns how many those are. */
CAROM_OUTLINE uint32_t partition_by_bit(const ranking *list, size_t first, uint32_t count, uint64_t bit) {
    ranking own; /* a copy that the stores cannot alias */
    memcpy(&own, list, offsetof(ranking, few));
    size_t low = first;
    for (size_t i = first; i < first + count; i++) {
        const uint64_t rank = stored_rank(&own, i);
        store_rank(&own, i, stored_rank(&own, low));
        store_rank(&own, low, rank);
        low += (rank & bit) == 0;
    }
    return (uint32_t)(low - first);
}

/* NOLINTNEXTLINE(misc-no-recursion): each level takes at least one of a rank's 64 bits */
CAROM_OUTLINE void sort_part(const ranking *list, size_t first, uint32_t count) {
    uint32_t *const ids = (uint32_t *)(void *)list->ids + first;
    if (count <= (list->keys ? 2 * RANK_BLOCK : FEW_RANKS)) {
        sort_few(list, first, count);
        return;
    }
    const uint32_t bits = count_differing_bits(list, first, count);
    const uint64_t span = UINT64_C(1) << bits;
    if (!list->keys && span <= BITMAP_IDS && span <= (uint64_t)count * BITS_PER_ID) {
        sort_by_bitmap(ids, count, ids[0] >> bits << bits, (uint32_t)span);
    } else if (!list->keys && count <= SPARE_IDS) {
        sort_by_digits(ids, count, bits);
    } else {
        const uint32_t low = partition_by_bit(list, first, count, span / 2);
        sort_part(list, first, low);
        sort_part(list, first + low, count - low);
    }
}

uint32_t carom_finish_ranking(const ranking *list) {
    const uint32_t count = min_u32(list->found, list->capacity);
    if (is_always_sorted(list))
        store_few(list, 0, list->few, count);
    else if (count > 1)
        sort_part(list, 0, count);
    return count;
}

void carom_sort_ids(uint32_t *ids, uint32_t count) {
    ranking list;
    start_ranking_ids(&list, ids, count);
    sort_part(&list, 0, count);
}
