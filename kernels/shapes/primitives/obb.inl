/* Oriented boxes: whether they are valid, the points in them, and their bounds. */
#ifndef CAROM_SHAPES_OBB_INL
#define CAROM_SHAPES_OBB_INL

#include "../../exact/grid.inl"
#include "../../exact/number.inl"
#include "aabb_bounds.inl"
#include "obb.h"

CAROM_INLINE const vfloat *obb_axis(const vfloat *box, size_t k) { return box + OBB_AXES + 3 * k; }

/* Whether the fields are finite and the half sizes not negative. Such a box is valid unless its axes lie in one
 * plane. */
CAROM_INLINE vmask has_valid_obb_fields(const vfloat *box) {
    const vfloat *const half_size = box + OBB_HALF_SIZE;
    return both(are_finite(box, OBB_FIELDS),
                at_most(zero(), minimum(minimum(half_size[X], half_size[Y]), half_size[Z])));
}

/* The direction of the box's edge k: the cross product of the other two axes. Its products are exact, so each
 * coordinate is rounded once. */
CAROM_INLINE void obb_edge(const vfloat *box, size_t k, vdouble edge[3]) {
    const vfloat *const a = obb_axis(box, (k + 1) % 3), *const b = obb_axis(box, (k + 2) % 3);
    CAROM_UNROLL
    for (uint32_t j = 0; j < 3; j++) {
        const uint32_t next = (j + 1) % 3, last = (j + 2) % 3;
        edge[j] = f64_sub_product(f64_mul(widen(a[next]), widen(b[last])), widen(a[last]), widen(b[next]));
    }
}

/* Computes the determinant of the axes in plain double, and returns where its relative error is at most 2^-28. Each
 * term carries two roundings and the sums two more, so the error is at most 2^-51 of the sum of the terms' sizes. */
CAROM_INLINE vmask estimate_obb_volume(const vfloat *box, vdouble *volume) {
    vdouble edge[3], magnitude = f64_splat(0);
    obb_edge(box, 0, edge);
    *volume = f64_splat(0);
    CAROM_UNROLL
    for (uint32_t j = 0; j < 3; j++) {
        const vdouble term = f64_mul(widen(box[OBB_AXES + j]), edge[j]);
        *volume = f64_add(*volume, term);
        magnitude = f64_add(magnitude, f64_absolute(term));
    }
    return f64_less(f64_scale(magnitude, 0x1p-22), f64_absolute(*volume));
}

CAROM_OUTLINE number obb_volume(const vfloat *box) {
    number axes[3][3], edge[3];
    for (size_t k = 0; k < 3; k++)
        number_vector(obb_axis(box, k), axes[k]);
    number_cross(axes[1], axes[2], edge);
    return number_dot(axes[0], edge);
}

/* The axes are independent if their determinant is not 0. Each of its terms carries 5 roundings, and together they are
 * no larger than the product of the axes' 1-norms. */
CAROM_INLINE answer filter_valid_obb(const vfloat *box, uint32_t axes) {
    (void)axes;
    const vfloat *const a = obb_axis(box, 0), *const b = obb_axis(box, 1), *const c = obb_axis(box, 2);
    vfloat edge[3];
    f32_cross(b, c, edge);
    const vfloat magnitude =
        mul(f32_l1_norm(a, 3), add_product(splat(UNDERFLOW_FLOOR), f32_l1_norm(b, 3), f32_l1_norm(c, 3)));
    return answer_of(has_valid_obb_fields(box), is_clear_of_zero(f32_dot(a, edge), add(magnitude, magnitude), 3));
}

CAROM_OUTLINE answer predicate_valid_obb(const vfloat *box) {
    vdouble estimate;
    const vmask fields = has_valid_obb_fields(box), clear = estimate_obb_volume(box, &estimate);
    if (!any(and_not(fields, clear))) return answer_of(fields, always());
    const sign volume = sign_of(obb_volume(box));
    return answer_of(both(fields, either(clear, is_not_zero(volume))),
                     either(either(clear, volume.known), not(fields)));
}

/* The coordinates of a vector along the axes. */
CAROM_OUTLINE void along_obb_axes(const vfloat *box, const number vector[3], number out[3]) {
    for (size_t k = 0; k < 3; k++) {
        number axis[3];
        number_vector(obb_axis(box, k), axis);
        out[k] = number_dot(axis, vector);
    }
}

/* The gap is the largest excess of |axis . (point - centre)| over its half size.
 *
 * The axes are first scaled so that their 1-norms add up to 1/2. A coordinate along one then cannot overflow, and is
 * off by at most 4u (|point - centre|_1 + 2 |centre|_1). |point - centre|_1 is at most the largest such coordinate
 * divided by 12 |determinant|, and near the box's surface that coordinate is at most a half size. So the bound depends
 * on the box alone: further out, the gap grows faster than its error. The compiler hoists all but the gaps out of the
 * loop. */
CAROM_INLINE answer filter_point_obb(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat *const box = in + POINT_FIELDS;
    const vfloat scale = divide(splat(0.5f), f32_l1_norm(box + OBB_AXES, 9));
    vfloat scaled[3][3], half_size[3], edge[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        half_size[k] = mul(box[OBB_HALF_SIZE + k], scale);
        CAROM_UNROLL
        for (uint32_t j = 0; j < 3; j++)
            scaled[k][j] = mul(obb_axis(box, k)[j], scale);
    }
    f32_cross(scaled[1], scaled[2], edge);
    const vfloat volume = mul(absolute(f32_dot(scaled[0], edge)), splat(8));
    const vfloat doubt = zero_or_nan(both(has_valid_obb_fields(box), less(splat(0x1p-16f), volume)));
    const vfloat magnitude = add(divide(add(f32_l1_norm(half_size, 3), splat(UNDERFLOW_FLOOR)), volume),
                                 add(mul(f32_l1_norm(box, 3), splat(2)), doubt));

    vfloat gaps[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        gaps[k] = sub(absolute(f32_add_dot(negative(f32_dot(scaled[k], box)), scaled[k], in, 3)), half_size[k]);
    const vfloat gap = maximum(maximum(gaps[X], gaps[Y]), gaps[Z]);
    return answer_of(has_sign(gap), is_clear_of_zero(gap, magnitude, 5));
}

/* A coordinate in doubles is off by at most 4 * 2^-53 of the sizes of its terms. It is exact on a grid, and where the
 * axis has only one term and its offset is exact. The compiler hoists all work on the box out of the loop. */
CAROM_ESTIMATE answer estimate_point_obb(const vfloat *in) {
    const vfloat *const box = in + POINT_FIELDS;
    vdouble offset[3];
    vfloat rounded[3];
    vmask is_exact[3];
    f64_offset(box, in, offset);
    CAROM_UNROLL
    for (size_t j = 0; j < 3; j++)
        is_exact[j] = exact_step(box[j], in[j], &rounded[j]);
    const vmask on_grid = both(both(both(is_exact[X], is_exact[Y]), is_exact[Z]),
                               both(fits_grid(rounded, 3, 23), fits_grid(box + OBB_AXES, 9, 23)));
    const vdouble size = f64_l1_norm(offset, 3);
    vmask inside = always(), known = filter_valid_obb(box, 3).certain;
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++) {
        const vfloat *const axis = obb_axis(box, k);
        vdouble wide[3];
        f64_vector(axis, wide);
        const vdouble gap = f64_sub(f64_absolute(f64_dot(wide, offset)), widen(box[OBB_HALF_SIZE + k]));
        const vdouble longest = widen(maximum(maximum(absolute(axis[X]), absolute(axis[Y])), absolute(axis[Z])));
        vmask is_clear = either(on_grid, f64_less(f64_mul(f64_scale(longest, 0x1.1p-51), size), f64_absolute(gap)));
        CAROM_UNROLL
        for (size_t j = 0; j < 3; j++)
            is_clear = either(is_clear, both(is_exact[j], runs_along(axis, j)));
        inside = both(inside, f64_at_most(gap, f64_splat(0)));
        known = both(known, is_clear);
    }
    return answer_of(both(inside, has_valid_obb_fields(box)), known);
}

CAROM_OUTLINE answer predicate_point_obb(const vfloat *in) {
    const vfloat *const box = in + POINT_FIELDS;
    answer inside = predicate_valid_obb(box);
    const vmask valid = both(inside.hit, are_finite(in, POINT_FIELDS));
    number offset[3], local[3];
    number_offset(box, in, offset);
    along_obb_axes(box, offset, local);
    vmask known = always();
    inside.hit = valid;
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        const number half_size = number_of(box[OBB_HALF_SIZE + k]);
        const sign above = sign_of(minus(local[k], half_size)), below = sign_of(plus(local[k], half_size));
        inside.hit = and_not(inside.hit, either(above.positive, below.negative));
        known = both(known, both(above.known, below.known));
    }
    inside.certain = both(inside.certain, either(known, not(inside.hit)));
    return inside;
}

/* The corners lie at the centre + the sum of +-half_size[k] edge[k] / volume. The terms of the reach have one sign, so
 * it is as accurate as the volume, and widening it by 2^-27 makes it safe. */
CAROM_INLINE answer bound_obb(const vfloat *in, vdouble volume, vmask valid) {
    const vdouble scale = f64_div(f64_splat(1 + 0x1p-27), f64_absolute(volume));
    vdouble edges[3][3];
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++)
        obb_edge(in, k, edges[k]);
    const vdouble half_size[3] = {widen(in[OBB_HALF_SIZE + X]), widen(in[OBB_HALF_SIZE + Y]),
                                  widen(in[OBB_HALF_SIZE + Z])};
    vfloat reach[3], box[BOX_FIELDS];
    CAROM_UNROLL
    for (uint32_t j = 0; j < 3; j++) {
        const vdouble slopes[3] = {f64_absolute(edges[0][j]), f64_absolute(edges[1][j]), f64_absolute(edges[2][j])};
        const vdouble wanted = f64_mul(f64_dot(slopes, half_size), scale);
        const vfloat nearest = absolute(narrow(wanted));
        reach[j] = choose(f64_less(widen(nearest), wanted), as_float(int_add(as_int(nearest), int_splat(1))), nearest);
    }
    bound_reach(in, reach, box);
    return box_or_nan(valid, box);
}

CAROM_INLINE answer filter_obb_bounds(const vfloat *in, uint32_t axes) {
    (void)axes;
    vdouble volume;
    const vmask accurate = estimate_obb_volume(in, &volume);
    answer box = bound_obb(in, volume, has_valid_obb_fields(in));
    box.certain = accurate;
    return box;
}

CAROM_OUTLINE answer construct_obb_bounds(const vfloat *in) {
    const vmask fields = has_valid_obb_fields(in);
    const number volume = obb_volume(in);
    answer box = bound_obb(in, value_of(volume), both(fields, is_not_zero(sign_of(volume))));
    box.certain = either(is_accurate(volume), not(fields));
    return box;
}

#endif
