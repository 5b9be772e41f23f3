/* Refines the elements of which a float filter was uncertain: the predicate runs on bounded doubles, and then on big
 * floats for any lane that is still uncertain. One copy of this code serves every kernel. */
#ifndef CAROM_BATCH_REFINE_INL
#define CAROM_BATCH_REFINE_INL

#include "answer.inl"

typedef struct kernel_stages {
    kernel_layout layout;
    stage_function *filter;    /* out of line, for the tail of a batch */
    stage_function *predicate; /* NULL if the filter is always certain */
    single_function *exact;    /* the predicate over big floats */
} kernel_stages;

/* The final answers for one vector. */
typedef struct refined {
    uint32_t hit, many; /* a bit per lane */
    float values[MAX_VALUES][LANES];
} refined;

/* Overwrites the answers of the given lanes with those of the big floats, one lane at a time. */
CAROM_OUTLINE void refine_exactly(const kernel_stages *kernel, const vfloat *in, uint32_t lanes, refined *out) {
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t lane = lowest_bit(lanes), bit = 1U << lane;
        float element[MAX_INPUTS];
        for (uint32_t k = 0; k < kernel->layout.arrays + kernel->layout.constants; k++)
            memcpy(&element[k], (const float *)&in[k] + lane, sizeof(float));
        const kernel_result result = kernel->exact(element);
        out->hit = (out->hit & ~bit) | (result.code == 1 || result.code == 2 ? bit : 0);
        out->many = (out->many & ~bit) | (result.code >= 2 ? bit : 0);
        for (uint32_t k = 0; k < kernel->layout.values; k++)
            out->values[k][lane] = result.values[k];
    }
}

/* The lanes whose bit is set get their exact answers. */
CAROM_INLINE void refine_vector(const kernel_stages *kernel, const vfloat *in, uint32_t lanes, refined *out) {
    const answer bounded = kernel->predicate(in);
    out->hit = bits_of(bounded.hit);
    out->many = bits_of(bounded.many);
    for (uint32_t k = 0; k < kernel->layout.values; k++)
        store(out->values[k], bounded.values[k]);
    const uint32_t uncertain = lanes & ~bits_of(bounded.certain);
    if (CAROM_RARELY(uncertain)) refine_exactly(kernel, in, uncertain, out);
}

/* Loads one vector of each input array. The indices ascend, and those past count repeat the last. Level geometry is
 * often all ties, whose indices are consecutive and need no gather. */
CAROM_INLINE void gather_inputs(const kernel_batch *batch, uint32_t arrays, const uint32_t *indices, uint32_t count,
                                vfloat *in) {
    if (count == LANES && indices[LANES - 1] - indices[0] == LANES - 1) {
        for (uint32_t k = 0, first = indices[0]; k < arrays; k++)
            in[k] = batch->in[k] ? load(batch->in[k] + first) : zero();
        return;
    }
    uint32_t lanes[LANES]; /* a copy that the stores cannot alias */
    CAROM_UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++)
        lanes[lane] = indices[lane];
    for (uint32_t k = 0; k < arrays; k++)
        in[k] = batch->in[k] ? gather(batch->in[k], lanes) : zero();
}

/* Writes one vector of answers to the batch's outputs. The lanes past count share the index of the last live lane and
 * may be wrong, so the lanes are written from last to first. */
CAROM_INLINE void scatter_answers(const kernel_batch *batch, const kernel_layout *layout, const uint32_t *indices,
                                  uint32_t count, const refined *answers) {
    uint8_t *const output = batch->output;
    uint32_t hit = answers->hit, many = answers->many;
    if (layout->output == WRITES_BIT) {
        for (hit &= live_lanes(count); hit; hit &= hit - 1) {
            const uint32_t index = indices[lowest_bit(hit)];
            output[index / 8] |= (uint8_t)(1U << index % 8);
        }
    } else if (layout->output == WRITES_BYTE) {
        CAROM_UNROLL
        for (uint32_t lane = LANES; lane-- > 0;)
            output[indices[lane]] = hit >> lane & 1;
        for (many &= live_lanes(count); many; many &= many - 1)
            output[indices[lowest_bit(many)]] = code_of(hit >> lowest_bit(many) & 1, true);
    }
    for (uint32_t k = 0; k < layout->values; k++) {
        float *const values = batch->values[k];
        if (!values) continue;
        CAROM_UNROLL
        for (uint32_t lane = LANES; lane-- > 0;)
            values[indices[lane]] = answers->values[k][lane];
    }
}

/* Packs the listed elements into full vectors, and overwrites the filter's answers for them. Their output bits must be
 * 0. indices has room for LANES more. */
CAROM_OUTLINE void refine(const kernel_stages *kernel, const kernel_batch *batch, uint32_t *indices, uint32_t count) {
    const kernel_layout layout = kernel->layout;
    vfloat in[MAX_INPUTS];
    for (uint32_t k = layout.arrays; k < layout.arrays + layout.constants; k++)
        in[k] = splat(*batch->in[k]);
    CAROM_ASSERT(count > 0 && indices[count - 1] < batch->count);
    int_store(indices + count, int_splat(indices[count - 1]));
    for (uint32_t at = 0; at < count; at += LANES) {
        const uint32_t some = min_u32(count - at, LANES);
        refined answers;
        gather_inputs(batch, layout.arrays, indices + at, some, in);
        refine_vector(kernel, in, live_lanes(some), &answers);
        scatter_answers(batch, &layout, indices + at, some, &answers);
    }
}

#endif
