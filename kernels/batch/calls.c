/* The parts of calls.h that are not worth inlining. */
#include "calls.h"

/* The length of the arrays that stand in for missing ones. More spread the cost of a call, and take more room. */
enum { FILLER_BLOCK = 512 };

#define EIGHT_TIMES(...)                                                                                               \
    __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
static const _Alignas(CACHE_LINE) float zeros[FILLER_BLOCK] = {0};
static const _Alignas(CACHE_LINE) float ones[] = {EIGHT_TIMES(EIGHT_TIMES(EIGHT_TIMES(1)))};
_Static_assert(sizeof ones == sizeof zeros, "there is a block of ones");

void carom_slice_batch(const kernel_layout *layout, const kernel_batch *batch, uint32_t first, uint32_t count,
                       kernel_batch *slice) {
    CAROM_ASSERT(first % 8 == 0 && count <= batch->count - first);
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < layout->arrays + layout->constants; k++)
        slice->in[k] = k < layout->arrays && batch->in[k] ? batch->in[k] + first : batch->in[k];
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < layout->values; k++)
        slice->values[k] = batch->values[k] ? batch->values[k] + first : NULL;
    slice->output =
        layout->output == WRITES_NOTHING ? NULL : batch->output + (layout->output == WRITES_BIT ? first / 8 : first);
    slice->count = count;
}

void carom_run_filled_in(kernel_function *run, const kernel_layout *layout, const kernel_batch *batch) {
    kernel_batch block;
    for (uint32_t first = 0; first < batch->count; first += block.count) {
        carom_slice_batch(layout, batch, first, min_u32(batch->count - first, FILLER_BLOCK), &block);
        CAROM_KEEP_LOOP
        for (uint32_t k = 0; k < layout->arrays; k++)
            if (!batch->in[k]) block.in[k] = layout->ones >> k & 1 ? ones : zeros;
        run(&block);
    }
}

uint32_t carom_run_block(kernel_function *kernel, const shape_view *set, uint32_t first, kernel_batch *batch) {
    start_inputs_at(set, first, batch);
    batch->count = min_u32(set->count - first, BIT_BLOCK);
    kernel(batch);
    return batch->count;
}

carom_status carom_run_query(kernel_function *kernel, const shape_view *set, kernel_batch *batch, uint32_t *indices,
                             uint32_t *found) {
    if (!set->usable || !found || (!indices && set->count)) return CAROM_INVALID_ARGUMENT;
    uint8_t bits[BIT_BLOCK / 8];
    batch->output = bits;
    const float_mode host = enter_float_mode();
    uint32_t total = 0;
    for (uint32_t first = 0; first < set->count; first += batch->count)
        total += current_batch_functions()->list_bits(bits, carom_run_block(kernel, set, first, batch), first,
                                                      indices + total);
    leave_float_mode(host);
    batch->output = NULL;
    *found = total;
    return CAROM_OK;
}

carom_status carom_call_all_pairs(all_pairs_function *kernel, shape_view a, const shape_view *b, carom_pair *pairs,
                                  size_t capacity, size_t *found) {
    const shape_view *const other = b ? b : &a;
    if (!a.usable || !other->usable || !found || (capacity && !pairs)) return CAROM_INVALID_ARGUMENT;
    all_pairs_job job = {
        .a_count = a.count, .b_count = other->count, .within = !b, .pairs = pairs, .capacity = capacity};
    CAROM_ASSERT(a.fields <= ALL_PAIRS_FIELDS);
    memcpy(job.a, a.arrays, sizeof job.a);
    memcpy(job.b, other->arrays, sizeof job.b);
    const float_mode host = enter_float_mode();
    *found = kernel(&job);
    leave_float_mode(host);
    return *found <= capacity ? CAROM_OK : CAROM_LIMIT_EXCEEDED;
}

/* The index of the first shape that the kernel misses, or the count if it hits them all. */
static uint32_t first_miss(kernel_function *kernel, const shape_view *set) {
    uint8_t bits[BIT_BLOCK / 8];
    kernel_batch batch = {.output = bits};
    for (uint32_t first = 0; first < set->count; first += batch.count) {
        const uint32_t count = carom_run_block(kernel, set, first, &batch);
        uint32_t at = 0;
        while (count - at >= 64 && load_little_endian(bits + at / 8) == UINT64_MAX)
            at += 64;
        for (; at < count; at++)
            if (!(bits[at / 8] >> at % 8 & 1)) return first + at;
    }
    return set->count;
}

carom_flaw carom_explain_shape(const float *shape, uint32_t fields) {
    return are_finite_floats(shape, fields) ? CAROM_FLAW_DEGENERATE : CAROM_FLAW_INFINITE;
}

carom_status carom_call_validate(kernel_function *kernel, shape_view set,
                                 carom_flaw (*explain)(const float *shape, uint32_t fields), carom_invalid *first) {
    if (!set.usable) return CAROM_INVALID_ARGUMENT;
    const float_mode host = enter_float_mode();
    carom_invalid invalid = {first_miss(kernel, &set), CAROM_FLAW_NONE};
    if (invalid.index < set.count) {
        float shape[MAX_SHAPE_FIELDS];
        bool has_nan = false;
        for (uint32_t k = 0; k < set.fields; k++) {
            shape[k] = field_at(&set, k, invalid.index);
            has_nan = has_nan || isnan(shape[k]);
        }
        invalid.flaw = has_nan ? CAROM_FLAW_NAN : explain(shape, set.fields);
    }
    leave_float_mode(host);
    if (first) *first = invalid;
    return invalid.index < set.count ? CAROM_INVALID_SHAPE : CAROM_OK;
}

carom_status carom_call_constructor(single_function *kernel, const void *a, size_t a_size, const void *b, size_t b_size,
                                    void *out, size_t out_size) {
    if (!out) return CAROM_INVALID_ARGUMENT;
    const kernel_result result = call_single(kernel, a, a_size, b, b_size);
    if (!result.code) return CAROM_INVALID_SHAPE;
    CAROM_ASSERT(out_size <= sizeof result.values);
    memcpy(out, result.values, out_size);
    return CAROM_OK;
}

carom_aabb carom_call_bounds(single_function *kernel, const void *shape, size_t size) {
    const kernel_result result = call_single(kernel, shape, size, shape, 0);
    carom_aabb box;
    memcpy(&box, result.values, sizeof box);
    return box;
}

carom_status carom_call_formula(formula *compute, const void *in, size_t in_size, void *out, size_t out_size) {
    if (!out) return CAROM_INVALID_ARGUMENT;
    float inputs[MAX_SHAPE_FIELDS], outputs[MAX_SHAPE_FIELDS];
    CAROM_ASSERT(in_size <= sizeof inputs && out_size <= sizeof outputs);
    memcpy(inputs, in, in_size);
    formula *const volatile opaque = compute; /* keeps the arithmetic between the changes of mode */
    const float_mode host = enter_float_mode();
    const bool valid = opaque(inputs, outputs);
    leave_float_mode(host);
    if (!valid) return CAROM_INVALID_SHAPE;
    memcpy(out, outputs, out_size);
    return CAROM_OK;
}
