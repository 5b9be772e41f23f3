/* Candidate pairs: their shapes are gathered into arrays a block at a time, for an element-by-element kernel. */
#include "calls.h"

typedef struct filter {
    const target *cpu;
    kernel_id kernel;
    const shapes *a, *b;
    float (*fields)[CANDIDATE_BLOCK]; /* scratch for those of both shapes */
    float *const *values;             /* NULL for a kernel that writes bits */
} filter;

static bool are_in_range(carom_pairs candidates, uint32_t a_count, uint32_t b_count) {
    uint32_t outside = 0;
    for (size_t i = 0; i < candidates.count; i++)
        outside |= (uint32_t)(candidates.items[i].a >= a_count) | (uint32_t)(candidates.items[i].b >= b_count);
    return outside == 0;
}

static void gather_block(const filter *job, const carom_pair *candidates, kernel_batch *batch) {
    const shapes *const a = job->a, *const b = job->b;
    const uint32_t count = batch->count;
    uint32_t in_a[CANDIDATE_BLOCK], in_b[CANDIDATE_BLOCK];
    for (uint32_t i = 0; i < count; i++) {
        in_a[i] = candidates[i].a;
        in_b[i] = candidates[i].b;
    }
    for (uint32_t i = count; i % 16; i++)
        in_a[i] = in_b[i] = 0;
    job->cpu->gather_fields(a->arrays, a->fields, in_a, count, job->fields);
    job->cpu->gather_fields(b->arrays, b->fields, in_b, count, job->fields + a->fields);
    for (uint32_t k = 0; k < a->fields + b->fields; k++)
        batch->in[k] = (k < a->fields ? a->arrays[k] : b->arrays[k - a->fields]) ? job->fields[k] : NULL;
}

/* Lists the hits among the values of a block, and moves their values to its front. */
static uint32_t pack_values(const kernel_batch *batch, uint32_t *hits) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        hits[found] = i;
        found += is_finite_float(batch->values[0][i]);
    }
    for (uint32_t k = 0; k < MAX_VALUES; k++)
        for (uint32_t i = 0; batch->values[k] && i < found; i++)
            batch->values[k][i] = batch->values[k][hits[i]];
    return found;
}

/* Appends the hits among up to CANDIDATE_BLOCK candidates to the total that are kept, and returns the new total. */
static size_t filter_block(const filter *job, const carom_pair *candidates, uint32_t count, carom_pair *kept,
                           size_t total) {
    uint8_t bits[CANDIDATE_BLOCK / 8];
    kernel_batch batch;
    batch.output = bits;
    batch.count = count;
    for (uint32_t k = 0; job->values && k < MAX_VALUES; k++)
        batch.values[k] = job->values[k] ? job->values[k] + total : NULL;
    gather_block(job, candidates, &batch);
    job->cpu->kernels[job->kernel](&batch);

    uint32_t hits[CANDIDATE_BLOCK];
    const uint32_t found = job->values ? pack_values(&batch, hits) : job->cpu->list_bits(bits, count, 0, hits);
    for (uint32_t i = 0; i < found; i++)
        kept[total + i] = candidates[hits[i]];
    return total + found;
}

static carom_status run_filter(const filter *job, carom_pairs candidates, carom_pair *kept, size_t *found) {
    const bool has_room = candidates.items && kept && (!job->values || job->values[0]);
    if (!job->a->usable || !job->b->usable || !found || (candidates.count && !has_room)) return CAROM_INVALID_ARGUMENT;
    if (!are_in_range(candidates, job->a->count, job->b->count)) return CAROM_INVALID_ARGUMENT;
    const float_mode host = enter_float_mode();
    size_t total = 0;
    for (size_t first = 0; first < candidates.count; first += CANDIDATE_BLOCK) {
        const size_t left = candidates.count - first;
        total = filter_block(job, candidates.items + first, left < CANDIDATE_BLOCK ? (uint32_t)left : CANDIDATE_BLOCK,
                             kept, total);
    }
    leave_float_mode(host);
    *found = total;
    return CAROM_OK;
}

carom_status carom_call_filter(kernel_id kernel, shapes a, shapes b, carom_pairs candidates, carom_pair *kept,
                               size_t *found) {
    _Alignas(CACHE_LINE) float fields[2 * BOX_FIELDS][CANDIDATE_BLOCK];
    return run_filter(&(filter){carom_current_target(), kernel, &a, &b, fields, NULL}, candidates, kept, found);
}

carom_status carom_call_filter_values(kernel_id kernel, shapes a, shapes b, carom_pairs candidates, carom_pair *kept,
                                      float *const *values, size_t *found) {
    _Alignas(CACHE_LINE) float fields[2 * MOVING_BOX_FIELDS][CANDIDATE_BLOCK];
    return run_filter(&(filter){carom_current_target(), kernel, &a, &b, fields, values}, candidates, kept, found);
}
