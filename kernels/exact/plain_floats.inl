/* Vector maths in floats that give values: plain_dot, plain_cross and the like. Nothing is fused, so the bits are the
 * same on every target. */
#ifndef CAROM_EXACT_PLAIN_FLOATS_INL
#define CAROM_EXACT_PLAIN_FLOATS_INL

#include "float_filter.inl"

#define VECTOR_FUNCTION CAROM_INLINE
#define COMPONENT vfloat
#define NAMED(function) plain_##function
#define FROM_FLOAT(a) (a)
#define DIFFERENCE(a, b) sub(a, b)
#define MULTIPLY(a, b) mul(a, b)
#define ADD_PRODUCT(c, a, b) add(c, mul(a, b))
#define MINOR(a, b, c, d) sub(mul(a, b), mul(c, d))
#include "vector_math.inl"

/* start - t * direction */
CAROM_INLINE void plain_step_back(const vfloat start[3], vfloat t, const vfloat direction[3], vfloat out[3]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        out[k] = sub(start[k], mul(t, direction[k]));
}

CAROM_INLINE void plain_scale(const vfloat v[3], vfloat factor, vfloat out[3]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        out[k] = mul(v[k], factor);
}

CAROM_INLINE void choose_vector(vmask mask, const vfloat yes[3], const vfloat no[3], vfloat out[3]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        out[k] = choose(mask, yes[k], no[k]);
}

#endif
