/* The estimate that all pairs with a capsule, a triangle or an oriented box share. It decides the two kinds of tie that
 * scenes at rest are made of, and leaves only the rest to the predicates.
 *
 * An exact tie nearly always lies along a coordinate axis, since no other direction survives rounding; level.inl
 * decides those. A tilted or turned one is off by some roundings of a float, which the pair's own filter resolves once
 * it runs in doubles. */
#ifndef CAROM_SHAPES_TIES_H
#define CAROM_SHAPES_TIES_H

#include "../../../batch/kernel.h"
#include <carom/geometry.h>

/* An estimate_loop for the PAIR_TEST of those shapes. The count is a whole number of vectors. It skips those
 * whose certain_bits are all set already. */
typedef void tie_loop(carom_shape a, carom_shape b, const kernel_batch *batch, uint32_t count, uint8_t *certain_bits);
tie_loop carom_estimate_ties_scalar, carom_estimate_ties_vec128, carom_estimate_ties_avx2;

/* A wider copy would be large, and gain only in a batch of nothing but ties. */
#define carom_estimate_ties_avx512 carom_estimate_ties_avx2

typedef struct tie_bits {
    uint8_t hit, certain;
} tie_bits;

tie_bits carom_estimate_one_tie(carom_shape a, carom_shape b, const float *in);

#endif
