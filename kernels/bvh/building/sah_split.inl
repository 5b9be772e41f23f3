/* One split by the binned surface area heuristic (Wald, "On fast construction of SAH-based bounding volume
 * hierarchies", 2007). A large range is judged from a sample. Nothing is fused, so every target makes the same tree.
 *
 * Items can be split by their centres along each axis, and also by their lengths along it: that sets a few beams or
 * endless boxes apart from the small ones among which their centres lie. */
#ifndef CAROM_BVH_SAH_SPLIT_INL
#define CAROM_BVH_SAH_SPLIT_INL

#include "../../simd/derived.inl"
#include "../tree.h"
#include "sah_split.h"

enum {
    SAH_WORDS = sizeof(sah_box) / sizeof(float),
    SAH_MINUS_MAX = offsetof(sah_box, minus_max) / sizeof(float),
    SAH_VECTORS = SAH_WORDS / LANES,
    MOST_SAMPLES = 256, /* more find better planes, but take longer and more stack */
    SMALL_RANGE = 64,   /* up to this many items are all looked at, and split by their centres only */
    FEW_BINS = 8,       /* for a small range */
    MOST_BINS = 16,
    CRITERIA = 6 /* three centres, and then three lengths */
};

typedef struct sah_vectors {
    vfloat parts[SAH_VECTORS];
} sah_vectors;

CAROM_INLINE sah_vectors load_box(const sah_box *from) {
    sah_vectors box;
    CAROM_UNROLL
    for (size_t v = 0; v < SAH_VECTORS; v++) {
        memcpy(&box.parts[v], (const char *)from + v * sizeof(vfloat), sizeof(vfloat));
    }
    return box;
}

CAROM_INLINE void store_box(sah_box *to, sah_vectors box) {
    CAROM_UNROLL
    for (size_t v = 0; v < SAH_VECTORS; v++)
        memcpy((char *)to + v * sizeof(vfloat), &box.parts[v], sizeof(vfloat));
}

CAROM_INLINE sah_vectors empty_box(void) {
    sah_vectors box;
    CAROM_UNROLL
    for (uint32_t v = 0; v < SAH_VECTORS; v++)
        box.parts[v] = splat(FAR_AWAY);
    return box;
}

CAROM_INLINE sah_vectors unite(sah_vectors a, sah_vectors b) {
    CAROM_UNROLL
    for (uint32_t v = 0; v < SAH_VECTORS; v++)
        a.parts[v] = minimum(a.parts[v], b.parts[v]);
    return a;
}

/* count is not 0. */
CAROM_OUTLINE void bound_items(const sah_box *items, uint32_t count, sah_box *out) {
    sah_vectors even = load_box(&items[count - 1]), odd = even;
    for (size_t i = 0; i + 1 < count; i += 2) {
        even = unite(even, load_box(&items[i]));
        odd = unite(odd, load_box(&items[i + 1]));
    }
    store_box(out, unite(even, odd));
}

/* Some of the items, and for each criterion their values. A centre is doubled. */
typedef struct sah_sample {
    uint32_t count;
    uint32_t indices[MOST_SAMPLES];
    float values[CRITERIA][MOST_SAMPLES];
    float low[CRITERIA], high[CRITERIA];
} sah_sample;

/* Fills in the centres if first is 0, and the lengths if it is 3. */
CAROM_INLINE void measure_sample(const sah_box *items, sah_sample *sample, uint32_t first) {
    vfloat least[SAH_WORDS];
    CAROM_UNROLL
    for (uint32_t k = 0; k < SAH_WORDS; k++)
        least[k] = splat(INFINITY);
    CAROM_KEEP_LOOP
    for (uint32_t i = 0; i < sample->count; i += LANES) {
        vfloat box[SAH_WORDS];
        gather_octets(items, sample->indices + i, sizeof *items, box);
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            const vfloat value = sub(first ? sub(zero(), box[k]) : box[k], box[SAH_MINUS_MAX + k]);
            store(sample->values[first + k] + i, value);
            least[k] = minimum(least[k], value);
            least[SAH_MINUS_MAX + k] = minimum(least[SAH_MINUS_MAX + k], sub(zero(), value));
        }
    }
    float lanes[LANES * SAH_WORDS];
    sah_box all;
    store_octets(lanes, least);
    bound_items((const sah_box *)(void *)lanes, LANES, &all);
    for (uint32_t k = 0; k < 3; k++) {
        sample->low[first + k] = all.min[k];
        sample->high[first + k] = -all.minus_max[k];
    }
}

/* Evenly spaced items. The last is repeated to fill a vector. */
CAROM_INLINE void pick_sample(sah_sample *sample, uint32_t count) {
    sample->count = count <= SMALL_RANGE ? count : min_u32(SMALL_RANGE / 2 + count / 4, MOST_SAMPLES);
    const vfloat step = splat((float)count / (float)sample->count);
    CAROM_KEEP_LOOP
    for (uint32_t i = 0; i < sample->count; i += LANES) {
        const vint place = int_minimum(counting_from(i), int_splat(sample->count - 1));
        int_store(sample->indices + i, to_int(mul(to_float(place), step)));
    }
}

/* The items of the sample whose value is below low + (bin + 1) / scale go to the left. */
typedef struct sah_plane {
    uint32_t criterion, bin;
    float low, scale;
} sah_plane;

/* For each bin, the box and the number of all sampled items up to it, and of those after it. */
typedef struct sah_sweep {
    sah_box boxes[2][MOST_BINS];
    uint32_t left_counts[MOST_BINS];
} sah_sweep;

CAROM_INLINE void sweep_bins(const sah_box *items, const sah_sample *sample, sah_plane along, uint32_t bins,
                             sah_sweep *out) {
    sah_box boxes[MOST_BINS];
    uint32_t chosen[MOST_SAMPLES], counts[MOST_BINS] = {0};
    CAROM_KEEP_LOOP
    for (uint32_t i = 0; i < sample->count; i += LANES) {
        const vfloat place = mul(sub(load(sample->values[along.criterion] + i), splat(along.low)), splat(along.scale));
        int_store(chosen + i, to_int(clamp(place, zero(), splat((float)(bins - 1)))));
    }
    CAROM_UNROLL_A_LITTLE
    for (uint32_t bin = 0; bin < bins; bin++)
        store_box(&boxes[bin], empty_box());
    for (size_t i = 0; i < sample->count; i++) {
        store_box(&boxes[chosen[i]], unite(load_box(&boxes[chosen[i]]), load_box(&items[sample->indices[i]])));
        counts[chosen[i]]++;
    }
    sah_vectors left = empty_box(), right = left;
    CAROM_UNROLL_A_LITTLE
    for (uint32_t bin = 0, count = 0; bin < bins; bin++) {
        store_box(&out->boxes[0][bin], left = unite(left, load_box(&boxes[bin])));
        store_box(&out->boxes[1][bins - 1 - bin], right);
        right = unite(right, load_box(&boxes[bins - 1 - bin]));
        out->left_counts[bin] = count += counts[bin];
    }
}

/* How costs are measured in one range. */
typedef struct sah_measure {
    float unit;         /* makes the longest side about 2^40, so that no area overflows or vanishes */
    float padding;      /* is added to each side, so that boxes on a line have an area */
    uint32_t leaf_size; /* a count is rounded up to a multiple of this power of two */
    bool evenly;
} sah_measure;

CAROM_INLINE vfloat cost_of_side(const sah_box *boxes, vint counts, sah_measure by) {
    vfloat box[SAH_WORDS], sides[3];
    gather_octets(boxes, offsets_in_order(), sizeof *boxes, box);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        sides[k] = mul(sub(splat(by.padding), add(box[k], box[SAH_MINUS_MAX + k])), splat(by.unit));
    const vfloat area = add(mul(add(sides[X], sides[Y]), sides[Z]), mul(sides[X], sides[Y]));
    const vint rounded = int_and(int_add(counts, int_splat(by.leaf_size - 1)), int_splat(0U - by.leaf_size));
    return by.evenly ? to_float(counts) : mul(area, to_float(int_add(rounded, counts)));
}

/* A choice is the bits of a cost, with the criterion and the bin in the lowest seven. So the least choice is the
 * cheapest plane. */
#define NO_CHOICE UINT32_C(0x7FFFFFFF)
enum { CHOICES = 8 * MOST_BINS }; /* CRITERIA, rounded up to a power of two, times the bins */

CAROM_INLINE vint best_choices(const sah_sweep *sweep, uint32_t bins, uint32_t total, uint32_t criterion,
                               sah_measure by, vint best) {
    CAROM_KEEP_LOOP
    for (uint32_t bin = 0; bin < bins; bin += LANES) {
        const vint left = int_load(sweep->left_counts + bin), right = int_sub(int_splat(total), left);
        const vfloat left_cost = cost_of_side(sweep->boxes[0] + bin, left, by);
        const vfloat right_cost = cost_of_side(sweep->boxes[1] + bin, right, by);
        const vfloat cost = absolute(by.evenly ? maximum(left_cost, right_cost) : add(left_cost, right_cost));
        const vint choice =
            int_or(int_and(as_int(cost), int_splat(0U - CHOICES)), counting_from(criterion * MOST_BINS + bin));
        const vmask is_one_sided = int_equal(int_minimum(left, right), int_splat(0));
        best = int_minimum(best, as_int(choose(is_one_sided, as_float(best), as_float(choice))));
    }
    return best;
}

CAROM_INLINE sah_plane plane_of(const sah_sample *sample, uint32_t criterion, uint32_t bin, uint32_t bins) {
    const float low = sample->low[criterion];
    return (sah_plane){criterion, bin, low, (float)bins / (sample->high[criterion] - low)};
}

CAROM_INLINE float longest_side(const sah_box *box) {
    float longest = 0;
    for (uint32_t k = 0; k < 3; k++)
        longest = max_f32(longest, -box->minus_max[k] - box->min[k]);
    return longest;
}

/* A range's padding is its extent divided by EXTENT_PER_PADDING. Splitting by length is worth a look only where the
 * lengths differ by LENGTH_SPREAD paddings. */
enum { EXTENT_PER_PADDING = 256, LENGTH_SPREAD = 32 };

/* The scale stops at 2^120, so that it stays finite for a box of no size. */
CAROM_INLINE float unit_for(const sah_box *all) { return min_f32(0x1p40f / longest_side(all), 0x1p120f); }

/* False if the sample's items are all alike. */
CAROM_INLINE bool choose_plane(const sah_box *items, uint32_t count, sah_measure by, uint32_t bins, sah_plane *out) {
    sah_sample sample;
    pick_sample(&sample, count);
    measure_sample(items, &sample, 0);
    const uint32_t criteria = bins == FEW_BINS ? 3 : CRITERIA;
    if (criteria > 3) measure_sample(items, &sample, 3);
    if (sample.count < count) by.leaf_size = 1;
    for (uint32_t k = 0; k < 3; k++)
        by.padding = max_f32(by.padding, (sample.high[k] - sample.low[k]) / EXTENT_PER_PADDING);

    vint best = int_splat(NO_CHOICE - CHOICES);
    CAROM_KEEP_LOOP
    for (uint32_t criterion = 0; criterion < criteria; criterion++) {
        const float spread = sample.high[criterion] - sample.low[criterion];
        if (spread <= (criterion < 3 ? 0 : by.padding * LENGTH_SPREAD)) continue;
        sah_sweep sweep;
        sweep_bins(items, &sample, plane_of(&sample, criterion, 0, bins), bins, &sweep);
        by.unit = unit_for(&sweep.boxes[0][bins - 1]);
        best = best_choices(&sweep, bins, sample.count, criterion, by, best);
    }
    uint32_t lanes[LANES], choice = NO_CHOICE;
    int_store(lanes, best);
    for (uint32_t lane = 0; lane < LANES; lane++)
        choice = min_u32(choice, lanes[lane]);
    if (choice > float_bits(FLT_MAX)) return false;
    *out = plane_of(&sample, choice % CHOICES / MOST_BINS, choice % MOST_BINS, bins);
    return true;
}

/* Lomuto's partition, with no branch. Returns the size of the left part. */
CAROM_INLINE uint32_t partition_boxes(sah_box *items, uint32_t count, sah_plane by) {
    const uint32_t axis = by.criterion % 3;
    const float sign = by.criterion < 3 ? 1.0f : -1.0f, end = (float)(by.bin + 1);
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        const bool goes_left = (sign * items[i].min[axis] - items[i].minus_max[axis] - by.low) * by.scale < end;
        const sah_vectors item = load_box(&items[i]);
        store_box(&items[i], load_box(&items[left]));
        store_box(&items[left], item);
        left += goes_left;
    }
    return (uint32_t)left;
}

static void sah_split(sah_box *items, uint32_t count, uint32_t leaf_size, bool evenly, sah_halves *out) {
    const sah_measure by = {0, 0, leaf_size, evenly};
    sah_plane plane;
    const bool has_plane = choose_plane(items, count, by, count <= SMALL_RANGE ? FEW_BINS : MOST_BINS, &plane);
    uint32_t left = has_plane ? partition_boxes(items, count, plane) : 0;
    if (min_u32(left, count - left) < (evenly ? (count + 3) / 4 : 1)) left = count / 2;
    out->left_count = left;
    bound_items(items, left, &out->left);
    bound_items(items + left, count - left, &out->right);
}

#endif
