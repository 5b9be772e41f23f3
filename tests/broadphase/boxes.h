/* Sets of boxes in arrays of the exact size, and their pairs by brute force. Nothing here comes from the library. */
#ifndef TESTS_BROADPHASE_BOXES_H
#define TESTS_BROADPHASE_BOXES_H

#include <carom/carom.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct box_set {
    float *min[3], *max[3];
    uint32_t count, dimensions;
} box_set;

static inline box_set make_boxes(uint32_t count, uint32_t dimensions) {
    box_set set = {.count = count, .dimensions = dimensions};
    for (uint32_t k = 0; k < dimensions && count; k++) {
        set.min[k] = calloc(count, sizeof(float));
        set.max[k] = calloc(count, sizeof(float));
    }
    return set;
}

static inline void free_boxes(box_set set) {
    for (int k = 0; k < 3; k++) {
        free(set.min[k]);
        free(set.max[k]);
    }
}

static inline void set_box(box_set set, uint32_t index, carom_aabb box) {
    for (uint32_t k = 0; k < set.dimensions; k++) {
        set.min[k][index] = box.min[k];
        set.max[k][index] = box.max[k];
    }
}

static inline carom_aabb get_box(box_set set, uint32_t index) {
    carom_aabb box = {{0}, {0}};
    for (uint32_t k = 0; k < set.dimensions; k++) {
        box.min[k] = set.min[k][index];
        box.max[k] = set.max[k][index];
    }
    return box;
}

static inline carom_aabb cube(float min, float max) { return (carom_aabb){{min, min, min}, {max, max, max}}; }

static inline carom_aabbs view_of(box_set set) {
    return (carom_aabbs){{set.min[0], set.min[1], set.min[2]}, {set.max[0], set.max[1], set.max[2]}, set.count};
}

/* b is NULL for the pairs within a. */
static inline carom_status find_pairs(carom_broadphase *broadphase, box_set a, const box_set *b, carom_pairs *out) {
    const carom_aabbs a_view = view_of(a), b_view = view_of(b ? *b : a);
    return b ? carom_broadphase_find_between(broadphase, &a_view, &b_view, out)
             : carom_broadphase_find(broadphase, &a_view, out);
}

static inline bool is_valid(carom_aabb box) {
    for (int k = 0; k < 3; k++)
        if (!(box.min[k] <= box.max[k]) || box.min[k] == INFINITY || box.max[k] == -INFINITY) return false;
    return true;
}

static inline uint32_t count_invalid(box_set set) {
    uint32_t invalid = 0;
    for (uint32_t i = 0; i < set.count; i++)
        invalid += !is_valid(get_box(set, i));
    return invalid;
}

static inline bool boxes_touch(carom_aabb a, carom_aabb b) {
    for (int k = 0; k < 3; k++)
        if (a.max[k] < b.min[k] || b.max[k] < a.min[k]) return false;
    return is_valid(a) && is_valid(b);
}

static inline bool is_true_pair(box_set a, const box_set *b, carom_pair pair) {
    const box_set other = b ? *b : a;
    return pair.a < a.count && pair.b < other.count && (b || pair.a < pair.b) &&
           boxes_touch(get_box(a, pair.a), get_box(other, pair.b));
}

__attribute__((no_sanitize("address", "undefined", "thread"))) static inline size_t
count_pairs_by_brute_force(box_set a, const box_set *b) {
    const box_set other = b ? *b : a;
    size_t pairs = 0;
    for (uint32_t i = 0; i < a.count; i++) {
        const carom_aabb box = get_box(a, i);
        for (uint32_t j = b ? 0 : i + 1; j < other.count; j++)
            if ((box.min[0] <= other.max[0][j]) & (other.min[0][j] <= box.max[0]) & (box.min[1] <= other.max[1][j]) &
                (other.min[1][j] <= box.max[1]))
                pairs += boxes_touch(box, get_box(other, j));
    }
    return pairs;
}

/* True if each pair is a true one, none is there twice, and brute force finds no more. */
static inline bool agrees_with_brute_force(box_set a, const box_set *b, carom_pairs found) {
    const size_t row = b ? b->count : a.count;
    uint8_t *seen = calloc(a.count * row / 8 + 1, 1);
    bool agrees = found.count == count_pairs_by_brute_force(a, b);
    for (size_t i = 0; agrees && i < found.count; i++) {
        const size_t bit = found.items[i].a * row + found.items[i].b;
        agrees = is_true_pair(a, b, found.items[i]) && !(seen[bit / 8] >> bit % 8 & 1);
        if (agrees) seen[bit / 8] |= (uint8_t)(1 << bit % 8);
    }
    free(seen);
    return agrees;
}

/* Changes with the order of the pairs. */
static inline uint64_t digest_in_order(carom_pairs pairs) {
    uint64_t digest = pairs.count;
    for (size_t i = 0; i < pairs.count; i++) {
        digest = (digest ^ ((uint64_t)pairs.items[i].a << 32 | pairs.items[i].b)) * UINT64_C(0x9e3779b97f4a7c15);
        digest ^= digest >> 29;
    }
    return digest;
}

static inline carom_broadphase *create_broadphase(carom_options options) {
    carom_broadphase *broadphase;
    options.size = sizeof options;
    if (carom_broadphase_create(&options, &broadphase) != CAROM_OK) abort();
    return broadphase;
}

static inline carom_broadphase_statistics statistics_of(const carom_broadphase *broadphase) {
    carom_broadphase_statistics statistics = {.size = sizeof statistics};
    if (carom_broadphase_get_statistics(broadphase, &statistics) != CAROM_OK) abort();
    return statistics;
}

#endif
