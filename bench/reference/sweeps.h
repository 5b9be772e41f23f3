/* The time of impact of two moving shapes, from 0 to 1, or infinity. Each casts the relative move of a as a ray against
 * the Minkowski difference of the shapes. */
#ifndef BENCH_REFERENCE_SWEEPS_H
#define BENCH_REFERENCE_SWEEPS_H

#include "reference/rays.h"

static inline float plain_sphere_sweep(carom_sphere a, carom_vector a_move, carom_sphere b, carom_vector b_move) {
    const carom_point center = vector_sub(sphere_center(b), sphere_center(a));
    return plain_enter_sphere(center, a.radius + b.radius, vector_sub(a_move, b_move), 1);
}

static inline float plain_aabb_sweep(carom_aabb a, carom_vector a_move, carom_aabb b, carom_vector b_move, bool is_3d) {
    const carom_point min = vector_sub(vector_from(b.min), vector_from(a.max));
    const carom_point max = vector_sub(vector_from(b.max), vector_from(a.min));
    return plain_enter_box(min, max, vector_sub(a_move, b_move), 1, is_3d);
}

#endif
