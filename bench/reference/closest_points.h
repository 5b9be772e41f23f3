/* The point of a shape that is closest to another point. */
#ifndef BENCH_REFERENCE_CLOSEST_POINTS_H
#define BENCH_REFERENCE_CLOSEST_POINTS_H

#include "reference/vector.h"

/* By the Voronoi region of the triangle in which the point lies. */
static inline carom_point plain_triangle_closest_point(carom_triangle t, carom_point point) {
    const carom_vector ab = vector_sub(t.b, t.a), ac = vector_sub(t.c, t.a);
    const carom_vector from_a = vector_sub(point, t.a), from_b = vector_sub(point, t.b),
                       from_c = vector_sub(point, t.c);
    const float a_on_ab = vector_dot(ab, from_a), a_on_ac = vector_dot(ac, from_a);
    if (a_on_ab <= 0 && a_on_ac <= 0) return t.a;
    const float b_on_ab = vector_dot(ab, from_b), b_on_ac = vector_dot(ac, from_b);
    if (b_on_ab >= 0 && b_on_ac <= b_on_ab) return t.b;
    const float c_weight = a_on_ab * b_on_ac - b_on_ab * a_on_ac;
    if (c_weight <= 0 && a_on_ab >= 0 && b_on_ab <= 0)
        return vector_add(t.a, vector_scale(ab, a_on_ab / (a_on_ab - b_on_ab)));
    const float c_on_ab = vector_dot(ab, from_c), c_on_ac = vector_dot(ac, from_c);
    if (c_on_ac >= 0 && c_on_ab <= c_on_ac) return t.c;
    const float b_weight = c_on_ab * a_on_ac - a_on_ab * c_on_ac;
    if (b_weight <= 0 && a_on_ac >= 0 && c_on_ac <= 0)
        return vector_add(t.a, vector_scale(ac, a_on_ac / (a_on_ac - c_on_ac)));
    const float a_weight = b_on_ab * c_on_ac - c_on_ab * b_on_ac, past_b = b_on_ac - b_on_ab,
                before_c = c_on_ab - c_on_ac;
    if (a_weight <= 0 && past_b >= 0 && before_c >= 0)
        return vector_add(t.b, vector_scale(vector_sub(t.c, t.b), past_b / (past_b + before_c)));
    const float scale = 1 / (a_weight + b_weight + c_weight);
    return vector_add(t.a, vector_add(vector_scale(ab, b_weight * scale), vector_scale(ac, c_weight * scale)));
}

#endif
