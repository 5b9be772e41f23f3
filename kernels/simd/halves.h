/* A vdouble takes two registers. Each vector target defines the operations on one such half, as scalar.h describes
 * them, and then includes this to get those on both. */
#ifndef CAROM_SIMD_HALVES_H
#define CAROM_SIMD_HALVES_H

#define HALVES 2

CAROM_INLINE vhalf half_of(vdouble a, uint32_t which) { return which ? a.high : a.low; }
CAROM_INLINE vmask join_halves(const half_mask masks[HALVES]) { return join_masks(masks[0], masks[1]); }

CAROM_INLINE vdouble f64_splat(double value) { return (vdouble){half_splat(value), half_splat(value)}; }
CAROM_INLINE vdouble f64_add(vdouble a, vdouble b) {
    return (vdouble){half_add(a.low, b.low), half_add(a.high, b.high)};
}
CAROM_INLINE vdouble f64_sub(vdouble a, vdouble b) {
    return (vdouble){half_sub(a.low, b.low), half_sub(a.high, b.high)};
}
CAROM_INLINE vdouble f64_mul(vdouble a, vdouble b) {
    return (vdouble){half_mul(a.low, b.low), half_mul(a.high, b.high)};
}
CAROM_INLINE vdouble f64_div(vdouble a, vdouble b) {
    return (vdouble){half_div(a.low, b.low), half_div(a.high, b.high)};
}
CAROM_INLINE vdouble f64_minimum(vdouble a, vdouble b) {
    return (vdouble){half_minimum(a.low, b.low), half_minimum(a.high, b.high)};
}
CAROM_INLINE vdouble f64_maximum(vdouble a, vdouble b) {
    return (vdouble){half_maximum(a.low, b.low), half_maximum(a.high, b.high)};
}
CAROM_INLINE vdouble f64_square_root(vdouble a) { return (vdouble){half_square_root(a.low), half_square_root(a.high)}; }
CAROM_INLINE vdouble f64_absolute(vdouble a) { return (vdouble){half_absolute(a.low), half_absolute(a.high)}; }
CAROM_INLINE vdouble f64_sub_product(vdouble c, vdouble a, vdouble b) {
    return (vdouble){half_sub_product(c.low, a.low, b.low), half_sub_product(c.high, a.high, b.high)};
}
CAROM_INLINE vmask f64_less(vdouble a, vdouble b) {
    return join_masks(half_less(a.low, b.low), half_less(a.high, b.high));
}
CAROM_INLINE vmask f64_at_most(vdouble a, vdouble b) {
    return join_masks(half_at_most(a.low, b.low), half_at_most(a.high, b.high));
}
CAROM_INLINE vdouble f64_choose(vmask mask, vdouble yes, vdouble no) {
    return (vdouble){half_choose(low_mask(mask), yes.low, no.low), half_choose(high_mask(mask), yes.high, no.high)};
}

#endif
