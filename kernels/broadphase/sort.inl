/* Step 4, the sort: one counting sort by the bucket in which each box begins. No finer order is needed. */
#ifndef CAROM_BROADPHASE_SORT_INL
#define CAROM_BROADPHASE_SORT_INL

#include "record.inl"
#include "sweep.h"

CAROM_INLINE vquantizer bucket_quantizer(const sweep_plan *plan) {
    return clamped_quantizer(plan->along, 0, (float)(plan->buckets - 1));
}

CAROM_INLINE void find_buckets(const record *records, const sweep_plan *plan, const sorted_column *sorted,
                               uint32_t *keys) {
    const vquantizer along = bucket_quantizer(plan);
    const uint32_t count = sorted->count, axis = plan->along.axis;
    const record_form form = sorted->form;
    for (size_t i = 0; i < count; i += LANES) {
        vfloat front[4], back[4] = {zero()};
        load_quads(&records[i].front[axis], sizeof(record), front);
        if (form == SPHERE_FORM) load_quads(&records[i].back[axis], sizeof(record), back);
        int_store(keys + i, quantize(along, extent_between(form, front[0], back[0]).min));
    }
    for (uint32_t i = sorted->front; i < count; i++)
        keys[i] += plan->buckets;
}

CAROM_INLINE void move_to_buckets(const record *records, const uint32_t *keys, uint32_t buckets,
                                  const sorted_column *sorted) {
    const size_t count = sorted->count;
    record *const to = sorted->records;
    uint32_t *const cursors = sorted->starts + 1; /* each ends up at the start of the next bucket */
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
    CAROM_ASSERT(total == count);
    CAROM_UNROLL_A_LITTLE
    for (size_t i = 0; i < count; i++)
        copy_record(to + cursors[keys[i]]++, records + i);
}

/* Steps stay within this, so that their differences fit an int32_t. */
#define LARGEST_STEP 0x1p+29f

CAROM_INLINE void store_quantized(quantized_bounds to, size_t place, vquantizer across, vextent extent) {
    const vint first = quantize(across, extent.min), last = quantize(across, extent.max);
    store_low_bytes(to.min + place, first);
    store_low_bytes(to.max + place, last);
    store_low_bytes(to.size + place, int_minimum(int_sub(last, first), int_splat(255)));
}

/* Writes the quantized bounds, and leaves each box's first and last bucket in begins and ends. This loop leaves
 * memory idle, so it also prefetches the next column. */
CAROM_INLINE void quantize_boxes(const record *upcoming, const sweep_plan *shared_plan, const sorted_column *shared) {
    const sweep_plan plan = *shared_plan; /* copies that the bytes cannot alias */
    const sorted_column sorted = *shared;
    const vquantizer along = bucket_quantizer(&plan);
    const vquantizer across[2] = {clamped_quantizer(plan.across[0], -LARGEST_STEP, LARGEST_STEP),
                                  clamped_quantizer(plan.across[1], -LARGEST_STEP, LARGEST_STEP)};
    for (size_t i = 0; i < sorted.count; i += LANES) {
        vfloat box[RECORD_FIELDS];
        load_records(sorted.records + i, box);
        CAROM_UNROLL
        for (size_t at = 0; at < LANES * sizeof(record); at += CACHE_LINE)
            prefetch_ahead(upcoming, i * sizeof(record) + at);
        CAROM_UNROLL
        for (uint32_t c = 0; c < 2; c++)
            store_quantized(sorted.quantized[c], i, across[c], extent_of(sorted.form, box, plan.across[c].axis));
        const vextent swept = extent_of(sorted.form, box, plan.along.axis);
        if (sorted.begins) int_store(sorted.begins + i, quantize(along, swept.min));
        int_store(sorted.ends + i, quantize(along, swept.max));
    }
}

CAROM_INLINE uint64_t find_scan_ranges_within(const sorted_column *sorted) {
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

/* If two boxes begin in the same bucket, the box of the first side scans the other. */
CAROM_INLINE uint64_t find_scan_ranges_between(const sorted_column *sorted, uint32_t buckets) {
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

/* Fills the arrays that sorted points to, and returns the total length of the scan ranges. */
static uint64_t sort_column(const record *records, const sweep_plan *plan, const sorted_column *sorted) {
    uint32_t *const keys = sorted->ends;
    find_buckets(records, plan, sorted, keys);
    move_to_buckets(records, keys, plan->buckets * (sorted->begins ? 2 : 1), sorted);
    quantize_boxes(records + sorted->count, plan, sorted);
    return sorted->begins ? find_scan_ranges_between(sorted, plan->buckets) : find_scan_ranges_within(sorted);
}

#endif
