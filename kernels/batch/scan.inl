/* The loop of every batch kernel. It runs the float filter over a block, notes which elements are certain, and then
 * refines the others together. It is inlined into each kernel, where the layout and the filter are constants. */
#ifndef CAROM_BATCH_SCAN_INL
#define CAROM_BATCH_SCAN_INL

#include "bit_lists.inl"
#include "refine.inl"

/* Elements that are filtered before the uncertain ones among them are refined. More spread the cost of starting the
 * loop; fewer are more likely to be still in cache. */
enum { SCAN_BLOCK = 2048 };

/* Uncertain elements that are refined at once. More fill the last vector better, and take more stack. */
enum { REFINE_BATCH = 128 };

/* Hardware prefetchers follow many arrays poorly. So a kernel with MANY_ARRAYS prefetches, but only in a LARGE_BATCH:
 * when the data is in a nearer cache, a prefetch only takes the place of a load. */
enum { MANY_ARRAYS = 7, LARGE_BATCH = 1 << 17, PREFETCH_DISTANCE = 128 };

CAROM_INLINE bool is_z_field(const kernel_layout *layout, uint32_t input) {
    return layout->loops == WITH_2D_LOOP && layout->z_fields >> input & 1;
}

/* How many axes the loop must read: 3, or 2 if every z is 0. Returns 0 if an array that it needs is missing. */
CAROM_INLINE uint32_t axes_present(const kernel_layout *layout, const kernel_batch *batch) {
    if (are_present(batch->in, layout->arrays, 0)) return 3;
    CAROM_UNROLL
    for (uint32_t k = 0; k < layout->arrays + layout->constants; k++) {
        if (k < layout->arrays && (batch->in[k] == NULL) != is_z_field(layout, k)) return 0;
        if (k >= layout->arrays && is_z_field(layout, k) && *batch->in[k] != 0) return 0;
    }
    return 2;
}

/* The loop's copies of its arguments. No store can alias them, and they therefore stay in registers. */
typedef struct operands {
    const float *arrays[MAX_INPUTS];
    float *values[MAX_VALUES];
    uint8_t *hits, *certain; /* bits; the hits may be bytes */
    vfloat in[MAX_INPUTS];   /* the constants, and room for the rest */
} operands;

/* An unwanted value is stored in the array of the first value, which is stored last and overwrites it. */
CAROM_INLINE void copy_operands(const kernel_layout *layout, uint32_t axes, const kernel_batch *batch, uint32_t first,
                                operands *own) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < layout->arrays; k++)
        own->arrays[k] = axes == 2 && is_z_field(layout, k) ? NULL : batch->in[k] + first;
    CAROM_UNROLL
    for (uint32_t k = 0; k < layout->constants; k++)
        own->in[layout->arrays + k] = splat(*batch->in[layout->arrays + k]);
    CAROM_UNROLL
    for (uint32_t k = 0; k < layout->values; k++)
        own->values[k] = (batch->values[k] ? batch->values[k] : batch->values[0]) + first;
    own->hits =
        layout->output == WRITES_NOTHING ? NULL : batch->output + (layout->output == WRITES_BIT ? first / 8 : first);
}

/* Whether a vector's bits fill whole bytes, and so are stored at once rather than packed with its group's. */
#define STORES_SINGLY (LANES >= 8)

/* Filters vector v of the group that starts at element 8 * byte. */
CAROM_INLINE void filter_vector(const kernel_stages *kernel, filter_function *filter, uint32_t axes, operands *own,
                                size_t byte, size_t v, vmask *hit, vmask *certain) {
    const kernel_layout *const layout = &kernel->layout;
    const size_t at = 8 * byte + v * LANES;
    CAROM_UNROLL
    for (uint32_t k = 0; k < layout->arrays; k++)
        own->in[k] = axes == 2 && is_z_field(layout, k) ? zero() : load(own->arrays[k] + at);
    const answer filtered = filter(own->in, axes);
    CAROM_UNROLL
    for (uint32_t k = 1; k <= layout->values; k++)
        store(own->values[layout->values - k] + at, filtered.values[layout->values - k]);
    hit[v] = filtered.hit;
    certain[v] = filtered.certain;
    if (!STORES_SINGLY) return;
    if (layout->output == WRITES_BIT)
        store_little_endian(own->hits + byte + v * LANES / 8, bits_of(filtered.hit), LANES / 8);
    if (kernel->predicate)
        store_little_endian(own->certain + byte + v * LANES / 8, bits_of(filtered.certain), LANES / 8);
}

CAROM_INLINE void prefetch_operands(const kernel_layout *layout, const operands *own, size_t at) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < layout->arrays; k++)
        prefetch(own->arrays[k] + at + PREFETCH_DISTANCE);
}

/* Whether a block is worth prefetching for, and has enough elements after it. */
CAROM_INLINE bool is_streamed(const kernel_layout *layout, const kernel_batch *batch, uint32_t first) {
    const bool waits_for_memory =
        LANES >= 8 && layout->size == SHORT_FILTER && layout->arrays >= MANY_ARRAYS && layout->loops == WITH_2D_LOOP;
    return waits_for_memory && batch->count >= LARGE_BATCH && batch->count - first >= SCAN_BLOCK + PREFETCH_DISTANCE;
}

/* Filters the whole groups among the count elements from first on. The loop's body has no branch. */
CAROM_INLINE void filter_groups(const kernel_stages *kernel, filter_function *filter, uint32_t axes, bool streamed,
                                const kernel_batch *batch, uint32_t first, uint32_t count, uint8_t *certain_bits) {
    const kernel_layout *const layout = &kernel->layout;
    operands own;
    own.certain = certain_bits;
    copy_operands(layout, axes, batch, first, &own);
    for (size_t byte = 0; byte < count / GROUP_LANES * (GROUP_LANES / 8); byte += GROUP_LANES / 8) {
        vmask hit[GROUP_VECTORS], certain[GROUP_VECTORS];
        if (layout->size == SHORT_FILTER && LANES > 1 && !streamed) {
            CAROM_UNROLL
            for (size_t v = 0; v < GROUP_VECTORS; v++)
                filter_vector(kernel, filter, axes, &own, byte, v, hit, certain);
        } else {
            CAROM_KEEP_LOOP
            for (size_t v = 0; v < GROUP_VECTORS; v++) {
                if (streamed) prefetch_operands(layout, &own, 8 * byte + v * LANES);
                filter_vector(kernel, filter, axes, &own, byte, v, hit, certain);
            }
        }
        if (layout->output == WRITES_BYTE) store_group_bytes(own.hits + 8 * byte, hit);
        if (STORES_SINGLY) continue;
        if (layout->output == WRITES_BIT) store_little_endian(own.hits + byte, bits_of_group(hit), GROUP_LANES / 8);
        if (kernel->predicate) store_little_endian(own.certain + byte, bits_of_group(certain), GROUP_LANES / 8);
    }
}

/* Filters a tail, which is shorter than a group, and returns a bit for each of its elements that is uncertain. */
CAROM_OUTLINE uint64_t filter_tail(const kernel_stages *kernel, const kernel_batch *batch, uint32_t first,
                                   uint32_t count) {
    CAROM_ASSERT(count < GROUP_LANES && first % 8 == 0);
    const kernel_layout layout = kernel->layout;
    vfloat in[MAX_INPUTS];
    for (uint32_t k = layout.arrays; k < layout.arrays + layout.constants; k++)
        in[k] = splat(*batch->in[k]);
    uint64_t hits = 0, uncertain = 0;
    for (uint32_t at = 0; at < count; at += LANES) {
        const uint32_t some = min_u32(count - at, LANES), live = live_lanes(some);
        for (uint32_t k = 0; k < layout.arrays; k++)
            in[k] = batch->in[k] ? load_some(batch->in[k] + first + at, some) : zero();
        const answer filtered = kernel->filter(in);
        for (uint32_t k = 0; k < layout.values; k++)
            if (batch->values[k]) store_some(batch->values[k] + first + at, filtered.values[k], some);
        const uint32_t certain = bits_of(filtered.certain) & live;
        hits |= (uint64_t)(bits_of(filtered.hit) & certain) << at;
        uncertain |= (uint64_t)(certain ^ live) << at;
    }
    for (uint32_t i = 0; layout.output == WRITES_BIT && i < count; i += 8)
        batch->output[(first + i) / 8] = (uint8_t)(hits >> i);
    for (uint32_t i = 0; layout.output == WRITES_BYTE && i < count; i++)
        batch->output[first + i] = hits >> i & 1;
    return uncertain;
}

/* Refines the `grouped` elements from first on whose bit in certain_bits is 0, and the uncertain ones of the tail. */
CAROM_OUTLINE void refine_uncertain(const kernel_stages *kernel, const kernel_batch *batch, uint32_t first,
                                    uint32_t grouped, const uint8_t *certain_bits, uint64_t uncertain_tail) {
    if (kernel->layout.output == WRITES_BIT) {
        uint8_t *const hits = batch->output + first / 8;
        for (uint32_t byte = 0; byte < grouped / 8; byte++)
            hits[byte] &= certain_bits[byte];
    }
    uint32_t uncertain[REFINE_BATCH + 2 * 64 + LANES], count = 0;
    for (uint32_t at = 0; at < grouped; at += 64) {
        if (count >= REFINE_BATCH) {
            refine(kernel, batch, uncertain, count);
            count = 0;
        }
        count = append_few_bits(uncertain, count, first + at, ~load_little_endian(certain_bits + at / 8));
    }
    count = append_few_bits(uncertain, count, first + grouped, uncertain_tail);
    if (count) refine(kernel, batch, uncertain, count);
}

/* Filters the tail of a block, and refines its uncertain elements. certain_bits has room for a word more. */
CAROM_OUTLINE void finish_block(const kernel_stages *kernel, const kernel_batch *batch, uint32_t first, uint32_t count,
                                uint8_t *certain_bits) {
    const uint32_t grouped = count - count % GROUP_LANES;
    const uint64_t uncertain_tail = grouped < count ? filter_tail(kernel, batch, first + grouped, count - grouped) : 0;
    if (!kernel->predicate) return;
    store_little_endian(certain_bits + grouped / 8, UINT64_MAX, 8);
    uint32_t at = 0;
    while (at < grouped && load_little_endian(certain_bits + at / 8) == UINT64_MAX)
        at += 64;
    if (at < grouped || uncertain_tail) refine_uncertain(kernel, batch, first, grouped, certain_bits, uncertain_tail);
}

/* The body of a kernel_function, which passes itself as `self`. */
CAROM_INLINE void run_stages(const kernel_stages *kernel, filter_function *filter, kernel_function *self,
                             const kernel_batch *batch) {
    const uint32_t axes = axes_present(&kernel->layout, batch);
    if (axes == 0) {
        carom_run_with_zeros(self, &kernel->layout, batch);
        return;
    }
    _Alignas(CACHE_LINE) uint8_t certain_bits[SCAN_BLOCK / 8 + 8];
    for (uint32_t first = 0, count; first < batch->count; first += count) {
        count = min_u32(batch->count - first, SCAN_BLOCK);
        if (kernel->layout.loops == WITH_2D_LOOP && axes == 2)
            filter_groups(kernel, filter, 2, false, batch, first, count, certain_bits);
        else if (is_streamed(&kernel->layout, batch, first))
            filter_groups(kernel, filter, 3, true, batch, first, count, certain_bits);
        else
            filter_groups(kernel, filter, 3, false, batch, first, count, certain_bits);
        finish_block(kernel, batch, first, count, certain_bits);
    }
}

#endif
