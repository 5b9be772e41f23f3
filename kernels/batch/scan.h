/* The loop of every batch kernel: guess each vector, note the open lanes, and settle them together.
 * It is inlined into each kernel with a constant layout and guess, so that none of its generality is left. */
#ifndef CAROM_BATCH_SCAN_H
#define CAROM_BATCH_SCAN_H

#include "settle.h"

/* Open elements that are settled at once. More fill the last vector better; fewer are more surely still in cache. */
enum { OPEN_LIMIT = 128 };

typedef struct scan {
    uint32_t next; /* the first element not yet guessed */
    uint32_t open_count;
    uint32_t open[OPEN_LIMIT + GROUP_LANES + LANES];
} scan;

CAROM_INLINE bool is_depth(const kernel_layout *layout, uint32_t input) { return layout->depth >> input & 1; }

/* How many axes the fast loop must read: 3, or 2 if every z is 0, or 0 if only some arrays are missing. */
CAROM_INLINE uint32_t axes_present(const kernel_layout *layout, const kernel_batch *batch) {
    uint32_t missing = 0, zeros = 0;
    CAROM_UNROLL
    for (uint32_t k = 0; k < layout->arrays + layout->constants; k++) {
        if (k < layout->arrays)
            missing |= (uint32_t)!batch->in[k] << k;
        else if (is_depth(layout, k))
            zeros |= (uint32_t)(*batch->in[k] == 0) << k;
    }
    if (missing == 0) return 3;
    return (missing | zeros) == layout->depth ? 2 : 0;
}

CAROM_INLINE void splat_constants(const kernel_layout *layout, const kernel_batch *batch, vfloat *in) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < layout->constants; k++)
        in[layout->arrays + k] = splat(*batch->in[layout->arrays + k]);
}

/* Guesses whole groups of vectors, until they run out or enough lanes are open. */
CAROM_INLINE void guess_groups(const kernel_layout *layout, stage_function *guess, uint32_t axes,
                               const kernel_batch *batch, scan *state) {
    /* Copies that no store can alias, and that therefore stay in registers. */
    const float *arrays[MAX_INPUTS];
    float *values[MAX_VALUES];
    uint8_t *const output = batch->output;
    CAROM_UNROLL
    for (uint32_t k = 0; k < layout->arrays; k++)
        arrays[k] = batch->in[k];
    CAROM_UNROLL
    for (uint32_t k = 0; k < layout->values; k++)
        values[k] = batch->values[k];
    vfloat in[MAX_INPUTS];
    splat_constants(layout, batch, in);

    const size_t end = batch->count - batch->count % GROUP_LANES;
    size_t first = state->next;
    uint32_t open_count = 0;
    while (first < end) {
        vmask hit[GROUP_VECTORS], sure[GROUP_VECTORS], all_sure = always();
        CAROM_UNROLL
        for (size_t v = 0; v < GROUP_VECTORS; v++) {
            CAROM_UNROLL
            for (uint32_t k = 0; k < layout->arrays; k++)
                in[k] = axes == 2 && is_depth(layout, k) ? zero() : load(arrays[k] + first + v * LANES);
            const answer guessed = guess(in, axes);
            CAROM_UNROLL
            for (uint32_t k = 0; k < layout->values; k++)
                if (values[k]) store(values[k] + first + v * LANES, guessed.values[k]);
            hit[v] = guessed.hit;
            sure[v] = guessed.sure;
            all_sure = both(all_sure, guessed.sure);
        }
        const uint64_t hits = layout->output == WRITES_BIT ? bits_of_group(hit) : 0;
        if (layout->output == WRITES_BIT) store_little_endian(output + first / 8, hits, GROUP_LANES / 8);
        if (layout->output == WRITES_BYTE) store_group_bytes(output + first, hit);
        const size_t group = first;
        first += GROUP_LANES;
        if (!CAROM_RARELY(!all(all_sure))) continue;

        if (layout->output == WRITES_BIT)
            store_little_endian(output + group / 8, hits & bits_of_group(sure), GROUP_LANES / 8);
        CAROM_UNROLL
        for (size_t v = 0; v < GROUP_VECTORS; v++)
            open_count = append_lanes(state->open, open_count, counting_from((uint32_t)(group + v * LANES)),
                                      bits_of(sure[v]) ^ ALL_LANES);
        if (open_count >= OPEN_LIMIT) break;
    }
    state->next = (uint32_t)first;
    state->open_count = open_count;
}

/* Guesses one group, whole or not, with any arrays missing: the tail of a batch, or one that mixes 2D and 3D. */
CAROM_INLINE void guess_carefully(const kernel_layout *layout, stage_function *guess, const kernel_batch *batch,
                                  scan *state) {
    const uint32_t first = state->next, count = smaller(batch->count - first, GROUP_LANES);
    vfloat in[MAX_INPUTS];
    splat_constants(layout, batch, in);
    uint64_t hits = 0;
    for (uint32_t at = 0; at < count; at += LANES) {
        const uint32_t some = smaller(count - at, LANES), live = live_lanes(some);
        CAROM_UNROLL
        for (uint32_t k = 0; k < layout->arrays; k++)
            in[k] = batch->in[k] ? load_some(batch->in[k] + first + at, some) : zero();
        const answer guessed = guess(in, 3);
        CAROM_UNROLL
        for (uint32_t k = 0; k < layout->values; k++)
            if (batch->values[k]) store_some(batch->values[k] + first + at, guessed.values[k], some);
        const uint32_t sure = bits_of(guessed.sure) & live;
        hits |= (uint64_t)(bits_of(guessed.hit) & sure) << at;
        state->open_count = append_lanes(state->open, state->open_count, counting_from(first + at), sure ^ live);
    }
    for (uint32_t i = 0; layout->output == WRITES_BIT && i < count; i += 8)
        batch->output[(first + i) / 8] = (uint8_t)(hits >> i);
    for (uint32_t i = 0; layout->output == WRITES_BYTE && i < count; i++)
        batch->output[first + i] = hits >> i & 1;
    state->next = first + count;
}

CAROM_INLINE void run_stages(const kernel_stages *kernel, stage_function *guess, const kernel_batch *batch) {
    const kernel_layout *const layout = &kernel->layout;
    const uint32_t axes = axes_present(layout, batch);
    scan state;
    state.next = 0;
    while (state.next < batch->count) {
        state.open_count = 0;
        if (axes == 3) guess_groups(layout, guess, 3, batch, &state);
        if (layout->depth && axes == 2) guess_groups(layout, guess, 2, batch, &state);
        while (state.next < batch->count && state.open_count < OPEN_LIMIT)
            guess_carefully(layout, guess, batch, &state);
        if (state.open_count) settle(kernel, batch, state.open, state.open_count);
    }
}

#endif
