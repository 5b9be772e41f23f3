#include "calls.h"

/* Elements whose bits are kept on the stack at once. */
enum { BIT_BLOCK = 8192 };

/* Runs a kernel that writes bits on up to BIT_BLOCK shapes from first on, and returns how many that was. */
static uint32_t run_block(const target *cpu, kernel_id kernel, const shapes *set, uint32_t first, kernel_batch *batch) {
    for (uint32_t k = 0; k < set->fields; k++)
        batch->in[k] = set->arrays[k] ? set->arrays[k] + first : NULL;
    batch->count = smaller(set->count - first, BIT_BLOCK);
    cpu->kernels[kernel](batch);
    return batch->count;
}

carom_status carom_call_query(kernel_id kernel, shapes set, const void *probe, size_t probe_size, uint32_t *indices,
                              uint32_t *found) {
    if (!set.usable || !found || (!indices && set.count)) return CAROM_INVALID_ARGUMENT;
    uint8_t bits[BIT_BLOCK / 8];
    kernel_call call;
    call.batch.output = bits;
    call.inputs = set.fields;
    add_probe(&call, probe, probe_size);

    const target *const cpu = carom_current_target();
    const float_mode host = enter_float_mode();
    uint32_t total = 0;
    for (uint32_t first = 0; first < set.count; first += call.batch.count)
        total += cpu->list_bits(bits, run_block(cpu, kernel, &set, first, &call.batch), first, indices + total);
    leave_float_mode(host);
    *found = total;
    return CAROM_OK;
}

static bool are_in_range(carom_pairs candidates, uint32_t a_count, uint32_t b_count) {
    uint32_t outside = 0;
    for (size_t i = 0; i < candidates.count; i++)
        outside |= (uint32_t)(candidates.items[i].a >= a_count) | (uint32_t)(candidates.items[i].b >= b_count);
    return outside == 0;
}

/* Gathers up to CANDIDATE_BLOCK candidates into arrays, runs the element-by-element kernel, and keeps the hits. */
static uint32_t filter_block(const target *cpu, kernel_id kernel, const shapes *a, const shapes *b,
                             const carom_pair *candidates, uint32_t count, carom_pair *kept) {
    uint32_t in_a[CANDIDATE_BLOCK], in_b[CANDIDATE_BLOCK];
    for (uint32_t i = 0; i < count; i++) {
        in_a[i] = candidates[i].a;
        in_b[i] = candidates[i].b;
    }
    for (uint32_t i = count; i % 16; i++)
        in_a[i] = in_b[i] = 0;
    _Alignas(CACHE_LINE) float fields[2 * BOX_FIELDS][CANDIDATE_BLOCK];
    cpu->gather_fields(a->arrays, a->fields, in_a, count, fields);
    cpu->gather_fields(b->arrays, b->fields, in_b, count, fields + a->fields);

    uint8_t bits[CANDIDATE_BLOCK / 8];
    kernel_batch batch;
    batch.output = bits;
    batch.count = count;
    for (uint32_t k = 0; k < a->fields + b->fields; k++)
        batch.in[k] = (k < a->fields ? a->arrays[k] : b->arrays[k - a->fields]) ? fields[k] : NULL;
    cpu->kernels[kernel](&batch);

    uint32_t *const hits = in_a;
    const uint32_t found = cpu->list_bits(bits, count, 0, hits);
    for (uint32_t i = 0; i < found; i++)
        kept[i] = candidates[hits[i]];
    return found;
}

carom_status carom_call_filter(kernel_id kernel, shapes a, shapes b, carom_pairs candidates, carom_pair *kept,
                               size_t *found) {
    if (!a.usable || !b.usable || !found || (candidates.count && (!candidates.items || !kept)))
        return CAROM_INVALID_ARGUMENT;
    if (!are_in_range(candidates, a.count, b.count)) return CAROM_INVALID_ARGUMENT;
    const target *const cpu = carom_current_target();
    const float_mode host = enter_float_mode();
    size_t total = 0;
    for (size_t first = 0; first < candidates.count; first += CANDIDATE_BLOCK) {
        const size_t left = candidates.count - first;
        const uint32_t count = left < CANDIDATE_BLOCK ? (uint32_t)left : CANDIDATE_BLOCK;
        total += filter_block(cpu, kernel, &a, &b, candidates.items + first, count, kept + total);
    }
    leave_float_mode(host);
    *found = total;
    return CAROM_OK;
}

carom_status carom_call_all_pairs(size_t (*kernel)(const all_pairs_job *), shapes a, const shapes *b, carom_pair *pairs,
                                  size_t capacity, size_t *found) {
    const shapes *const other = b ? b : &a;
    if (!a.usable || !other->usable || !found || (capacity && !pairs)) return CAROM_INVALID_ARGUMENT;
    all_pairs_job job = {
        .a_count = a.count, .b_count = other->count, .within = !b, .pairs = pairs, .capacity = capacity};
    memcpy(job.a, a.arrays, sizeof job.a);
    memcpy(job.b, other->arrays, sizeof job.b);
    const float_mode host = enter_float_mode();
    *found = kernel(&job);
    leave_float_mode(host);
    return *found <= capacity ? CAROM_OK : CAROM_LIMIT_EXCEEDED;
}

static uint32_t first_miss(kernel_id kernel, const shapes *set) {
    const target *const cpu = carom_current_target();
    uint8_t bits[BIT_BLOCK / 8];
    kernel_batch batch = {.output = bits};
    for (uint32_t first = 0; first < set->count; first += batch.count) {
        const uint32_t count = run_block(cpu, kernel, set, first, &batch);
        uint32_t at = 0;
        while (count - at >= 64 && load_little_endian(bits + at / 8) == UINT64_MAX)
            at += 64;
        for (; at < count; at++)
            if (!(bits[at / 8] >> at % 8 & 1)) return first + at;
    }
    return set->count;
}

static uint32_t magnitude_bits(float value) { return float_bits(value) & 0x7FFFFFFF; }

bool carom_has_infinity(const float *shape, uint32_t fields) {
    for (uint32_t k = 0; k < fields; k++)
        if (magnitude_bits(shape[k]) == float_bits(INFINITY)) return true;
    return false;
}

carom_status carom_call_validate(kernel_id kernel, shapes set,
                                 carom_flaw (*explain)(const float *shape, uint32_t fields), carom_invalid *first) {
    if (!set.usable) return CAROM_INVALID_ARGUMENT;
    const float_mode host = enter_float_mode();
    carom_invalid invalid = {first_miss(kernel, &set), CAROM_FLAW_NONE};
    if (invalid.index < set.count) {
        float shape[MAX_SHAPE_FIELDS];
        bool has_nan = false;
        for (uint32_t k = 0; k < set.fields; k++) {
            shape[k] = set.arrays[k] ? set.arrays[k][invalid.index] : 0;
            has_nan = has_nan || magnitude_bits(shape[k]) > float_bits(INFINITY);
        }
        invalid.flaw = has_nan ? CAROM_FLAW_NAN : explain(shape, set.fields);
    }
    leave_float_mode(host);
    if (first) *first = invalid;
    return invalid.index < set.count ? CAROM_INVALID_SHAPE : CAROM_OK;
}
