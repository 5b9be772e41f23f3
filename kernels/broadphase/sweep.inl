/* Step 5, the sweep: tests each box against its scan range, a window at a time, by quantized bounds alone.
 *
 * Each box of a batch is tested against one window. A box with a longer scan range stays in the batch, and new boxes
 * fill it up. So no branch depends on a box, and the order of the pairs does not depend on the width of a vector. */
#ifndef CAROM_BROADPHASE_SWEEP_INL
#define CAROM_BROADPHASE_SWEEP_INL

#include "confirm.inl"

/* Consecutive boxes have nearly the same scan range, so a bundle of this many shares its first window, which is then
 * loaded once. The window begins after the first box of the bundle. */
enum { BUNDLE = 8 };

/* Appends the lanes whose scan range is not empty after count entries, and returns the new count. */
CAROM_INLINE uint32_t enter_batch(sweep_batch *batch, uint32_t count, vint boxes, vint begins, vint ends, vmask live) {
    const uint32_t lanes = bits_of(both(live, int_less(begins, ends)));
    append_lanes(batch->boxes, count, boxes, lanes);
    append_lanes(batch->begins, count, begins, lanes);
    return append_lanes(batch->ends, count, ends, lanes);
}

/* Fills the batch with the boxes from next on, and returns the first box that it left out. The spare lanes get empty
 * scan ranges. */
CAROM_INLINE uint32_t fill_batch(const sorted_column *sorted, uint32_t next, bool bundled, sweep_batch *batch) {
    const uint32_t *const begins = sorted->begins, *const ends = sorted->ends;
    uint32_t count = batch->count;
    const uint32_t stop = min_u32(next + (SWEEP_BATCH - count) / BUNDLE * BUNDLE, sorted->count);
    vint boxes = counting_from(next);
    for (size_t i = next; i < stop; i += LANES, boxes = int_add(boxes, int_splat(LANES))) {
        if (bundled) {
            int_store(batch->boxes + count + i - next, boxes);
            int_store(batch->begins + count + i - next, int_add(int_and(boxes, int_splat(0U - BUNDLE)), int_splat(1)));
            int_store(batch->ends + count + i - next, int_load(ends + i));
        } else {
            count = enter_batch(batch, count, boxes, begins ? int_load(begins + i) : int_add(boxes, int_splat(1)),
                                int_load(ends + i), int_less(boxes, int_splat(stop)));
        }
    }
    batch->singles = count;
    batch->count = count + (bundled ? stop - next : 0);
    CAROM_ASSERT(batch->count <= SWEEP_BATCH);
    int_store(batch->begins + batch->count, int_splat(0));
    int_store(batch->ends + batch->count, int_splat(0));
    return stop;
}

/* Two extents overlap just if a.max - b.min lies between 0 and the sum of their sizes. Modulo 256 that still holds
 * for all extents that overlap, and also for a few that do not. Returns 0 in the lanes where it holds. */
CAROM_INLINE vbyte gap_between(vbyte a_max, vbyte a_size, quantized_bounds quantized, size_t first) {
    return byte_excess(byte_sub(a_max, byte_load(quantized.min + first)),
                       byte_add_capped(a_size, byte_load(quantized.size + first)));
}

/* Sets a bit for each candidate in the window that begins at first, except for the lowest `skipped` bits. With
 * early_exit it stops at the end of the scan range. */
CAROM_INLINE void test_window(const quantized_bounds quantized[2], sweep_batch *batch, size_t entry, size_t box,
                              size_t first, uint32_t skipped, bool early_exit) {
    const vbyte max[2] = {byte_splat(quantized[0].max[box]), byte_splat(quantized[1].max[box])};
    const vbyte size[2] = {byte_splat(quantized[0].size[box]), byte_splat(quantized[1].size[box])};
    uint64_t candidates[2] = {0, 0};
#if BYTE_LANES > 1
    CAROM_UNROLL
#endif
    for (size_t at = 0; at < WINDOW; at += BYTE_LANES) {
        const vbyte gaps = byte_or(gap_between(max[0], size[0], quantized[0], first + at),
                                   gap_between(max[1], size[1], quantized[1], first + at));
        candidates[BYTE_LANES == 32 ? at / 32 : 0] |= bits_of_zero_bytes(gaps) << (BYTE_LANES == 32 ? 0 : at);
        if (early_exit && batch->ends[entry] <= first + at + BYTE_LANES) break;
    }
    batch->masks[0][entry] = (uint32_t)candidates[0] & UINT32_MAX << skipped;
    batch->masks[1][entry] = (uint32_t)(candidates[0] >> 32 | candidates[1]);
}

CAROM_INLINE void test_singles(const sorted_column *sorted, sweep_batch *batch, bool early_exit) {
    const quantized_bounds quantized[2] = {sorted->quantized[0], sorted->quantized[1]};
    const size_t singles = batch->singles;
    for (size_t entry = 0; entry < singles; entry++)
        test_window(quantized, batch, entry, batch->boxes[entry], batch->begins[entry], 0, early_exit);
}

CAROM_INLINE void test_bundles(const sorted_column *sorted, sweep_batch *batch) {
    const quantized_bounds quantized[2] = {sorted->quantized[0], sorted->quantized[1]};
    const size_t count = batch->count;
    for (size_t entry = batch->singles; entry < count; entry += BUNDLE) {
        const size_t box = batch->boxes[entry];
        CAROM_UNROLL
        for (uint32_t k = 0; k < BUNDLE; k++)
            test_window(quantized, batch, entry + k, box + k, box + 1, k, BYTE_LANES == 1);
    }
}

/* Keeps the lowest count bits. The bits to clear are those of -2^count, which is made as a float, since some targets
 * cannot shift each lane by its own count. */
CAROM_INLINE vint keep_low_bits(vint bits, vint count) {
    const vint exponent = int_minimum(int_maximum(count, int_splat(0)), int_splat(31));
    const vint high = to_int(as_float(shift_left(int_add(exponent, int_splat(256 + 127)), 23)));
    /* The bits never pass as a float: they might form a signalling NaN, which a 32-bit x86 changes. */
    const vint dropped = as_int(choose(int_less(int_splat(31), count), zero(), as_float(high)));
    return int_sub(bits, int_and(bits, dropped));
}

/* Queues the candidates that lie within their scan ranges. */
CAROM_INLINE void queue_batch(const sweep_batch *batch, candidate_queue *queue) {
    const size_t count = batch->count;
    uint32_t queued = queue->count;
    for (uint32_t half = 0; half < 2; half++) {
        for (size_t i = 0; i < count; i += LANES) {
            const vint firsts = int_add(int_load(batch->begins + i), int_splat(32 * half));
            const vint masks =
                keep_low_bits(int_load(batch->masks[half] + i), int_sub(int_load(batch->ends + i), firsts));
            queued = queue_candidates(queue, queued, int_load(batch->boxes + i), firsts, masks);
        }
    }
    CAROM_ASSERT(queued + LANES <= CANDIDATE_ROOM);
    queue->count = queued;
}

CAROM_INLINE void advance_batch(sweep_batch *batch) {
    const size_t count = batch->count;
    uint32_t left = 0;
    for (size_t i = 0; i < count; i += LANES)
        left =
            enter_batch(batch, left, int_load(batch->boxes + i),
                        int_add(int_load(batch->begins + i), int_splat(WINDOW)), int_load(batch->ends + i), always());
    batch->count = left;
}

/* Mean lengths of scan ranges. If they are very short, many are empty, and leaving those boxes out beats bundling
 * them. If they are short, an early exit from a window is predictable, and so pays. */
enum { VERY_SHORT_SCAN = 8, SHORT_SCAN = 18 };

/* Returns false if the output is full, or once the candidates outnumber twice the overlapping bounds by more than
 * false_budget. */
static bool sweep_column(const sorted_column *sorted, uint64_t scanned, uint64_t false_budget,
                         sweep_workspace *restrict work, pair_output *out) {
    const bool early_exit = BYTE_LANES == 1 || (BYTE_LANES < WINDOW && scanned < (uint64_t)sorted->count * SHORT_SCAN);
    const bool bundled = !sorted->begins && scanned >= (uint64_t)sorted->count * VERY_SHORT_SCAN;
    sweep_batch *const batch = &work->batch;
    candidate_queue *const queue = &work->queue;
    uint64_t candidate_limit = out->candidates + false_budget;
    batch->count = queue->count = 0;
    for (uint32_t next = 0; next < sorted->count || batch->count;) {
        next = fill_batch(sorted, next, bundled, batch);
        if (early_exit)
            test_singles(sorted, batch, true);
        else
            test_singles(sorted, batch, false);
        test_bundles(sorted, batch);
        queue_batch(batch, queue);
        advance_batch(batch);

        const uint32_t worth_a_round = next < sorted->count || batch->count ? SWEEP_BATCH : 1;
        while (queue->count >= worth_a_round) {
            if (!has_room(out, queue->count)) return false;
            candidate_limit += 2 * (uint64_t)confirm_round(sorted, work, out);
            if (out->candidates > candidate_limit) return false;
        }
    }
    return true;
}

#endif
