/* Step 6, confirming: the exact test, for the candidates that the codes let through. */
#ifndef CAROM_BROADPHASE_CONFIRM_BODY_H
#define CAROM_BROADPHASE_CONFIRM_BODY_H

#include "record_body.h"
#include "sweep.h"

/* Boxes that the sweep takes at once. More spread the cost of starting each loop further, and take more stack. */
enum { SWEEP_BATCH = 128 };

/* Record leaders[i] may touch record firsts[i] + k for each bit k of masks[i], which is not 0. A batch adds up to two
 * entries a box, to fewer than SWEEP_BATCH that were left. */
enum { CANDIDATE_ROOM = 3 * SWEEP_BATCH + SPARE };
typedef struct candidate_queue {
    _Alignas(CACHE_LINE) uint32_t leaders[CANDIDATE_ROOM], firsts[CANDIDATE_ROOM], masks[CANDIDATE_ROOM];
    uint32_t count;
} candidate_queue;

/* Appends the lanes whose mask is not 0 after count entries, and returns the new count. */
CAROM_INLINE uint32_t queue_candidates(candidate_queue *queue, uint32_t count, vint leaders, vint firsts, vint masks) {
    const uint32_t lanes = ALL_LANES ^ bits_of(int_equal(masks, int_splat(0)));
    append_lanes(queue->leaders, count, leaders, lanes);
    append_lanes(queue->firsts, count, firsts, lanes);
    return append_lanes(queue->masks, count, masks, lanes);
}

/* The place of the one set bit is the exponent of its value as a float. */
CAROM_INLINE vint place_of_bit(vint bit) {
    return int_sub(shift_right(as_int(absolute(to_float(bit))), 23), int_splat(127));
}

/* Takes the lowest bit of every mask, and lists the offsets of the records that they stand for. Returns how many. */
CAROM_INLINE uint32_t take_candidates(candidate_queue *queue, uint32_t *leaders, uint32_t *followers) {
    const uint32_t count = queue->count;
    uint32_t left = 0;
    int_store(queue->masks + count, int_splat(0));
    for (size_t i = 0; i < count; i += LANES) {
        const vint leader = int_load(queue->leaders + i), first = int_load(queue->firsts + i);
        const vint mask = int_load(queue->masks + i), rest = int_and(mask, int_sub(mask, int_splat(1)));
        int_store(leaders + i, offset_of_record(leader));
        int_store(followers + i, offset_of_record(int_add(first, place_of_bit(int_sub(mask, rest)))));
        left = queue_candidates(queue, left, leader, first, rest);
    }
    int_store(leaders + count, int_splat(0)); /* so that spare lanes read a real record */
    int_store(followers + count, int_splat(0));
    queue->count = left;
    return count;
}

/* Whether the boxes touch, and this column is the one to say so. */
CAROM_INLINE vmask is_pair(const vfloat a[RECORD_FIELDS], const vfloat b[RECORD_FIELDS]) {
    vmask pair = int_equal(int_and(as_int(a[RECORD_LATE]), as_int(b[RECORD_LATE])), int_splat(0));
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        pair = both(both(pair, at_most(a[RECORD_MIN + k], b[RECORD_MAX + k])),
                    at_most(b[RECORD_MIN + k], a[RECORD_MAX + k]));
    return pair;
}

/* Confirms one candidate of each entry. The output has room for them all and SPARE more. */
CAROM_INLINE void confirm_round(const record *records, candidate_queue *queue, pair_output *out) {
    _Alignas(CACHE_LINE) uint32_t leaders[CANDIDATE_ROOM], followers[CANDIDATE_ROOM];
    const uint32_t count = take_candidates(queue, leaders, followers);
    const vint second_id = int_splat(out->second_id);
    carom_pair *next = out->pairs + out->count;
    for (uint32_t i = 0; i < count; i += LANES) {
        vfloat a[RECORD_FIELDS], b[RECORD_FIELDS];
        gather_records(records, leaders + i, a);
        gather_records(records, followers + i, b);
        const uint32_t lanes = bits_of(is_pair(a, b)) & live_lanes(count - i);
        const vint a_id = compress(as_int(a[RECORD_ID]), lanes), b_id = compress(as_int(b[RECORD_ID]), lanes);
        store_interleaved((uint32_t *)next, int_minimum(a_id, b_id), int_sub(int_maximum(a_id, b_id), second_id));
        next += count_lanes(lanes);
    }
    out->count = (size_t)(next - out->pairs);
    out->candidates += count;
}

#endif
