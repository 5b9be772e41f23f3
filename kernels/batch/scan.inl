/* Runs the stages of any kernel over a batch, a block at a time. The float filter takes the whole block, and notes
 * which elements are certain. The others are then listed, and refined together. Where they are many, the kernel's
 * estimate first takes the whole block again, which costs less than gathering them. */
#ifndef CAROM_BATCH_SCAN_INL
#define CAROM_BATCH_SCAN_INL

#include "bit_lists.inl"
#include "loops.inl"
#include "refine.inl"

/* Elements that are filtered before the uncertain ones among them are refined. More spread the cost of starting the
 * loop; fewer are more likely to be still in cache. */
enum { SCAN_BLOCK = 2048 };

/* Uncertain elements that are refined at once. More fill the last vector better, and take more stack. */
enum { REFINE_BATCH = 128 };

/* Room for the tail of a batch: a vector of each input and value, or a group of each for a kernel with few. */
enum { TAIL_FLOATS = (LANES < 8 ? MAX_INPUTS + MAX_VALUES + 1 : MAX_GROUPED_ARRAYS + 2) * GROUP_LANES };

/* How many axes the loop must read: 3, or 2 if every z is 0. Returns 0 if an array that it needs is missing. */
CAROM_OUTLINE uint32_t axes_present(const kernel_layout *layout, const kernel_batch *batch) {
    uint32_t missing = 0;
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < layout->arrays; k++)
        if (!batch->in[k]) missing |= 1U << k;
    if (!missing) return 3;
    if (!HAS_2D_LOOP(layout->loops) || missing != (layout->z_fields & low_bits(layout->arrays))) return 0;
    for (uint32_t probe_z = layout->z_fields ^ missing; probe_z; probe_z &= probe_z - 1)
        if (*batch->in[lowest_bit(probe_z)] != 0) return 0;
    return 2;
}

/* Copies a batch that is shorter than a step to rows of whole vectors, and returns the end of the last row. A loop
 * reads a whole step of each row, and so into the rows and the zeros that follow it. */
CAROM_INLINE float *copy_short_batch(const kernel_layout *layout, const kernel_batch *batch, float *row,
                                     kernel_batch *copy) {
    const uint32_t whole = (batch->count - 1) / LANES * LANES, rest = batch->count - whole;
    for (uint32_t k = 0; k < layout->arrays; k++) {
        const float *const array = batch->in[k];
        copy->in[k] = row;
        if (!array) continue;
        CAROM_KEEP_LOOP
        for (uint32_t at = 0; at < whole; at += LANES)
            store(row + at, load(array + at));
        store(row + whole, load_some(array + whole, rest));
        row += whole + LANES;
    }
    for (size_t v = 0; v < GROUP_VECTORS; v++)
        store(row + v * LANES, zero());
    return row;
}

/* The bits of a step, read as they were stored: a wider load would wait for that store. */
CAROM_INLINE uint64_t load_step_bits(const uint8_t *bits, uint32_t step) {
    if (step == LANES) return load_lane_bits(bits, 0);
    uint64_t word = 0;
    CAROM_UNROLL
    for (uint32_t byte = 0; byte < GROUP_LANES / 8; byte++)
        word |= (uint64_t)bits[byte] << 8 * byte;
    return word;
}

/* Filters the elements of a block from first on, which are fewer than a step, and returns a bit for each that is
 * uncertain. It runs one more step, which ends at the block's end and so repeats some elements, or else takes a padded
 * copy. That step's answers go to scratch. */
CAROM_OUTLINE uint64_t filter_tail(const kernel_stages *kernel, const kernel_batch *block, uint32_t first,
                                   loop_variant variant) {
    const kernel_layout layout = kernel->layout;
    const uint32_t count = block->count - first, step = vectors_per_step(&layout) * LANES;
    const uint32_t repeated = first ? step - count : 0;
    CAROM_ASSERT(count < step && first % step == 0 && (layout.arrays + layout.values + 1) * step <= TAIL_FLOATS);
    _Alignas(CACHE_LINE) float rows[TAIL_FLOATS];
    kernel_batch last;
    float *row = first ? rows : copy_short_batch(&layout, block, rows, &last);
    CAROM_KEEP_LOOP
    for (uint32_t k = first ? 0 : layout.arrays; k < layout.arrays + layout.constants; k++)
        last.in[k] = k < layout.arrays && block->in[k] ? block->in[k] + (first - repeated) : block->in[k];
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < layout.values; k++)
        last.values[k] = row += step;
    uint8_t output[GROUP_LANES], certain_bits[GROUP_LANES / 8];
    last.output = output;
    const filter_outcome outcome = kernel->filter(&last, step, variant, certain_bits);

    for (uint32_t k = 0; k < layout.values; k++)
        if (block->values[k]) memcpy(block->values[k] + first, last.values[k] + repeated, count * sizeof(float));
    if (layout.output == WRITES_BYTE) memcpy(block->output + first, output + repeated, count);
    if (layout.output == WRITES_BIT) {
        const uint64_t hits = load_step_bits(output, step) >> repeated & low_bits(count);
        CAROM_KEEP_LOOP
        for (uint32_t at = 0; at < count; at += 8)
            block->output[(first + at) / 8] = (uint8_t)(hits >> at);
    }
    return outcome == ALL_CERTAIN ? 0 : ~load_step_bits(certain_bits, step) >> repeated & low_bits(count);
}

/* The number of 0 bits among the first count. The bits that follow them, up to a whole word, must be 1. */
CAROM_INLINE uint32_t count_uncertain(const uint8_t *certain_bits, uint32_t count) {
    uint32_t uncertain = 0;
    for (uint32_t at = 0; at < count; at += 64) {
        const uint64_t word = ~load_little_endian(certain_bits + at / 8);
        if (word) uncertain += count_bits(word);
    }
    return uncertain;
}

/* Refines those of a block's first count elements whose bit in certain_bits is 0. */
CAROM_OUTLINE void refine_block(const kernel_stages *kernel, const kernel_batch *block, uint32_t count,
                                const uint8_t *certain_bits, bool needs_estimate) {
    uint32_t uncertain[REFINE_BATCH + 64 + LANES], listed = 0;
    for (uint32_t at = 0; at < count; at += 64) {
        const uint64_t word = ~load_little_endian(certain_bits + at / 8);
        listed = append_few_bits(uncertain, listed, at, word);
        if (listed < REFINE_BATCH && at + 64 < count) continue;
        refine(kernel, block, uncertain, listed, needs_estimate);
        listed = 0;
    }
}

CAROM_OUTLINE void scan_tail(const kernel_stages *kernel, const kernel_batch *block, uint32_t first,
                             loop_variant variant) {
    const uint64_t word = filter_tail(kernel, block, first, variant);
    uint32_t uncertain[64 + LANES];
    if (word) refine(kernel, block, uncertain, append_bits(uncertain, 0, first, word), true);
}

/* Runs the later stages on the first count elements of a block, after a filter that was not certain of them all. */
CAROM_OUTLINE void finish_block(const kernel_stages *kernel, const kernel_batch *block, uint32_t count,
                                filter_outcome outcome, uint8_t *certain_bits) {
    store_little_endian(certain_bits + count / 8, UINT64_MAX, 8);
    const bool many_uncertain = has_estimate(kernel) && (outcome == FILTER_GAVE_UP ||
                                                         count_uncertain(certain_bits, count) * GATHERING_COST > count);
    if (many_uncertain) kernel->estimate->loop(block, count, certain_bits);
    refine_block(kernel, block, count, certain_bits, !many_uncertain);
}

CAROM_INLINE void scan_block(const kernel_stages *kernel, const kernel_batch *block, loop_variant variant) {
    const uint32_t count = block->count & ~(vectors_per_step(&kernel->layout) * LANES - 1);
    _Alignas(CACHE_LINE) uint8_t certain_bits[SCAN_BLOCK / 8 + 8];
    const filter_outcome outcome = count ? kernel->filter(block, count, variant, certain_bits) : ALL_CERTAIN;
    if (outcome != ALL_CERTAIN) finish_block(kernel, block, count, outcome, certain_bits);
    if (count < block->count) scan_tail(kernel, block, count, variant);
}

/* Apart from run_stages, so that its frame is not on the stack twice when arrays are filled in. */
CAROM_OUTLINE void scan_blocks(const kernel_stages *kernel, const kernel_batch *batch, loop_variant variant) {
    if (batch->count <= SCAN_BLOCK) {
        scan_block(kernel, batch, variant);
        return;
    }
    kernel_batch block;
    for (uint32_t first = 0; first < batch->count; first += block.count) {
        carom_slice_batch(&kernel->layout, batch, first, min_u32(batch->count - first, SCAN_BLOCK), &block);
        scan_block(kernel, &block, variant);
    }
}

/* The body of a kernel_function, which passes itself as `self`. Unless has_every_array is true, this checks for missing
 * arrays itself. */
CAROM_OUTLINE void run_stages(const kernel_stages *kernel, kernel_function *self, const kernel_batch *batch,
                              bool has_every_array) {
    const uint32_t axes = has_every_array ? 3 : axes_present(&kernel->layout, batch);
    if (axes == 0)
        carom_run_filled_in(self, &kernel->layout, batch);
    else
        scan_blocks(kernel, batch, axes == 2 ? LOOP_2D : batch->count >= LARGE_BATCH ? LOOP_PREFETCHING : LOOP_3D);
}

#endif
