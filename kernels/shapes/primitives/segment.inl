/* 2D segments against segments, spheres and boxes, and their bounds. The names r, s and q are those of
 * line_through.inl. */
#ifndef CAROM_SHAPES_SEGMENT_INL
#define CAROM_SHAPES_SEGMENT_INL

#include "../../exact/grid.inl"
#include "line_through.inl"
#include "sphere.inl"

CAROM_INLINE answer validate_segment(const vfloat *in, uint32_t axes) {
    (void)axes;
    return answer_of(are_finite(in, SEGMENT_FIELDS), always());
}

typedef struct segment_gap {
    vfloat gap;   /* negative if they cross */
    vfloat room;  /* |r x s| / 2 */
    vfloat bound; /* on the error of either */
} segment_gap;

/* Separating axes: with m the offset between the midpoints, the segments cross if |m x r| and |m x s| are both below
 * |r x s| / 2, and are apart if either is above it. m x r is q x r - (r x s) / 2, and likewise for s.
 * A cross product is off by at most 4u of the product of the lengths, so the gap by at most 7u (q^2 + r^2 + s^2). */
CAROM_INLINE segment_gap measure_segment_gap(const vfloat *in) {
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
    return (segment_gap){gap, absolute(room), error_bound(magnitude, 8)};
}

CAROM_INLINE answer filter_segments(const vfloat *in, uint32_t axes) {
    (void)axes;
    const segment_gap found = measure_segment_gap(in);
    return answer_of(has_sign(found.gap), less(found.bound, absolute(found.gap)));
}

/* Float is too coarse for the point, so only the misses end here. */
CAROM_INLINE answer filter_segments_point(const vfloat *in, uint32_t axes) {
    const answer relation = filter_segments(in, axes);
    return with_single_point(answer_of(never(), and_not(relation.certain, relation.hit)));
}

/* The intersection of the bounding boxes of two finite segments. */
typedef struct shared_box {
    vfloat min[2];
    vmask exists, is_flat[2];
} shared_box;

CAROM_INLINE shared_box shared_box_of(const vfloat *in) {
    shared_box box;
    box.exists = always();
    CAROM_UNROLL
    for (uint32_t k = 0; k < 2; k++) {
        const vfloat a0 = in[A_START + k], a1 = in[A_END + k], b0 = in[B_START + k], b1 = in[B_END + k];
        const vfloat max = minimum(maximum(a0, a1), maximum(b0, b1));
        box.min[k] = maximum(minimum(a0, a1), minimum(b0, b1));
        box.exists = both(box.exists, at_most(box.min[k], max));
        box.is_flat[k] = equal(box.min[k], max);
    }
    return box;
}

/* Segments meet if their bounding boxes do, and neither lies wholly on one side of the other. If all four ends are in
 * line, which includes segments that are points, the segments share a diagonal of their boxes' intersection. */
CAROM_OUTLINE answer predicate_segments(const vfloat *in) {
    const shared_box box = shared_box_of(in);
    const vmask possible = both(box.exists, are_finite(in, 2 * SEGMENT_FIELDS));
    if (!any(possible)) return answer_of(never(), always());

    const sign a0 = sign_of(side_of(in + A_START, in + B_START)), a1 = sign_of(side_of(in + A_END, in + B_START));
    const sign b0 = sign_of(side_of(in + B_START, in + A_START)), b1 = sign_of(side_of(in + B_END, in + A_START));
    answer meeting = answer_of(and_not(possible, either(on_one_side(a0, a1), on_one_side(b0, b1))), never());
    meeting.many = and_not(both(meeting.hit, both(is_zero(a0), is_zero(a1))), both(box.is_flat[X], box.is_flat[Y]));
    meeting.certain = either(not(meeting.hit), both(both(a0.known, a1.known), both(b0.known, b1.known)));
    return meeting;
}

/* The same, with the point at which they meet. */
CAROM_INLINE answer segments_meet_at(const vfloat *in) {
    answer meeting = predicate_segments(in);
    if (!any(meeting.hit)) return with_single_point(meeting);
    const shared_box box = shared_box_of(in);
    const number start_side = side_of(in + A_START, in + B_START), end_side = side_of(in + A_END, in + B_START);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 2; k++) {
        vfloat weighed;
        const vmask accurate = either(weigh_ends(in, k, &start_side, &end_side, &weighed), box.is_flat[k]);
        meeting.values[k] = choose(box.is_flat[k], plus_zero(box.min[k]), weighed);
        meeting.certain = and_not(meeting.certain, and_not(meeting.hit, either(accurate, meeting.many)));
    }
    return with_single_point(meeting);
}

/* predicate_segments, from offsets in float. It decides the ties of level geometry: ends on a segment, and segments in
 * line, on a grid or along an axis. The product of two sides neither overflows nor underflows. */
CAROM_OUTLINE answer estimate_segment_sides(const vfloat *in) {
    rounded_offset offsets[2][2]; /* from each end of a to each end of b */
    CAROM_KEEP_LOOP
    for (size_t k = 0; k < 4; k++)
        offsets[k / 2][k % 2] = rounded_offset_of(in + A_START + 2 * (k / 2), in + B_START + 2 * (k % 2));
    vdouble a_sides[2], b_sides[2];
    vmask certain = always();
    CAROM_KEEP_LOOP
    for (size_t end = 0; end < 2; end++) {
        vmask a_known, b_known;
        a_sides[end] = rounded_cross(&offsets[end][0], &offsets[end][1], &a_known);
        b_sides[end] = rounded_cross(&offsets[0][end], &offsets[1][end], &b_known);
        certain = both(certain, both(a_known, b_known));
    }
    const shared_box box = shared_box_of(in);
    const vdouble side_product = f64_maximum(f64_mul(a_sides[0], a_sides[1]), f64_mul(b_sides[0], b_sides[1]));
    const vmask hit = both(box.exists, f64_at_most(side_product, f64_splat(0)));
    const vmask off_line = is_nonzero(f64_add(f64_absolute(a_sides[0]), f64_absolute(a_sides[1])));
    return with_many(answer_of(hit, certain), and_not(hit, either(off_line, both(box.is_flat[X], box.is_flat[Y]))));
}

/* Whether the end of a that starts at in[end] is also an end of b. */
CAROM_INLINE vmask is_shared_end(const vfloat *in, size_t end) {
    return either(are_same_point(in + end, in + B_START), are_same_point(in + end, in + B_END));
}

/* The filter, and the commonest tie: segments that share an end, and are not parallel, meet only there. */
CAROM_ESTIMATE answer estimate_segments(const vfloat *in) {
    const segment_gap found = measure_segment_gap(in);
    const vmask joined =
        both(either(is_shared_end(in, A_START), is_shared_end(in, A_END)), less(found.bound, found.room));
    const vmask hit = either(joined, has_sign(found.gap)),
                clear = either(joined, less(found.bound, absolute(found.gap)));
    if (all(clear)) return answer_of(hit, clear);
    vfloat copy[2 * SEGMENT_FIELDS]; /* so that the common case keeps its inputs in registers */
    CAROM_UNROLL
    for (uint32_t k = 0; k < 2 * SEGMENT_FIELDS; k++)
        copy[k] = in[k];
    const answer sides = estimate_segment_sides(copy);
    return with_many(answer_of(either(both(hit, clear), and_not(sides.hit, clear)), either(clear, sides.certain)),
                     and_not(sides.many, clear));
}

/* A single shared point that is an end of both segments needs no arithmetic. The other stages give the same point,
 * since their error is below half an ulp before they round. */
CAROM_ESTIMATE answer estimate_segments_point(const vfloat *in) {
    answer meeting = estimate_segments(in);
    const vmask at_start = is_shared_end(in, A_START), at_end = is_shared_end(in, A_END);
    const vmask elsewhere = and_not(and_not(meeting.hit, meeting.many), either(at_start, at_end));
    CAROM_UNROLL
    for (uint32_t k = 0; k < 2; k++)
        meeting.values[k] = plus_zero(choose(at_start, in[A_START + k], in[A_END + k]));
    if (any(elsewhere)) {
        const crossing estimate = estimate_crossing(in);
        meeting = with_point(meeting, choose(elsewhere, estimate.point[X], meeting.values[X]),
                             choose(elsewhere, estimate.point[Y], meeting.values[Y]));
        meeting.certain = and_not(meeting.certain, and_not(elsewhere, estimate.accurate));
    }
    return with_single_point(meeting);
}

/* Which lanes the estimate decides differs between targets, so this takes the estimate's point where it can. */
CAROM_OUTLINE answer predicate_segments_point(const vfloat *in) {
    const answer meeting = segments_meet_at(in);
    const crossing estimate = estimate_crossing(in);
    const vmask usable = both(meeting.hit, estimate.accurate);
    return with_point(meeting, choose(usable, estimate.point[X], meeting.values[X]),
                      choose(usable, estimate.point[Y], meeting.values[Y]));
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

/* A segment along a coordinate axis is a box. For any other, with o the centre's offset, e the segment and w = o . e
 * clamped to [0, e . e], the sphere touches if (e . e) (o . o - r^2) <= w (2 o . e - w).
 *
 * With M = o . o + r^2 and in units of 2^-53 (e . e) M, the left side is off by at most 11, and the right by 8 for the
 * dot product, 8 for the clamp and 4 of its own. On a grid of 12 bits, both are exact. */
CAROM_ESTIMATE answer estimate_sphere_segment(const vfloat *in) {
    const vfloat *const start = in + SPHERE_FIELDS + SEGMENT_START, *const end = in + SPHERE_FIELDS + SEGMENT_END;
    const vmask valid = both(is_valid_sphere(in), are_finite(start, SEGMENT_FIELDS));
    const vmask is_box = either(equal(start[X], end[X]), equal(start[Y], end[Y]));
    answer of_box = answer_of(never(), never());
    if (any(is_box)) {
        const vfloat box[BOX_FIELDS] = {minimum(start[X], end[X]), minimum(start[Y], end[Y]), zero(),
                                        maximum(start[X], end[X]), maximum(start[Y], end[Y]), zero()};
        of_box = estimate_sphere_touches_box(in, box);
        of_box.certain = both(of_box.certain, is_box);
        if (all(of_box.certain)) return answer_of(both(of_box.hit, valid), always());
    }
    vdouble offset[3] = {f64_splat(0), f64_splat(0), widen(in[Z])}, along[2];
    f64_offset_over(start, in, 2, offset);
    f64_offset_over(start, end, 2, along);
    const vdouble length = f64_dot_over(along, along, 2), toward = f64_dot_over(offset, along, 2);
    const vdouble distance = f64_dot(offset, offset), reach = f64_mul(widen(in[RADIUS]), widen(in[RADIUS]));
    const vdouble w = f64_minimum(f64_maximum(toward, f64_splat(0)), length);
    const vdouble gap =
        f64_sub(f64_mul(length, f64_sub(distance, reach)), f64_mul(w, f64_sub(f64_add(toward, toward), w)));
    vfloat terms[6] = {in[Z], in[RADIUS]};
    const vmask exact = both(exact_offset(start, in, 2, terms + 2), exact_offset(start, end, 2, terms + 4));
    const vmask is_clear = f64_less(f64_scale(f64_mul(length, f64_add(distance, reach)), 0x1p-48), f64_absolute(gap));
    const vmask certain = either(is_clear, and_not(both(exact, fits_grid(terms, 6, 12)), is_box));
    const vmask hit = either(both(of_box.hit, of_box.certain), both(f64_at_most(gap, f64_splat(0)), certain));
    return answer_of(both(hit, valid), either(certain, of_box.certain));
}

/* The sign of (point - from) . (the segment's end - its start), where from is either end of the segment. This function
 * and the next two are not inlined, so that their big floats do not share a frame: a task that tests segments has
 * little stack. */
CAROM_OUTLINE sign place_along_segment(const vfloat point[2], const vfloat *segment, const vfloat from[2]) {
    number total = number_of(zero());
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 2; k++)
        total = plus(total, times(difference(point[k], from[k]),
                                  difference(segment[SEGMENT_END + k], segment[SEGMENT_START + k])));
    return sign_of(total);
}

CAROM_OUTLINE number side_of_center(const vfloat *sphere, const vfloat *segment) { return side_of(sphere, segment); }

/* Not negative if the sphere reaches the segment's line, whose side_of the centre is given. */
CAROM_OUTLINE sign reach_past_line(const vfloat *sphere, const vfloat *segment, const number *side) {
    const number reach = minus(product(sphere[RADIUS], sphere[RADIUS]), product(sphere[Z], sphere[Z]));
    number length = number_of(zero());
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 2; k++) {
        const number along = difference(segment[SEGMENT_END + k], segment[SEGMENT_START + k]);
        length = plus(length, times(along, along));
    }
    return sign_of(minor_of(&reach, &length, side, side));
}

/* A sphere touches a segment if it holds an end, or if its centre is between the ends and near enough to the line. */
CAROM_OUTLINE answer predicate_sphere_segment(const vfloat *in) {
    const vfloat *const segment = in + SPHERE_FIELDS, *const start = segment + SEGMENT_START,
                        *const end = segment + SEGMENT_END;
    const vmask valid = both(is_valid_sphere(in), are_finite(segment, SEGMENT_FIELDS));
    const sign past_start = place_along_segment(in, segment, start), past_end = place_along_segment(in, segment, end);
    const vmask between = both(past_start.positive, past_end.negative);

    const vfloat nearer_end[3] = {choose(past_start.positive, end[X], start[X]),
                                  choose(past_start.positive, end[Y], start[Y]), zero()};
    answer touch = are_within(in, nearer_end, in[RADIUS], zero(), and_not(valid, between));
    if (any(between)) {
        const number side = side_of_center(in, segment);
        const sign room = reach_past_line(in, segment, &side);
        touch.hit = either(touch.hit, and_not(both(valid, between), room.negative));
        touch.certain = and_not(touch.certain, and_not(between, room.known));
    }
    touch.certain = either(both(touch.certain, both(past_start.known, past_end.known)), not(valid));
    return touch;
}

/* Only the part of a box within the segment's bounds matters. The segment touches that part unless the two corners
 * that are furthest from its line lie on one side of it. */
CAROM_OUTLINE answer predicate_segment_box(const vfloat *in) {
    const vfloat *const start = in + SEGMENT_START, *const end = in + SEGMENT_END, *const box = in + SEGMENT_FIELDS;
    vmask possible = both(both(are_finite(in, SEGMENT_FIELDS), is_valid_box(box, 3)),
                          both(at_most(box[BOX_MIN + Z], zero()), at_most(zero(), box[BOX_MAX + Z])));
    vfloat min[2], max[2];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 2; k++) {
        min[k] = maximum(box[BOX_MIN + k], minimum(start[k], end[k]));
        max[k] = minimum(box[BOX_MAX + k], maximum(start[k], end[k]));
        possible = both(possible, at_most(min[k], max[k]));
    }
    const vmask rises = either(both(less(start[X], end[X]), less(start[Y], end[Y])),
                               both(less(end[X], start[X]), less(end[Y], start[Y])));
    const vfloat left[2] = {min[X], choose(rises, max[Y], min[Y])}, right[2] = {max[X], choose(rises, min[Y], max[Y])};
    const sign of_left = sign_of(side_of(left, in)), of_right = sign_of(side_of(right, in));
    return answer_of(and_not(possible, on_one_side(of_left, of_right)),
                     either(both(of_left.known, of_right.known), not(possible)));
}

CAROM_INLINE answer construct_segment_bounds(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat *const start = in + SEGMENT_START, *const end = in + SEGMENT_END;
    vfloat box[BOX_FIELDS] = {minimum(start[X], end[X]), minimum(start[Y], end[Y]), zero(),
                              maximum(start[X], end[X]), maximum(start[Y], end[Y]), zero()};
    return plus_zero_box_or_nan(are_finite(in, SEGMENT_FIELDS), box);
}

#endif
