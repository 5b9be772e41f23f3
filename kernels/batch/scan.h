/* The loop of every batch kernel: guess each vector, note the open lanes, and settle them together.
 * It is inlined into each kernel with a constant layout and guess, so that none of its generality is left. */
#ifndef CAROM_BATCH_SCAN_H
#define CAROM_BATCH_SCAN_H

#include "lists.h"
#include "settle.h"

/* Open elements that are settled at once. More fill the last vector better; fewer are more surely still in cache. */
enum { OPEN_LIMIT = 128 };

typedef struct scan {
    uint32_t next; /* the first element not yet guessed */
    uint32_t open_count;
    uint32_t open[OPEN_LIMIT + GROUP_LANES + LANES];
} scan;

CAROM_INLINE bool is_depth(const kernel_layout *layout, uint32_t input) { return layout->depth >> input & 1; }

/* How many axes the fast loop must read: 3, or 2 if every z is 0, or 0 if it cannot do without those missing. */
CAROM_INLINE uint32_t axes_present(const kernel_layout *layout, const kernel_batch *batch) {
    if (are_present(batch->in, layout->arrays, 0)) return 3;
    CAROM_UNROLL
    for (uint32_t k = 0; k < layout->arrays + layout->constants; k++) {
        if (k < layout->arrays && (batch->in[k] == NULL) != is_depth(layout, k)) return 0;
        if (k >= layout->arrays && is_depth(layout, k) && *batch->in[k] != 0) return 0;
    }
    return 2;
}

CAROM_INLINE void splat_constants(const kernel_layout *layout, const kernel_batch *batch, vfloat *in) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < layout->constants; k++)
        in[layout->arrays + k] = splat(*batch->in[layout->arrays + k]);
}

/* The loop's copies of its arguments. No store can alias them, and they therefore stay in registers. */
typedef struct operands {
    const float *arrays[MAX_INPUTS];
    float *values[MAX_VALUES];
} operands;

/* in holds the constants. Stores the values, and hands back the masks. */
CAROM_INLINE void guess_vector(const kernel_layout *layout, stage_function *guess, uint32_t axes, const operands *own,
                               size_t at, vfloat *in, vmask *hit, vmask *sure) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < layout->arrays; k++)
        in[k] = axes == 2 && is_depth(layout, k) ? zero() : load(own->arrays[k] + at);
    const answer guessed = guess(in, axes);
    CAROM_UNROLL
    for (uint32_t k = 0; k < layout->values; k++)
        if (layout->values <= 2 || own->values[k]) store(own->values[k] + at, guessed.values[k]);
    *hit = guessed.hit;
    *sure = guessed.sure;
}

/* Such a guess leaves every hit open, so a branch on that would often be mispredicted. */
CAROM_INLINE bool gives_time(const kernel_layout *layout) { return layout->values == 1; }

/* A short guess gains from a copy for each vector of a group. A long one would only take longer to compile. */
CAROM_INLINE bool is_short(const kernel_layout *layout) {
    return LANES > 1 && (layout->values == 0 ? layout->arrays <= 2 * BOX_FIELDS
                                             : gives_time(layout) && layout->arrays <= BOX_FIELDS);
}

/* Guesses whole groups of vectors, until they run out or enough lanes are open. */
CAROM_INLINE void guess_groups(const kernel_layout *layout, stage_function *guess, uint32_t axes,
                               const kernel_batch *batch, scan *state) {
    operands own;
    uint8_t *const output = batch->output;
    CAROM_UNROLL
    for (uint32_t k = 0; k < layout->arrays; k++)
        own.arrays[k] = batch->in[k];
    CAROM_UNROLL
    for (uint32_t k = 0; k < layout->values; k++)
        own.values[k] = batch->values[k];
    vfloat in[MAX_INPUTS];
    splat_constants(layout, batch, in);

    const size_t end = batch->count - batch->count % GROUP_LANES;
    size_t first = state->next;
    uint32_t open_count = 0;
    while (first < end) {
        vmask hit[GROUP_VECTORS], sure[GROUP_VECTORS], all_sure = always();
        if (is_short(layout)) {
            CAROM_UNROLL
            for (size_t v = 0; v < GROUP_VECTORS; v++) {
                guess_vector(layout, guess, axes, &own, first + v * LANES, in, &hit[v], &sure[v]);
                all_sure = v ? both(all_sure, sure[v]) : sure[v];
            }
        } else {
            CAROM_KEEP_LOOP
            for (size_t v = 0; v < GROUP_VECTORS; v++) {
                guess_vector(layout, guess, axes, &own, first + v * LANES, in, &hit[v], &sure[v]);
                all_sure = both(all_sure, sure[v]);
            }
        }
        const uint64_t hits = layout->output == WRITES_BIT ? bits_of_group(hit) : 0;
        if (layout->output == WRITES_BIT) store_little_endian(output + first / 8, hits, GROUP_LANES / 8);
        if (layout->output == WRITES_BYTE) store_group_bytes(output + first, hit);
        const size_t group = first;
        first += GROUP_LANES;
        if (!gives_time(layout) && !CAROM_RARELY(!all(all_sure))) continue;

        const uint64_t sure_bits = bits_of_group(sure);
        if (layout->output == WRITES_BIT) store_little_endian(output + group / 8, hits & sure_bits, GROUP_LANES / 8);
        const uint64_t open = sure_bits ^ low_bits(GROUP_LANES);
        open_count = !gives_time(layout) ? append_bits(state->open, open_count, (uint32_t)group, open, GROUP_LANES)
                                         : append_few_bits(state->open, open_count, (uint32_t)group, open, GROUP_LANES);
        if (open_count >= OPEN_LIMIT) break;
    }
    state->next = (uint32_t)first;
    state->open_count = open_count;
}

/* Guesses what is left after the whole groups. One copy serves every kernel. */
CAROM_OUTLINE void guess_tail(const kernel_stages *kernel, const kernel_batch *batch, scan *state) {
    const kernel_layout layout = kernel->layout;
    const uint32_t first = state->next, count = batch->count - first;
    vfloat in[MAX_INPUTS];
    for (uint32_t k = layout.arrays; k < layout.arrays + layout.constants; k++)
        in[k] = splat(*batch->in[k]);
    uint64_t hits = 0;
    for (uint32_t at = 0; at < count; at += LANES) {
        const uint32_t some = smaller(count - at, LANES), live = live_lanes(some);
        for (uint32_t k = 0; k < layout.arrays; k++)
            in[k] = batch->in[k] ? load_some(batch->in[k] + first + at, some) : zero();
        const answer guessed = kernel->guess(in);
        for (uint32_t k = 0; k < layout.values; k++)
            if (batch->values[k]) store_some(batch->values[k] + first + at, guessed.values[k], some);
        const uint32_t sure = bits_of(guessed.sure) & live;
        hits |= (uint64_t)(bits_of(guessed.hit) & sure) << at;
        state->open_count = append_lanes(state->open, state->open_count, counting_from(first + at), sure ^ live);
    }
    for (uint32_t i = 0; layout.output == WRITES_BIT && i < count; i += 8)
        batch->output[(first + i) / 8] = (uint8_t)(hits >> i);
    for (uint32_t i = 0; layout.output == WRITES_BYTE && i < count; i++)
        batch->output[first + i] = hits >> i & 1;
    state->next = batch->count;
}

CAROM_INLINE void run_stages(const kernel_stages *kernel, stage_function *guess, kernel_function *self,
                             const kernel_batch *batch) {
    const kernel_layout *const layout = &kernel->layout;
    const uint32_t axes = axes_present(layout, batch);
    if (axes == 0) {
        carom_run_with_zeros(self, layout, batch);
        return;
    }
    scan state;
    state.next = 0;
    while (state.next < batch->count) {
        if (layout->depth && axes == 2)
            guess_groups(layout, guess, 2, batch, &state);
        else
            guess_groups(layout, guess, 3, batch, &state);
        if (state.next < batch->count && state.open_count < OPEN_LIMIT) guess_tail(kernel, batch, &state);
        if (state.open_count) settle(kernel, batch, state.open, state.open_count);
    }
}

#endif
