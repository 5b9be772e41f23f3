/* The filters of capsules against spheres, segments and capsules.
 *
 * The closest points of two segments are found by clamping in turn, as in section 5.1.9 of Ericson, "Real-Time
 * Collision Detection". */
#ifndef CAROM_SHAPES_FILTERS_CAPSULES_INL
#define CAROM_SHAPES_FILTERS_CAPSULES_INL

#include "common.inl"

/* The shortest vector from the origin to the segment start + t * along. */
CAROM_INLINE void origin_to_segment(const vfloat start[3], const vfloat along[3], vfloat out[3]) {
    const vfloat length_squared = f32_add_dot(splat(FLT_MIN), along, along, 3);
    f32_step(start, clamp_to_unit(divide(negative(f32_dot(start, along)), length_squared)), along, out);
}

/* The s at which the line of s * first is nearest to that of start + t * second. Cross products cost more than dot
 * products, but lose half as many digits if the lines are nearly parallel, as those of near ties often are. */
CAROM_INLINE vfloat nearest_on_lines(const vfloat first[3], const vfloat start[3], const vfloat second[3]) {
    if (IN_DOUBLES) {
        vfloat normal[3], moment[3];
        f32_cross(first, second, normal);
        f32_cross(start, second, moment);
        return divide(f32_dot(moment, normal), f32_dot(normal, normal));
    }
    const vfloat second_squared = f32_dot(second, second), shared = f32_dot(first, second);
    return divide(sub_product(mul(f32_dot(start, first), second_squared), f32_dot(start, second), shared),
                  sub_product(mul(f32_dot(first, first), second_squared), shared, shared));
}

/* The shortest vector from the segment s * first to the segment start + t * second. Parallel lines give s = NaN, which
 * the clamp turns into 0. */
CAROM_INLINE void segment_to_segment(const vfloat first[3], const vfloat start[3], const vfloat second[3],
                                     vfloat out[3]) {
    const vfloat first_squared = f32_dot(first, first), second_squared = f32_dot(second, second);
    const vfloat shared = f32_dot(first, second), on_first = f32_dot(start, first), on_second = f32_dot(start, second);
    const vfloat on_lines = nearest_on_lines(first, start, second);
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

#endif
