/* Step 5, the sweep: each box meets its followers, a window at a time, by their codes alone.
 *
 * A batch of boxes each meets one window. Those with more followers stay in the batch, and new boxes fill it up. So no
 * branch depends on a box, and the order of the pairs does not depend on the width of a vector. */
#ifndef CAROM_BROADPHASE_SWEEP_BODY_H
#define CAROM_BROADPHASE_SWEEP_BODY_H

#include "confirm_body.h"

/* Record leaders[i] has yet to meet the records from begins[i] up to ends[i]. */
typedef struct sweep_batch {
    _Alignas(CACHE_LINE) uint32_t leaders[SWEEP_BATCH + SPARE], begins[SWEEP_BATCH + SPARE], ends[SWEEP_BATCH + SPARE];
    uint32_t masks[2][SWEEP_BATCH + SPARE]; /* the candidates in each half of the window */
    uint32_t count;
    uint32_t alone; /* entries from here on form teams */
} sweep_batch;

/* Neighbours have nearly the same followers, so this many share their first window, which is then loaded once. It
 * begins after the first of them. */
enum { TEAM = 8 };

/* Appends the lanes that have followers after count entries, and returns the new count. */
CAROM_INLINE uint32_t enter_batch(sweep_batch *batch, uint32_t count, vint leaders, vint begins, vint ends,
                                  vmask live) {
    const uint32_t lanes = bits_of(both(live, int_less(begins, ends)));
    append_lanes(batch->leaders, count, leaders, lanes);
    append_lanes(batch->begins, count, begins, lanes);
    return append_lanes(batch->ends, count, ends, lanes);
}

/* Takes in the boxes from next on, and returns the first that it left out. The spare lanes get no followers. */
CAROM_INLINE uint32_t fill_batch(const sorted_column *sorted, uint32_t next, bool in_teams, sweep_batch *batch) {
    const uint32_t *const begins = sorted->begins, *const ends = sorted->ends;
    uint32_t count = batch->count;
    const uint32_t stop = min_u32(next + (SWEEP_BATCH - count) / TEAM * TEAM, sorted->count);
    vint leaders = counting_from(next);
    for (size_t i = next; i < stop; i += LANES, leaders = int_add(leaders, int_splat(LANES))) {
        if (in_teams) {
            int_store(batch->leaders + count + i - next, leaders);
            int_store(batch->begins + count + i - next, int_add(int_and(leaders, int_splat(0U - TEAM)), int_splat(1)));
            int_store(batch->ends + count + i - next, int_load(ends + i));
        } else {
            count = enter_batch(batch, count, leaders, begins ? int_load(begins + i) : int_add(leaders, int_splat(1)),
                                int_load(ends + i), int_less(leaders, int_splat(stop)));
        }
    }
    batch->alone = count;
    batch->count = count + (in_teams ? stop - next : 0);
    int_store(batch->begins + batch->count, int_splat(0));
    int_store(batch->ends + batch->count, int_splat(0));
    return stop;
}

/* Two extents overlap just if a.max - b.min lies from 0 to the sum of their sizes. Modulo 256 that stays true of those
 * that overlap, and becomes true of a few that do not. Returns 0 in the lanes where it is true. */
CAROM_INLINE vbyte gap_between(vbyte a_max, vbyte a_size, code_planes codes, size_t first) {
    return byte_excess(byte_sub(a_max, byte_load(codes.min + first)),
                       byte_add_capped(a_size, byte_load(codes.size + first)));
}

/* Sets a bit for each candidate in the window from first, but for the lowest skipped. If thrifty, it stops where the
 * followers do. */
CAROM_INLINE void meet_window(const code_planes codes[2], sweep_batch *batch, size_t entry, size_t leader, size_t first,
                              uint32_t skipped, bool thrifty) {
    const vbyte max[2] = {byte_splat(codes[0].max[leader]), byte_splat(codes[1].max[leader])};
    const vbyte size[2] = {byte_splat(codes[0].size[leader]), byte_splat(codes[1].size[leader])};
    uint64_t candidates[2] = {0, 0};
#if BYTE_LANES > 1
    CAROM_UNROLL
#endif
    for (size_t at = 0; at < WINDOW; at += BYTE_LANES) {
        const vbyte gaps = byte_or(gap_between(max[0], size[0], codes[0], first + at),
                                   gap_between(max[1], size[1], codes[1], first + at));
        candidates[BYTE_LANES == 32 ? at / 32 : 0] |= bits_of_zero_bytes(gaps) << (BYTE_LANES == 32 ? 0 : at);
        if (thrifty && batch->ends[entry] <= first + at + BYTE_LANES) break;
    }
    batch->masks[0][entry] = (uint32_t)candidates[0] & UINT32_MAX << skipped;
    batch->masks[1][entry] = (uint32_t)(candidates[0] >> 32 | candidates[1]);
}

CAROM_INLINE void meet_alone(const sorted_column *sorted, sweep_batch *batch, bool thrifty) {
    const code_planes codes[2] = {sorted->codes[0], sorted->codes[1]};
    const size_t alone = batch->alone;
    for (size_t entry = 0; entry < alone; entry++)
        meet_window(codes, batch, entry, batch->leaders[entry], batch->begins[entry], 0, thrifty);
}

CAROM_INLINE void meet_in_teams(const sorted_column *sorted, sweep_batch *batch) {
    const code_planes codes[2] = {sorted->codes[0], sorted->codes[1]};
    const size_t count = batch->count;
    for (size_t entry = batch->alone; entry < count; entry += TEAM) {
        const size_t leader = batch->leaders[entry];
        CAROM_UNROLL
        for (uint32_t k = 0; k < TEAM; k++)
            meet_window(codes, batch, entry + k, leader + k, leader + 1, k, BYTE_LANES == 1);
    }
}

/* Keeps the lowest count bits. The others are those of -2^count, which a float gives without a shift by lane. */
CAROM_INLINE vint keep_low_bits(vint bits, vint count) {
    const vint exponent = int_minimum(int_maximum(count, int_splat(0)), int_splat(31));
    const vint high = to_int(as_float(shift_left(int_add(exponent, int_splat(256 + 127)), 23)));
    return as_int(choose(int_less(int_splat(31), count), as_float(bits), as_float(int_sub(bits, int_and(bits, high)))));
}

/* Queues the candidates that are followers. */
CAROM_INLINE void queue_batch(const sweep_batch *batch, candidate_queue *queue) {
    const size_t count = batch->count;
    uint32_t queued = queue->count;
    for (uint32_t half = 0; half < 2; half++) {
        for (size_t i = 0; i < count; i += LANES) {
            const vint firsts = int_add(int_load(batch->begins + i), int_splat(32 * half));
            const vint masks =
                keep_low_bits(int_load(batch->masks[half] + i), int_sub(int_load(batch->ends + i), firsts));
            queued = queue_candidates(queue, queued, int_load(batch->leaders + i), firsts, masks);
        }
    }
    queue->count = queued;
}

CAROM_INLINE void advance_batch(sweep_batch *batch) {
    const size_t count = batch->count;
    uint32_t left = 0;
    for (size_t i = 0; i < count; i += LANES)
        left =
            enter_batch(batch, left, int_load(batch->leaders + i),
                        int_add(int_load(batch->begins + i), int_splat(WINDOW)), int_load(batch->ends + i), always());
    batch->count = left;
}

/* Followers a box, on average. With very few, many boxes have none and are better left out than put in teams. With few,
 * stopping early in a window is predictable, and so pays. */
enum { VERY_FEW_FOLLOWERS = 8, FEW_FOLLOWERS = 18 };

/* False if the output is full, or once the candidates outnumber twice the pairs by more than patience. */
static bool sweep_column(const sorted_column *sorted, uint64_t followers, uint64_t patience, pair_output *out) {
    const bool thrifty =
        BYTE_LANES == 1 || (BYTE_LANES < WINDOW && followers < (uint64_t)sorted->count * FEW_FOLLOWERS);
    const bool in_teams = !sorted->begins && followers >= (uint64_t)sorted->count * VERY_FEW_FOLLOWERS;
    const pair_output before = *out;
    sweep_batch batch;
    candidate_queue queue;
    batch.count = queue.count = 0;
    for (uint32_t next = 0; next < sorted->count || batch.count;) {
        next = fill_batch(sorted, next, in_teams, &batch);
        if (thrifty)
            meet_alone(sorted, &batch, true);
        else
            meet_alone(sorted, &batch, false);
        meet_in_teams(sorted, &batch);
        queue_batch(&batch, &queue);
        advance_batch(&batch);

        const uint32_t worth_a_round = next < sorted->count || batch.count ? SWEEP_BATCH : 1;
        while (queue.count >= worth_a_round) {
            out->full = out->room - out->count < queue.count + SPARE;
            if (out->full) return false;
            confirm_round(sorted->records, &queue, out);
            if (out->candidates - before.candidates > 2 * (out->count - before.count) + patience) return false;
        }
    }
    return true;
}

#endif
