/* A radix sort from the most significant digit. Each level takes its digit from the highest bits in which its keys
 * differ, so small ids cost no more passes than their size needs. */
#include "keys.h"

enum {
    FEW = 16,          /* pairs that are sorted by insertion */
    STACK_PAIRS = 512, /* pairs that are spread through a copy on the stack, which is faster than in place */
    STACK_BITS = 10,   /* the widest digit for those */
    PLACE_BITS = 8     /* the widest digit in place */
};

typedef struct list {
    carom_pair *items;
    uint32_t *tags;
    size_t count;
} list;

typedef struct digit {
    uint32_t shift, mask;
} digit;

CAROM_INLINE uint32_t digit_of(carom_pair pair, digit place) {
    return (uint32_t)(key_of(pair) >> place.shift) & place.mask;
}

static void sort_by_insertion(list all) {
    for (size_t i = 1; i < all.count; i++) {
        const carom_pair item = all.items[i];
        if (key_of(all.items[i - 1]) <= key_of(item)) continue;
        const uint32_t tag = all.tags ? all.tags[i] : 0;
        size_t at = i;
        do {
            all.items[at] = all.items[at - 1];
            if (all.tags) all.tags[at] = all.tags[at - 1];
        } while (--at > 0 && key_of(all.items[at - 1]) > key_of(item));
        all.items[at] = item;
        if (all.tags) all.tags[at] = tag;
    }
}

/* Orders a short list by a digit. Returns the most pairs that share a value. */
CAROM_OUTLINE size_t spread_through_stack(list all, digit place) {
    carom_pair items[STACK_PAIRS];
    uint32_t tags[STACK_PAIRS];
    uint16_t next[1 << STACK_BITS];
    memset(next, 0, (place.mask + 1) * sizeof *next);
    memcpy(items, all.items, all.count * sizeof *items);
    if (all.tags) memcpy(tags, all.tags, all.count * sizeof *tags);
    for (size_t i = 0; i < all.count; i++)
        next[digit_of(items[i], place)]++;
    uint32_t total = 0, most = 0;
    for (uint32_t value = 0; value <= place.mask; value++) {
        const uint32_t count = next[value];
        next[value] = (uint16_t)total;
        total += count;
        most = larger(most, count);
    }
    for (size_t i = 0; i < all.count; i++) {
        const uint32_t to = next[digit_of(items[i], place)]++;
        all.items[to] = items[i];
        if (all.tags) all.tags[to] = tags[i];
    }
    return most;
}

CAROM_INLINE void swap(list all, size_t i, size_t j) {
    const carom_pair item = all.items[i];
    all.items[i] = all.items[j];
    all.items[j] = item;
    if (!all.tags) return;
    const uint32_t tag = all.tags[i];
    all.tags[i] = all.tags[j];
    all.tags[j] = tag;
}

/* The same for a list of any length. Each swap brings one pair home. The pair that it displaces waits for a later
 * round, so that no swap depends on the one before. */
CAROM_OUTLINE size_t spread_in_place(list all, digit place) {
    size_t next[1 << PLACE_BITS], end[1 << PLACE_BITS] = {0};
    for (size_t i = 0; i < all.count; i++)
        end[digit_of(all.items[i], place)]++;
    size_t total = 0, most = 0;
    for (uint32_t value = 0; value <= place.mask; value++) {
        if (end[value] > most) most = end[value];
        next[value] = total;
        end[value] = total += end[value];
    }
    for (size_t astray = all.count; astray > 0;) {
        for (uint32_t value = 0; value <= place.mask; value++) {
            astray -= end[value] - next[value];
            for (size_t i = next[value]; i < end[value]; i++)
                swap(all, i, next[digit_of(all.items[i], place)]++);
        }
    }
    return most;
}

static uint64_t differing_bits(list all) {
    uint64_t bits = 0;
    for (size_t i = 1; i < all.count; i++)
        bits |= key_of(all.items[i]) ^ key_of(all.items[0]);
    return bits;
}

/* On the stack, enough bits to give most pairs a value of their own. In place, enough to make parts that fit there. */
static digit choose_digit(size_t count, uint64_t differing) {
    const uint32_t bits = count <= STACK_PAIRS ? smaller(highest_bit(count) + 2, STACK_BITS)
                                               : smaller(highest_bit(count / STACK_PAIRS) + 3, PLACE_BITS);
    const uint32_t top = highest_bit(differing) + 1;
    return (digit){top - smaller(top, bits), (1U << bits) - 1};
}

/* Each level uses up at least three bits of the key, which bounds the depth. */
static void sort(list all) { /* NOLINT(misc-no-recursion) */
    if (all.count <= FEW) {
        sort_by_insertion(all);
        return;
    }
    const uint64_t differing = differing_bits(all);
    if (!differing) return;
    const digit place = choose_digit(all.count, differing);
    const size_t most = all.count <= STACK_PAIRS ? spread_through_stack(all, place) : spread_in_place(all, place);
    if (most <= FEW) {
        sort_by_insertion(all);
        return;
    }
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        const uint32_t value = digit_of(all.items[first], place);
        while (end < all.count && digit_of(all.items[end], place) == value)
            end++;
        sort((list){all.items + first, all.tags ? all.tags + first : NULL, end - first});
    }
}

void carom_sort_tagged_pairs(carom_pair *items, uint32_t *tags, size_t count) { sort((list){items, tags, count}); }

carom_status carom_pairs_sort(carom_pair *items, size_t count) {
    if (!items && count) return CAROM_INVALID_ARGUMENT;
    carom_sort_tagged_pairs(items, NULL, count);
    return CAROM_OK;
}
