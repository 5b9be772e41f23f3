/* Points in spheres, boxes and triangles. */
#ifndef CAROM_SCALAR_RULE_POINTS_H
#define CAROM_SCALAR_RULE_POINTS_H

#include "rule_obbs.h"
#include "rule_segments.h"

CAROM_INLINE answer rule_valid_point(const vfloat *in, uint32_t axes) {
    (void)axes;
    return answer_of(are_finite(in, POINT_FIELDS), always());
}

CAROM_INLINE answer rule_valid_triangle(const vfloat *in, uint32_t axes) {
    (void)axes;
    return answer_of(are_finite(in, TRIANGLE_FIELDS), always());
}

CAROM_OUTLINE answer rule_point_sphere(const vfloat *in) {
    const vfloat *const sphere = in + POINT_FIELDS;
    return are_within(in, sphere, zero(), sphere[RADIUS], both(are_finite(in, POINT_FIELDS), is_valid_sphere(sphere)));
}

CAROM_OUTLINE answer rule_point_obb(const vfloat *in) {
    const vfloat *const box = in + POINT_FIELDS;
    answer inside = rule_valid_obb(box);
    const vmask valid = both(inside.hit, are_finite(in, POINT_FIELDS));
    number offset[3], local[3];
    offset_of(box, in, 3, offset);
    along_obb_axes(box, offset, local);
    vmask known = always();
    inside.hit = valid;
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        const number half_size = number_of(box[OBB_HALF_SIZE + k]);
        const sign above = sign_of(minus(local[k], half_size)), below = sign_of(plus(local[k], half_size));
        inside.hit = unless(inside.hit, either(above.positive, below.negative));
        known = both(known, both(above.known, below.known));
    }
    inside.sure = both(inside.sure, either(known, opposite(inside.hit)));
    return inside;
}

/* A point is inside unless it is left of one edge and right of another. If the corners are in line, that leaves their
 * whole line, and the bounding box cuts the segment from it. */
CAROM_OUTLINE answer rule_point_triangle(const vfloat *in) {
    const vfloat *const corners = in + POINT_FIELDS;
    vmask possible = both(are_finite(in, POINT_FIELDS + TRIANGLE_2D_FIELDS), equal(in[Z], zero()));
    for (uint32_t k = 0; k < 2; k++) {
        const vfloat a = corners[k], b = corners[2 + k], c = corners[4 + k];
        possible = both(possible, at_most(minimum(minimum(a, b), c), in[k]));
        possible = both(possible, at_most(in[k], maximum(maximum(a, b), c)));
    }
    number offsets[3][2];
    for (size_t corner = 0; corner < 3; corner++)
        offset_of(in, corners + 2 * corner, 2, offsets[corner]);
    vmask left = never(), right = never(), known = always();
    CAROM_KEEP_LOOP
    for (size_t corner = 0; corner < 3; corner++) {
        const sign side = sign_of(cross_2d(offsets[corner], offsets[(corner + 1) % 3]));
        left = either(left, side.positive);
        right = either(right, side.negative);
        known = both(known, side.known);
    }
    const vmask inside = unless(possible, both(left, right));
    return answer_of(inside, either(known, opposite(inside)));
}

#endif
