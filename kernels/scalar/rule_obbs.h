/* Oriented boxes. */
#ifndef CAROM_SCALAR_RULE_OBBS_H
#define CAROM_SCALAR_RULE_OBBS_H

#include "rule.h"

CAROM_INLINE const vfloat *obb_axis(const vfloat *box, size_t k) { return box + OBB_AXES + 3 * k; }

/* Valid, unless the axes lie in one plane. */
CAROM_INLINE vmask has_valid_obb_fields(const vfloat *box) {
    const vfloat *const half_size = box + OBB_HALF_SIZE;
    return both(are_finite(box, OBB_FIELDS),
                at_most(zero(), minimum(minimum(half_size[X], half_size[Y]), half_size[Z])));
}

/* The cross product of the two axes other than k. Its products are exact, so each coordinate is rounded once. */
CAROM_INLINE void obb_edge(const vfloat *box, size_t k, vdouble edge[3]) {
    const vfloat *const a = obb_axis(box, (k + 1) % 3), *const b = obb_axis(box, (k + 2) % 3);
    CAROM_UNROLL
    for (uint32_t j = 0; j < 3; j++) {
        const uint32_t next = (j + 1) % 3, last = (j + 2) % 3;
        edge[j] = wide_sub_product(wide_mul(widen(a[next]), widen(b[last])), widen(a[last]), widen(b[next]));
    }
}

/* The determinant of the axes in plain double, and where it is within 2^-28 of itself. Each term carries two roundings,
 * and the sums two more. */
CAROM_INLINE vmask estimate_obb_volume(const vfloat *box, vdouble *volume) {
    vdouble edge[3], magnitude = wide_splat(0);
    obb_edge(box, 0, edge);
    *volume = wide_splat(0);
    CAROM_UNROLL
    for (uint32_t j = 0; j < 3; j++) {
        const vdouble term = wide_mul(widen(box[OBB_AXES + j]), edge[j]);
        *volume = wide_add(*volume, term);
        magnitude = wide_add(magnitude, wide_absolute(term));
    }
    return wide_less(wide_scale(magnitude, 0x1p-22), wide_absolute(*volume));
}

CAROM_OUTLINE number obb_volume(const vfloat *box) {
    number axes[3][3], edge[3];
    for (size_t k = 0; k < 3; k++)
        numbers_of(obb_axis(box, k), axes[k]);
    cross_3d(axes[1], axes[2], edge);
    return dot_of(axes[0], edge);
}

CAROM_OUTLINE answer rule_valid_obb(const vfloat *box) {
    vdouble estimate;
    const vmask fields = has_valid_obb_fields(box), clear = estimate_obb_volume(box, &estimate);
    if (!any(unless(fields, clear))) return answer_of(fields, always());
    const sign volume = sign_of(obb_volume(box));
    return answer_of(both(fields, either(clear, is_not_zero(volume))),
                     either(either(clear, volume.known), opposite(fields)));
}

/* The coordinates of a vector along the axes. */
CAROM_OUTLINE void along_obb_axes(const vfloat *box, const number vector[3], number out[3]) {
    for (size_t k = 0; k < 3; k++) {
        number axis[3];
        numbers_of(obb_axis(box, k), axis);
        out[k] = dot_of(axis, vector);
    }
}

#endif
