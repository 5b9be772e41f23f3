/* Points in spheres, oriented boxes and triangles, in float. */
#ifndef CAROM_BATCH_GUESS_POINTS_H
#define CAROM_BATCH_GUESS_POINTS_H

#include "guess_spheres.h"

CAROM_INLINE answer guess_point_sphere(const vfloat *in, uint32_t axes) {
    const vfloat *const sphere = in + POINT_FIELDS;
    return guess_within(in, sphere, probe_radius(sphere), zero(), axes);
}

/* Each term of the determinant carries 5 roundings. */
CAROM_INLINE answer guess_valid_obb(const vfloat *box, uint32_t axes) {
    (void)axes;
    const vfloat *const a = obb_axis(box, 0), *const b = obb_axis(box, 1), *const c = obb_axis(box, 2);
    vfloat edge[3];
    guess_cross(b, c, edge);
    const vfloat magnitude = mul(size_of(a, 3), add_product(splat(UNDERFLOW_FLOOR), size_of(b, 3), size_of(c, 3)));
    return answer_of(has_valid_obb_fields(box), is_clear_of_zero(guess_dot(a, edge, 3), add(magnitude, magnitude), 3));
}

CAROM_INLINE answer guess_obb_bounds(const vfloat *in, uint32_t axes) {
    (void)axes;
    vdouble volume;
    const vmask accurate = estimate_obb_volume(in, &volume);
    answer box = bound_obb(in, volume, has_valid_obb_fields(in));
    box.sure = accurate;
    return box;
}

/* The axes are scaled so that their sizes add up to 1/2. A coordinate along one then cannot overflow, and is off by at
 * most 4u (|offset|_1 + 2 |centre|_1). The size of the offset is at most the largest coordinate / (12 |determinant|),
 * so the bound depends on the box alone: further out, the gap grows faster than its error. All but the last steps leave
 * the loop. */
CAROM_INLINE answer guess_point_obb(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat *const box = in + POINT_FIELDS;
    const vfloat scale = divide(splat(0.5f), size_of(box + OBB_AXES, 9));
    vfloat scaled[3][3], half_size[3], edge[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        half_size[k] = mul(box[OBB_HALF_SIZE + k], scale);
        CAROM_UNROLL
        for (uint32_t j = 0; j < 3; j++)
            scaled[k][j] = mul(obb_axis(box, k)[j], scale);
    }
    guess_cross(scaled[1], scaled[2], edge);
    const vfloat volume = mul(absolute(guess_dot(scaled[0], edge, 3)), splat(8));
    const vfloat doubt = zero_or_nan(both(has_valid_obb_fields(box), less(splat(0x1p-16f), volume)));
    const vfloat magnitude = add(divide(add(size_of(half_size, 3), splat(UNDERFLOW_FLOOR)), volume),
                                 add(mul(size_of(box, 3), splat(2)), doubt));

    vfloat gaps[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        gaps[k] = sub(absolute(add_dot(negative(guess_dot(scaled[k], box, 3)), scaled[k], in, 3)), half_size[k]);
    const vfloat gap = maximum(maximum(gaps[X], gaps[Y]), gaps[Z]);
    return answer_of(has_sign(gap), is_clear_of_zero(gap, magnitude, 5));
}

/* The three sides are turned so that the inside is negative, and add up to minus the area. With E the size of two edges
 * and q the offset, two are off by at most 4u E |q|_1 together, and the third by 6u E (|q|_1 + E). If the area is too
 * small to tell its sign, a side that is beyond twice that bound has another with the opposite sign. */
CAROM_INLINE answer guess_point_triangle(const vfloat *in, uint32_t axes) {
    const vfloat *const corners = in + POINT_FIELDS;
    vfloat ab[2], ac[2], offset[2];
    guess_offset(corners, corners + 2, 2, ab);
    guess_offset(corners, corners + 4, 2, ac);
    guess_offset(corners, in, 2, offset);
    const vfloat area = cross(ab, ac), turn = choose(has_sign(area), splat(-1), splat(1));
    const vfloat first_edge[2] = {mul(ab[X], turn), mul(ab[Y], turn)},
                 last_edge[2] = {mul(ac[X], turn), mul(ac[Y], turn)};
    const vfloat first = cross(offset, first_edge), last = cross(last_edge, offset);
    const vfloat gap = maximum(maximum(first, last), sub(sub(sub(zero(), absolute(area)), first), last));
    const vfloat size = add(size_of(ab, 2), size_of(ac, 2));
    const vfloat magnitude = add_product(mul(add(size, size), size), add(size, size), size_of(offset, 2));
    return answer_of(axes == 2 ? has_sign(gap) : both(has_sign(gap), equal(in[Z], zero())),
                     is_clear_of_zero(gap, magnitude, 8));
}

#endif
