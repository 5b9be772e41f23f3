/* Triangles against segments and triangles.
 *
 * Two triangles touch just if an edge of one meets the other. An edge meets a triangle unless both its ends are on
 * one side of the triangle's plane, or its line passes left of one of the triangle's edges and right of another. If
 * all of them lie in one plane, those signs are all zero, and their projections along the coordinate axes decide. */
#ifndef CAROM_SHAPES_TRIANGLE_FLAT_INL
#define CAROM_SHAPES_TRIANGLE_FLAT_INL

#include "../primitives/triangle.h"
#include "round.inl"

/* Edge k runs from corner k to the next. */
typedef struct triangle_edges {
    core edges[3];
    number normal[3];
} triangle_edges;

CAROM_OUTLINE void make_triangle_edges(const vfloat *corners, triangle_edges *out) {
    CAROM_KEEP_LOOP
    for (size_t k = 0; k < 3; k++)
        make_core(corners + 3 * k, corners + 3 * ((k + 1) % 3), &out->edges[k]);
    direction_across(out->edges[0].direction, out->edges[1].direction, out->normal);
}

/* Whether both ends of a segment lie before all corners along an axis, or both after them. */
CAROM_OUTLINE truth axis_separates_segment(const number axis[3], const core *segment, const triangle_edges *triangle) {
    order all_pairs = any_order();
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 6; k++)
        all_pairs = common_order(all_pairs, side_of_plane(segment->ends[k / 3], triangle->edges[k % 3].ends[0], axis));
    return all_on_one_side(all_pairs);
}

/* The separating axes of the three projections: each coordinate axis, and its cross product with each edge. They also
 * serve a triangle that is a segment or a point. */
CAROM_OUTLINE truth projections_are_apart(const core *segment, const triangle_edges *triangle, vmask wanted) {
    truth apart = truth_of(never());
    for (uint32_t k = 0; k < 3 && any(and_not(wanted, apart.yes)); k++) {
        number unit[3], axis[3];
        for (uint32_t j = 0; j < 3; j++)
            unit[j] = number_of(splat(j == k ? 1.0f : 0.0f));
        apart = truth_or(apart, axis_separates_segment(unit, segment, triangle));
        CAROM_KEEP_LOOP
        for (uint32_t edge = 0; edge < 4; edge++) {
            direction_across(unit, edge < 3 ? triangle->edges[edge].direction : segment->direction, axis);
            apart = truth_or(apart, axis_separates_segment(axis, segment, triangle));
        }
    }
    return apart;
}

CAROM_OUTLINE truth segment_meets_triangle(const core *segment, const triangle_edges *triangle, vmask wanted) {
    const number *const corner = triangle->edges[0].ends[0];
    const order start = side_of_plane(segment->ends[0], corner, triangle->normal),
                end = side_of_plane(segment->ends[1], corner, triangle->normal);
    truth apart = same_sign(start, end);
    if (!any(and_not(wanted, apart.yes))) return truth_not(apart);

    truth left = truth_of(never()), right = left;
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        number across[3];
        number_cross(segment->direction, triangle->edges[k].direction, across);
        const order side = side_of_plane(segment->ends[0], triangle->edges[k].ends[0], across);
        left = truth_or(left, side.above);
        right = truth_or(right, side.below);
    }
    apart = truth_or(apart, truth_and(left, right));
    const vmask may_be_coplanar = and_not(wanted, either(apart.yes, truth_and(is_tie(start), is_tie(end)).no));
    if (!any(may_be_coplanar)) return truth_not(apart);
    return truth_not(truth_or(
        apart, truth_and(truth_of(may_be_coplanar), projections_are_apart(segment, triangle, may_be_coplanar))));
}

/* Whether an edge of one triangle meets the other. */
CAROM_OUTLINE truth edges_meet_triangle(const vfloat *corners, const vfloat *other_corners, vmask wanted) {
    triangle_edges other;
    make_triangle_edges(other_corners, &other);
    truth hit = truth_of(never());
    for (size_t k = 0; k < 3 && any(and_not(wanted, hit.yes)); k++) {
        core edge;
        make_core(corners + 3 * k, corners + 3 * ((k + 1) % 3), &edge);
        hit = truth_or(hit, segment_meets_triangle(&edge, &other, and_not(wanted, hit.yes)));
    }
    return hit;
}

CAROM_OUTLINE answer predicate_triangles(const vfloat *in) {
    const vmask valid = are_finite(in, 2 * TRIANGLE_FIELDS);
    truth hit = edges_meet_triangle(in, in + TRIANGLE_FIELDS, valid);
    const vmask wanted = and_not(valid, hit.yes);
    if (any(wanted)) hit = truth_or(hit, edges_meet_triangle(in + TRIANGLE_FIELDS, in, wanted));
    return answer_of_truth(valid, hit);
}

/* A segment is a triangle with two equal corners. */
CAROM_OUTLINE answer predicate_segment_triangle(const vfloat *in) {
    vfloat triangles[2 * TRIANGLE_FIELDS];
    capsule_of_segment(in, triangles);
    memcpy(triangles + TRIANGLE_C, triangles + TRIANGLE_B, sizeof(vfloat[3]));
    memcpy(triangles + TRIANGLE_FIELDS, in + SEGMENT_FIELDS, sizeof(vfloat[TRIANGLE_FIELDS]));
    return predicate_triangles(triangles);
}

#endif
