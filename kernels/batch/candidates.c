/* Candidate pairs: their shapes are gathered into arrays a block at a time, for an element-by-element kernel. */
#include "calls.h"

/* The most candidates that are gathered at once, and the floats of stack that they may take. More of either spread the
 * cost of a call further, but push more of the shapes out of the cache. Shapes with many fields get shorter blocks. */
enum { CANDIDATE_BLOCK = 128, SCRATCH_FLOATS = MAX_GROUPED_ARRAYS * CANDIDATE_BLOCK };
_Static_assert(SCRATCH_FLOATS >= MAX_INPUTS * MAX_GROUP_LANES, "the scratch holds a group of each input of any kernel");

typedef struct candidate_job {
    const batch_functions *cpu;
    kernel_function *kernel;
    gather_plan a, b;
    kernel_batch batch;
    float *const *values; /* NULL for a kernel that writes bits */
} candidate_job;

/* Gives each of a set's arrays a row of scratch, and makes those rows the kernel's inputs. */
static void plan_gathering(const shape_view *set, float *scratch, size_t row_length, const float **in,
                           gather_plan *out) {
    uint32_t present = 0;
    for (uint32_t k = 0; k < set->fields; k++) {
        out->rows[present] = scratch + present * row_length;
        in[k] = set->arrays[k] ? out->rows[present] : NULL;
        if (set->arrays[k]) out->arrays[present++] = set->arrays[k];
    }
    out->arrays[present] = NULL;
}

/* Appends the hits among up to CANDIDATE_BLOCK candidates to the total that are kept, and returns the new total. */
static size_t test_block(candidate_job *job, const carom_pair *candidates, uint32_t count, carom_pair *kept,
                         size_t total) {
    kernel_batch *const batch = &job->batch;
    batch->count = count;
    for (uint32_t k = 0; job->values && k < MAX_VALUES; k++)
        batch->values[k] = job->values[k] ? job->values[k] + total : NULL;
    job->cpu->gather_pairs(&job->a, &job->b, candidates, count);
    job->kernel(batch);
    if (job->values) job->cpu->pack_values(batch);
    const uint32_t found = job->cpu->keep_pairs(batch->output, candidates, count, kept + total);
    return total + found;
}

carom_status carom_call_candidates(kernel_function *kernel, const shape_view *a, const shape_view *b,
                                   carom_pairs candidates, carom_pair *kept, float *const *values, size_t *found) {
    const bool has_room = candidates.items && kept && (!values || values[0]);
    if (!a->usable || !b->usable || !found || (candidates.count && !has_room)) return CAROM_INVALID_ARGUMENT;
    candidate_job job;
    job.cpu = batch_functions_of(target_for(candidates.count, SHORT_BATCH));
    const carom_pair largest = job.cpu->find_largest(candidates.items, candidates.count);
    if (candidates.count && (largest.a >= a->count || largest.b >= b->count)) return CAROM_INVALID_ARGUMENT;

    _Alignas(CACHE_LINE) float scratch[SCRATCH_FLOATS];
    const uint32_t block =
        min_u32(SCRATCH_FLOATS / (a->fields + b->fields) / MAX_GROUP_LANES * MAX_GROUP_LANES, CANDIDATE_BLOCK);
    uint8_t bits[CANDIDATE_BLOCK / 8] = {0};
    job.kernel = kernel;
    job.values = values;
    job.batch.output = bits;
    plan_gathering(a, scratch, block, job.batch.in, &job.a);
    plan_gathering(b, scratch + (size_t)a->fields * block, block, job.batch.in + a->fields, &job.b);
    const float_mode host = enter_float_mode();
    size_t total = 0;
    for (size_t first = 0; first < candidates.count; first += block) {
        const size_t left = candidates.count - first;
        total = test_block(&job, candidates.items + first, left < block ? (uint32_t)left : block, kept, total);
    }
    leave_float_mode(host);
    *found = total;
    return CAROM_OK;
}
