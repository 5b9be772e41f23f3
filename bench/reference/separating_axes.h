/* The separation of segments, triangles and boxes that touch, by the axis along which they overlap least. For shapes
 * that are apart, the distance is only a lower bound: the widest gap along one of the axes. */
#ifndef BENCH_REFERENCE_SEPARATING_AXES_H
#define BENCH_REFERENCE_SEPARATING_AXES_H

#include "reference/capsules.h"

#include <float.h>

/* The best axis so far. Its score is gap * |gap| for an axis of length 1, which takes no square root to find. The
 * lowest four bits hold the axis's number, so that one maximum keeps both and no branch is mispredicted. */
typedef union plain_axis {
    float score;
    uint32_t bits;
} plain_axis;

static const plain_axis plain_no_axis = {-FLT_MAX};

static inline int plain_axis_number(plain_axis axis) { return (int)(axis.bits & 15); }

/* The small terms give an axis of no length a score too low to be chosen. */
static inline plain_axis plain_try_axis(plain_axis best, int number, float gap, float length_squared) {
    plain_axis tried = {(gap * fabsf(gap) - 1e-20F) / (length_squared + 1e-30F)};
    tried.bits = (tried.bits & ~15U) | (uint32_t)number;
    return (plain_axis){plain_max(tried.score, best.score)};
}

static inline plain_axis plain_try_three_axes(plain_axis best, int first, carom_vector gaps, carom_vector squares) {
    best = plain_try_axis(best, first, gaps.x, squares.x);
    best = plain_try_axis(best, first + 1, gaps.y, squares.y);
    return plain_try_axis(best, first + 2, gaps.z, squares.z);
}

static const carom_vector plain_unit_axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, plain_ones = {1, 1, 1};

/* The cross products of an edge with x, y and z. They count as a little shorter, so that a face wins a tie. */
static inline plain_axis plain_try_edge(plain_axis best, int first, carom_vector edge, carom_vector gaps) {
    const carom_vector s = vector_scale(vector_multiply(edge, edge), 0.9999F);
    return plain_try_three_axes(best, first, gaps, (carom_vector){s.y + s.z, s.z + s.x, s.x + s.y});
}

/* Between the ranges from low to high, and from -reach to reach. */
static inline carom_vector plain_gaps(carom_vector low, carom_vector high, carom_vector reach) {
    return vector_sub(vector_max(low, vector_scale(high, -1)), reach);
}

/* The unit vector along the axis, or against it if side is negative. */
static inline carom_vector plain_normal_along(carom_vector axis, float side) {
    return vector_scale(axis, copysignf(1 / sqrtf(vector_length_squared(axis)), side));
}

/* The point of the line through start at which another edge, through other, crosses it as seen along the normal. */
static inline carom_point plain_edge_crossing(carom_point start, carom_vector along, carom_point other,
                                              carom_vector other_along, carom_vector normal) {
    const carom_vector across = vector_cross(other_along, normal);
    return vector_add_scaled(start, along, vector_dot(vector_sub(other, start), across) / vector_dot(along, across));
}

/* a is the box of a half size around the origin. Axes 0 to 2 are its own, and 3 to 5 are those of b's faces. Each edge
 * of b then has three: its cross products with x, y and z. */
enum { PLAIN_FACES_OF_B = 3, PLAIN_EDGES = 6 };

static inline carom_vector plain_box_axis(int number, const carom_vector *faces, const carom_vector *edges) {
    if (number < PLAIN_FACES_OF_B) return plain_unit_axes[number];
    if (number < PLAIN_EDGES) return faces[number - PLAIN_FACES_OF_B];
    return vector_cross(edges[(number - PLAIN_EDGES) / 3], plain_unit_axes[number % 3]);
}

/* deepest is the corner of b that lies furthest against the normal. */
static inline carom_separation plain_box_separation(carom_vector half, int number, const carom_vector *edges,
                                                    carom_vector normal, carom_point deepest) {
    const carom_point corner = vector_copysign(half, normal);
    const float distance = vector_dot(normal, vector_sub(deepest, corner));
    if (number < PLAIN_FACES_OF_B)
        return (carom_separation){distance, normal,
                                  plain_clamp_to_box(vector_add_scaled(deepest, normal, -distance), half)};
    if (number < PLAIN_EDGES) return (carom_separation){distance, normal, corner};
    return (carom_separation){
        distance, normal,
        plain_edge_crossing(corner, plain_unit_axes[number % 3], deepest, edges[(number - PLAIN_EDGES) / 3], normal)};
}

static inline carom_separation plain_centered_segment_separation(carom_vector half, carom_point a, carom_point b) {
    const carom_vector along = vector_scale(vector_sub(b, a), 0.5F), middle = vector_add(a, along);
    plain_axis best = plain_try_three_axes(
        plain_no_axis, 0, vector_sub(vector_abs(middle), vector_add(half, vector_abs(along))), plain_ones);
    best = plain_try_edge(best, PLAIN_EDGES, along,
                          vector_sub(vector_abs(vector_cross(middle, along)), plain_reach_across(along, half)));
    const int number = plain_axis_number(best);
    const carom_vector axis = plain_box_axis(number, plain_unit_axes, &along);
    const carom_vector normal = plain_normal_along(axis, vector_dot(axis, middle));
    const float slope = vector_dot(normal, along);
    const carom_vector rising = vector_scale(along, copysignf(1, slope));
    carom_point deepest = vector_sub(middle, rising);
    if (slope == 0 && number < PLAIN_FACES_OF_B) { /* it lies along the face: take the point where it enters */
        const carom_vector excess = vector_abs(plain_excess(deepest, half));
        const carom_vector speed = vector_add(vector_abs(along), (carom_vector){1e-20F, 1e-20F, 1e-20F});
        const carom_vector times =
            vector_multiply(vector_sub(plain_ones, vector_abs(normal)),
                            (carom_vector){excess.x / speed.x, excess.y / speed.y, excess.z / speed.z});
        deepest = vector_add_scaled(deepest, rising, plain_min(plain_max(plain_max(times.x, times.y), times.z), 2));
    }
    return plain_box_separation(half, number, &along, normal, deepest);
}

/* The corner that lies lowest along a direction. */
static inline carom_point plain_lowest_corner(const carom_point *corners, int count, carom_vector direction) {
    int lowest = 0;
    float least = vector_dot(corners[0], direction);
    for (int k = 1; k < count; k++) {
        const float height = vector_dot(corners[k], direction);
        lowest = height < least ? k : lowest;
        least = plain_min(height, least);
    }
    return corners[lowest];
}

/* The sum of the least and the greatest height of the corners along a direction. */
static inline float plain_twice_middle(const carom_point *corners, int count, carom_vector direction) {
    const float p = vector_dot(corners[0], direction), q = vector_dot(corners[1], direction),
                r = vector_dot(corners[count - 1], direction);
    return plain_min(plain_min(p, q), r) + plain_max(plain_max(p, q), r);
}

static inline carom_separation plain_centered_triangle_separation(carom_vector half, carom_triangle t) {
    const carom_point corners[3] = {t.a, t.b, t.c};
    const carom_vector edges[3] = {vector_sub(t.b, t.a), vector_sub(t.c, t.b), vector_sub(t.a, t.c)};
    const carom_vector face = vector_cross(edges[0], edges[1]);
    const carom_vector low = vector_min(vector_min(t.a, t.b), t.c), high = vector_max(vector_max(t.a, t.b), t.c);
    plain_axis best = plain_try_three_axes(plain_no_axis, 0, plain_gaps(low, high, half), plain_ones);
    best = plain_try_axis(best, PLAIN_FACES_OF_B, fabsf(vector_dot(face, t.a)) - vector_dot(vector_abs(face), half),
                          vector_length_squared(face));
    for (int k = 0; k < 3; k++) {
        const carom_vector p = vector_cross(corners[k], edges[k]), q = vector_cross(corners[(k + 2) % 3], edges[k]);
        best = plain_try_edge(best, PLAIN_EDGES + 3 * k, edges[k],
                              plain_gaps(vector_min(p, q), vector_max(p, q), plain_reach_across(edges[k], half)));
    }
    const int number = plain_axis_number(best);
    const carom_vector faces[3] = {face}, axis = plain_box_axis(number, faces, edges);
    const carom_vector normal = plain_normal_along(axis, plain_twice_middle(corners, 3, axis));
    return plain_box_separation(half, number, edges, normal, plain_lowest_corner(corners, 3, normal));
}

/* The small term keeps parallel edges from giving a false axis. */
static inline carom_separation plain_centered_obb_separation(carom_vector half, carom_obb box) {
    const carom_vector padding = {1e-6F, 1e-6F, 1e-6F};
    const carom_vector size[3] = {vector_add(vector_abs(box.axes[0]), padding),
                                  vector_add(vector_abs(box.axes[1]), padding),
                                  vector_add(vector_abs(box.axes[2]), padding)};
    const float own[3] = {box.half_size.x, box.half_size.y, box.half_size.z};
    const carom_vector reach = vector_add(half, vector_from_axes(box.half_size, size));
    const carom_vector own_reach = {own[0] + vector_dot(size[0], half), own[1] + vector_dot(size[1], half),
                                    own[2] + vector_dot(size[2], half)};
    plain_axis best = plain_try_three_axes(plain_no_axis, 0, vector_sub(vector_abs(box.center), reach), plain_ones);
    best = plain_try_three_axes(best, PLAIN_FACES_OF_B,
                                vector_sub(vector_abs(vector_in_obb_axes(box.center, box)), own_reach), plain_ones);
    for (int k = 0; k < 3; k++) {
        const int next = (k + 1) % 3, last = (k + 2) % 3;
        const carom_vector across = vector_add_scaled(vector_scale(size[last], own[next]), size[next], own[last]);
        best = plain_try_edge(best, PLAIN_EDGES + 3 * k, box.axes[k],
                              vector_sub(vector_abs(vector_cross(box.center, box.axes[k])),
                                         vector_add(across, plain_reach_across(size[k], half))));
    }
    const int number = plain_axis_number(best);
    const carom_vector axis = plain_box_axis(number, box.axes, box.axes);
    const carom_vector normal = plain_normal_along(axis, vector_dot(axis, box.center));
    const carom_vector reached = vector_copysign(box.half_size, vector_in_obb_axes(normal, box));
    return plain_box_separation(half, number, box.axes, normal,
                                vector_sub(box.center, vector_from_axes(reached, box.axes)));
}

/* b has two corners or three. Axis 0 is a's normal, 1 is b's, and the others are cross products of their edges. */
static inline carom_separation plain_triangle_polygon_separation(carom_triangle t, const carom_point *b, int count) {
    const carom_point a[3] = {t.a, t.b, t.c};
    const carom_vector a_edges[3] = {vector_sub(t.b, t.a), vector_sub(t.c, t.b), vector_sub(t.a, t.c)};
    const carom_vector b_edges[3] = {vector_sub(b[1], b[0]), vector_sub(b[count - 1], b[1]),
                                     vector_sub(b[0], b[count - 1])};
    carom_vector axes[2 + 9] = {vector_cross(a_edges[0], a_edges[1]), vector_cross(b_edges[0], b_edges[1])};
    plain_axis best = plain_no_axis;
    for (int side = 0; side < count - 1; side++) {
        const carom_point *const corners = side ? a : b, on_face = side ? b[0] : a[0];
        const float p = vector_dot(axes[side], corners[0]), q = vector_dot(axes[side], corners[1]),
                    r = vector_dot(axes[side], corners[count - 1]), face = vector_dot(axes[side], on_face);
        const float gap = plain_max(plain_min(plain_min(p, q), r) - face, face - plain_max(plain_max(p, q), r));
        best = plain_try_axis(best, side, gap, vector_length_squared(axes[side]));
    }
    for (int j = 0; j < (count == 2 ? 1 : 3); j++)
        for (int i = 0; i < 3; i++) {
            const carom_vector axis = axes[2 + 3 * j + i] = vector_cross(a_edges[i], b_edges[j]);
            const float p = vector_dot(axis, a[i]), q = vector_dot(axis, a[(i + 2) % 3]);
            const float r = vector_dot(axis, b[j]), s = vector_dot(axis, b[(j + 2) % count]);
            const float gap = plain_max(plain_min(r, s) - plain_max(p, q), plain_min(p, q) - plain_max(r, s));
            best = plain_try_axis(best, 2 + 3 * j + i, gap, vector_length_squared(axis));
        }
    const int number = plain_axis_number(best);
    const carom_vector axis = axes[number];
    const carom_vector normal =
        plain_normal_along(axis, plain_twice_middle(b, count, axis) - plain_twice_middle(a, 3, axis));
    const carom_point on_a = plain_lowest_corner(a, 3, vector_scale(normal, -1)),
                      on_b = plain_lowest_corner(b, count, normal);
    const float distance = vector_dot(normal, vector_sub(on_b, on_a));
    if (number == 0) return (carom_separation){distance, normal, vector_add_scaled(on_b, normal, -distance)};
    if (number == 1) return (carom_separation){distance, normal, on_a};
    const int edges = number - 2;
    return (carom_separation){distance, normal,
                              plain_edge_crossing(on_a, a_edges[edges % 3], on_b, b_edges[edges / 3], normal)};
}

#endif
