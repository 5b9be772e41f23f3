/* Step 4, the sort: one counting sort by the bucket in which each box begins. No finer order is needed. */
#ifndef CAROM_BROADPHASE_SORT_BODY_H
#define CAROM_BROADPHASE_SORT_BODY_H

#include "record_body.h"
#include "sweep.h"

CAROM_INLINE vruler bucket_ruler(const sweep_plan *plan) {
    return ruler_between(plan->along, 0, (float)(plan->buckets - 1));
}

CAROM_INLINE void find_buckets(const record *records, const sweep_plan *plan, const sorted_column *sorted,
                               uint32_t *keys) {
    const vruler along = bucket_ruler(plan);
    const uint32_t count = sorted->count, axis = plan->along.axis;
    for (size_t i = 0; i < count; i += LANES) {
        vfloat from_min[4];
        load_quads(&records[i].min[axis], sizeof(record), from_min);
        int_store(keys + i, mark_of(along, from_min[0]));
    }
    for (uint32_t i = sorted->front; i < count; i++)
        keys[i] += plan->buckets;
}

CAROM_INLINE void move_to_buckets(const record *records, const uint32_t *keys, uint32_t buckets,
                                  const sorted_column *sorted) {
    const size_t count = sorted->count;
    record *const to = sorted->records;
    uint32_t *const cursors = sorted->starts + 1; /* each comes to rest at the start of the next bucket */
    memset(sorted->starts, 0, ((size_t)buckets + 1) * sizeof(uint32_t));
    CAROM_UNROLL_A_LITTLE
    for (size_t i = 0; i < count; i++)
        cursors[keys[i]]++;
    uint32_t total = 0;
    CAROM_UNROLL_A_LITTLE
    for (size_t bucket = 0; bucket < buckets; bucket++) {
        const uint32_t size = cursors[bucket];
        cursors[bucket] = total;
        total += size;
    }
    CAROM_UNROLL_A_LITTLE
    for (size_t i = 0; i < count; i++)
        copy_record(to + cursors[keys[i]]++, records + i);
}

/* Marks stay within this, so that their differences fit an int32_t. */
#define FARTHEST_MARK 0x1p+29f

CAROM_INLINE void store_codes(code_planes to, size_t place, vruler across, vfloat min, vfloat max) {
    const vint first = mark_of(across, min), last = mark_of(across, max);
    store_low_bytes(to.min + place, first);
    store_low_bytes(to.max + place, last);
    store_low_bytes(to.size + place, int_minimum(int_sub(last, first), int_splat(255)));
}

/* Writes the codes, and leaves each box's first and last bucket in begins and ends. Meanwhile memory has little to do,
 * so it fetches the upcoming column. */
CAROM_INLINE void encode_boxes(const record *upcoming, const sweep_plan *shared_plan, const sorted_column *shared) {
    const sweep_plan plan = *shared_plan; /* copies that the bytes cannot alias */
    const sorted_column sorted = *shared;
    const vruler along = bucket_ruler(&plan);
    const vruler across[2] = {ruler_between(plan.codes[0], -FARTHEST_MARK, FARTHEST_MARK),
                              ruler_between(plan.codes[1], -FARTHEST_MARK, FARTHEST_MARK)};
    for (size_t i = 0; i < sorted.count; i += LANES) {
        vfloat box[RECORD_FIELDS];
        load_records(sorted.records + i, box);
        CAROM_UNROLL
        for (size_t at = 0; at < LANES * sizeof(record); at += CACHE_LINE)
            prefetch_ahead(upcoming, i * sizeof(record) + at);
        CAROM_UNROLL
        for (uint32_t c = 0; c < 2; c++)
            store_codes(sorted.codes[c], i, across[c], box[RECORD_MIN + plan.codes[c].axis],
                        box[RECORD_MAX + plan.codes[c].axis]);
        if (sorted.begins) int_store(sorted.begins + i, mark_of(along, box[RECORD_MIN + plan.along.axis]));
        int_store(sorted.ends + i, mark_of(along, box[RECORD_MAX + plan.along.axis]));
    }
}

CAROM_INLINE uint64_t find_followers_within(const sorted_column *sorted) {
    const uint32_t *const bucket_ends = sorted->starts + 1;
    uint32_t *const ends = sorted->ends;
    const size_t count = sorted->count;
    uint64_t total = 0;
    CAROM_UNROLL_A_LITTLE
    for (size_t i = 0; i < count; i++) {
        ends[i] = bucket_ends[ends[i]];
        total += ends[i];
    }
    return total - (uint64_t)count * (count + 1) / 2;
}

/* Where two boxes begin in the same bucket, the one of the first side leads. */
CAROM_INLINE uint64_t find_followers_between(const sorted_column *sorted, uint32_t buckets) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < sorted->count; i++) {
        const bool in_front = i < sorted->front;
        const uint32_t *const starts = sorted->starts + (in_front ? buckets : 0);
        sorted->begins[i] = starts[sorted->begins[i] + !in_front];
        sorted->ends[i] = starts[sorted->ends[i] + 1];
        total += sorted->ends[i] - sorted->begins[i];
    }
    return total;
}

/* Fills the arrays that sorted points to, and returns the number of followers in all. */
static uint64_t sort_column(const record *records, const sweep_plan *plan, const sorted_column *sorted) {
    uint32_t *const keys = sorted->ends;
    find_buckets(records, plan, sorted, keys);
    move_to_buckets(records, keys, plan->buckets * (sorted->begins ? 2 : 1), sorted);
    encode_boxes(records + sorted->count, plan, sorted);
    return sorted->begins ? find_followers_between(sorted, plan->buckets) : find_followers_within(sorted);
}

#endif
