/* Capsules against spheres, segments and capsules, and their bounds.
 *
 * The closest points of two segments are found by clamping in turn, as in section 5.1.9 of Ericson, "Real-Time
 * Collision Detection". */
#ifndef CAROM_SHAPES_CAPSULE_INL
#define CAROM_SHAPES_CAPSULE_INL

#include "../pairs/resting.inl"

CAROM_INLINE answer validate_capsule(const vfloat *in, uint32_t axes) {
    (void)axes;
    return answer_of(is_valid_capsule(in), always());
}

CAROM_INLINE answer construct_capsule_bounds(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat radius = plus_zero(in[CAPSULE_RADIUS]);
    vfloat box[BOX_FIELDS];
    bound_core(in, box);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        box[BOX_MIN + k] = add_downward(box[BOX_MIN + k], sub(zero(), radius));
        box[BOX_MAX + k] = add_upward(box[BOX_MAX + k], radius);
    }
    return box_or_nan(is_valid_capsule(in), box);
}

/* The shortest vector from the origin to the segment start + t * along. */
CAROM_INLINE void origin_to_segment(const vfloat start[3], const vfloat along[3], vfloat out[3]) {
    const vfloat length_squared = f32_add_dot(splat(FLT_MIN), along, along, 3);
    f32_step(start, clamp_to_unit(divide(negative(f32_dot(start, along)), length_squared)), along, out);
}

/* The shortest vector from the segment s * first to the segment start + t * second. Parallel lines give s = NaN, which
 * the clamp turns into 0. */
CAROM_INLINE void segment_to_segment(const vfloat first[3], const vfloat start[3], const vfloat second[3],
                                     vfloat out[3]) {
    const vfloat first_squared = f32_dot(first, first), second_squared = f32_dot(second, second);
    const vfloat shared = f32_dot(first, second), on_first = f32_dot(start, first), on_second = f32_dot(start, second);
    const vfloat on_lines = divide(sub_product(mul(on_first, second_squared), on_second, shared),
                                   sub_product(mul(first_squared, second_squared), shared, shared));
    const vfloat t =
        clamp_to_unit(divide(add_product(negative(on_second), clamp_to_unit(on_lines), shared), second_squared));
    const vfloat s = clamp_to_unit(divide(add_product(on_first, t, shared), first_squared));
    f32_step(start, t, second, out);
    f32_step(out, negative(s), first, out);
}

/* The two offsets carry u each. The parameter of the closest point is off by at most 4u |start| / |along| + 5u, and the
 * step to that point, its squared length and the reach add 6u. So the distance is off by at most 12u of the size. */
CAROM_INLINE answer filter_sphere_capsule(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat *const capsule = in + SPHERE_FIELDS, reach = add(in[RADIUS], capsule[CAPSULE_RADIUS]);
    vfloat start[3], along[3], shortest[3];
    f32_offset(in, capsule + CAPSULE_A, start);
    f32_offset(capsule + CAPSULE_A, capsule + CAPSULE_B, along);
    origin_to_segment(start, along, shortest);
    const vfloat size = guarded_size(add(add(f32_l1_norm(start, 3), f32_l1_norm(along, 3)), absolute(reach)));
    return miss_where(less(minimum(in[RADIUS], capsule[CAPSULE_RADIUS]), zero()),
                      filter_distance(f32_dot(shortest, shortest), reach, roundings_of(size, 12)));
}

/* Whether the segment s * first is within reach of a capsule's core. The offsets carry u each. The witness adds 4u of
 * them in its two steps and the gap 5u in its dot products and sums, while the comparison adds 6u of the reach. So each
 * is off by at most 8u of the size. */
CAROM_INLINE answer filter_core_capsule(const vfloat origin[3], const vfloat first[3], vfloat radius,
                                        const vfloat *capsule) {
    const vfloat reach = add(radius, capsule[CAPSULE_RADIUS]);
    vfloat start[3], second[3], shortest[3];
    f32_offset(origin, capsule + CAPSULE_A, start);
    f32_offset(capsule + CAPSULE_A, capsule + CAPSULE_B, second);
    segment_to_segment(first, start, second, shortest);
    const vfloat gap = sub(f32_add_dot(minimum(f32_dot(shortest, second), zero()), shortest, start, 3),
                           maximum(f32_dot(shortest, first), zero()));
    const vfloat size = guarded_size(
        add(add(f32_l1_norm(first, 3), f32_l1_norm(second, 3)), add(f32_l1_norm(start, 3), absolute(reach))));
    return miss_where(less(minimum(radius, capsule[CAPSULE_RADIUS]), zero()),
                      filter_witness(f32_dot(shortest, shortest), shortest, gap, reach, roundings_of(size, 8)));
}

CAROM_INLINE answer filter_capsules(const vfloat *in, uint32_t axes) {
    (void)axes;
    vfloat along[3];
    f32_offset(in + CAPSULE_A, in + CAPSULE_B, along);
    return filter_core_capsule(in + CAPSULE_A, along, in[CAPSULE_RADIUS], in + CAPSULE_FIELDS);
}

CAROM_INLINE answer filter_segment_capsule(const vfloat *in, uint32_t axes) {
    (void)axes;
    vfloat segment[CAPSULE_FIELDS], along[3];
    capsule_of_segment(in, segment);
    f32_offset(segment + CAPSULE_A, segment + CAPSULE_B, along);
    return filter_core_capsule(segment + CAPSULE_A, along, zero(), in + SEGMENT_FIELDS);
}

CAROM_OUTLINE answer round_touches_capsule(const round_shape *round, const vfloat *fields) {
    round_shape capsule;
    round_of_capsule(fields, &capsule);
    const number reach = sum(round->radius, capsule.radius), reach_squared = squared(reach);
    const vmask valid = both(round->valid, capsule.valid);
    return answer_of_truth(valid, core_reaches_core(&round->core, &capsule.core, &reach_squared, valid));
}

CAROM_OUTLINE answer predicate_sphere_capsule(const vfloat *in) {
    return sphere_stands_on(&capsule_prism, in) ? all_hit() : test_sphere(round_touches_capsule, in);
}
CAROM_OUTLINE answer predicate_segment_capsule(const vfloat *in) {
    return segment_stands_on(&capsule_prism, in) ? all_hit() : test_segment(round_touches_capsule, in);
}
CAROM_OUTLINE answer predicate_capsules(const vfloat *in) {
    return capsule_stands_on(&capsule_prism, in) ? all_hit() : test_capsule(round_touches_capsule, in);
}
CAROM_OUTLINE answer predicate_path_capsule(const vfloat *in) {
    return test_path(round_touches_capsule, in, CAPSULE_FIELDS);
}

#endif
