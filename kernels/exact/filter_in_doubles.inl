/* From here to the end of the source file, the words in which float filters are written stand for a vhalf of doubles.
 * So a filter that is included after this has u = 2^-53, and the same derivation. Whatever else it needs in floats,
 * such as the answer that it returns, must be included before.
 *
 * A vhalf holds half the lanes of a vfloat, each as a double: it is no 16-bit float, and the half_ operations have
 * nothing to do with a box's half_size. The masks of a filter's answer then cover those lanes alone, as a half_mask. */
#ifndef CAROM_EXACT_FILTER_IN_DOUBLES_INL
#define CAROM_EXACT_FILTER_IN_DOUBLES_INL

#include "float_filter.inl"

CAROM_INLINE vhalf half_negative(vhalf a) { return half_mul(a, half_splat(-1)); }
CAROM_INLINE vhalf half_add_product(vhalf c, vhalf a, vhalf b) { return half_sub_product(c, half_negative(a), b); }
CAROM_INLINE vmask half_equal(vhalf a, vhalf b) { return both(half_at_most(a, b), half_at_most(b, a)); }

CAROM_INLINE vmask half_are_equal(const vhalf a[3], const vhalf b[3]) {
    return both(both(half_equal(a[X], b[X]), half_equal(a[Y], b[Y])), half_equal(a[Z], b[Z]));
}

#define IN_DOUBLES 1
#undef UNIT_ROUNDOFF
#define UNIT_ROUNDOFF 0x1p-53f

#define vfloat vhalf
#define splat(value) half_splat(value)
#define zero() half_splat(0)
#define add half_add
#define sub half_sub
#define mul half_mul
#define divide half_div
#define square_root half_square_root
#define absolute half_absolute
#define negative half_negative
#define add_product half_add_product
#define sub_product half_sub_product
#define minimum half_minimum
#define maximum half_maximum
#define clamp(a, low, high) half_minimum(half_maximum(a, low), high)
#define less half_less
#define at_most half_at_most
#define equal half_equal
#define has_sign(a) half_less(a, half_splat(0)) /* false of -0, but a filter is never certain of a zero */
#define choose half_choose
#define is_finite(a) half_are_finite(&(a), 1)
#define zero_if_both(a, b) half_add(half_absolute(a), half_absolute(b))
#define are_finite half_are_finite
#define are_equal_vectors half_are_equal
#define error_bound(magnitude, roundings)                                                                              \
    half_add(half_mul(magnitude, half_splat((roundings)*UNIT_ROUNDOFF)), half_splat(FLT_MIN))

#define VECTOR_FUNCTION CAROM_INLINE
#define COMPONENT vhalf
#define NAMED(function) half_##function
#define FROM_FLOAT(a) (a)
#define DIFFERENCE(a, b) half_sub(a, b)
#define MULTIPLY(a, b) half_mul(a, b)
#define ADD_PRODUCT(c, a, b) half_add_product(c, a, b)
#define MINOR(a, b, c, d) half_sub_product(half_mul(a, b), c, d)
#define ABSOLUTE_VALUE(a) half_absolute(a)
#define ADD_ABSOLUTE(c, a) half_add(c, half_absolute(a))
#include "vector_math.inl"

CAROM_INLINE vmask half_are_finite(const vhalf *values, uint32_t count) {
    return half_less(half_l1_norm(values, count), half_splat(INFINITY));
}

#define f32_vector half_vector
#define f32_offset half_offset
#define f32_offset_over half_offset_over
#define f32_step half_step
#define f32_dot half_dot
#define f32_dot_over half_dot_over
#define f32_add_dot half_add_dot
#define f32_cross half_cross
#define f32_cross_2d half_cross_2d
#define f32_l1_norm half_l1_norm

#endif
