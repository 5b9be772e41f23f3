/* Level geometry lies on a grid, where numbers have few bits and plain doubles round nothing. An estimate that finds
 * its inputs on one needs no error bound, and so decides their ties. */
#ifndef CAROM_EXACT_GRID_INL
#define CAROM_EXACT_GRID_INL

#include "doubles.inl"
#include "float_filter.inl"

/* True only if the values are finite multiples of one power of two q, and their sizes add up to less than 2^bits q. So
 * a dot product of two such lists is exact in doubles if their bits add up to at most 53. bits is at most 23. */
CAROM_INLINE vmask fits_grid(const vfloat *values, uint32_t count, uint32_t bits) {
    const vfloat scaled = mul(f32_l1_norm(values, count), splat((float)(1U << (24 - bits))));
    const vfloat size = as_float(int_and(as_int(scaled), as_int(splat(INFINITY)))); /* a power of two, whose ulp is q */
    vmask fit = is_multiple_of_ulp(values[0], size);
    CAROM_UNROLL
    for (uint32_t k = 1; k < count; k++)
        fit = both(fit, is_multiple_of_ulp(values[k], size));
    return fit;
}

/* *out = to - from. Returns where that was not rounded. */
CAROM_INLINE vmask exact_step(vfloat from, vfloat to, vfloat *out) {
    *out = sub(to, from);
    return is_exact_difference(to, from);
}

/* out = to - from. Returns where no coordinate was rounded. */
CAROM_INLINE vmask exact_offset(const vfloat *from, const vfloat *to, uint32_t axes, vfloat *out) {
    vmask exact = always();
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++)
        exact = both(exact, exact_step(from[k], to[k], &out[k]));
    return exact;
}

CAROM_INLINE vmask is_exact_offset(const vfloat from[3], const vfloat to[3]) {
    vfloat offset[3];
    return exact_offset(from, to, 3, offset);
}

/* A difference of two 2D points in float, and whether it is exact. */
typedef struct rounded_offset {
    vdouble along[2];
    vmask exact;
} rounded_offset;

CAROM_INLINE rounded_offset rounded_offset_of(const vfloat *from, const vfloat *to) {
    vfloat along[2];
    const vmask exact = exact_offset(from, to, 2, along);
    return (rounded_offset){{widen(along[X]), widen(along[Y])}, exact};
}

/* a x b, and where its sign is the true one. Both products are exact in double, so that holds if both offsets are
 * exact. Otherwise each product is off by 2u of itself, and the sign holds if the result is at least 8u of the first.
 * That includes two products that are both 0, as they are for a shared end, and along an axis. `slack` is finite only
 * if both offsets are. */
CAROM_INLINE vdouble rounded_cross(const rounded_offset *a, const rounded_offset *b, vmask *known) {
    const vdouble left = f64_mul(a->along[X], b->along[Y]), cross = f64_sub_product(left, a->along[Y], b->along[X]);
    *known = both(a->exact, b->exact);
    if (!all(*known)) {
        const vdouble slack = f64_sub(f64_absolute(cross), f64_scale(f64_absolute(left), 0x1p-21));
        *known = either(*known, both(f64_at_most(f64_splat(0), slack), f64_less(slack, f64_splat(DBL_MAX))));
    }
    return cross;
}

#endif
