/* Triangles against spheres and capsules.
 *
 * The point of a core that is nearest to a triangle lies over its face, or else the nearest point of the triangle is
 * on an edge. */
#ifndef CAROM_SHAPES_TRIANGLE_ROUND_INL
#define CAROM_SHAPES_TRIANGLE_ROUND_INL

#include "triangle_flat.inl"

/* Strictly inside all three edges. A triangle with no area has no inside. */
CAROM_OUTLINE truth is_over_face(const number point[3], const triangle_edges *triangle) {
    truth inside = truth_of(always());
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        number inward[3];
        number_cross(triangle->normal, triangle->edges[k].direction, inward);
        inside = truth_and(inside, side_of_plane(point, triangle->edges[k].ends[0], inward).above);
    }
    return inside;
}

/* The face comes first, since that is where shapes rest. */
CAROM_OUTLINE answer round_touches_triangle(const round_shape *round, const vfloat *corners) {
    const vmask valid = both(round->valid, are_finite(corners, TRIANGLE_FIELDS));
    const core *const own = &round->core;
    triangle_edges triangle;
    make_triangle_edges(corners, &triangle);
    const number reach_squared = product(round->radius, round->radius),
                 normal_squared = number_dot(triangle.normal, triangle.normal);
    truth hit = truth_of(never()), all_beyond = truth_of(always());
    order sides = any_order();
    CAROM_KEEP_LOOP
    for (uint32_t end = 0; end < own->end_count; end++) {
        const number height = distance_along(own->ends[end], triangle.edges[0].ends[0], triangle.normal);
        const truth beyond = compare_products(&height, &height, &reach_squared, &normal_squared).above;
        sides = common_order(sides, compare_with_zero(&height));
        all_beyond = truth_and(all_beyond, beyond);
        if (any(and_not(valid, either(beyond.yes, hit.yes))))
            hit = truth_or(hit, truth_and(truth_not(beyond), is_over_face(own->ends[end], &triangle)));
    }
    const vmask clear_of_plane = both(all_beyond.yes, all_on_one_side(sides).yes);
    vmask wanted = and_not(valid, either(clear_of_plane, hit.yes));
    if (own->end_count == 2 && any(wanted))
        hit = truth_or(hit, unknown_unless(wanted, segment_meets_triangle(own, &triangle, wanted)));
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        wanted = and_not(wanted, hit.yes);
        if (any(wanted))
            hit = truth_or(hit,
                           unknown_unless(wanted, core_reaches_core(own, &triangle.edges[k], &reach_squared, wanted)));
    }
    hit.no = either(hit.no, clear_of_plane);
    return answer_of_truth(valid, hit);
}

CAROM_OUTLINE answer predicate_sphere_triangle(const vfloat *in) { return test_sphere(round_touches_triangle, in); }
CAROM_OUTLINE answer predicate_capsule_triangle(const vfloat *in) { return test_capsule(round_touches_triangle, in); }
CAROM_OUTLINE answer predicate_path_triangle(const vfloat *in) {
    return test_path(round_touches_triangle, in, TRIANGLE_FIELDS);
}

#endif
