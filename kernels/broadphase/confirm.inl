/* Step 6, confirming: the exact test of the candidates whose quantized bounds overlap. */
#ifndef CAROM_BROADPHASE_CONFIRM_INL
#define CAROM_BROADPHASE_CONFIRM_INL

#include "record.inl"
#include "sweep.h"

/* Boxes that the sweep takes at once. More spread the cost of starting each loop further, and take more stack. */
enum { SWEEP_BATCH = 128 };

/* Record boxes[i] may touch record firsts[i] + k for each set bit k of masks[i], which is not 0. A batch adds up to
 * two entries for each box, to the fewer than SWEEP_BATCH entries that were left. */
enum { CANDIDATE_ROOM = 3 * SWEEP_BATCH + PADDING };
typedef struct candidate_queue {
    _Alignas(CACHE_LINE) uint32_t boxes[CANDIDATE_ROOM], firsts[CANDIDATE_ROOM], masks[CANDIDATE_ROOM];
    uint32_t count;
} candidate_queue;

/* Appends the lanes whose mask is not 0 after count entries, and returns the new count. */
CAROM_INLINE uint32_t queue_candidates(candidate_queue *queue, uint32_t count, vint boxes, vint firsts, vint masks) {
    const uint32_t lanes = ALL_LANES ^ bits_of(int_equal(masks, int_splat(0)));
    append_lanes(queue->boxes, count, boxes, lanes);
    append_lanes(queue->firsts, count, firsts, lanes);
    return append_lanes(queue->masks, count, masks, lanes);
}

/* The index of a single set bit is the exponent of its value as a float. */
CAROM_INLINE vint index_of_bit(vint bit) {
    return int_sub(shift_right(as_int(absolute(to_float(bit))), 23), int_splat(127));
}

/* Removes the lowest bit of every mask, and lists the offsets of the two records that the bit stands for. Returns
 * how many. */
CAROM_INLINE uint32_t take_candidates(candidate_queue *queue, uint32_t *boxes, uint32_t *others) {
    const uint32_t count = queue->count;
    uint32_t left = 0;
    int_store(queue->masks + count, int_splat(0));
    for (size_t i = 0; i < count; i += LANES) {
        const vint box = int_load(queue->boxes + i), first = int_load(queue->firsts + i);
        const vint mask = int_load(queue->masks + i), rest = int_and(mask, int_sub(mask, int_splat(1)));
        int_store(boxes + i, offset_of_record(box));
        int_store(others + i, offset_of_record(int_add(first, index_of_bit(int_sub(mask, rest)))));
        left = queue_candidates(queue, left, box, first, rest);
    }
    int_store(boxes + count, int_splat(0)); /* so that spare lanes read a real record */
    int_store(others + count, int_splat(0));
    CAROM_ASSERT(left <= count && count + LANES <= CANDIDATE_ROOM);
    queue->count = left;
    return count;
}

/* Whether the boxes overlap, and this column is the one that reports them. */
CAROM_INLINE vmask is_pair(const vfloat a[RECORD_FIELDS], const vfloat b[RECORD_FIELDS]) {
    vmask pair = int_equal(int_and(as_int(a[RECORD_CONTINUED]), as_int(b[RECORD_CONTINUED])), int_splat(0));
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        pair = both(both(pair, at_most(a[RECORD_MIN + k], b[RECORD_MAX + k])),
                    at_most(b[RECORD_MIN + k], a[RECORD_MAX + k]));
    return pair;
}

/* Confirms one candidate of each entry. The output has room for them all and SPARE more. */
CAROM_INLINE void confirm_round(const record *records, candidate_queue *queue, pair_output *out) {
    _Alignas(CACHE_LINE) uint32_t boxes[CANDIDATE_ROOM], others[CANDIDATE_ROOM];
    const uint32_t count = take_candidates(queue, boxes, others);
    const vint second_id = int_splat(out->second_id);
    carom_pair *next = out->pairs + out->count;
    for (uint32_t i = 0; i < count; i += LANES) {
        vfloat a[RECORD_FIELDS], b[RECORD_FIELDS];
        gather_records(records, boxes + i, a);
        gather_records(records, others + i, b);
        const uint32_t lanes = bits_of(is_pair(a, b)) & live_lanes(count - i);
        const vint a_id = compress(as_int(a[RECORD_ID]), lanes), b_id = compress(as_int(b[RECORD_ID]), lanes);
        store_interleaved((uint32_t *)next, int_minimum(a_id, b_id), int_sub(int_maximum(a_id, b_id), second_id));
        next += count_lanes(lanes);
    }
    CAROM_ASSERT(next + LANES <= out->pairs + out->room);
    out->count = (size_t)(next - out->pairs);
    out->candidates += count;
}

#endif
