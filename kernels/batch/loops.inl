/* The loops that run a float filter, or an estimate, over whole vectors of a batch. Each is inlined into one kernel,
 * where the layout and the function are constants, and so comes out as if written by hand. They are most of the
 * library's code, so everything that need not be compiled for each kernel is in scan.inl and refine.inl. */
#ifndef CAROM_BATCH_LOOPS_INL
#define CAROM_BATCH_LOOPS_INL

#include "answer.inl"

/* Hardware prefetchers follow many arrays poorly. So a kernel with MANY_ARRAYS prefetches, but only in a LARGE_BATCH:
 * when the data is in a nearer cache, a prefetch only takes the place of a load. */
enum { MANY_ARRAYS = 7, LARGE_BATCH = 1 << 17, PREFETCH_DISTANCE = 128 };

/* Which variants of its loop a kernel has. With one lane, a 2D loop is not worth its size. These are macros so that the
 * compiler drops the other variants before it has spent time on inlining them. */
#define HAS_2D_LOOP(loops) (LANES > 1 && (loops) == WITH_2D_LOOP)
#define HAS_PREFETCHING_LOOP(arrays, loops, size)                                                                      \
    (LANES >= 8 && (loops) == WITH_2D_LOOP && (size) != LONG_FILTER && (arrays) >= (int)MANY_ARRAYS)

/* An estimate of a gathered element costs about this many times one that is made in place. */
enum { GATHERING_COST = 3 };

/* The estimate takes over a block if the filter is uncertain of more than one in GATHERING_COST of its first
 * FILTER_SAMPLE elements. */
enum { FILTER_SAMPLE = GROUP_LANES < 32 ? 32 : GROUP_LANES };

CAROM_INLINE bool is_z_field(const kernel_layout *layout, uint32_t input) {
    return HAS_2D_LOOP(layout->loops) && layout->z_fields >> input & 1;
}

/* The vectors that one step of a filter's loop takes. Storing the bits of a whole group at once is quicker, but the
 * tail of a batch must be copied to fill a step. So a filter that is long, or writes only values, takes one vector if
 * it can. */
CAROM_INLINE uint32_t vectors_per_step(const kernel_layout *layout) {
    const bool is_short =
        layout->size != LONG_FILTER && layout->output == WRITES_BIT && layout->arrays <= MAX_GROUPED_ARRAYS;
    return is_short || layout->size == UNROLLED_FILTER || !VECTOR_FILLS_BYTES || layout->output == WRITES_BYTE
               ? GROUP_VECTORS
               : 1;
}

/* A loop's copies of its arguments. No store can alias them, and they therefore stay in registers. */
typedef struct operands {
    const float *arrays[MAX_INPUTS];
    float *values[MAX_VALUES];
    uint8_t *hits;         /* bits or bytes */
    vfloat in[MAX_INPUTS]; /* the constants, and room for the rest */
} operands;

/* An unwanted value is stored in the array of the first value, which is stored last and overwrites it. */
CAROM_INLINE void copy_operands(const kernel_layout *layout, const kernel_batch *batch, operands *own) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < layout->arrays; k++)
        own->arrays[k] = batch->in[k];
    CAROM_UNROLL
    for (uint32_t k = 0; k < layout->constants; k++)
        own->in[layout->arrays + k] = splat(*batch->in[layout->arrays + k]);
    CAROM_UNROLL
    for (uint32_t k = 0; k < layout->values; k++)
        own->values[k] = k == 0 || batch->values[k] ? batch->values[k] : batch->values[0];
    own->hits = layout->output == WRITES_NOTHING ? NULL : batch->output;
}

CAROM_INLINE void store_values(const kernel_layout *layout, const operands *own, size_t at, const answer *found) {
    CAROM_UNROLL
    for (uint32_t k = 1; k <= layout->values; k++)
        store(own->values[layout->values - k] + at, found->values[layout->values - k]);
}

/* What a filter's loop is compiled for. */
typedef struct filter_plan {
    const kernel_layout *layout;
    loop_variant variant;
    bool is_refined, has_estimate;
} filter_plan;

/* The answers of one step, as masks. */
typedef struct step_answers {
    vmask hit[GROUP_VECTORS], certain[GROUP_VECTORS];
} step_answers;

typedef struct step_bits {
    uint64_t hit, certain;
} step_bits;

/* Wide vectors collect their bits as they go, and narrow ones pack their masks afterwards. With one lane, masks let the
 * compiler vectorise the step, which is worth its size only for the simplest filters. */
CAROM_INLINE step_bits bits_of_step(filter_plan plan, step_bits collected, const step_answers *masks) {
    if (VECTOR_FILLS_BYTES || (LANES == 1 && plan.is_refined)) return collected;
    return (step_bits){bits_of_group(masks->hit), bits_of_group(masks->certain)};
}

/* Filters vector v of the step that starts at element `first`. */
CAROM_INLINE void filter_vector(filter_plan plan, filter_function *filter, operands *own, size_t first, size_t v,
                                step_answers *masks, step_bits *bits) {
    const kernel_layout *const layout = plan.layout;
    const size_t at = first + v * LANES;
    CAROM_UNROLL
    for (uint32_t k = 0; k < layout->arrays; k++) {
        if (plan.variant == LOOP_PREFETCHING) prefetch_ahead(own->arrays[k] + at, PREFETCH_DISTANCE * sizeof(float));
        own->in[k] = plan.variant == LOOP_2D && is_z_field(layout, k) ? zero() : load(own->arrays[k] + at);
    }
    const answer filtered = filter(own->in, plan.variant == LOOP_2D ? 2 : 3);
    store_values(layout, own, at, &filtered);
    masks->hit[v] = filtered.hit;
    masks->certain[v] = filtered.certain;
    bits->hit |= (uint64_t)bits_of(filtered.hit) << v * LANES;
    bits->certain |= (uint64_t)bits_of(filtered.certain) << v * LANES;
}

CAROM_INLINE step_bits rolled_step(filter_plan plan, filter_function *filter, operands *own, size_t first,
                                   step_answers *masks) {
    step_bits bits = {0, 0};
    const size_t vectors = vectors_per_step(plan.layout);
    CAROM_KEEP_LOOP
    for (size_t v = 0; v < vectors; v++)
        filter_vector(plan, filter, own, first, v, masks, &bits);
    return bits_of_step(plan, bits, masks);
}

CAROM_INLINE step_bits unrolled_step(filter_plan plan, filter_function *filter, operands *own, size_t first,
                                     step_answers *masks) {
    step_bits bits = {0, 0};
    CAROM_UNROLL
    for (size_t v = 0; v < GROUP_VECTORS; v++)
        filter_vector(plan, filter, own, first, v, masks, &bits);
    return bits_of_step(plan, bits, masks);
}

typedef step_bits step_function(filter_plan plan, filter_function *filter, operands *own, size_t first,
                                step_answers *masks);

CAROM_INLINE bool is_sample_uncertain(const uint8_t *certain_bits) {
    uint64_t sample = 0;
    memcpy(&sample, certain_bits, FILTER_SAMPLE / 8);
    return (FILTER_SAMPLE - count_bits(sample)) * GATHERING_COST > FILTER_SAMPLE;
}

/* Filters the first count elements, which are a whole number of steps. */
CAROM_INLINE filter_outcome run_filter(filter_plan plan, step_function *take_step, filter_function *filter,
                                       const kernel_batch *batch, uint32_t count, uint8_t *certain_bits) {
    const kernel_layout *const layout = plan.layout;
    const uint32_t step = vectors_per_step(layout) * LANES;
    operands own;
    copy_operands(layout, batch, &own);
    uint64_t always_certain = low_bits(step);
    CAROM_KEEP_LOOP
    for (size_t byte = 0; byte < count / 8; byte += step / 8) {
        step_answers masks;
        const step_bits bits = take_step(plan, filter, &own, 8 * byte, &masks);
        if (layout->output == WRITES_BYTE) store_group_bytes(own.hits + 8 * byte, masks.hit);
        if (layout->output == WRITES_BIT) store_little_endian(own.hits + byte, bits.hit, step / 8);
        if (!plan.is_refined) continue;
        store_little_endian(certain_bits + byte, bits.certain, step / 8);
        always_certain &= bits.certain;
        /* This exit comes last, since compilers do not hoist the work on a probe past one. */
        const bool ends_sample = plan.has_estimate && byte == (FILTER_SAMPLE - step) / 8;
        if (CAROM_RARELY(ends_sample) && is_sample_uncertain(certain_bits)) return FILTER_GAVE_UP;
    }
    return always_certain == low_bits(step) ? ALL_CERTAIN : SOME_UNCERTAIN;
}

/* The body of a kernel's filter_loop. The arguments after the filter are the kernel's layout. */
#define RUN_FILTER(stages, filter, arrays, constants, z_fields, ones, loops, output, values, size)                     \
    if (HAS_2D_LOOP(loops) && variant == LOOP_2D) return RUN_VARIANT(stages, filter, LOOP_2D, size);                   \
    if (HAS_PREFETCHING_LOOP(arrays, loops, size) && variant == LOOP_PREFETCHING)                                      \
        return RUN_VARIANT(stages, filter, LOOP_PREFETCHING, SHORT_FILTER);                                            \
    return RUN_VARIANT(stages, filter, LOOP_3D, size)
#define RUN_VARIANT(stages, filter, variant, size)                                                                     \
    run_filter((filter_plan){&(stages).layout, variant, is_refined(&(stages)), has_estimate(&(stages))},               \
               LANES > 1 && (size) == UNROLLED_FILTER ? unrolled_step : rolled_step, filter, batch, count,             \
               certain_bits)

/* The body of a kernel's estimate_loop. */
CAROM_INLINE void run_estimate(const kernel_layout *layout, stage_function *estimate, const kernel_batch *batch,
                               uint32_t count, uint8_t *certain_bits) {
    operands own;
    copy_operands(layout, batch, &own);
    CAROM_KEEP_LOOP
    for (size_t at = 0; at < count; at += LANES) {
        CAROM_UNROLL
        for (uint32_t k = 0; k < layout->arrays; k++)
            own.in[k] = is_z_field(layout, k) && !own.arrays[k] ? zero() : load(own.arrays[k] + at);
        const answer estimated = estimate(own.in);
        store_values(layout, &own, at, &estimated);
        if (layout->output == WRITES_BIT) store_lane_bits(own.hits, at, estimated.hit);
        if (layout->output == WRITES_BYTE) store_codes(own.hits + at, &estimated);
        store_lane_bits(certain_bits, at, estimated.certain);
    }
}

#endif
