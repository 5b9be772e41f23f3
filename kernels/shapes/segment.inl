/* 2D segments against segments and spheres, and their bounds. The names r, s and q are those of line_through.inl. */
#ifndef CAROM_SHAPES_SEGMENT_INL
#define CAROM_SHAPES_SEGMENT_INL

#include "line_through.inl"
#include "sphere.inl"

CAROM_INLINE answer validate_segment(const vfloat *in, uint32_t axes) {
    (void)axes;
    return answer_of(are_finite(in, SEGMENT_FIELDS), always());
}

/* Separating axes: with m the offset between the midpoints, the segments cross if |m x r| and |m x s| are both below
 * |r x s| / 2, and are apart if either is above it. m x r is q x r - (r x s) / 2, and likewise for s.
 * A cross product is off by at most 4u of the product of the lengths, so the gap by at most 7u (q^2 + r^2 + s^2). */
CAROM_INLINE answer filter_segments(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat start[2] = {loaded_once(in[A_START + X]), loaded_once(in[A_START + Y])};
    vfloat r[2], s[2], q[2];
    f32_offset_over(start, in + A_END, 2, r);
    f32_offset_over(in + B_START, in + B_END, 2, s);
    f32_offset_over(start, in + B_START, 2, q);
    const vfloat half_s[2] = {mul(s[X], splat(0.5f)), mul(s[Y], splat(0.5f))};
    const vfloat room = f32_cross_2d(r, half_s);
    const vfloat beside_a = sub_product(add_product(negative(room), q[X], r[Y]), q[Y], r[X]);
    const vfloat beside_b = sub_product(add_product(negative(room), q[X], s[Y]), q[Y], s[X]);
    const vfloat gap = sub(maximum(absolute(beside_a), absolute(beside_b)), absolute(room));
    const vfloat magnitude = f32_add_dot(f32_add_dot(f32_dot_over(s, s, 2), r, r, 2), q, q, 2);
    return answer_of(has_sign(gap), is_clear_of_zero(gap, magnitude, 8));
}

/* Float is too coarse for the point, so only the misses end here. */
CAROM_INLINE answer filter_segments_point(const vfloat *in, uint32_t axes) {
    const answer relation = filter_segments(in, axes);
    return with_single_point(answer_of(never(), and_not(relation.certain, relation.hit)));
}

/* Segments meet if their bounding boxes do, and neither lies wholly on one side of the other. If all four ends are in
 * line, which includes segments that are points, the segments share a diagonal of their boxes' intersection. */
CAROM_OUTLINE answer segments_meet(const vfloat *in, bool wants_point) {
    vfloat shared_min[2];
    vmask possible = are_finite(in, 2 * SEGMENT_FIELDS), is_flat[2];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 2; k++) {
        const vfloat a0 = in[A_START + k], a1 = in[A_END + k], b0 = in[B_START + k], b1 = in[B_END + k];
        const vfloat shared_max = minimum(maximum(a0, a1), maximum(b0, b1));
        shared_min[k] = maximum(minimum(a0, a1), minimum(b0, b1));
        possible = both(possible, at_most(shared_min[k], shared_max));
        is_flat[k] = equal(shared_min[k], shared_max);
    }
    if (!any(possible)) return with_single_point(answer_of(never(), always()));

    const number start_side = side_of(in + A_START, in + B_START), end_side = side_of(in + A_END, in + B_START);
    const sign a0 = sign_of(start_side), a1 = sign_of(end_side);
    const sign b0 = sign_of(side_of(in + B_START, in + A_START)), b1 = sign_of(side_of(in + B_END, in + A_START));
    answer meeting = answer_of(and_not(possible, either(on_one_side(a0, a1), on_one_side(b0, b1))), never());
    meeting.many = and_not(both(meeting.hit, both(is_zero(a0), is_zero(a1))), both(is_flat[X], is_flat[Y]));
    meeting.certain = either(not(meeting.hit), both(both(a0.known, a1.known), both(b0.known, b1.known)));
    if (!wants_point) return meeting;

    CAROM_UNROLL
    for (uint32_t k = 0; k < 2; k++) {
        vfloat weighed;
        const vmask accurate = either(weigh_ends(in, k, &start_side, &end_side, &weighed), is_flat[k]);
        meeting.values[k] = choose(is_flat[k], plus_zero(shared_min[k]), weighed);
        meeting.certain = and_not(meeting.certain, and_not(meeting.hit, either(accurate, meeting.many)));
    }
    return with_single_point(meeting);
}

CAROM_OUTLINE answer predicate_segments(const vfloat *in) { return segments_meet(in, false); }

/* Every hit comes here for its point, so clear crossings take the estimate in plain doubles. Whether a lane takes it
 * does not depend on the other lanes. */
CAROM_OUTLINE answer predicate_segments_point(const vfloat *in) {
    const crossing estimate = estimate_crossing(in);
    const vmask clear = both(estimate.accurate, estimate.inside);
    answer meeting = answer_of(clear, never());
    if (!all(clear)) meeting = segments_meet(in, true);
    meeting.hit = either(meeting.hit, clear);
    meeting.certain = either(meeting.certain, clear);
    meeting.values[X] = choose(clear, estimate.point[X], meeting.values[X]);
    meeting.values[Y] = choose(clear, estimate.point[Y], meeting.values[Y]);
    return meeting;
}

/* Compares the radius with the distance to the segment's closest point. Adding FLT_MIN keeps the squared length from 0,
 * and moves the least squared distance by at most FLT_MIN. If a centre within reach makes the dot product overflow,
 * then so does the squared radius or eight times the squared length, and the lane is uncertain. */
CAROM_INLINE answer filter_sphere_segment(const vfloat *in, uint32_t axes) {
    const vfloat *const segment = in + SPHERE_FIELDS;
    vfloat center[3] = {zero(), zero(), in[Z]}, along[3] = {zero(), zero(), zero()};
    f32_offset_over(segment + SEGMENT_START, in, 2, center);
    f32_offset_over(segment + SEGMENT_START, segment + SEGMENT_END, 2, along);
    const vfloat length = f32_add_dot(splat(FLT_MIN), along, along, 2);
    const vfloat t = clamp(mul(f32_dot_over(center, along, 2), divide(splat(1), length)), zero(), splat(1));
    const closest_approach nearest = filter_closest_approach(center, along, t, mul(length, splat(8)), in[RADIUS], axes);
    return answer_of(has_sign(nearest.gap), is_clear_and_unsigned(nearest.gap, nearest.bound, in[RADIUS]));
}

/* A sphere touches a segment if it holds an end, or if its centre is between the ends and near enough to the line. */
CAROM_OUTLINE answer predicate_sphere_segment(const vfloat *in) {
    const vfloat *const segment = in + SPHERE_FIELDS;
    const vfloat start[3] = {segment[SEGMENT_START + X], segment[SEGMENT_START + Y], zero()};
    const vfloat end[3] = {segment[SEGMENT_END + X], segment[SEGMENT_END + Y], zero()};
    const vmask valid = both(is_valid_sphere(in), are_finite(segment, SEGMENT_FIELDS));
    number along[3], from_start[3], from_end[3];
    number_offset(start, end, along);
    number_offset(start, in, from_start);
    number_offset(end, in, from_end);
    const sign past_start = sign_of(number_dot(from_start, along)), past_end = sign_of(number_dot(from_end, along));
    const vmask between = both(past_start.positive, past_end.negative);

    const vfloat nearer_end[3] = {choose(past_start.positive, end[X], start[X]),
                                  choose(past_start.positive, end[Y], start[Y]), zero()};
    answer touch = are_within(in, nearer_end, in[RADIUS], zero(), and_not(valid, between));
    if (any(between)) {
        const number reach = minus(product(in[RADIUS], in[RADIUS]), product(in[Z], in[Z]));
        const number length = number_dot(along, along), side = number_cross_2d(along, from_start);
        const sign room = sign_of(minor_of(&reach, &length, &side, &side));
        touch.hit = either(touch.hit, and_not(both(valid, between), room.negative));
        touch.certain = and_not(touch.certain, and_not(between, room.known));
    }
    touch.certain = either(both(touch.certain, both(past_start.known, past_end.known)), not(valid));
    return touch;
}

CAROM_INLINE answer construct_segment_bounds(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat *const start = in + SEGMENT_START, *const end = in + SEGMENT_END;
    vfloat box[BOX_FIELDS] = {minimum(start[X], end[X]), minimum(start[Y], end[Y]), zero(),
                              maximum(start[X], end[X]), maximum(start[Y], end[Y]), zero()};
    return plus_zero_box_or_nan(are_finite(in, SEGMENT_FIELDS), box);
}

#endif
