/* The filters of boxes of either kind against capsules, and of oriented boxes against spheres. */
#ifndef CAROM_SHAPES_FILTERS_BOX_ROUND_INL
#define CAROM_SHAPES_FILTERS_BOX_ROUND_INL

#include "box_frame.inl"

/* From the nearest point of the box to a point. */
CAROM_INLINE void excess_over_box(const box_frame *frame, const vfloat point[3], vfloat out[3]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        out[k] = sub(point[k], clamp(point[k], negative(frame->half_size[k]), frame->half_size[k]));
}

/* The centre is off by at most 7.3u of its distance from the box's centre, over its three coordinates, and the
 * excess and its length add 4u of that. The skew stretches the distance, which matters only where that is near the
 * radius. The skew is itself off by 9u, which adds 9u of the radius. The size is the sum of both lengths, so 12u of
 * it covers all, and 2u more cover remove_scale. */
CAROM_INLINE answer filter_sphere_obb(const vfloat *in, uint32_t axes) {
    (void)axes;
    const box_frame frame = make_box_frame(ORIENTED_BOX, in + SPHERE_FIELDS, in, absolute(in[RADIUS]));
    vfloat excess[3];
    excess_over_box(&frame, frame.anchor, excess);
    const vfloat bound = add_product(roundings_of(frame.size, 14), frame.skew, absolute(in[RADIUS]));
    return miss_where(either(frame.invalid, less(in[RADIUS], zero())),
                      filter_distance(f32_dot(excess, excess), in[RADIUS], bound));
}

/* The t at which anchor + t * along is nearest to the box.
 *
 * On each axis the line is inside the box's slab for an interval of time. Its squared distance is the sum, over the
 * axes, of along^2 times the squared distance of t from that interval. The least sum lies at the weighted mean of the
 * nearest ends of the intervals that t is outside of. Those include the first to end and the last to begin, and the
 * mean of these two shows whether the third counts too. */
CAROM_INLINE vfloat time_nearest_box(const box_frame *frame, const vfloat along[3]) {
    vfloat enters[3], leaves[3], weights[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat speed = maximum(absolute(along[k]), roundings_of(frame->size, 1)), scale = divide(splat(1), speed);
        const vfloat ahead = choose(has_sign(along[k]), frame->anchor[k], negative(frame->anchor[k]));
        enters[k] = mul(sub(ahead, frame->half_size[k]), scale);
        leaves[k] = mul(add(ahead, frame->half_size[k]), scale);
        weights[k] = mul(speed, speed);
    }
    const vfloat last_enter = maximum(maximum(enters[X], enters[Y]), enters[Z]);
    const vfloat first_leave = minimum(minimum(leaves[X], leaves[Y]), leaves[Z]);
    const vfloat enter_weight =
        choose(equal(enters[X], last_enter), weights[X], choose(equal(enters[Y], last_enter), weights[Y], weights[Z]));
    const vfloat leave_weight = choose(equal(leaves[X], first_leave), weights[X],
                                       choose(equal(leaves[Y], first_leave), weights[Y], weights[Z]));
    const vfloat mean =
        divide(add_product(mul(enter_weight, last_enter), leave_weight, first_leave), add(enter_weight, leave_weight));
    const vfloat t = clamp(mean, first_leave, last_enter);
    vfloat total = zero(), total_weight = zero();
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat weight = choose(either(at_most(t, enters[k]), at_most(leaves[k], t)), weights[k], zero());
        total = add_product(total, weight, clamp(t, enters[k], leaves[k]));
        total_weight = add(total_weight, weight);
    }
    return clamp_to_unit(divide(total, total_weight));
}

/* What a length along the excess is stretched by in the frame. With A the axes and G = A A^T, the true distance lies
 * between the gap over |A^T e| and |A^-1 e|. G^-1 is 2 - G to within 1.07 skew^2, so the one factor |A^T e| / |e| is
 * right for both to within skew^2. It carries under 8u. */
CAROM_INLINE vfloat stretch_along(const box_frame *frame, const vfloat excess[3]) {
    vfloat outward[3] = {zero(), zero(), zero()};
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++)
        f32_step(outward, excess[k], frame->axes + 3 * k, outward);
    const vfloat ratio = divide(f32_dot(outward, outward), f32_dot(excess, excess));
    return square_root(maximum(ratio, splat(0.9f))); /* with no excess, the core is in the box and any will do */
}

/* As for a sphere, with 2u more for the step along the core. The box reaches exactly to its nearest point along the
 * excess, so the gap is the excess squared, less what either end of the core comes nearer. That adds 6u.
 *
 * Doubles are there to resolve less than the skew, and so stretch the radius in place of allowing for it. */
CAROM_INLINE answer filter_capsule_in_frame(const vfloat *capsule, box_kind kind, const vfloat *box) {
    const vfloat radius = capsule[CAPSULE_RADIUS];
    vfloat offset[3], along[3], nearest[3], excess[3];
    f32_offset(capsule + CAPSULE_A, capsule + CAPSULE_B, offset);
    const box_frame frame =
        make_box_frame(kind, box, capsule + CAPSULE_A, add(f32_l1_norm(offset, 3), absolute(radius)));
    turn_into_frame(&frame, offset, along);
    const vfloat bound = add_product(roundings_of(frame.size, 22), frame.skew, absolute(radius));
    vfloat outside = splat(-INFINITY);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat start = frame.anchor[k], end = add(start, along[k]);
        outside = maximum(sub(span_gap_from_zero(start, end), frame.half_size[k]), outside);
    }
    if (are_all_apart(sub(outside, radius), bound)) return all_miss();
    const vfloat t = time_nearest_box(&frame, along);
    f32_step(frame.anchor, t, along, nearest);
    excess_over_box(&frame, nearest, excess);
    const vfloat distance_squared = f32_dot(excess, excess), slope = f32_dot(excess, along);
    const vfloat gap = add(sub_product(distance_squared, t, slope), minimum(slope, zero()));
    const bool stretches = IN_DOUBLES && kind == ORIENTED_BOX;
    const vfloat reach = stretches ? mul(radius, stretch_along(&frame, excess)) : radius;
    const vfloat error =
        stretches ? add_product(roundings_of(frame.size, 22), mul(frame.skew, frame.skew), absolute(radius)) : bound;
    return miss_where(either(frame.invalid, less(radius, zero())),
                      filter_witness(distance_squared, excess, gap, reach, error));
}

CAROM_INLINE answer filter_capsule_box(const vfloat *in, uint32_t axes) {
    (void)axes;
    return filter_capsule_in_frame(in, ALIGNED_BOX, in + CAPSULE_FIELDS);
}

CAROM_INLINE answer filter_capsule_obb(const vfloat *in, uint32_t axes) {
    (void)axes;
    return filter_capsule_in_frame(in, ORIENTED_BOX, in + CAPSULE_FIELDS);
}

#endif
