/* Triangles against segments and triangles.
 *
 * Two triangles touch just if an edge of one meets the other. An edge meets a triangle unless both its ends are on
 * one side of the triangle's plane, or its line passes left of one of the triangle's edges and right of another. If
 * all of them lie in one plane, those signs are all zero, and their projections along the coordinate axes decide. */
#ifndef CAROM_SHAPES_TRIANGLE_FLAT_INL
#define CAROM_SHAPES_TRIANGLE_FLAT_INL

#include "resting.inl"
#include "round.inl"

/* The range that some points cover on a line. */
typedef struct interval {
    vfloat low, high;
} interval;

CAROM_INLINE interval project_across(const vfloat (*points)[2], uint32_t count, const vfloat edge[2]) {
    interval range = {f32_cross_2d(edge, points[0]), f32_cross_2d(edge, points[0])};
    CAROM_UNROLL
    for (uint32_t k = 1; k < count; k++) {
        const vfloat side = f32_cross_2d(edge, points[k]);
        range = (interval){minimum(range.low, side), maximum(range.high, side)};
    }
    return range;
}

/* Two convex shapes in the plane of the coordinates i and j: a has a_count corners, 2 or 3, and b has 3. The axes are
 * the normals of the edges. A corner is off by at most 3u of the size, an axis by u and a projection by 2u. The gap is
 * the difference of two projections, and so is off by at most 14u. If both are points there is no axis, and the bound
 * is NaN. */
CAROM_INLINE answer filter_projections(const vfloat *a, uint32_t a_count, const vfloat *b, uint32_t i, uint32_t j) {
    vfloat points[6][2], size = zero();
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3 + a_count; k++) {
        const vfloat *const corner = k < 3 ? b + (size_t)3 * k : a + (size_t)3 * (k - 3);
        points[k][X] = sub(corner[i], b[i]);
        points[k][Y] = sub(corner[j], b[j]);
        size = add(size, f32_l1_norm(points[k], 2));
    }
    size = guarded_size(size);
    CAROM_UNROLL
    for (uint32_t k = 1; k < 3 + a_count; k++) {
        points[k][X] = snap(points[k][X]);
        points[k][Y] = snap(points[k][Y]);
    }
    const uint32_t edge_count = a_count == 3 ? 6 : 4;
    vfloat separation = splat(-INFINITY);
    CAROM_UNROLL
    for (uint32_t k = 0; k < edge_count; k++) {
        vfloat edge[2];
        f32_offset_over(points[k], points[k % 3 == 2 ? k - 2 : k + 1], 2, edge);
        const interval first = project_across((const vfloat(*)[2])points + 3, a_count, edge),
                       second = project_across((const vfloat(*)[2])points, 3, edge);
        separation = with_axis(separation, maximum(sub(first.low, second.high), sub(second.low, first.high)),
                               f32_l1_norm(edge, 2));
    }
    return filter_separation(separation, add(roundings_of(size, 14), nan_unless_finite(separation)));
}

/* From the heights of an edge's ends over a triangle, and its line's sides of the triangle's edges: positive if the
 * edge misses the triangle, and negative if it pierces it. */
CAROM_INLINE vfloat edge_clearance(vfloat start, vfloat end, vfloat side_0, vfloat side_1, vfloat side_2) {
    const vfloat off_plane = span_gap_from_zero(start, end);
    const vfloat least = minimum(minimum(side_0, side_1), side_2), most = maximum(maximum(side_0, side_1), side_2);
    return maximum(off_plane, minimum(most, negative(least)));
}

/* A triangle or, with a_count 2, a segment against the triangle b.
 *
 * Every height and side is a determinant of two edges and an offset, or a sum of up to four. Let E be the sum of the
 * squares of the edges that leave each first corner, and D the distance between those corners. A determinant carries 8
 * roundings of terms whose sizes add up to at most 1.16 times the product of its vectors' lengths. So the sums are off
 * by at most 48u E sqrt(D^2 + E). The magnitude is 8 times too large, so that it overflows first. */
CAROM_INLINE answer filter_edges(const vfloat *a, uint32_t a_count, const vfloat *b) {
    vfloat a_edges[2][3], b_edges[3][3], b_corners[3][3], a_normal[3], b_normal[3];
    f32_offset(a, a + TRIANGLE_B, a_edges[0]);
    f32_offset(a, a + (size_t)3 * (a_count - 1), a_edges[1]);
    CAROM_UNROLL
    for (size_t j = 0; j < 3; j++) {
        f32_offset(a, b + 3 * j, b_corners[j]);
        f32_offset(b + 3 * j, b + 3 * ((j + 1) % 3), b_edges[j]);
    }
    f32_cross(a_edges[0], a_edges[1], a_normal);
    f32_cross(b_edges[0], b_edges[2], b_normal);

    /* sides[i][j] is that of edge i of a and edge j of b. The three edges of a add up to zero. */
    vfloat a_heights[3], b_heights[3], sides[3][3];
    a_heights[0] = negative(f32_dot(b_normal, b_corners[0]));
    a_heights[1] = f32_add_dot(a_heights[0], b_normal, a_edges[0], 3);
    a_heights[2] = f32_add_dot(a_heights[0], b_normal, a_edges[1], 3);
    CAROM_UNROLL
    for (uint32_t j = 0; j < 3; j++)
        b_heights[j] = f32_dot(a_normal, b_corners[j]);
    CAROM_UNROLL
    for (uint32_t j = 0; j < 3; j++) {
        vfloat moment[3];
        f32_cross(b_corners[j], b_edges[j], moment);
        sides[0][j] = f32_dot(a_edges[0], moment);
        sides[2][j] = negative(f32_dot(a_edges[1], moment));
        sides[1][j] = sub(sub(sub(b_heights[(j + 1) % 3], b_heights[j]), sides[0][j]), sides[2][j]);
    }
    vfloat clearance = edge_clearance(a_heights[0], a_heights[1], sides[0][0], sides[0][1], sides[0][2]);
    const uint32_t further_edges = a_count == 3 ? 3 : 0;
    CAROM_UNROLL
    for (uint32_t k = 0; k < further_edges; k++) {
        const uint32_t next = (k + 1) % 3;
        clearance =
            minimum(clearance, edge_clearance(b_heights[k], b_heights[next], sides[0][k], sides[1][k], sides[2][k]));
        if (k > 0)
            clearance = minimum(clearance,
                                edge_clearance(a_heights[k], a_heights[next], sides[k][0], sides[k][1], sides[k][2]));
    }
    vfloat edges = f32_add_dot(f32_add_dot(splat(0x1p-60f), a_edges[0], a_edges[0], 3), a_edges[1], a_edges[1], 3);
    edges = f32_add_dot(f32_add_dot(edges, b_edges[0], b_edges[0], 3), b_edges[2], b_edges[2], 3);
    const vfloat magnitude = mul(mul(edges, splat(8)), square_root(f32_add_dot(edges, b_corners[0], b_corners[0], 3)));
    return filter_separation(clearance, error_bound(magnitude, 6));
}

/* Most triangles of a mesh whose boxes overlap share a corner, which is a hit with no arithmetic. */
CAROM_INLINE vmask share_a_corner(const vfloat *a, const vfloat *b) {
    vmask shared = never();
    CAROM_UNROLL
    for (size_t k = 0; k < 9; k++) {
        shared = either(shared, are_equal_vectors(a + 3 * (k / 3), b + 3 * (k % 3)));
    }
    return shared;
}

CAROM_INLINE answer filter_triangles(const vfloat *in, uint32_t axes) {
    const vfloat *const b = in + TRIANGLE_FIELDS;
    const answer filtered = axes == 2 ? filter_projections(in, 3, b, X, Y) : filter_edges(in, 3, b);
    if (all(filtered.certain)) return filtered;
    const vmask shared = both(share_a_corner(in, b), are_finite(in, 2 * TRIANGLE_FIELDS));
    return answer_of(either(filtered.hit, shared), either(filtered.certain, shared));
}

CAROM_INLINE answer filter_segment_triangle(const vfloat *in, uint32_t axes) {
    vfloat ends[CAPSULE_FIELDS];
    capsule_of_segment(in, ends);
    return axes == 2 ? filter_projections(ends, 2, in + SEGMENT_FIELDS, X, Y)
                     : filter_edges(ends, 2, in + SEGMENT_FIELDS);
}

/* The float filter for triangles in one plane, of which filter_edges is never certain. They miss if any of their
 * projections do. If one coordinate is the same for all corners, they are their own projections. */
CAROM_OUTLINE truth coplanar_triangles_touch(const vfloat *a, const vfloat *b) {
    truth touch = {never(), never()};
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        const answer projected = filter_projections(a, 3, b, (k + 1) % 3, (k + 2) % 3);
        vmask level = always();
        for (uint32_t corner = k; corner < TRIANGLE_FIELDS; corner += 3)
            level = both(level, both(equal(a[corner], a[k]), equal(b[corner], a[k])));
        touch.yes = either(touch.yes, both(level, both(projected.certain, projected.hit)));
        touch.no = either(touch.no, and_not(projected.certain, projected.hit));
    }
    return touch;
}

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
    if (corners_stand_on(in, 3, &triangle_prism, in + TRIANGLE_FIELDS) ||
        corners_stand_on(in + TRIANGLE_FIELDS, 3, &triangle_prism, in))
        return all_hit();
    const vmask valid = are_finite(in, 2 * TRIANGLE_FIELDS);
    const truth coplanar = coplanar_triangles_touch(in, in + TRIANGLE_FIELDS);
    const vmask wanted = and_not(valid, either(coplanar.yes, coplanar.no));
    if (!any(wanted)) return answer_of_truth(valid, coplanar);
    truth hit = edges_meet_triangle(in, in + TRIANGLE_FIELDS, wanted);
    if (any(and_not(wanted, hit.yes)))
        hit = truth_or(hit, edges_meet_triangle(in + TRIANGLE_FIELDS, in, and_not(wanted, hit.yes)));
    hit = unknown_unless(wanted, hit);
    return answer_of_truth(valid, (truth){either(hit.yes, coplanar.yes), either(hit.no, coplanar.no)});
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
