/* The filters of triangles against segments and triangles, which ../triangle_flat.inl explains. */
#ifndef CAROM_SHAPES_FILTERS_TRIANGLE_FLAT_INL
#define CAROM_SHAPES_FILTERS_TRIANGLE_FLAT_INL

#include "../../primitives/triangle.h"
#include "common.inl"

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

/* Whether every lane's triangle lies in the plane at that z. */
CAROM_INLINE bool all_lie_at(const vfloat *corners, vfloat z) {
    return CAROM_RARELY(all(equal(corners[Z], z))) && all(both(is_level_triangle(corners, Z), is_finite(z)));
}

CAROM_INLINE answer filter_triangles(const vfloat *in, uint32_t axes) {
    const vfloat *const b = in + TRIANGLE_FIELDS;
    const bool is_2d = axes == 2 || (all_lie_at(b, in[Z]) && all_lie_at(in, in[Z]));
    const answer filtered = is_2d ? filter_projections(in, 3, b, X, Y) : filter_edges(in, 3, b);
    if (all(filtered.certain)) return filtered;
    const vmask shared = both(share_a_corner(in, b), are_finite(in, 2 * TRIANGLE_FIELDS));
    return answer_of(either(filtered.hit, shared), either(filtered.certain, shared));
}

CAROM_INLINE answer filter_segment_triangle(const vfloat *in, uint32_t axes) {
    vfloat ends[CAPSULE_FIELDS];
    capsule_of_segment(in, ends);
    const bool is_2d = axes == 2 || all_lie_at(in + SEGMENT_FIELDS, zero());
    return is_2d ? filter_projections(ends, 2, in + SEGMENT_FIELDS, X, Y) : filter_edges(ends, 2, in + SEGMENT_FIELDS);
}

#endif
