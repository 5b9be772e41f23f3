/* The estimate of each pair that has a capsule, an oriented box or a triangle, as the target of its kernel runs it.
 * The float filter wants a box's axes to have length 1, and gives up on any others. So it gets a second try on a copy
 * with no scale, before the ties are tried. */
#ifndef CAROM_SHAPES_TIES_SCALED_INL
#define CAROM_SHAPES_TIES_SCALED_INL

#include "../../../batch/scan.inl"
#include "../filters/box_frame.inl"
#include "ties.h"

/* Elements that are copied at once. More spread the cost of starting the filter, and take more stack. */
enum { COPIED_ELEMENTS = LANES == 1 ? 8 : 64 };

/* Copies the box whose arrays start at in, and points those at the copy. Returns whether it had a scale. */
CAROM_OUTLINE bool copy_without_scale(const float **in, uint32_t count, float rows[OBB_FIELDS][COPIED_ELEMENTS]) {
    bool has_scale = false;
    CAROM_KEEP_LOOP
    for (uint32_t at = 0; at < count; at += LANES) {
        vfloat box[OBB_FIELDS];
        CAROM_UNROLL
        for (uint32_t k = OBB_HALF_SIZE; k < OBB_FIELDS; k++)
            box[k] = load(in[k] + at);
        has_scale |= remove_scale(box);
        CAROM_UNROLL
        for (uint32_t k = OBB_HALF_SIZE; k < OBB_FIELDS; k++)
            store(rows[k] + at, box[k]);
    }
    for (uint32_t k = OBB_HALF_SIZE; k < OBB_FIELDS; k++)
        in[k] = rows[k];
    return has_scale;
}

/* Sets the bits of the elements that are now certain, and returns whether any box had a scale. */
CAROM_OUTLINE bool filter_without_scale(const kernel_stages *kernel, carom_shape a, carom_shape b, kernel_batch *part,
                                        uint8_t *certain_bits) {
    _Alignas(CACHE_LINE) float rows[2][OBB_FIELDS][COPIED_ELEMENTS];
    bool has_scale = a == CAROM_SHAPE_OBB && copy_without_scale(part->in, part->count, rows[0]);
    if (b == CAROM_SHAPE_OBB)
        has_scale |= copy_without_scale(part->in + kernel->layout.arrays - OBB_FIELDS, part->count, rows[1]);
    if (has_scale && kernel->filter(part, part->count, LOOP_3D, certain_bits) == FILTER_GAVE_UP)
        memset(certain_bits, 0, part->count / 8);
    return has_scale;
}

/* An estimate_loop. It stops looking for a scale after the first elements that have none. */
CAROM_OUTLINE void estimate_pair_ties(const kernel_stages *kernel, carom_shape a, carom_shape b,
                                      const kernel_batch *batch, uint32_t count, uint8_t *certain_bits) {
    const uint32_t whole = (count + LANES - 1) / LANES * LANES, step = vectors_per_step(&kernel->layout) * LANES;
    memset(certain_bits, 0, (whole + 7) / 8);
    bool may_have_scale = a == CAROM_SHAPE_OBB || b == CAROM_SHAPE_OBB;
    for (uint32_t first = 0; may_have_scale && first + step <= whole; first += COPIED_ELEMENTS) {
        kernel_batch part;
        carom_slice_batch(&kernel->layout, batch, first, min_u32(whole - first, COPIED_ELEMENTS) / step * step, &part);
        may_have_scale = filter_without_scale(kernel, a, b, &part, certain_bits + first / 8);
    }
    TARGET(carom_estimate_ties)(a, b, batch, whole, certain_bits);
}

#endif
