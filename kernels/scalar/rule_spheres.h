/* Spheres against spheres and boxes. */
#ifndef CAROM_SCALAR_RULE_SPHERES_H
#define CAROM_SCALAR_RULE_SPHERES_H

#include "rule_aabbs.h"

CAROM_INLINE vmask is_valid_sphere(const vfloat *sphere) {
    return both(are_finite(sphere, SPHERE_FIELDS), at_most(zero(), sphere[RADIUS]));
}

CAROM_INLINE answer rule_valid_sphere(const vfloat *in, uint32_t axes) {
    (void)axes;
    return answer_of(is_valid_sphere(in), always());
}

/* |a - b| <= a_radius + b_radius, in the valid lanes. */
CAROM_OUTLINE answer are_within(const vfloat a[3], const vfloat b[3], vfloat a_radius, vfloat b_radius, vmask valid) {
    number spare = squared(sum(a_radius, b_radius));
    for (uint32_t k = 0; k < 3; k++)
        spare = minus(spare, squared(difference(a[k], b[k])));
    const sign room = sign_of(spare);
    return answer_of(unless(valid, room.negative), either(room.known, opposite(valid)));
}

CAROM_OUTLINE answer rule_spheres(const vfloat *in) {
    const vfloat *const a = in, *const b = in + SPHERE_FIELDS;
    return are_within(a, b, a[RADIUS], b[RADIUS], both(is_valid_sphere(a), is_valid_sphere(b)));
}

/* The point of a valid box that is nearest to a finite point. It is finite, and involves no rounding. */
CAROM_INLINE void nearest_in_box(const vfloat *box, const vfloat *point, uint32_t axes, vfloat nearest[3]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++)
        nearest[k] = clamp(point[k], box[BOX_MIN + k], box[BOX_MAX + k]);
}

CAROM_INLINE answer sphere_touches_box(const vfloat *sphere, const vfloat *box) {
    vfloat nearest[3];
    nearest_in_box(box, sphere, 3, nearest);
    const vmask valid = both(is_valid_sphere(sphere), is_valid_box(box, 3));
    return are_within(sphere, nearest, sphere[RADIUS], zero(), valid);
}

CAROM_OUTLINE answer rule_sphere_box(const vfloat *in) { return sphere_touches_box(in, in + SPHERE_FIELDS); }

CAROM_OUTLINE answer rule_box_sphere(const vfloat *in) { return sphere_touches_box(in + BOX_FIELDS, in); }

#endif
