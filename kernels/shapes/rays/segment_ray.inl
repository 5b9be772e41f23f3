/* A ray against a 2D segment, which is a triangle with two equal corners. */
#ifndef CAROM_SHAPES_SEGMENT_RAY_INL
#define CAROM_SHAPES_SEGMENT_RAY_INL

#include "../primitives/segment.h"
#include "triangle_ray.inl"

CAROM_INLINE void as_triangle_and_ray(const vfloat *in, vfloat out[TRIANGLE_FIELDS + RAY_FIELDS]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        out[TRIANGLE_A + k] = k == Z ? zero() : in[SEGMENT_START + k];
        out[TRIANGLE_B + k] = out[TRIANGLE_C + k] = k == Z ? zero() : in[SEGMENT_END + k];
    }
    CAROM_UNROLL
    for (uint32_t k = 0; k < RAY_FIELDS; k++)
        out[TRIANGLE_FIELDS + k] = in[SEGMENT_FIELDS + k];
}

/* A ray in space misses wherever its shadow on the plane does. */
CAROM_INLINE answer filter_segment_ray(const vfloat *in, uint32_t axes) {
    (void)axes;
    vfloat triangle[TRIANGLE_FIELDS + RAY_FIELDS];
    as_triangle_and_ray(in, triangle);
    return filter_flat_triangle_ray(triangle);
}

/* a x b, and where it is within 2^-30 of itself: each of its terms carries three roundings. */
CAROM_INLINE vmask estimate_cross_2d(const vdouble a[2], const vdouble b[2], vdouble *out) {
    const vdouble terms[2] = {f64_mul(a[X], b[Y]), f64_mul(a[Y], b[X])};
    *out = f64_sub(terms[0], terms[1]);
    return cancels_little(*out, f64_l1_norm(terms, 2));
}

/* The estimate takes a ray in the plane whose line passes clearly between the ends. With a and b the ends from the
 * origin, it meets the segment at t = (a x b) / (direction x (b - a)). */
CAROM_OUTLINE answer predicate_segment_ray(const vfloat *in) {
    const vfloat *const ray = in + SEGMENT_FIELDS;
    vdouble a[2], b[2], direction[3], a_side, b_side, area;
    f64_offset_over(ray + RAY_ORIGIN, in + SEGMENT_START, 2, a);
    f64_offset_over(ray + RAY_ORIGIN, in + SEGMENT_END, 2, b);
    f64_vector(ray + RAY_DIRECTION, direction);
    const vmask accurate =
        both(both(estimate_cross_2d(direction, a, &a_side), estimate_cross_2d(direction, b, &b_side)),
             estimate_cross_2d(a, b, &area));
    const vmask in_plane = both(equal(ray[RAY_ORIGIN + Z], zero()), equal(ray[RAY_DIRECTION + Z], zero()));
    answer estimate = estimate_crossing_time(area, f64_sub(a_side, b_side), ray[RAY_LIMIT]);
    estimate.certain =
        both(both(estimate.certain, accurate), both(in_plane, f64_less(f64_mul(a_side, b_side), f64_splat(0))));
    estimate = miss_unless(both(are_finite(in, SEGMENT_FIELDS), is_valid_ray(ray)), estimate);
    if (all(estimate.certain)) return estimate;
    vfloat triangle[TRIANGLE_FIELDS + RAY_FIELDS];
    as_triangle_and_ray(in, triangle);
    return or_else(estimate, predicate_triangle_ray(triangle));
}

#endif
