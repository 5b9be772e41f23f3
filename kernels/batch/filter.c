/* Candidate pairs: their shapes are gathered into arrays a block at a time, for an element-by-element kernel. */
#include "calls.h"

typedef struct filter {
    const target *cpu;
    kernel_id kernel;
    gathering a, b;
    kernel_batch batch;
    float *const *values; /* NULL for a kernel that writes bits */
} filter;

/* Gives each of a set's arrays a row of scratch, and makes those rows the kernel's inputs. */
static void plan_gathering(const shapes *set, float (*scratch)[CANDIDATE_BLOCK], const float **in, gathering *out) {
    uint32_t present = 0;
    for (uint32_t k = 0; k < set->fields; k++) {
        in[k] = set->arrays[k] ? scratch[present] : NULL;
        if (set->arrays[k]) out->arrays[present++] = set->arrays[k];
    }
    out->arrays[present] = NULL;
    out->out = scratch;
}

static void gather_block(const filter *job, const carom_pair *candidates, uint32_t count) {
    if (count % MAX_LANES == 0) {
        job->cpu->gather_pairs(&job->a, &job->b, candidates, count);
        return;
    }
    carom_pair padded[CANDIDATE_BLOCK];
    memcpy(padded, candidates, count * sizeof *candidates);
    memset(padded + count, 0, (MAX_LANES - count % MAX_LANES) * sizeof *padded);
    job->cpu->gather_pairs(&job->a, &job->b, padded, count);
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
static size_t filter_block(filter *job, const carom_pair *candidates, uint32_t count, carom_pair *kept, size_t total) {
    kernel_batch *const batch = &job->batch;
    batch->count = count;
    for (uint32_t k = 0; job->values && k < MAX_VALUES; k++)
        batch->values[k] = job->values[k] ? job->values[k] + total : NULL;
    gather_block(job, candidates, count);
    job->cpu->kernels[job->kernel](batch);

    uint32_t hits[CANDIDATE_BLOCK];
    const uint32_t found = job->values ? pack_values(batch, hits) : job->cpu->list_bits(batch->output, count, 0, hits);
    for (uint32_t i = 0; i < found; i++)
        kept[total + i] = candidates[hits[i]];
    return total + found;
}

/* scratch has a row for each field of both shapes. */
static carom_status run_filter(kernel_id kernel, const shapes *a, const shapes *b, float (*scratch)[CANDIDATE_BLOCK],
                               carom_pairs candidates, carom_pair *kept, float *const *values, size_t *found) {
    const bool has_room = candidates.items && kept && (!values || values[0]);
    if (!a->usable || !b->usable || !found || (candidates.count && !has_room)) return CAROM_INVALID_ARGUMENT;
    filter job;
    job.cpu = carom_current_target();
    const carom_pair largest = job.cpu->find_largest(candidates.items, candidates.count);
    if (candidates.count && (largest.a >= a->count || largest.b >= b->count)) return CAROM_INVALID_ARGUMENT;

    uint8_t bits[CANDIDATE_BLOCK / 8];
    job.kernel = kernel;
    job.values = values;
    job.batch.output = bits;
    plan_gathering(a, scratch, job.batch.in, &job.a);
    plan_gathering(b, scratch + a->fields, job.batch.in + a->fields, &job.b);
    const float_mode host = enter_float_mode();
    size_t total = 0;
    for (size_t first = 0; first < candidates.count; first += CANDIDATE_BLOCK) {
        const size_t left = candidates.count - first;
        total = filter_block(&job, candidates.items + first, left < CANDIDATE_BLOCK ? (uint32_t)left : CANDIDATE_BLOCK,
                             kept, total);
    }
    leave_float_mode(host);
    *found = total;
    return CAROM_OK;
}

carom_status carom_call_filter(kernel_id kernel, shapes a, shapes b, carom_pairs candidates, carom_pair *kept,
                               size_t *found) {
    _Alignas(CACHE_LINE) float fields[2 * BOX_FIELDS][CANDIDATE_BLOCK];
    return run_filter(kernel, &a, &b, fields, candidates, kept, NULL, found);
}

carom_status carom_call_filter_values(kernel_id kernel, shapes a, shapes b, carom_pairs candidates, carom_pair *kept,
                                      float *const *values, size_t *found) {
    _Alignas(CACHE_LINE) float fields[2 * MOVING_BOX_FIELDS][CANDIDATE_BLOCK];
    return run_filter(kernel, &a, &b, fields, candidates, kept, values, found);
}
