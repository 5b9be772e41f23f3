/* Refines the listed elements of which a float filter was uncertain. They are gathered into vectors for the kernel's
 * estimate, then for its predicate on bounded doubles, and at last go one by one to the predicate on big floats. Each
 * stage gets only what the one before left uncertain. One copy of this code serves every kernel. */
#ifndef CAROM_BATCH_REFINE_INL
#define CAROM_BATCH_REFINE_INL

#include "answer.inl"

/* Both are NULL for a kernel that has no estimate. Only the scalar target has `element`. */
typedef struct estimate_stage {
    estimate_loop *loop;
    stage_function *element;
} estimate_stage;

typedef struct kernel_stages {
    kernel_layout layout;
    uint16_t id;
    bool has_predicate; /* else the stages before it are always certain */
    filter_loop *filter;
    const estimate_stage *estimate;
} kernel_stages;

/* The includer defines it, since it has the kernels. */
static predicate_runner run_predicate;

CAROM_INLINE bool has_estimate(const kernel_stages *kernel) { return kernel->estimate->loop != NULL; }

/* Whether the filter may be uncertain. */
CAROM_INLINE bool is_refined(const kernel_stages *kernel) { return has_estimate(kernel) || kernel->has_predicate; }

/* The most elements that are gathered for one run of an estimate's loop. More spread the cost of starting the loop
 * further, and take more stack. A kernel with more arrays than GATHERED_ARRAYS gathers half as many. */
enum { GATHERED_ELEMENTS = 32, GATHERED_ARRAYS = 18 };
_Static_assert(MAX_INPUTS <= 2 * GATHERED_ARRAYS && GATHERED_ELEMENTS >= 2 * LANES, "half a row holds a vector");

/* The answers for up to that many listed elements. */
typedef struct refined {
    uint32_t hit;                     /* a bit for each */
    uint8_t codes[GATHERED_ELEMENTS]; /* for a kernel that writes bytes */
    float values[MAX_VALUES][GATHERED_ELEMENTS];
} refined;

/* One vector of the list. Its indices ascend, and those past count repeat the last. */
typedef struct listed_vector {
    const uint32_t *indices;
    uint32_t count;
} listed_vector;

/* Level geometry is often all ties. Their indices are consecutive, and need no gather or scatter. */
CAROM_INLINE bool is_consecutive(listed_vector listed) {
    return listed.count == LANES && listed.indices[LANES - 1] - listed.indices[0] == LANES - 1;
}

/* Stores the listed elements of array k at out + k * stride. */
CAROM_OUTLINE void gather_inputs(const kernel_batch *batch, uint32_t arrays, listed_vector listed, float *out,
                                 size_t stride) {
    if (is_consecutive(listed)) {
        for (uint32_t k = 0, first = listed.indices[0]; k < arrays; k++)
            store(out + k * stride, batch->in[k] ? load(batch->in[k] + first) : zero());
        return;
    }
    uint32_t lanes[LANES]; /* a copy that the stores cannot alias */
    CAROM_UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++)
        lanes[lane] = listed.indices[lane];
    for (uint32_t k = 0; k < arrays; k++)
        store(out + k * stride, batch->in[k] ? gather(batch->in[k], lanes) : zero());
}

CAROM_INLINE void write_bit(uint8_t *bits, uint32_t index, bool value) {
    bits[index / 8] = (uint8_t)((bits[index / 8] & ~(1U << index % 8)) | (uint32_t)value << index % 8);
}

/* Writes the vector of answers that starts at `at` to the batch's outputs. The lanes past count share the index of the
 * last live lane and may be wrong, so the lanes are written from last to first. */
CAROM_OUTLINE void scatter_answers(const kernel_batch *batch, const kernel_layout *layout, listed_vector listed,
                                   const refined *answers, uint32_t at) {
    const uint32_t *const indices = listed.indices;
    uint8_t *const output = batch->output;
    const uint32_t hit = answers->hit >> at;
    const bool consecutive = is_consecutive(listed);
    if (layout->output == WRITES_BIT && VECTOR_FILLS_BYTES && consecutive && indices[0] % 8 == 0) {
        store_little_endian(output + indices[0] / 8, hit, LANES / 8);
    } else if (layout->output == WRITES_BIT) {
        CAROM_KEEP_LOOP
        for (uint32_t lane = 0; lane < listed.count; lane++)
            write_bit(output, indices[lane], hit >> lane & 1);
    } else if (layout->output == WRITES_BYTE) {
        CAROM_UNROLL
        for (uint32_t lane = LANES; lane-- > 0;)
            output[indices[lane]] = answers->codes[at + lane];
    }
    for (uint32_t k = 0; k < layout->values; k++) {
        float *const values = batch->values[k];
        if (values && consecutive) store(values + indices[0], load(answers->values[k] + at));
        if (!values || consecutive) continue;
        CAROM_UNROLL
        for (uint32_t lane = LANES; lane-- > 0;)
            values[indices[lane]] = answers->values[k][at + lane];
    }
}

/* Fills the last vector of a list with its last index. */
CAROM_INLINE void pad_list(uint32_t *indices, uint32_t count) {
    int_store(indices + count, int_splat(indices[count - 1]));
}

/* Appends the indices of the lanes that are not certain to a list of count, and returns the new count. */
CAROM_INLINE uint32_t list_uncertain(listed_vector listed, uint32_t certain, uint32_t *list, uint32_t count) {
    for (uint32_t lanes = live_lanes(listed.count) & ~certain; lanes; lanes &= lanes - 1)
        list[count++] = listed.indices[lowest_bit(lanes)];
    return count;
}

/* Runs the estimate on a gathered copy of the listed elements. Moves those that it leaves uncertain to the front of the
 * list, and returns how many they are. */
CAROM_OUTLINE uint32_t estimate_listed(const kernel_stages *kernel, const kernel_batch *batch, uint32_t *indices,
                                       uint32_t count) {
    const kernel_layout *const layout = &kernel->layout;
    const uint32_t row_length = layout->arrays <= GATHERED_ARRAYS ? GATHERED_ELEMENTS : GATHERED_ELEMENTS / 2;
    _Alignas(CACHE_LINE) float rows[GATHERED_ARRAYS * GATHERED_ELEMENTS];
    refined answers;
    uint8_t hit_bits[GATHERED_ELEMENTS / 8] = {0}, certain_bits[GATHERED_ELEMENTS / 8];
    kernel_batch copy;
    copy.count = row_length;
    CAROM_KEEP_LOOP
    for (size_t k = 0; k < layout->arrays + layout->constants; k++)
        copy.in[k] = k < layout->arrays ? rows + k * row_length : batch->in[k];
    for (uint32_t k = 0; k < MAX_VALUES; k++)
        copy.values[k] = answers.values[k];
    copy.output = layout->output == WRITES_BYTE ? answers.codes : hit_bits;
    pad_list(indices, count);
    uint32_t left = 0;
    for (uint32_t first = 0; first < count; first += row_length) {
        const uint32_t some = min_u32(count - first, row_length), *const part = indices + first;
        CAROM_KEEP_LOOP
        for (uint32_t at = 0; at < some; at += LANES)
            gather_inputs(batch, layout->arrays, (listed_vector){part + at, min_u32(some - at, LANES)}, rows + at,
                          row_length);
        kernel->estimate->loop(&copy, some, certain_bits);
        CAROM_KEEP_LOOP
        for (uint32_t at = 0; at < some; at += LANES) {
            const listed_vector listed = {part + at, min_u32(some - at, LANES)};
            answers.hit = load_lane_bits(hit_bits, at) << at;
            scatter_answers(batch, layout, listed, &answers, at);
            left = list_uncertain(listed, load_lane_bits(certain_bits, at), indices, left);
        }
    }
    return left;
}

/* Likewise for the predicate on bounded doubles. */
CAROM_OUTLINE uint32_t run_predicate_on_listed(const kernel_layout *layout, stage_function *predicate,
                                               const kernel_batch *batch, uint32_t *indices, uint32_t count) {
    vfloat in[MAX_INPUTS];
    CAROM_KEEP_LOOP
    for (uint32_t k = layout->arrays; k < layout->arrays + layout->constants; k++)
        in[k] = splat(*batch->in[k]);
    pad_list(indices, count);
    uint32_t left = 0;
    for (uint32_t at = 0; at < count; at += LANES) {
        const listed_vector listed = {indices + at, min_u32(count - at, LANES)};
        gather_inputs(batch, layout->arrays, listed, (float *)in, LANES);
        const answer bounded = predicate(in);
        refined answers;
        answers.hit = bits_of(bounded.hit);
        if (layout->output == WRITES_BYTE) store_codes(answers.codes, &bounded);
        for (uint32_t k = 0; k < MAX_VALUES; k++)
            store(answers.values[k], bounded.values[k]);
        scatter_answers(batch, layout, listed, &answers, 0);
        left = list_uncertain(listed, bits_of(bounded.certain), indices, left);
    }
    return left;
}

/* The last stage. It starts only when the one before has returned, so that their large frames do not add up.
 * An array that is still missing here stands for zeros: carom_run_filled_in has replaced those of rectangles, the only
 * shapes with a missing field of 1. */
CAROM_OUTLINE void run_exactly(const kernel_layout *layout, single_function *exact, const kernel_batch *batch,
                               uint32_t index) {
    float element[MAX_INPUTS];
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < layout->arrays + layout->constants; k++)
        element[k] = batch->in[k] ? batch->in[k][k < layout->arrays ? index : 0] : 0;
    const kernel_result result = exact(element);
    if (layout->output == WRITES_BIT) write_bit(batch->output, index, is_hit_code(result.code));
    if (layout->output == WRITES_BYTE) batch->output[index] = result.code;
    for (uint32_t k = 0; k < layout->values; k++)
        if (batch->values[k]) batch->values[k][index] = result.values[k];
}

/* Overwrites the answers of the listed elements with the exact ones. The indices ascend, and have room for LANES more.
 * needs_estimate is false if the estimate has already been uncertain of them. */
CAROM_INLINE void refine(const kernel_stages *kernel, const kernel_batch *batch, uint32_t *indices, uint32_t count,
                         bool needs_estimate) {
    CAROM_ASSERT(count == 0 || indices[count - 1] < batch->count);
    if (count && needs_estimate && has_estimate(kernel)) count = estimate_listed(kernel, batch, indices, count);
    if (count) run_predicate(kernel->id, &kernel->layout, batch, indices, count);
}

#endif
