#include "size_class.h"

box_size carom_median_size(const box_size *sizes, uint32_t count) {
    box_size median = {{0, 0, 0}};
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t zeros = 0, bits = 0;
        for (uint32_t i = 0; i < count; i++)
            zeros += sizes[i].sides[k] == 0;
        /* Finds the median bit by bit. Its exponent and two more bits are enough. */
        for (uint32_t bit = 1U << 30; bit >= 1U << 21 && zeros < count; bit /= 2) {
            uint32_t below = 0;
            for (uint32_t i = 0; i < count; i++)
                below += sizes[i].sides[k] < float_of_bits(bits | bit);
            if (below <= (zeros + count) / 2) bits |= bit;
        }
        median.sides[k] = float_of_bits(bits);
    }
    return median;
}

/* The bits of a float grow with its logarithm, so a step in them is a ratio. The steps shrink as the count grows: a
 * run of odd boxes changes the typical size only if it is a fair share of all. */
void carom_follow_size(box_size *typical, uint32_t count, box_size next) {
    enum { FEW_BOXES = 16, OCTAVE = 1 << 23 };
    const uint32_t step = count < FEW_BOXES ? INT32_MAX : FEW_BOXES * OCTAVE / count;
    for (uint32_t k = 0; k < 3; k++) {
        if (next.sides[k] == 0) continue;
        const uint32_t from = float_bits(typical->sides[k]), to = float_bits(next.sides[k]);
        const uint32_t moved = from < to ? from + min_u32(to - from, step) : from - min_u32(from - to, step);
        typical->sides[k] = float_of_bits(from == 0 ? to : moved);
    }
}

axis_weights carom_axis_weights(box_size size, box_size typical) {
    float sides[3];
    for (uint32_t k = 0; k < 3; k++)
        sides[k] = size.sides[k] + typical.sides[k] + FLT_MIN;
    const float shortest = min_f32(min_f32(sides[X], sides[Y]), sides[Z]);
    return (axis_weights){{shortest / sides[X], shortest / sides[Y], shortest / sides[Z]}};
}
