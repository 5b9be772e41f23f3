/* Step 6, confirming: the exact test of the candidates whose quantized bounds overlap. */
#ifndef CAROM_BROADPHASE_CONFIRM_INL
#define CAROM_BROADPHASE_CONFIRM_INL

#include "../shapes/primitives/segment.inl"
#include "record.inl"
#include "sweep.h"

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

/* Whether this column is the one that reports the two records. */
CAROM_INLINE vmask is_reported_here(const vfloat a[RECORD_FIELDS], const vfloat b[RECORD_FIELDS]) {
    return int_equal(int_and(as_int(a[RECORD_CONTINUED]), as_int(b[RECORD_CONTINUED])), int_splat(0));
}

CAROM_INLINE vmask bounds_overlap(const vfloat *a, const vfloat *b, uint32_t axes, vmask lanes) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++)
        lanes = both(lanes, extents_overlap(extent_of(BOX_FORM, a, k), extent_of(BOX_FORM, b, k)));
    return lanes;
}

CAROM_INLINE answer filter_sphere_records(const vfloat a[RECORD_FIELDS], const vfloat b[RECORD_FIELDS]) {
    return filter_within(a + RECORD_FRONT, b + RECORD_FRONT, add(a[RECORD_BACK], b[RECORD_BACK]), zero(), 3);
}

/* The segment whose record this is. */
CAROM_INLINE void unpack_segment(const vfloat box[RECORD_FIELDS], vfloat out[SEGMENT_FIELDS]) {
    const vfloat *const min = box + RECORD_FRONT, *const max = box + RECORD_BACK;
    out[SEGMENT_START + X] = min[X];
    out[SEGMENT_START + Y] = choose(has_sign(max[Z]), max[Y], min[Y]);
    out[SEGMENT_END + X] = max[X];
    out[SEGMENT_END + Y] = choose(has_sign(max[Z]), min[Y], max[Y]);
}

/* The segments of a polyline share their ends. The float filter is uncertain of those, but they are plain hits. */
CAROM_INLINE answer filter_segment_records(const vfloat a[RECORD_FIELDS], const vfloat b[RECORD_FIELDS],
                                           uint32_t wanted) {
    vfloat in[2 * SEGMENT_FIELDS];
    unpack_segment(a, in);
    unpack_segment(b, in + SEGMENT_FIELDS);
    const answer crossing = filter_segments(in, 2);
    if (!(wanted & ~bits_of(crossing.certain))) return crossing;
    const vmask joined = either(is_shared_end(in, A_START), is_shared_end(in, A_END));
    return answer_of(either(crossing.hit, joined), either(crossing.certain, joined));
}

/* What a round of tests found. */
typedef struct round_result {
    uint16_t pairs[CANDIDATE_ROOM / LANES]; /* for each vector of candidates, the lanes that touch, or may */
    uint32_t overlaps;                      /* segments whose bounds overlap */
    bool uncertain;                         /* some of the lanes in pairs need the narrow phase */
} round_result;

/* Tests the candidates, and replaces the offsets of their records with their ids. */
CAROM_INLINE void test_candidates(record_form form, const record *records, sweep_workspace *work, uint32_t count,
                                  round_result *out) {
    uint32_t uncertain = 0, overlaps = 0;
    for (size_t i = 0; i < count; i += LANES) {
        vfloat a[RECORD_FIELDS], b[RECORD_FIELDS];
        gather_records(records, work->offsets[0] + i, a);
        gather_records(records, work->offsets[1] + i, b);
        int_store(work->offsets[0] + i, as_int(a[RECORD_ID]));
        int_store(work->offsets[1] + i, as_int(b[RECORD_ID]));
        vmask possible = is_reported_here(a, b);
        if (form != SPHERE_FORM) possible = bounds_overlap(a, b, form == BOX_FORM ? 3 : 2, possible);
        uint32_t lanes = bits_of(possible) & live_lanes(count - (uint32_t)i);
        if (form != BOX_FORM) {
            const answer touch =
                form == SPHERE_FORM ? filter_sphere_records(a, b) : filter_segment_records(a, b, lanes);
            overlaps += form == SEGMENT_FORM ? count_lanes(lanes) : 0;
            uncertain |= lanes & ~bits_of(touch.certain);
            lanes &= ~bits_of(and_not(touch.certain, touch.hit));
        }
        out->pairs[i / LANES] = (uint16_t)lanes;
    }
    out->overlaps = overlaps;
    out->uncertain = uncertain != 0;
}

/* Writes the pairs after the end of the output, and returns how many. This is a loop of its own, so that no load of the
 * tests waits for a store whose address depends on the test before. */
CAROM_INLINE uint32_t write_pairs(const sweep_workspace *work, uint32_t count, const round_result *round,
                                  const pair_output *out) {
    const vint second_id = int_splat(out->second_id);
    carom_pair *const start = out->pairs + out->count, *next = start;
    for (size_t i = 0; i < count; i += LANES) {
        const uint32_t lanes = round->pairs[i / LANES];
        const vint a = compress(int_load(work->offsets[0] + i), lanes),
                   b = compress(int_load(work->offsets[1] + i), lanes);
        store_interleaved((uint32_t *)next, int_minimum(a, b), int_sub(int_maximum(a, b), second_id));
        next += count_lanes(lanes);
    }
    return (uint32_t)(next - start);
}

/* Confirms one candidate of each entry of the queue. The output has room for them all. Returns how many have bounds
 * that overlap, and may pair. The bounds of spheres are not compared, so for them it returns an estimate: twice the
 * number that touch. */
CAROM_INLINE uint32_t confirm_round(const sorted_column *sorted, sweep_workspace *work, pair_output *out) {
    const uint32_t count = take_candidates(&work->queue, work->offsets[0], work->offsets[1]);
    const record_form form = sorted->form;
    round_result round;
    if (form == BOX_FORM)
        test_candidates(BOX_FORM, sorted->records, work, count, &round);
    else if (form == SPHERE_FORM)
        test_candidates(SPHERE_FORM, sorted->records, work, count, &round);
    else
        test_candidates(SEGMENT_FORM, sorted->records, work, count, &round);
    const uint32_t written = write_pairs(work, count, &round, out);
    const uint64_t allowed_before = out->allowed;
    const uint32_t touching = commit_pairs(out, written, form == BOX_FORM ? out->narrow != NULL : round.uncertain);
    out->candidates += count;
    return form == BOX_FORM      ? (uint32_t)(out->allowed - allowed_before)
           : form == SPHERE_FORM ? 2 * touching
                                 : round.overlaps;
}

/* For the narrow phase: gathers one shape of each pair from a packed set, into rows of NARROW_BLOCK floats. */
static void gather_packed(const shape_source *source, uint32_t quads, const carom_pair *pairs, uint32_t count,
                          bool second, float *rows) {
    const float *const packed = source->packed;
    const uint32_t row_quads = source->row_quads;
    for (size_t at = 0; at < count; at += LANES) {
        uint32_t offsets[LANES];
        CAROM_UNROLL
        for (size_t lane = 0; lane < LANES; lane++)
            offsets[lane] = (second ? pairs[at + lane].b : pairs[at + lane].a) * row_quads *
                            (uint32_t)(4 * sizeof(float) / OFFSET_UNIT);
        for (size_t field = 0; field < (size_t)quads * 4; field += 4) {
            vfloat values[4];
            gather_quads(packed + field, offsets, OFFSET_UNIT, values);
            CAROM_UNROLL
            for (size_t k = 0; k < 4; k++)
                store(rows + (field + k) * NARROW_BLOCK + at, values[k]);
        }
    }
}

#endif
