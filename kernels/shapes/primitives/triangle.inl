/* Triangles: their edges and normal, their bounds, and the points in a 2D triangle. */
#ifndef CAROM_SHAPES_TRIANGLE_INL
#define CAROM_SHAPES_TRIANGLE_INL

#include "../../exact/grid.inl"
#include "../../exact/number.inl"
#include "aabb_bounds.inl"
#include "triangle.h"

CAROM_INLINE answer validate_triangle(const vfloat *in, uint32_t axes) {
    (void)axes;
    return answer_of(are_finite(in, TRIANGLE_FIELDS), always());
}

/* Edge k runs from corner k to the next. */
typedef struct triangle_numbers {
    number edges[3][3], normal[3];
} triangle_numbers;

CAROM_OUTLINE void measure_triangle(const vfloat *corners, triangle_numbers *out) {
    for (size_t k = 0; k < 3; k++)
        number_offset(corners + 3 * k, corners + 3 * ((k + 1) % 3), out->edges[k]);
    number_cross(out->edges[0], out->edges[1], out->normal);
}

CAROM_INLINE void bound_corners(const vfloat *corners, vfloat box[BOX_FIELDS]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        box[BOX_MIN + k] = minimum(minimum(corners[TRIANGLE_A + k], corners[TRIANGLE_B + k]), corners[TRIANGLE_C + k]);
        box[BOX_MAX + k] = maximum(maximum(corners[TRIANGLE_A + k], corners[TRIANGLE_B + k]), corners[TRIANGLE_C + k]);
    }
}

CAROM_INLINE answer construct_triangle_bounds(const vfloat *in, uint32_t axes) {
    (void)axes;
    vfloat box[BOX_FIELDS];
    bound_corners(in, box);
    return plus_zero_box_or_nan(are_finite(in, TRIANGLE_FIELDS), box);
}

/* Computes the point's side of each edge, with the sign turned so that the inside is negative. The three sides add up
 * to minus the doubled area, which gives the third from the other two.
 *
 * With E the sum of the 1-norms of two edges and q the point's offset from their corner, two sides are off by at most
 * 4u E |q|_1 together, and the third by 6u E (|q|_1 + E). If the area is too small for its sign to be known, a side
 * that is beyond twice that bound has another side with the opposite sign, so the miss is still right. */
CAROM_INLINE answer filter_point_triangle(const vfloat *in, uint32_t axes) {
    const vfloat *const corners = in + POINT_FIELDS;
    vfloat ab[2], ac[2], offset[2];
    f32_offset_over(corners, corners + 2, 2, ab);
    f32_offset_over(corners, corners + 4, 2, ac);
    f32_offset_over(corners, in, 2, offset);
    const vfloat area = f32_cross_2d(ab, ac), turn = choose(has_sign(area), splat(-1), splat(1));
    const vfloat first_edge[2] = {mul(ab[X], turn), mul(ab[Y], turn)},
                 last_edge[2] = {mul(ac[X], turn), mul(ac[Y], turn)};
    const vfloat first = f32_cross_2d(offset, first_edge), last = f32_cross_2d(last_edge, offset);
    const vfloat gap = maximum(maximum(first, last), sub(sub(sub(zero(), absolute(area)), first), last));
    const vfloat size = add(f32_l1_norm(ab, 2), f32_l1_norm(ac, 2));
    const vfloat magnitude = add_product(mul(add(size, size), size), add(size, size), f32_l1_norm(offset, 2));
    return answer_of(axes == 2 ? has_sign(gap) : both(has_sign(gap), equal(in[Z], zero())),
                     is_clear_of_zero(gap, magnitude, 8));
}

CAROM_INLINE vmask is_in_triangle_bounds(const vfloat *in) {
    const vfloat *const corners = in + POINT_FIELDS;
    vmask inside =
        both(both(are_finite(in, POINT_FIELDS), are_finite(corners, TRIANGLE_2D_FIELDS)), equal(in[Z], zero()));
    CAROM_UNROLL
    for (uint32_t k = 0; k < 2; k++) {
        const vfloat a = corners[k], b = corners[2 + k], c = corners[4 + k];
        inside = both(inside, at_most(minimum(minimum(a, b), c), in[k]));
        inside = both(inside, at_most(in[k], maximum(maximum(a, b), c)));
    }
    return inside;
}

/* A point is inside unless it is left of one edge and right of another. If the corners are in line, that leaves their
 * whole line, and the bounding box cuts the segment from it. */
CAROM_ESTIMATE answer estimate_point_triangle(const vfloat *in) {
    rounded_offset offsets[3];
    CAROM_UNROLL
    for (size_t corner = 0; corner < 3; corner++)
        offsets[corner] = rounded_offset_of(in, in + POINT_FIELDS + 2 * corner);
    vdouble least = f64_splat(0), most = least;
    vmask known = always();
    CAROM_UNROLL
    for (size_t corner = 0; corner < 3; corner++) {
        vmask is_known;
        const vdouble side = rounded_cross(&offsets[corner], &offsets[(corner + 1) % 3], &is_known);
        least = f64_minimum(least, side);
        most = f64_maximum(most, side);
        known = both(known, is_known);
    }
    return answer_of(and_not(is_in_triangle_bounds(in), f64_less(f64_mul(least, most), f64_splat(0))), known);
}

CAROM_OUTLINE answer predicate_point_triangle(const vfloat *in) {
    const vfloat *const corners = in + POINT_FIELDS;
    const vmask possible = is_in_triangle_bounds(in);
    number offsets[3][2];
    for (size_t corner = 0; corner < 3; corner++)
        number_offset_over(in, corners + 2 * corner, 2, offsets[corner]);
    vmask left = never(), right = never(), known = always();
    CAROM_KEEP_LOOP
    for (size_t corner = 0; corner < 3; corner++) {
        const sign side = sign_of(number_cross_2d(offsets[corner], offsets[(corner + 1) % 3]));
        left = either(left, side.positive);
        right = either(right, side.negative);
        known = both(known, side.known);
    }
    const vmask inside = and_not(possible, both(left, right));
    return answer_of(inside, either(known, not(inside)));
}

#endif
