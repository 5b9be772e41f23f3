/* Boxes of either kind against segments, triangles and oriented boxes, by the separating axis theorem.
 *
 * Each float filter takes the rounded coordinates in the box's frame as an exact shape of its own, which is within a
 * few roundings of the true one. The axes are that shape's, so they stay right for it when two edges are nearly
 * parallel. If it is separated from the box by more than those roundings, or is that deep in it along every axis,
 * then so is the true shape. */
#ifndef CAROM_SHAPES_FILTERS_BOX_FLAT_INL
#define CAROM_SHAPES_FILTERS_BOX_FLAT_INL

#include "../../primitives/triangle.h"
#include "box_frame.inl"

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

/* The middle and the half edge are off by at most 4.2u + 2u of the size together, a gap adds 5u, and
 * remove_scale 2u. */
CAROM_INLINE answer filter_segment_in_frame(const vfloat *segment, box_kind kind, const vfloat *box) {
    vfloat ends[CAPSULE_FIELDS], along[3], half[3], middle[3], gaps[3];
    capsule_of_segment(segment, ends);
    f32_offset(ends + CAPSULE_A, ends + CAPSULE_B, along);
    box_frame frame = make_box_frame(kind, box, ends + CAPSULE_A, f32_l1_norm(along, 2));
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++) {
        half[k] = snap(mul(frame.axes ? f32_dot_over(frame.axes + 3 * k, along, 2) : along[k], splat(0.5f)));
        middle[k] = add(frame.anchor[k], half[k]);
        gaps[k] = sub(sub(absolute(middle[k]), absolute(half[k])), frame.half_size[k]);
    }
    const vfloat bound = roundings_of(frame.size, 14);
    if (are_all_apart(largest_of(gaps), bound)) return all_miss();
    vfloat separation = thicken_in_2d(&frame, box, ends + CAPSULE_A, zero(), gaps);
    CAROM_UNROLL
    for (uint32_t k = kind == ALIGNED_BOX ? Z : X; k < 3; k++) /* in its own frame, the other two give z again */
        separation =
            with_axis(separation, sub(absolute(cross_along(middle, half, k)), box_reach_across(&frame, half, k)),
                      size_across(half, k));
    return miss_where(frame.invalid, filter_separation(separation, bound));
}

/* The corners are off by at most 4.2u + 3u of the size, an edge by u, a gap adds 6u, and remove_scale 2u. The normal's
 * own error is at most 4u of the product of two edges' sizes, which for a sliver is not small beside the normal: that
 * is the doubt.
 *
 * A sliver needs no normal. It hits if its longest edge does, and that edge's axes are among the others. The triangle
 * reaches beyond the edge by at most its width, which is under 2 |normal|_1 / |any edge|_1, plus 13u of the size for
 * the normal's error. */
CAROM_INLINE answer filter_triangle_in_frame(const vfloat *triangle, box_kind kind, const vfloat *box) {
    vfloat offsets[2][3], corners[3][3], edges[3][3], normal[3], gaps[3];
    f32_offset(triangle, triangle + TRIANGLE_B, offsets[0]);
    f32_offset(triangle, triangle + TRIANGLE_C, offsets[1]);
    box_frame frame = make_box_frame(kind, box, triangle, add(f32_l1_norm(offsets[0], 3), f32_l1_norm(offsets[1], 3)));
    turn_into_frame(&frame, offsets[0], corners[1]);
    turn_into_frame(&frame, offsets[1], corners[2]);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat a = corners[0][k] = snap(frame.anchor[k]);
        const vfloat b = corners[1][k] = snap(add(frame.anchor[k], corners[1][k]));
        const vfloat c = corners[2][k] = snap(add(frame.anchor[k], corners[2][k]));
        const vfloat outside = gap_from_zero(minimum(minimum(a, b), c), maximum(maximum(a, b), c));
        gaps[k] = sub(outside, frame.half_size[k]);
    }
    const vfloat bound = roundings_of(frame.size, 17);
    if (are_all_apart(largest_of(gaps), bound)) return all_miss();
    vfloat separation = thicken_in_2d(&frame, box, triangle, zero_if_both(offsets[0][Z], offsets[1][Z]), gaps);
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
    const vfloat first_size = f32_l1_norm(edges[0], 3), second_size = f32_l1_norm(edges[1], 3);
    const vfloat doubt = error_bound(mul(mul(first_size, second_size), frame.size), 5);
    const vfloat normal_size = f32_l1_norm(normal, 3), margin = add_product(doubt, bound, normal_size);
    const vmask misses = either(less(bound, separation), less(margin, gap));
    vmask hit = both(less(separation, negative(bound)), less(gap, negative(margin)));
    if (CAROM_RARELY(!all(either(hit, misses)))) {
        const vfloat longer = maximum(maximum(first_size, second_size), splat(FLT_MIN));
        hit = either(hit, less(separation, mul(add(divide(normal_size, longer), bound), splat(-2))));
    }
    return miss_where(frame.invalid, answer_of(hit, either(hit, misses)));
}

/* The directions of an oriented box's edges. Returns their error, as a share of the half sizes.
 *
 * Floats take the axes themselves, which are right within 1.25 (skew + 9u); the 9u is counted with the roundings.
 * Doubles are there to resolve less than the skew, and so take the columns of the inverse. Those carry under 24u. */
CAROM_INLINE vfloat find_edge_directions(const vfloat *box, vfloat out[3][3]) {
    const vfloat *const axes = box + OBB_AXES, skew = obb_skew(box);
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++) {
        if (IN_DOUBLES)
            f32_cross(axes + 3 * ((k + 1) % 3), axes + 3 * ((k + 2) % 3), out[k]);
        else
            f32_vector(axes + 3 * k, out[k]);
    }
    if (!IN_DOUBLES) return mul(skew, splat(1.25f));
    const vfloat factor = divide(splat(1), f32_dot(axes, out[0]));
    CAROM_UNROLL
    for (uint32_t k = 0; k < 9; k++)
        out[k / 3][k % 3] = mul(out[k / 3][k % 3], factor);
    return add(splat(24 * UNIT_ROUNDOFF), nan_unless_finite(skew));
}

/* The other box's centre and edges in the frame are off by 4.2u + 2u of the size, a gap adds 8u, and remove_scale 5u
 * for the two boxes. */
CAROM_INLINE answer filter_obb_in_frame(const vfloat *obb, box_kind kind, const vfloat *box) {
    const vfloat *const half_size = obb + OBB_HALF_SIZE, extent = f32_l1_norm(half_size, 3);
    box_frame frame = make_box_frame(kind, box, obb, extent);
    vfloat directions[3][3], edges[3][3], normals[3][3], gaps[3];
    const vfloat tilt = find_edge_directions(obb, directions);
    CAROM_UNROLL
    for (uint32_t j = 0; j < 3; j++) {
        turn_into_frame(&frame, directions[j], edges[j]);
        CAROM_UNROLL
        for (uint32_t k = 0; k < 3; k++)
            edges[j][k] = snap(edges[j][k]);
    }
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat slopes[3] = {absolute(edges[0][k]), absolute(edges[1][k]), absolute(edges[2][k])};
        gaps[k] = sub(absolute(frame.anchor[k]), f32_add_dot(frame.half_size[k], slopes, half_size, 3));
    }
    const vfloat bound = add_product(roundings_of(frame.size, 31), tilt, extent);
    if (are_all_apart(largest_of(gaps), bound)) return all_miss();
    const vfloat *const third_axis = obb + OBB_AXES + 6;
    const vfloat rise = zero_if_both(half_size[Z], zero_if_both(third_axis[X], third_axis[Y]));
    vfloat separation = thicken_in_2d(&frame, box, obb, rise, gaps);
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

#endif
