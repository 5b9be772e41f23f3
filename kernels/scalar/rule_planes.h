/* The sides of planes. */
#ifndef CAROM_SCALAR_RULE_PLANES_H
#define CAROM_SCALAR_RULE_PLANES_H

#include "rule_spheres.h"

CAROM_INLINE vmask is_valid_plane(const vfloat *plane) {
    return unless(are_finite(plane, PLANE_FIELDS), is_zero_vector(plane));
}

CAROM_INLINE answer rule_valid_plane(const vfloat *in, uint32_t axes) {
    (void)axes;
    return answer_of(is_valid_plane(in), always());
}

/* How far a point is in front of a plane, times the length of the normal. */
CAROM_INLINE number height_above(const vfloat *plane, const vfloat point[3]) {
    return minus(dot_of_floats(plane, point), number_of(plane[PLANE_DISTANCE]));
}

CAROM_OUTLINE answer rule_point_side(const vfloat *in) {
    const vfloat *const plane = in + POINT_FIELDS;
    const vmask valid = both(are_finite(in, POINT_FIELDS), is_valid_plane(plane));
    const sign side = sign_of(height_above(plane, in));
    return with_many(answer_of(unless(valid, side.negative), either(side.known, opposite(valid))),
                     either(is_zero(side), opposite(valid)));
}

/* A sphere is behind a plane if its centre is, and by more than its radius. */
CAROM_OUTLINE answer rule_sphere_frustum(const vfloat *in) {
    const number radius_squared = product(in[RADIUS], in[RADIUS]);
    vmask passes = is_valid_sphere(in), known = always();
    CAROM_KEEP_LOOP
    for (size_t p = 0; p < FRUSTUM_PLANES; p++) {
        const vfloat *const plane = in + SPHERE_FIELDS + p * PLANE_FIELDS;
        const number height = height_above(plane, in);
        const sign side = sign_of(height);
        passes = both(passes, is_valid_plane(plane));
        if (all(side.positive)) continue;
        const number length = dot_of_floats(plane, plane);
        const sign reach = sign_of(minor_of(&radius_squared, &length, &height, &height));
        passes = unless(passes, both(side.negative, reach.negative));
        known = both(known, either(unless(side.known, side.negative), unless(reach.known, reach.negative)));
    }
    return answer_of(passes, either(known, opposite(passes)));
}

/* The coordinate of the corner of a box that is furthest in front of a plane. */
CAROM_INLINE vfloat front_corner(const vfloat *box, const vfloat *plane, uint32_t axis) {
    return choose(has_sign(plane[axis]), box[BOX_MIN + axis], box[BOX_MAX + axis]);
}

/* A box is behind a plane if its front corner is. An infinite coordinate of that puts it in front, or has no effect. */
CAROM_OUTLINE answer rule_box_frustum(const vfloat *in) {
    vmask passes = is_valid_box(in, 3), known = always();
    CAROM_KEEP_LOOP
    for (size_t p = 0; p < FRUSTUM_PLANES; p++) {
        const vfloat *const plane = in + BOX_FIELDS + p * PLANE_FIELDS;
        vfloat corner[3];
        for (uint32_t k = 0; k < 3; k++)
            corner[k] = choose(equal(plane[k], zero()), zero(), front_corner(in, plane, k));
        const vmask bounded = are_finite(corner, 3);
        const sign side = sign_of(height_above(plane, corner));
        passes = unless(both(passes, is_valid_plane(plane)), both(bounded, side.negative));
        known = unless(known, unless(bounded, side.known));
    }
    return answer_of(passes, either(known, opposite(passes)));
}

#endif
