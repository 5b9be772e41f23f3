/* Boxes of either kind against segments, triangles and oriented boxes, by the separating axis theorem.
 *
 * Each float filter takes the rounded coordinates in the box's frame as an exact shape of its own, which is within a
 * few roundings of the true one. The axes are that shape's, so they stay right for it when two edges are nearly
 * parallel. If it is separated from the box by more than those roundings, or is that deep in it along every axis,
 * then so is the true shape. */
#ifndef CAROM_SHAPES_BOX_FLAT_INL
#define CAROM_SHAPES_BOX_FLAT_INL

#include "../primitives/triangle.h"
#include "resting.inl"
#include "slabs.inl"

/* How far the box reaches along the cross product of coordinate axis k and an edge. */
CAROM_INLINE vfloat box_reach_across(const box_frame *frame, const vfloat edge[3], uint32_t k) {
    const uint32_t i = (k + 1) % 3, j = (k + 2) % 3;
    return add_product(mul(frame->half_size[i], absolute(edge[j])), frame->half_size[j], absolute(edge[i]));
}

CAROM_INLINE vfloat size_across(const vfloat edge[3], uint32_t k) {
    return add(absolute(edge[(k + 1) % 3]), absolute(edge[(k + 2) % 3]));
}

/* Coordinate k of a x b. */
CAROM_INLINE vfloat cross_along(const vfloat a[3], const vfloat b[3], uint32_t k) {
    return sub_product(mul(a[(k + 1) % 3], b[(k + 2) % 3]), a[(k + 2) % 3], b[(k + 1) % 3]);
}

/* The middle and the half edge are off by at most 4.2u + 2u of the size together, and a gap adds 5u. */
CAROM_INLINE answer filter_segment_in_frame(const vfloat *segment, box_kind kind, const vfloat *box) {
    vfloat ends[CAPSULE_FIELDS], along[3], half[3], middle[3];
    capsule_of_segment(segment, ends);
    f32_offset(ends + CAPSULE_A, ends + CAPSULE_B, along);
    const box_frame frame = make_box_frame(kind, box, ends + CAPSULE_A, f32_l1_norm(along, 2));
    turn_into_frame(&frame, along, half);
    vfloat separation = splat(-INFINITY);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        half[k] = snap(mul(half[k], splat(0.5f)));
        middle[k] = add(frame.anchor[k], half[k]);
        separation = maximum(sub(sub(absolute(middle[k]), absolute(half[k])), frame.half_size[k]), separation);
    }
    const vfloat bound = roundings_of(frame.size, 12);
    if (are_all_apart(separation, bound)) return all_miss();
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        separation =
            with_axis(separation, sub(absolute(cross_along(middle, half, k)), box_reach_across(&frame, half, k)),
                      size_across(half, k));
    return miss_where(frame.invalid, filter_separation(separation, bound));
}

/* The corners are off by at most 4.2u + 3u of the size, an edge by u, and a gap adds 6u. The normal's own error is at
 * most 4u of the product of two edges' sizes, which for a sliver is not small beside the normal: that is the doubt. */
CAROM_INLINE answer filter_triangle_in_frame(const vfloat *triangle, box_kind kind, const vfloat *box) {
    vfloat offsets[2][3], corners[3][3], edges[3][3], normal[3];
    f32_offset(triangle, triangle + TRIANGLE_B, offsets[0]);
    f32_offset(triangle, triangle + TRIANGLE_C, offsets[1]);
    const box_frame frame =
        make_box_frame(kind, box, triangle, add(f32_l1_norm(offsets[0], 3), f32_l1_norm(offsets[1], 3)));
    turn_into_frame(&frame, offsets[0], corners[1]);
    turn_into_frame(&frame, offsets[1], corners[2]);
    vfloat separation = splat(-INFINITY);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat a = corners[0][k] = snap(frame.anchor[k]);
        const vfloat b = corners[1][k] = snap(add(frame.anchor[k], corners[1][k]));
        const vfloat c = corners[2][k] = snap(add(frame.anchor[k], corners[2][k]));
        const vfloat outside = gap_from_zero(minimum(minimum(a, b), c), maximum(maximum(a, b), c));
        separation = maximum(sub(outside, frame.half_size[k]), separation);
    }
    const vfloat bound = roundings_of(frame.size, 15);
    if (are_all_apart(separation, bound)) return all_miss();
    CAROM_UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        f32_offset(corners[i], corners[(i + 1) % 3], edges[i]);
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            const vfloat edge = cross_along(corners[i], edges[i], k),
                         apex = cross_along(corners[(i + 2) % 3], edges[i], k);
            const vfloat outside = span_gap_from_zero(edge, apex);
            separation =
                with_axis(separation, sub(outside, box_reach_across(&frame, edges[i], k)), size_across(edges[i], k));
        }
    }
    f32_cross(edges[0], edges[1], normal);
    const vfloat normal_sizes[3] = {absolute(normal[X]), absolute(normal[Y]), absolute(normal[Z])};
    const vfloat gap = sub(absolute(f32_dot(normal, corners[0])), f32_dot(normal_sizes, frame.half_size));
    const vfloat doubt = error_bound(mul(mul(f32_l1_norm(edges[0], 3), f32_l1_norm(edges[1], 3)), frame.size), 5);
    const vfloat margin = add_product(doubt, bound, f32_l1_norm(normal, 3));
    const vmask hit = both(less(separation, negative(bound)), less(gap, negative(margin)));
    return miss_where(frame.invalid, answer_of(hit, either(hit, either(less(bound, separation), less(margin, gap)))));
}

/* The oriented box is taken as the one whose edges run along its axes, which is right within 1.25 (skew + 9u) of its
 * half sizes. Its centre and its axes in the frame add 4.2u + 2u of the size, and a gap 8u. */
CAROM_INLINE answer filter_obb_in_frame(const vfloat *obb, box_kind kind, const vfloat *box) {
    const vfloat *const half_size = obb + OBB_HALF_SIZE, extent = f32_l1_norm(half_size, 3);
    const box_frame frame = make_box_frame(kind, box, obb, extent);
    vfloat edges[3][3], normals[3][3], separation = splat(-INFINITY);
    CAROM_UNROLL
    for (uint32_t j = 0; j < 3; j++) {
        turn_into_frame(&frame, obb_axis(obb, j), edges[j]);
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++)
            edges[j][k] = snap(edges[j][k]);
    }
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat slopes[3] = {absolute(edges[0][k]), absolute(edges[1][k]), absolute(edges[2][k])};
        separation =
            maximum(sub(absolute(frame.anchor[k]), f32_add_dot(frame.half_size[k], slopes, half_size, 3)), separation);
    }
    const vfloat bound = add_product(roundings_of(frame.size, 26), obb_skew(obb), mul(extent, splat(1.25f)));
    if (are_all_apart(separation, bound)) return all_miss();
    CAROM_UNROLL
    for (uint32_t j = 0; j < 3; j++)
        f32_cross(edges[(j + 1) % 3], edges[(j + 2) % 3], normals[j]);
    const vfloat volume = absolute(f32_dot(edges[0], normals[0]));
    CAROM_UNROLL
    for (uint32_t j = 0; j < 3; j++) {
        const uint32_t next = (j + 1) % 3, last = (j + 2) % 3;
        const vfloat slopes[3] = {absolute(normals[j][X]), absolute(normals[j][Y]), absolute(normals[j][Z])};
        const vfloat face_reach = f32_add_dot(mul(half_size[j], volume), slopes, frame.half_size, 3);
        separation = with_axis(separation, sub(absolute(f32_dot(normals[j], frame.anchor)), face_reach),
                               f32_l1_norm(normals[j], 3));
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++) {
            vfloat reach =
                add_product(box_reach_across(&frame, edges[j], k), half_size[next], absolute(normals[last][k]));
            reach = add_product(reach, half_size[last], absolute(normals[next][k]));
            separation = with_axis(separation, sub(absolute(cross_along(frame.anchor, edges[j], k)), reach),
                                   size_across(edges[j], k));
        }
    }
    return miss_where(either(frame.invalid, has_negative_half_size(obb)), filter_separation(separation, bound));
}

CAROM_INLINE answer filter_segment_box(const vfloat *in, uint32_t axes) {
    (void)axes;
    return filter_segment_in_frame(in, ALIGNED_BOX, in + SEGMENT_FIELDS);
}

CAROM_INLINE answer filter_segment_obb(const vfloat *in, uint32_t axes) {
    (void)axes;
    return filter_segment_in_frame(in, ORIENTED_BOX, in + SEGMENT_FIELDS);
}

CAROM_INLINE answer filter_triangle_box(const vfloat *in, uint32_t axes) {
    (void)axes;
    return filter_triangle_in_frame(in, ALIGNED_BOX, in + TRIANGLE_FIELDS);
}

CAROM_INLINE answer filter_triangle_obb(const vfloat *in, uint32_t axes) {
    (void)axes;
    return filter_triangle_in_frame(in, ORIENTED_BOX, in + TRIANGLE_FIELDS);
}

CAROM_INLINE answer filter_obb_box(const vfloat *in, uint32_t axes) {
    (void)axes;
    return filter_obb_in_frame(in, ALIGNED_BOX, in + OBB_FIELDS);
}

CAROM_INLINE answer filter_obbs(const vfloat *in, uint32_t axes) {
    (void)axes;
    return filter_obb_in_frame(in, ORIENTED_BOX, in + OBB_FIELDS);
}

/* What the predicates need of a kind of box. */
typedef struct box_methods {
    void (*make_slabs)(const vfloat *box, slabs *out);
    const prism_methods *prism;
} box_methods;

static const box_methods aabb_methods = {slabs_of_aabb, &aabb_prism}, obb_methods = {slabs_of_obb, &obb_prism};

CAROM_OUTLINE answer corners_touch_box(const vfloat *corners, uint32_t count, const box_methods *kind,
                                       const vfloat *fields) {
    if (corners_stand_on(corners, count, kind->prism, fields)) return all_hit();
    slabs box;
    kind->make_slabs(fields, &box);
    local_hull hull;
    hull.count = count;
    CAROM_KEEP_LOOP
    for (size_t k = 0; k < count; k++) {
        number corner[3];
        number_vector(corners + 3 * k, corner);
        coordinates_in_box(&box, corner, hull.points[k]);
    }
    const vmask valid = are_finite(corners, 3 * count);
    return answer_for_box(valid, &box, hull_meets_box(&hull, &box, and_not(valid, box.valid.no)));
}

CAROM_OUTLINE answer predicate_segment_obb(const vfloat *in) {
    vfloat ends[CAPSULE_FIELDS];
    capsule_of_segment(in, ends);
    return corners_touch_box(ends, 2, &obb_methods, in + SEGMENT_FIELDS);
}

CAROM_OUTLINE answer predicate_triangle_box(const vfloat *in) {
    return corners_touch_box(in, 3, &aabb_methods, in + TRIANGLE_FIELDS);
}
CAROM_OUTLINE answer predicate_triangle_obb(const vfloat *in) {
    return corners_touch_box(in, 3, &obb_methods, in + TRIANGLE_FIELDS);
}

/* The six slabs of two boxes, from one origin. */
typedef struct six_slabs {
    number normals[6][3], bounds[2][6];
} six_slabs;

/* Four normals in space have weights w with sum w[i] normal[i] = 0: each is the signed determinant of the other three.
 * So the weighted sum of the coordinates of any point is 0, and the four slabs share no point just if the weighted sum
 * of their intervals leaves 0 out. */
CAROM_OUTLINE truth four_slabs_are_apart(const six_slabs *all, const uint32_t chosen[4]) {
    number least = number_of(zero()), most = least;
    vmask known = always();
    CAROM_KEEP_LOOP
    for (uint32_t half = 0; half < 4; half += 2) {
        number across[3];
        number_cross(all->normals[chosen[2 - half]], all->normals[chosen[3 - half]], across);
        CAROM_KEEP_LOOP
        for (uint32_t k = 0; k < 2; k++) {
            const uint32_t slab = chosen[half + k];
            const number volume = number_dot(all->normals[chosen[half + 1 - k]], across),
                         weight = k ? negated(volume) : volume;
            const truth flips = compare_with_zero(&weight).below;
            known = both(known, either(flips.yes, flips.no));
            least = plus(least, times(weight, choose_number(flips.yes, all->bounds[1][slab], all->bounds[0][slab])));
            most = plus(most, times(weight, choose_number(flips.yes, all->bounds[0][slab], all->bounds[1][slab])));
        }
    }
    return unknown_unless(known, truth_or(compare_with_zero(&least).above, compare_with_zero(&most).below));
}

CAROM_OUTLINE void join_slabs(const slabs *a, const slabs *b, six_slabs *out) {
    number a_origin[3], shift[3];
    number_vector(a->origin, a_origin);
    coordinates_in_box(b, a_origin, shift);
    for (uint32_t k = 0; k < 3; k++) {
        number_vector(a->axes[k], out->normals[k]);
        number_vector(b->axes[k], out->normals[3 + k]);
    }
    for (uint32_t side = 0; side < 2; side++) {
        memcpy(out->bounds[side], a->bounds[side], sizeof a->bounds[side]);
        subtract_numbers(b->bounds[side], shift, 3, out->bounds[side] + 3);
    }
}

/* By Helly's theorem, six slabs in space share no point just if some four of them share none. The fifteen ways to leave
 * out two are the familiar fifteen axes.
 *
 * Stacked boxes have an axis in common. Two such slabs are two intervals on one line, and comparing those replaces
 * every four that hold both. That saves time, and leaves no rounding in a tie. */
CAROM_OUTLINE answer obb_touches_box(const vfloat *in, const box_methods *kind) {
    if (obb_stands_on(in, kind->prism, in + OBB_FIELDS)) return all_hit();
    slabs a, b;
    slabs_of_obb(in, &a);
    kind->make_slabs(in + OBB_FIELDS, &b);
    six_slabs all;
    join_slabs(&a, &b, &all);
    truth apart = truth_not(truth_and(a.valid, b.valid));
    vmask same_axis[3][3];
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 9; k++) {
        const uint32_t i = k / 3, j = k % 3;
        same_axis[i][j] = are_equal_vectors(a.axes[i], b.axes[j]);
        if (!any(same_axis[i][j])) continue;
        const truth gap = truth_or(compare_numbers(&all.bounds[0][i], &all.bounds[1][3 + j]).above,
                                   compare_numbers(&all.bounds[1][i], &all.bounds[0][3 + j]).below);
        apart = truth_or(apart, truth_and(truth_of(same_axis[i][j]), gap));
    }
    static const uint32_t fours[15][4] = {{0, 1, 2, 3}, {0, 1, 2, 4}, {0, 1, 2, 5}, {0, 3, 4, 5}, {1, 3, 4, 5},
                                          {2, 3, 4, 5}, {0, 1, 3, 4}, {0, 1, 3, 5}, {0, 1, 4, 5}, {0, 2, 3, 4},
                                          {0, 2, 3, 5}, {0, 2, 4, 5}, {1, 2, 3, 4}, {1, 2, 3, 5}, {1, 2, 4, 5}};
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 15; k++) {
        const uint32_t *const four = fours[k];
        vmask needed = not(apart.yes);
        for (uint32_t i = 0; four[i] < 3; i++)
            for (uint32_t j = 3; four[j] >= 3; j--)
                needed = and_not(needed, same_axis[four[i]][four[j] - 3]);
        if (any(needed)) apart = truth_or(apart, truth_and(truth_of(needed), four_slabs_are_apart(&all, four)));
    }
    return answer_of_truth(always(), truth_not(apart));
}

CAROM_OUTLINE answer predicate_obb_box(const vfloat *in) { return obb_touches_box(in, &aabb_methods); }
CAROM_OUTLINE answer predicate_obbs(const vfloat *in) {
    return obb_stands_on(in + OBB_FIELDS, &obb_prism, in) ? all_hit() : obb_touches_box(in, &obb_methods);
}

#endif
