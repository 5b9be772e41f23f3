/* Spheres against spheres and boxes. */
#ifndef CAROM_SCALAR_RULE_SPHERES_H
#define CAROM_SCALAR_RULE_SPHERES_H

#include "rule_aabbs.h"

CAROM_INLINE vmask is_valid_sphere(const vfloat *sphere) {
    return both(are_finite(sphere, SPHERE_FIELDS), at_most(zero(), sphere[RADIUS]));
}

CAROM_INLINE answer rule_valid_sphere(const vfloat *in, uint32_t axes) {
    (void)axes;
    return (answer){.hit = is_valid_sphere(in), .sure = always()};
}

/* |a - b| <= reach, in the valid lanes. */
CAROM_INLINE answer are_within(const vfloat *a, const vfloat *b, number reach, vmask valid, uint32_t axes) {
    number spare = squared(reach);
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++)
        spare = minus(spare, squared(difference(a[k], b[k])));
    const sign room = sign_of(spare);
    return (answer){.hit = unless(valid, room.negative), .sure = either(room.known, opposite(valid))};
}

CAROM_INLINE answer rule_spheres(const vfloat *in, uint32_t axes) {
    const vfloat *const a = in, *const b = in + SPHERE_FIELDS;
    return are_within(a, b, sum(a[RADIUS], b[RADIUS]), both(is_valid_sphere(a), is_valid_sphere(b)), axes);
}

/* The point of a valid box that is nearest to a finite point. It is finite, and involves no rounding. */
CAROM_INLINE void nearest_in_box(const vfloat *box, const vfloat *point, uint32_t axes, vfloat nearest[3]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++)
        nearest[k] = clamp(point[k], box[BOX_MIN + k], box[BOX_MAX + k]);
}

CAROM_INLINE answer sphere_touches_box(const vfloat *sphere, const vfloat *box, uint32_t axes) {
    vfloat nearest[3];
    nearest_in_box(box, sphere, axes, nearest);
    const vmask valid = both(is_valid_sphere(sphere), is_valid_box(box, axes));
    return are_within(sphere, nearest, number_of(sphere[RADIUS]), valid, axes);
}

CAROM_INLINE answer rule_sphere_box(const vfloat *in, uint32_t axes) {
    return sphere_touches_box(in, in + SPHERE_FIELDS, axes);
}

CAROM_INLINE answer rule_box_sphere(const vfloat *in, uint32_t axes) {
    return sphere_touches_box(in + BOX_FIELDS, in, axes);
}

#endif
