/* A radix sort from the most significant digit. Each level cuts the range of its own keys into equal bins, so small ids
 * cost no more passes than their size needs. */
#include "keys.h"

enum {
    FEW = 16,              /* pairs that are sorted by insertion */
    STACK_PAIRS = 320,     /* pairs that there is room to copy on the stack; that is faster than sorting in place */
    MOST_COPIED = 1 << 15, /* pairs that are copied at once, given room; more would leave the cache */
    PLACE_BITS = 8         /* of the widest digit in place */
};

/* A copy takes a pair, a tag and up to two bins for each. */
enum { ROOM_PER_PAIR = sizeof(carom_pair) + sizeof(uint32_t) + 2 * sizeof(uint16_t) };

typedef struct pair_run {
    carom_pair *items;
    uint32_t *tags;
    size_t count;
} pair_run;

typedef struct digit {
    uint64_t lowest;
    uint32_t shift, bins;
} digit;

CAROM_INLINE size_t digit_of(carom_pair pair, digit place) {
    return (size_t)((key_of(pair) - place.lowest) >> place.shift);
}

CAROM_INLINE void insert_each(pair_run all, bool has_tags) {
    uint64_t highest = 0;
    for (size_t i = 0; i < all.count; i++) {
        const carom_pair item = all.items[i];
        if (key_of(item) >= highest) {
            highest = key_of(item);
            continue;
        }
        const uint32_t tag = has_tags ? all.tags[i] : 0;
        size_t at = i;
        do {
            all.items[at] = all.items[at - 1];
            if (has_tags) all.tags[at] = all.tags[at - 1];
        } while (--at > 0 && key_of(all.items[at - 1]) > key_of(item));
        all.items[at] = item;
        if (has_tags) all.tags[at] = tag;
    }
}

static void sort_by_insertion(pair_run all) {
    if (all.tags)
        insert_each(all, true);
    else
        insert_each(all, false);
}

/* Orders a run by a digit, through a copy. Returns whether a bin has more than FEW. */
CAROM_OUTLINE bool spread_through_copy(pair_run all, digit place, void *room) {
    carom_pair *const items = room;
    uint32_t *const tags = (uint32_t *)(void *)(items + all.count);
    uint16_t *const next = (uint16_t *)(void *)(tags + all.count);
    memset(next, 0, place.bins * sizeof *next);
    memcpy(items, all.items, all.count * sizeof *items);
    if (all.tags) memcpy(tags, all.tags, all.count * sizeof *tags);
    for (size_t i = 0; i < all.count; i++)
        next[digit_of(items[i], place)]++;
    uint32_t total = 0, sizes = 0;
    CAROM_UNROLL_A_LITTLE
    for (size_t bin = 0; bin < place.bins; bin++) {
        const uint32_t count = next[bin];
        next[bin] = (uint16_t)total;
        total += count;
        sizes |= count;
    }
    for (size_t i = 0; i < all.count; i++) {
        const size_t to = next[digit_of(items[i], place)]++;
        all.items[to] = items[i];
        if (all.tags) all.tags[to] = tags[i];
    }
    return sizes >= FEW;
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
    size_t next[1 << PLACE_BITS], end[1 << PLACE_BITS] = {0}, total = 0;
    for (size_t i = 0; i < all.count; i++)
        end[digit_of(all.items[i], place)]++;
    for (uint32_t bin = 0; bin < place.bins; bin++) {
        next[bin] = total;
        end[bin] = total += end[bin];
    }
    for (size_t astray = all.count; astray > 0;) {
        for (uint32_t bin = 0; bin < place.bins; bin++) {
            astray -= end[bin] - next[bin];
            for (size_t i = next[bin]; i < end[bin]; i++)
                swap_items(all, i, next[digit_of(all.items[i], place)]++);
        }
    }
}

/* At most 1 << bits bins, and more than half as many unless the keys are too few. One if they are all the same. */
static digit choose_digit(pair_run all, uint32_t bits) {
    uint64_t lowest = UINT64_MAX, highest = 0;
    for (size_t i = 0; i < all.count; i++) {
        const uint64_t key = key_of(all.items[i]);
        lowest = key < lowest ? key : lowest;
        highest = key > highest ? key : highest;
    }
    const uint32_t width = highest_bit((highest - lowest) | 1) + 1, shift = width - smaller(width, bits);
    return (digit){lowest, shift, (uint32_t)((highest - lowest) >> shift) + 1};
}

/* Each level narrows the range by at least three bits, which bounds the depth. */
static void sort_run(pair_run all, void *room, size_t most_copied) { /* NOLINT(misc-no-recursion) */
    const bool copies = all.count <= most_copied;
    const digit place = choose_digit(all, copies ? highest_bit(all.count) + 1
                                                 : smaller(highest_bit(all.count / most_copied) + 3, PLACE_BITS));
    if (place.bins == 1) return;
    if (!copies) spread_in_place(all, place);
    if (!copies || spread_through_copy(all, place, room)) {
        for (size_t first = 0; first + FEW < all.count;) { /* sorts each bin of more than FEW */
            const size_t bin = digit_of(all.items[first], place);
            size_t end = first + FEW;
            if (digit_of(all.items[end], place) != bin) {
                first++;
                continue;
            }
            while (end < all.count && digit_of(all.items[end], place) == bin)
                end++;
            sort_run((pair_run){all.items + first, all.tags ? all.tags + first : NULL, end - first}, room, most_copied);
            first = end;
        }
    }
}

size_t carom_sort_room(size_t count) {
    return count <= STACK_PAIRS ? 0 : (count < MOST_COPIED ? count : MOST_COPIED) * ROOM_PER_PAIR;
}

/* The radix levels leave no pair more than FEW from its place. */
void carom_sort_tagged_pairs(carom_pair *items, uint32_t *tags, size_t count, buffer room) {
    const pair_run all = {items, tags, count};
    struct {
        carom_pair items[STACK_PAIRS];
        uint32_t tags[STACK_PAIRS];
        uint16_t bins[2 * STACK_PAIRS];
    } stack;
    if (room.size < sizeof stack) room = (buffer){&stack, sizeof stack};
    const size_t most_copied = room.size / ROOM_PER_PAIR < MOST_COPIED ? room.size / ROOM_PER_PAIR : MOST_COPIED;
    if (count > FEW) sort_run(all, room.data, most_copied);
    sort_by_insertion(all);
}

carom_status carom_pairs_sort(carom_pair *items, size_t count) {
    if (!items && count) return CAROM_INVALID_ARGUMENT;
    carom_sort_tagged_pairs(items, NULL, count, (buffer){NULL, 0});
    return CAROM_OK;
}
