/* A ray against an oriented box. */
#ifndef CAROM_SHAPES_OBB_RAY_INL
#define CAROM_SHAPES_OBB_RAY_INL

#include "../primitives/obb.inl"
#include "aabb_ray.inl"

/* A separating-axis test, in the box's own coordinates: the ray's line misses the box if, seen along one of the three
 * axes, it passes the box's outline. With A the largest length of an axis, a coordinate of the centre is off by at most
 * 4u A |offset|, and one of the direction by 3u A |direction|. So each gap is off by at most 20u A^2 |direction|
 * (|offset| + the half sizes). `stretch` is at least A^2.
 *
 * tests/kernels/error_bounds_test.c has rays on which a tenth of this bound gives a wrong miss. */
CAROM_INLINE answer filter_obb_ray(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat *const ray = in + OBB_FIELDS, *const half_size = in + OBB_HALF_SIZE;
    vfloat offset[3], center[3], direction[3], across[3], gaps[3], stretch = splat(1);
    f32_offset(ray + RAY_ORIGIN, in, offset);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        center[k] = f32_dot(obb_axis(in, k), offset);
        direction[k] = f32_dot(obb_axis(in, k), ray + RAY_DIRECTION);
        stretch = add(stretch, f32_dot(obb_axis(in, k), obb_axis(in, k)));
    }
    f32_cross(center, direction, across);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t next = (k + 1) % 3, last = (k + 2) % 3;
        gaps[k] = sub_product(sub_product(absolute(across[k]), half_size[next], absolute(direction[last])),
                              half_size[last], absolute(direction[next]));
    }
    const vfloat gap = maximum(maximum(gaps[X], gaps[Y]), gaps[Z]);
    const vfloat speed = add(f32_l1_norm(ray + RAY_DIRECTION, 3), splat(UNDERFLOW_FLOOR));
    const vfloat size =
        add(add(f32_l1_norm(offset, 3), splat(UNDERFLOW_FLOOR)), add(add(half_size[X], half_size[Y]), half_size[Z]));
    return certain_miss(both(less(error_bound(mul(mul(stretch, speed), size), 24), gap), less(gap, splat(INFINITY))));
}

/* The exact times at which a ray is in an oriented box. The faces are numbered as in clip_to_box. */
CAROM_OUTLINE void ray_in_obb(const vfloat *box, const vfloat *ray, time_interval *out) {
    const answer valid = predicate_valid_obb(box);
    start_interval(both(valid.hit, is_valid_ray(ray)), ray[RAY_LIMIT], out);
    out->known = valid.certain;
    number offset[3], center[3];
    number_offset(ray + RAY_ORIGIN, box, offset);
    along_obb_axes(box, offset, center);
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        const number half_size = number_of(box[OBB_HALF_SIZE + k]);
        const number rate = dot_of_floats(obb_axis(box, k), ray + RAY_DIRECTION);
        clip_interval(out, minus(center[k], half_size), rate, always(), 2 * k);
        clip_interval(out, negated(plus(center[k], half_size)), negated(rate), always(), 2 * k + 1);
    }
}

/* Each dot product is off by at most 4 * 2^-53 of the sum of the sizes of its terms. Returns where little of that
 * cancels, so that the slabs' members are within 2^-31 of themselves. */
CAROM_INLINE vmask slabs_of_obb_ray(const vfloat *in, slab slabs[3]) {
    const vfloat *const box = in, *const ray = in + OBB_FIELDS;
    vdouble volume, offset[3], direction[3];
    vmask accurate = estimate_obb_volume(box, &volume);
    f64_offset(ray + RAY_ORIGIN, box, offset);
    f64_vector(ray + RAY_DIRECTION, direction);
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        vdouble axis[3];
        f64_vector(obb_axis(box, k), axis);
        const vdouble center = f64_dot(axis, offset), rate = f64_dot(axis, direction);
        const vfloat half_size = box[OBB_HALF_SIZE + k];
        const vdouble ahead = widen(choose(has_sign(narrow(rate)), negative(half_size), half_size));
        slabs[k] = (slab){f64_sub(center, ahead), f64_add(center, ahead), rate};
        const vdouble nearer = f64_minimum(f64_absolute(slabs[k].first), f64_absolute(slabs[k].last));
        accurate = both(accurate, both(cancels_little(nearer, f64_absolute_dot(axis, offset)),
                                       cancels_little(rate, f64_absolute_dot(axis, direction))));
    }
    return accurate;
}

/* With 12 bits in each factor, a dot product is a float. The floor keeps its products from underflow. */
CAROM_INLINE vmask obb_ray_has_exact_slabs(const vfloat *in) {
    const vfloat *const ray = in + OBB_FIELDS;
    vfloat offset[3];
    vmask exact = exact_offset(ray + RAY_ORIGIN, in, 3, offset);
    exact = both(exact, both(fits_grid(offset, 3, 12), fits_grid(ray + RAY_DIRECTION, 3, 12)));
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat *const axis = obb_axis(in, k), center = f32_dot(axis, offset), half_size = in[OBB_HALF_SIZE + k];
        const vmask is_large = less(splat(UNDERFLOW_FLOOR), mul(f32_l1_norm(axis, 3), f32_l1_norm(offset, 3)));
        exact = both(both(exact, both(fits_grid(axis, 3, 12), is_large)),
                     both(is_exact_difference(center, half_size), is_exact_difference(center, negative(half_size))));
    }
    return exact;
}

CAROM_ESTIMATE answer estimate_obb_ray(const vfloat *in) {
    const vfloat *const box = in, *const ray = in + OBB_FIELDS;
    slab slabs[3];
    const vmask accurate = slabs_of_obb_ray(in, slabs);
    answer time = estimate_box_time(slabs, 0x1p-28, ray[RAY_LIMIT], obb_ray_has_exact_slabs, in);
    time.certain = both(time.certain, accurate);
    return miss_unless(both(has_valid_obb_fields(box), is_valid_ray(ray)), time);
}

CAROM_OUTLINE answer solve_obb_ray(const vfloat *in) {
    time_interval times;
    ray_in_obb(in, in + OBB_FIELDS, &times);
    return entry_time(&times, in[OBB_FIELDS + RAY_LIMIT]);
}

#endif
