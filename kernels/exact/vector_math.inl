/* Vector maths, written once for floats, doubles and numbers. This file has no include guard: it is a template, whose
 * includer defines these macros first.
 *
 *     VECTOR_FUNCTION       how the functions are declared
 *     COMPONENT             the type of one coordinate
 *     NAMED(dot)            the function's name, such as f32_dot
 *     FROM_FLOAT(a)         a
 *     DIFFERENCE(a, b)      a - b, of two floats
 *     MULTIPLY(a, b)        a b
 *     ADD_PRODUCT(c, a, b)  c + a b
 *     MINOR(a, b, c, d)     a b - c d
 *
 * A function that ends in _over reads only the first `axes` coordinates, so that a 2D loop can leave z out. */

CAROM_INLINE void NAMED(vector)(const vfloat v[3], COMPONENT out[3]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        out[k] = FROM_FLOAT(v[k]);
}

/* to - from */
VECTOR_FUNCTION void NAMED(offset_over)(const vfloat *from, const vfloat *to, uint32_t axes, COMPONENT *out) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++)
        out[k] = DIFFERENCE(to[k], from[k]);
}

CAROM_INLINE void NAMED(offset)(const vfloat from[3], const vfloat to[3], COMPONENT out[3]) {
    NAMED(offset_over)(from, to, 3, out);
}

/* start + t * direction */
CAROM_INLINE void NAMED(step)(const COMPONENT start[3], COMPONENT t, const COMPONENT direction[3], COMPONENT out[3]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        out[k] = ADD_PRODUCT(start[k], t, direction[k]);
}

/* start + a . b */
CAROM_INLINE COMPONENT NAMED(add_dot)(COMPONENT start, const COMPONENT *a, const COMPONENT *b, uint32_t axes) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++)
        start = ADD_PRODUCT(start, a[k], b[k]);
    return start;
}

/* The error is at most three roundings of the sum of the sizes of the terms. */
CAROM_INLINE COMPONENT NAMED(dot_over)(const COMPONENT *a, const COMPONENT *b, uint32_t axes) {
    return NAMED(add_dot)(MULTIPLY(a[X], b[X]), a + 1, b + 1, axes - 1);
}

VECTOR_FUNCTION COMPONENT NAMED(dot)(const COMPONENT a[3], const COMPONENT b[3]) { return NAMED(dot_over)(a, b, 3); }

CAROM_INLINE COMPONENT NAMED(cross_2d)(const COMPONENT a[2], const COMPONENT b[2]) {
    return MINOR(a[X], b[Y], a[Y], b[X]);
}

CAROM_INLINE void NAMED(cross)(const COMPONENT a[3], const COMPONENT b[3], COMPONENT out[3]) {
    out[X] = MINOR(a[Y], b[Z], a[Z], b[Y]);
    out[Y] = MINOR(a[Z], b[X], a[X], b[Z]);
    out[Z] = MINOR(a[X], b[Y], a[Y], b[X]);
}

#ifdef ADD_ABSOLUTE
/* |a|_1, the sum of the sizes of the coordinates. Error bounds need it, and so only the types that round define
 * ABSOLUTE_VALUE(a) and ADD_ABSOLUTE(c, a). */
CAROM_INLINE COMPONENT NAMED(l1_norm)(const COMPONENT *a, uint32_t axes) {
    COMPONENT total = ABSOLUTE_VALUE(a[X]);
    CAROM_UNROLL
    for (uint32_t k = 1; k < axes; k++)
        total = ADD_ABSOLUTE(total, a[k]);
    return total;
}
#endif

#undef VECTOR_FUNCTION
#undef COMPONENT
#undef NAMED
#undef FROM_FLOAT
#undef DIFFERENCE
#undef MULTIPLY
#undef ADD_PRODUCT
#undef MINOR
#undef ABSOLUTE_VALUE
#undef ADD_ABSOLUTE
