/* Sorting pairs, by a radix sort from the most significant digit. Each level cuts the range of its own keys into equal
 * bins, so small ids cost no more passes than their size needs. A run that there is room to copy gets a digit so wide
 * that few pairs share a bin, however unevenly the ids lie, and insertion does the rest. */
#include "sort.h"

#include "tasks.h"

enum {
    FEW = 16,              /* pairs that are sorted by insertion */
    STACK_PAIRS = 512,     /* pairs that there is room to copy on the stack */
    MOST_COPIED = 1 << 15, /* pairs that are copied at once, given room; more would leave the cache */
    HALF_BITS = 10,        /* of half the widest digit with a copy */
    PLACE_BITS = 8         /* of the widest digit in place */
};

enum { ROOM_PER_PAIR = sizeof(carom_pair) + sizeof(uint32_t) };

typedef struct pair_run {
    carom_pair *items;
    uint32_t *tags;
    size_t count;
} pair_run;

typedef struct digit {
    uint64_t lowest;
    uint32_t shift, bits;
} digit;

CAROM_INLINE size_t digit_of(carom_pair pair, digit place) {
    return (size_t)((key_of(pair) - place.lowest) >> place.shift);
}

/* Its bits are 0 if all keys are the same. */
static digit choose_digit(pair_run all, uint32_t most_bits) {
    uint64_t lowest = UINT64_MAX, highest = 0;
    for (size_t i = 0; i < all.count; i++) {
        const uint64_t key = key_of(all.items[i]);
        lowest = key < lowest ? key : lowest;
        highest = key > highest ? key : highest;
    }
    const uint32_t width = highest == lowest ? 0 : highest_bit(highest - lowest) + 1, bits = min_u32(width, most_bits);
    return (digit){lowest, width - bits, bits};
}

CAROM_INLINE void move_by_half(pair_run from, pair_run to, digit half, uint16_t *next, bool has_tags) {
    const size_t mask = ((size_t)1 << half.bits) - 1;
    for (size_t i = 0; i < from.count; i++) {
        const carom_pair item = from.items[i];
        const size_t at = next[digit_of(item, half) & mask]++;
        to.items[at] = item;
        if (has_tags) to.tags[at] = from.tags[i];
    }
}

/* Into the copy by the low half of the digit, and back by the high half. */
CAROM_OUTLINE void spread_through_copy(pair_run all, digit place, pair_run copy) {
    const uint32_t bits = (place.bits + 1) / 2, bins = 1U << bits;
    const digit low = {place.lowest, place.shift, bits}, high = {place.lowest, place.shift + bits, bits};
    uint16_t next[2][1 << HALF_BITS];
    memset(next[0], 0, bins * sizeof(uint16_t));
    memset(next[1], 0, bins * sizeof(uint16_t));
    for (size_t i = 0; i < all.count; i++) {
        const size_t both_halves = digit_of(all.items[i], place);
        next[0][both_halves & (bins - 1)]++;
        next[1][both_halves >> bits]++;
    }
    for (uint32_t bin = 0, totals = 0; bin < bins; bin++) { /* one in each half of a word */
        const uint32_t counts = (uint32_t)next[1][bin] << 16 | next[0][bin];
        next[0][bin] = (uint16_t)totals;
        next[1][bin] = (uint16_t)(totals >> 16);
        totals += counts;
    }
    copy.count = all.count;
    if (all.tags) {
        move_by_half(all, copy, low, next[0], true);
        move_by_half(copy, all, high, next[1], true);
    } else {
        move_by_half(all, copy, low, next[0], false);
        move_by_half(copy, all, high, next[1], false);
    }
}

CAROM_INLINE void swap_items(pair_run all, size_t i, size_t j) {
    const carom_pair item = all.items[i];
    all.items[i] = all.items[j];
    all.items[j] = item;
    if (!all.tags) return;
    const uint32_t tag = all.tags[i];
    all.tags[i] = all.tags[j];
    all.tags[j] = tag;
}

/* Each swap brings one pair home. The pair that it displaces waits for a later round, so that no swap depends on the
 * one before. */
CAROM_OUTLINE void spread_in_place(pair_run all, digit place) {
    const uint32_t bins = 1U << place.bits;
    size_t next[1 << PLACE_BITS], end[1 << PLACE_BITS] = {0}, total = 0;
    for (size_t i = 0; i < all.count; i++)
        end[digit_of(all.items[i], place)]++;
    for (uint32_t bin = 0; bin < bins; bin++) {
        next[bin] = total;
        end[bin] = total += end[bin];
    }
    for (size_t astray = all.count; astray > 0;) {
        for (uint32_t bin = 0; bin < bins; bin++) {
            astray -= end[bin] - next[bin];
            for (size_t i = next[bin]; i < end[bin]; i++)
                swap_items(all, i, next[digit_of(all.items[i], place)]++);
        }
    }
}

/* Sorts by insertion, given that the pairs before first are sorted. Stops at a pair that would have to move past FEW
 * others, and returns its index; or else the count. */
static size_t insert_from(pair_run all, size_t first) {
    uint64_t highest = first ? key_of(all.items[first - 1]) : 0;
    for (size_t i = first; i < all.count; i++) {
        const uint64_t key = key_of(all.items[i]);
        if (key >= highest) {
            highest = key;
            continue;
        }
        if (i >= FEW && key < key_of(all.items[i - FEW])) return i;
        size_t at = i;
        do
            swap_items(all, at, at - 1);
        while (--at > 0 && key_of(all.items[at - 1]) > key);
    }
    return all.count;
}

/* Each level narrows the range by at least three bits, which bounds the depth. */
static void sort_run(pair_run all, pair_run room) { /* NOLINT(misc-no-recursion) */
    if (all.count <= FEW) {
        insert_from(all, 0);
        return;
    }
    const bool copies = all.count <= room.count;
    const digit place = choose_digit(all, copies ? 2 * min_u32(highest_bit(all.count), HALF_BITS)
                                                 : min_u32(highest_bit(all.count / room.count) + 3, PLACE_BITS));
    if (place.bits == 0) return;
    if (copies)
        spread_through_copy(all, place, room);
    else
        spread_in_place(all, place);

    for (size_t end = insert_from(all, 0); end < all.count; end = insert_from(all, end)) { /* a crowded bin */
        const size_t bin = digit_of(all.items[end], place);
        size_t first = end;
        while (first > 0 && digit_of(all.items[first - 1], place) == bin)
            first--;
        while (end < all.count && digit_of(all.items[end], place) == bin)
            end++;
        sort_run((pair_run){all.items + first, all.tags ? all.tags + first : NULL, end - first}, room);
    }
}

size_t carom_sort_room(size_t count) {
    return count <= STACK_PAIRS ? 0 : (count < MOST_COPIED ? count : MOST_COPIED) * ROOM_PER_PAIR;
}

void carom_sort_tagged_pairs(carom_pair *items, uint32_t *tags, size_t count, buffer room) {
    carom_pair stack_items[STACK_PAIRS];
    uint32_t stack_tags[STACK_PAIRS];
    pair_run copy = {stack_items, stack_tags, STACK_PAIRS};
    const size_t fits = room.size / ROOM_PER_PAIR < MOST_COPIED ? room.size / ROOM_PER_PAIR : MOST_COPIED;
    if (fits > STACK_PAIRS) copy = (pair_run){room.data, (uint32_t *)room.data + 2 * fits, fits};
    sort_run((pair_run){items, tags, count}, copy);
}

enum {
    PAIRS_PER_SHARE = SPLIT_SIZE(1024),
    MOST_SHARES = 16,      /* every share reads all pairs, so more would gain little */
    SAMPLES_PER_SHARE = 24 /* more make the shares more equal, and every share sorts all samples */
};

uint32_t carom_sort_shares(uint32_t count, uint32_t workers) {
    return max_u32(min_u32(min_u32(workers, MOST_SHARES), count / PAIRS_PER_SHARE), 1);
}

/* The keys from first up to and including last. */
typedef struct key_range {
    uint64_t first, last;
    bool is_empty;
} key_range;

/* All shares draw the same sample, so their ranges fit together. */
CAROM_OUTLINE key_range range_of_share(const shared_sort *sort, uint32_t share) {
    carom_pair samples[MOST_SHARES * SAMPLES_PER_SHARE], copy[MOST_SHARES * SAMPLES_PER_SHARE];
    const uint32_t count = sort->shares * SAMPLES_PER_SHARE;
    for (uint32_t i = 0; i < count; i++)
        samples[i] = sort->from.items[share_start(sort->count, count, i)];
    sort_run((pair_run){samples, NULL, count}, (pair_run){copy, NULL, count});
    const uint64_t first = share == 0 ? 0 : key_of(samples[share * SAMPLES_PER_SHARE]);
    if (share + 1 == sort->shares) return (key_range){first, UINT64_MAX, false};
    const uint64_t end = key_of(samples[(share + 1) * SAMPLES_PER_SHARE]);
    return (key_range){first, end - 1, first == end};
}

/* Copies the pairs in a range of keys to where they belong among the sorted ones. */
CAROM_OUTLINE carom_pair pick_range(const shared_sort *sort, key_range range) {
    enum { BLOCK = 256 };
    const tagged_pairs from = sort->from, to = sort->to;
    uint32_t lower = 0;
    for (size_t i = 0; i < sort->count && range.first > 0; i++)
        lower += key_of(from.items[i]) < range.first;
    uint32_t end = lower;
    for (uint32_t first = 0; first < sort->count; first += BLOCK) {
        uint32_t picked[BLOCK], count = 0;
        for (uint32_t i = first, stop = min_u32(first + BLOCK, sort->count); i < stop; i++) {
            picked[count] = i;
            count += key_of(from.items[i]) - range.first <= range.last - range.first;
        }
        for (uint32_t k = 0; k < count; k++, end++) {
            to.items[end] = from.items[picked[k]];
            if (to.tags) to.tags[end] = from.tags[picked[k]];
        }
    }
    return (carom_pair){lower, end};
}

carom_pair carom_sort_share(const shared_sort *sort, uint32_t share) {
    carom_pair filled = {0, sort->count};
    if (sort->count == 0) return filled;
    if (sort->shares > 1) {
        const key_range range = range_of_share(sort, share);
        if (range.is_empty) return (carom_pair){0, 0};
        filled = pick_range(sort, range);
    } else {
        memcpy(sort->to.items, sort->from.items, sort->count * sizeof(carom_pair));
        if (sort->to.tags) memcpy(sort->to.tags, sort->from.tags, sort->count * sizeof(uint32_t));
    }
    const size_t room = carom_sort_room(sort->count);
    carom_sort_tagged_pairs(sort->to.items + filled.a, sort->to.tags ? sort->to.tags + filled.a : NULL,
                            filled.b - filled.a, (buffer){room ? sort->room + share * room : NULL, room});
    return filled;
}

carom_status carom_pairs_sort(carom_pair *items, size_t count) {
    if (!items && count) return CAROM_INVALID_ARGUMENT;
    carom_sort_tagged_pairs(items, NULL, count, (buffer){NULL, 0});
    return CAROM_OK;
}
