/* Cuts the points along their longest axis at whole numbers of full subtrees, and then each part likewise. A cut needs
 * no exact order, so one counting sort makes several at once. Each sort moves the points to the other of two arrays. */
#ifndef CAROM_BVH_KD_ORDER_INL
#define CAROM_BVH_KD_ORDER_INL

#include "../../simd/derived.inl"
#include "../tree.h"
#include "kd_order.h"

enum {
    KD_LARGE_PART = 512,  /* from this size on, a hurried sort makes KD_WAYS parts at once */
    KD_WAYS = 16,         /* the most parts that one sort makes */
    KD_SAMPLES = 8,       /* a part's extent is judged from at least this many points */
    KD_MANY_SAMPLES = 64, /* and from this many, if it has more than KD_MANY_POINTS */
    KD_MANY_POINTS = 512,
    KD_MOST_BINS = 128,
    KD_CROWD = 6,      /* a bin is crowded if it has this many points more than a quarter of a part */
    KD_REFINEMENTS = 4 /* times that a crowded bin with a cut in it is sorted again */
};

typedef struct kd_context {
    axis_weights weights;
    bool is_hurried;
    uint32_t *before;
    uint8_t *bins;
} kd_context;

/* An interval of one axis. */
typedef struct kd_extent {
    uint32_t axis;
    float low, length;
} kd_extent;

/* The points from first on are cut at the multiples of part, which is a power of two. */
typedef struct kd_cuts {
    uint32_t first, part;
} kd_cuts;

typedef struct kd_span {
    uint32_t first, count;
} kd_span;

/* The extent of every step-th point along the axis on which it is longest, by the weights. */
CAROM_OUTLINE kd_extent measure_points(const kd_point *points, uint32_t count, uint32_t step, axis_weights weights) {
    /* The label goes along as a fourth coordinate, so that compilers keep each of these in one vector. */
    float low[4], high[4];
    memcpy(low, &points[count - 1], sizeof low);
    memcpy(high, low, sizeof high);
    for (size_t i = 0; i < count; i += step) {
        float point[4];
        memcpy(point, &points[i], sizeof point);
        CAROM_KEEP_LOOP
        for (uint32_t k = 0; k < 4; k++) {
            low[k] = min_f32(low[k], point[k]);
            high[k] = max_f32(high[k], point[k]);
        }
    }
    uint32_t longest = 0; /* the bits of a length, which order as it does, with the axis in the lowest two */
    for (uint32_t k = 0; k < 3; k++)
        longest = max_u32(longest, (float_bits((high[k] - low[k]) * weights.of[k]) & 0x7FFFFFFC) | k);
    const uint32_t axis = longest % 4;
    return (kd_extent){axis, low[axis], high[axis] - low[axis]};
}

CAROM_INLINE void choose_bins(const kd_point *points, uint32_t count, kd_extent along, uint32_t bins, uint8_t *out) {
    const float scale = (float)bins / along.length, last = (float)(bins - 1);
    const float *const values = (const float *)(const void *)points + along.axis;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        static const uint32_t every_fourth[] = {0, 4, 8, 12, 16, 20, 24, 28};
        const vfloat offset = sub(gather(values + 4 * i, every_fourth), splat(along.low));
        store_low_bytes(out + i, to_int(clamp(mul(offset, splat(scale)), zero(), splat(last))));
    }
    CAROM_KEEP_LOOP
    for (; i < count; i++)
        out[i] = (uint8_t)min_f32(max_f32((values[4 * i] - along.low) * scale, 0), last);
}

/* Sorts the points into bins along the extent. Lists the crowded bins that hold a cut, and returns how many. */
CAROM_OUTLINE uint32_t sort_into_bins(const kd_point *from, kd_point *to, uint32_t count, kd_extent along, kd_cuts cuts,
                                      const kd_context *context, kd_span *crowded) {
    uint8_t *const chosen = context->bins;
    uint32_t *const before = context->before;
    const uint32_t bins = min_u32(count * 3 / 4 + 1, KD_MOST_BINS);
    uint32_t next[KD_MOST_BINS], crowded_count = 0;
    CAROM_UNROLL
    for (uint32_t bin = 0; bin < KD_MOST_BINS; bin += LANES)
        int_store(next + bin, int_splat(0));
    choose_bins(from, count, along, bins, chosen);
    /* Each point notes how many came before it in its bin, so that the second loop changes no count. */
    CAROM_UNROLL_A_LITTLE
    for (size_t i = 0; i < count; i++)
        before[i] = next[chosen[i]]++;
    CAROM_UNROLL_A_LITTLE
    for (uint32_t bin = 0, first = 0, crowd = KD_CROWD + cuts.part / 4; bin < bins; bin++) {
        const uint32_t size = next[bin];
        if (CAROM_RARELY(size > crowd) && ((cuts.first + first) ^ (cuts.first + first + size - 1)) >= cuts.part)
            crowded[crowded_count++] = (kd_span){first, size};
        next[bin] = first;
        first += size;
    }
    CAROM_UNROLL_A_LITTLE
    for (size_t i = 0; i < count; i++) {
        kd_point *const place = &to[next[chosen[i]] + before[i]];
        memcpy(place, &from[i], sizeof *to);
        prefetch_ahead(place, CACHE_LINE); /* there are too many bins for the CPU to follow by itself */
    }
    return crowded_count;
}

/* Sorts the points into bins, and then sorts again each crowded bin that holds a cut. Where a bin's points all agree on
 * the axis, as on a grid, it goes on along another. */
/* NOLINTNEXTLINE(misc-no-recursion) */
CAROM_OUTLINE void cut_points(const kd_context *context, kd_point *from, kd_point *to, uint32_t count, kd_extent along,
                              kd_cuts cuts, uint32_t refinements) {
    if (CAROM_RARELY(along.length == 0)) along = measure_points(from, count, 1, context->weights);
    if (CAROM_RARELY(along.length == 0)) {
        memcpy(to, from, count * sizeof *to);
        return;
    }
    kd_span crowded[KD_WAYS - 1];
    const uint32_t crowded_count = sort_into_bins(from, to, count, along, cuts, context, crowded);
    for (uint32_t k = 0; k < crowded_count && refinements > 0; k++) {
        const kd_span bin = crowded[k];
        axis_weights same_axis = {{0, 0, 0}};
        same_axis.of[along.axis] = 1;
        kd_extent within = measure_points(to + bin.first, bin.count, 1, same_axis);
        if (within.axis != along.axis) within.length = 0;
        memcpy(from + bin.first, to + bin.first, bin.count * sizeof *to);
        cut_points(context, from + bin.first, to + bin.first, bin.count, within,
                   (kd_cuts){cuts.first + bin.first, cuts.part}, refinements - 1);
    }
}

/* The number of parts of that size that one sort makes. More make fewer passes, and thinner parts, which matters most
 * for leaves. */
CAROM_INLINE uint32_t ways_for(const kd_context *context, uint32_t part) {
    if (context->is_hurried) return part < KD_LARGE_PART ? KD_WAYS / 2 : KD_WAYS;
    return part == NODE_WIDTH ? KD_WAYS / 4 : KD_WAYS / 2;
}

/* The points are in from, and end in home, which is either from or other. */
/* NOLINTNEXTLINE(misc-no-recursion) */
CAROM_OUTLINE void order_points(const kd_context *context, kd_point *from, kd_point *other, kd_point *home,
                                uint32_t count) {
    uint32_t part = NODE_WIDTH;
    while (part * ways_for(context, part) < count)
        part *= ways_for(context, part);
    const uint32_t samples = count > KD_MANY_POINTS ? KD_MANY_SAMPLES : KD_SAMPLES;
    const kd_extent along = measure_points(from, count, count / samples | 1, context->weights);
    cut_points(context, from, other, count, along, (kd_cuts){0, part}, KD_REFINEMENTS);
    if (part == NODE_WIDTH) {
        if (other != home) memcpy(home, other, count * sizeof *home);
        return;
    }
    for (uint32_t first = 0; first < count; first += part)
        order_points(context, other + first, from + first, home + first, min_u32(part, count - first));
}

static void kd_order(kd_point *points, uint32_t count, axis_weights weights, bool is_hurried, kd_scratch scratch) {
    const kd_context context = {weights, is_hurried, scratch.words, scratch.bins};
    if (count > NODE_WIDTH) order_points(&context, points, scratch.points, points, count);
}

#endif
