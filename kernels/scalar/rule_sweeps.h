/* Two moving shapes, each followed by its move. Seen from the second, only the first one moves. */
#ifndef CAROM_SCALAR_RULE_SWEEPS_H
#define CAROM_SCALAR_RULE_SWEEPS_H

#include "first_time.h"
#include "rule_spheres.h"

CAROM_OUTLINE answer rule_spheres_sweep(const vfloat *in) {
    const vfloat *const a = in, *const b = in + MOVING_SPHERE_FIELDS;
    const vfloat *const a_move = a + SPHERE_FIELDS, *const b_move = b + SPHERE_FIELDS;
    const vmask valid = both(are_finite(in, 2 * MOVING_SPHERE_FIELDS), at_most(zero(), minimum(a[RADIUS], b[RADIUS])));
    vdouble center[3], velocity[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        center[k] = wide_difference(b[k], a[k]);
        velocity[k] = wide_difference(a_move[k], b_move[k]);
    }
    const vdouble reach = wide_add(widen(a[RADIUS]), widen(b[RADIUS]));
    const answer estimate = miss_unless(valid, estimate_sphere_time(center, velocity, reach, splat(1)));
    if (all(estimate.sure)) return estimate;

    const number radius = sum(a[RADIUS], b[RADIUS]);
    number offset[3], move[3];
    offset_of(a, b, 3, offset);
    offset_of(b_move, a_move, 3, move);
    approach path;
    approach_sphere(offset, move, &radius, &path);
    return or_else(estimate, sphere_time(&path, splat(1)));
}

CAROM_OUTLINE answer rule_boxes_sweep(const vfloat *in) {
    const vfloat *const a = in, *const b = in + MOVING_BOX_FIELDS;
    const vfloat *const a_move = a + BOX_FIELDS, *const b_move = b + BOX_FIELDS;
    const vmask valid =
        both(both(is_valid_box(a, 3), is_valid_box(b, 3)), both(are_finite(a_move, 3), are_finite(b_move, 3)));
    vdouble low[3], high[3], velocity[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        low[k] = wide_difference(b[BOX_MIN + k], a[BOX_MAX + k]);
        high[k] = wide_difference(b[BOX_MAX + k], a[BOX_MIN + k]);
        velocity[k] = wide_difference(a_move[k], b_move[k]);
    }
    const answer estimate = miss_unless(valid, estimate_box_time(low, high, velocity, 0x1p-49, splat(1)));
    if (all(estimate.sure)) return estimate;

    number move[3];
    offset_of(b_move, a_move, 3, move);
    span times;
    start_span(opposite(estimate.sure), splat(1), &times);
    clip_to_box(&times, a + BOX_MIN, a + BOX_MAX, move, b);
    return or_else(estimate, span_time(&times, splat(1)));
}

#endif
