/* A ray against a box, and two moving boxes, by the slab method of Kay and Kajiya, "Ray Tracing Complex Scenes" (1986).
 * Each problem comes down to a point t * velocity, which is inside while low <= t * velocity <= high on each axis. */
#ifndef CAROM_SHAPES_AABB_RAY_INL
#define CAROM_SHAPES_AABB_RAY_INL

#include "../primitives/aabb.inl"
#include "../primitives/ray.inl"

/* One axis of that problem. The point meets the face at `first` before the one at `last`. */
typedef struct slab {
    vdouble first, last, velocity;
} slab;

/* When the point passes the first face of a slab, or 0 if it starts past that face. */
CAROM_INLINE vdouble time_at_first_face(slab along) {
    return f64_maximum(f64_mul(along.first, f64_div(f64_splat(1), along.velocity)), f64_splat(0));
}

/* Says where the slabs that these inputs give are exact floats. It is asked only if there is a tie. */
typedef vmask exactness_test(const vfloat *in);

/* A flat box is entered and left at once, so this compares each axis's entry only with the other two's exits. */
CAROM_INLINE vmask enters_before_others_leave(const vdouble enters[3], const vdouble leaves[3], double tolerance) {
    vmask hit = always();
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vdouble others = f64_minimum(leaves[(k + 1) % 3], leaves[(k + 2) % 3]);
        hit = both(hit, f64_at_most(f64_scale(enters[k], 1 + tolerance), others));
    }
    return hit;
}

/* The time of entry in plain doubles, which is certain where the times of entering and leaving differ by more than the
 * tolerance. The caller makes that at least four times the relative error of a time, which comes from its two arguments
 * and two roundings.
 *
 * A time of 0 / 0 belongs to a point that rests on a face, and the NaN is dropped.
 *
 * If the slabs are exact floats, two times are quotients of floats, and are equal or differ by at least 2^-48 of
 * themselves. Their four roundings are far less than that, so every tie is decided. has_exact_slabs may be NULL. */
CAROM_INLINE answer estimate_box_time(const slab slabs[3], double tolerance, vfloat limit,
                                      exactness_test *has_exact_slabs, const vfloat *in) {
    vdouble enters[3], leaves[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        enters[k] = time_at_first_face(slabs[k]);
        leaves[k] = f64_minimum(f64_mul(slabs[k].last, f64_div(f64_splat(1), slabs[k].velocity)), widen(limit));
    }
    const vdouble enter = f64_maximum(f64_maximum(enters[X], enters[Y]), enters[Z]);
    const vdouble leave = f64_minimum(f64_minimum(leaves[X], leaves[Y]), leaves[Z]);
    const vdouble last = f64_minimum(leave, f64_splat(DBL_MAX));
    vmask misses = f64_less(last, f64_scale(enter, 1 - tolerance));
    vmask hit = f64_at_most(f64_scale(enter, 1 + tolerance), leave);
    if (CAROM_RARELY(!all(either(hit, misses)))) {
        const vmask exact = has_exact_slabs ? has_exact_slabs(in) : never();
        const double half_of_least_difference = 0x1p-49;
        const vmask is_late = f64_less(last, f64_scale(enter, 1 - half_of_least_difference));
        misses = either(misses, both(exact, is_late));
        /* An exact lane hits unless it is late. The misses are taken out below. */
        hit = all(exact) ? exact : either(exact, enters_before_others_leave(enters, leaves, tolerance));
    }
    return time_answer(and_not(hit, misses), either(hit, misses), enter, limit);
}

/* Keeps the times at which box a, moving, touches box b. Face 2k is b's low face on axis k, and 2k + 1 its high one. */
CAROM_OUTLINE void clip_to_box(time_interval *times, const vfloat a_min[3], const vfloat a_max[3],
                               const number velocity[3], const vfloat *b) {
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat b_min = b[BOX_MIN + k], b_max = b[BOX_MAX + k];
        clip_interval(times, difference(b_min, a_max[k]), velocity[k], both(is_finite(b_min), is_finite(a_max[k])),
                      2 * k);
        clip_interval(times, difference(a_min[k], b_max), negated(velocity[k]),
                      both(is_finite(a_min[k]), is_finite(b_max)), 2 * k + 1);
    }
}

/* The exact times at which a ray is in a box. */
CAROM_INLINE void ray_in_box(const vfloat *box, const vfloat *ray, vmask valid, time_interval *out) {
    number direction[3];
    number_vector(ray + RAY_DIRECTION, direction);
    start_interval(valid, ray[RAY_LIMIT], out);
    clip_to_box(out, ray + RAY_ORIGIN, ray + RAY_ORIGIN, direction, box);
}

/* The slab test in float. Each time is off by 3u of itself (a difference, a reciprocal and a product), or by 6u where 1
 * / direction is subnormal. An axis is left out, by giving it a scale of NaN, if 1 / direction would overflow, or if
 * the origin is so large that a difference could. */
CAROM_INLINE answer filter_box_ray(const vfloat *in, uint32_t axes) {
    const vfloat *const ray = in + BOX_FIELDS;
    vfloat enter = zero(), leave = ray[RAY_LIMIT];
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++) {
        const vfloat origin = ray[RAY_ORIGIN + k], direction = ray[RAY_DIRECTION + k];
        const vmask invertible = either(equal(direction, zero()), at_most(splat(FLT_MIN), absolute(direction)));
        const vmask usable = both(invertible, less(absolute(origin), splat(0x1p100f))), backward = has_sign(direction);
        const vfloat scale = add(divide(splat(1), direction), zero_or_nan(usable));
        enter = maximum(mul(sub(choose(backward, in[BOX_MAX + k], in[BOX_MIN + k]), origin), scale), enter);
        leave = minimum(mul(sub(choose(backward, in[BOX_MIN + k], in[BOX_MAX + k]), origin), scale), leave);
    }
    return certain_miss(less(add_product(splat(FLT_MIN), leave, splat(1 + 0x1p-20f)), enter));
}

CAROM_INLINE vmask is_valid_box_ray(const vfloat *in) {
    return both(is_valid_box(in, 3), is_valid_ray(in + BOX_FIELDS));
}

CAROM_INLINE void slabs_of_box_ray(const vfloat *in, slab slabs[3]) {
    const vfloat *const ray = in + BOX_FIELDS;
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat min = in[BOX_MIN + k], max = in[BOX_MAX + k], origin = ray[RAY_ORIGIN + k];
        const vmask backward = has_sign(ray[RAY_DIRECTION + k]);
        slabs[k] = (slab){f64_difference(choose(backward, max, min), origin),
                          f64_difference(choose(backward, min, max), origin), widen(ray[RAY_DIRECTION + k])};
    }
}

CAROM_INLINE vmask box_ray_has_exact_slabs(const vfloat *in) {
    const vfloat *const origin = in + BOX_FIELDS + RAY_ORIGIN;
    return both(is_exact_offset(origin, in + BOX_MIN), is_exact_offset(origin, in + BOX_MAX));
}

CAROM_ESTIMATE answer estimate_box_ray(const vfloat *in) {
    slab slabs[3];
    slabs_of_box_ray(in, slabs);
    return miss_unless(is_valid_box_ray(in),
                       estimate_box_time(slabs, 0x1p-49, in[BOX_FIELDS + RAY_LIMIT], box_ray_has_exact_slabs, in));
}

CAROM_OUTLINE answer solve_box_ray(const vfloat *in) {
    time_interval times;
    ray_in_box(in, in + BOX_FIELDS, is_valid_box_ray(in), &times);
    return entry_time(&times, in[BOX_FIELDS + RAY_LIMIT]);
}

CAROM_OUTLINE answer predicate_box_ray(const vfloat *in) {
    return estimate_or_solve(estimate_box_ray, solve_box_ray, in);
}

/* Two moving boxes miss if their relative move does not close the gap on some axis. Rounding keeps the order of two
 * differences, so there is no error to bound. */
CAROM_INLINE answer filter_boxes_sweep(const vfloat *in, uint32_t axes) {
    const vfloat *const a = in, *const b = in + MOVING_BOX_FIELDS;
    vmask misses = never();
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++) {
        const vfloat move = sub(a[BOX_FIELDS + k], b[BOX_FIELDS + k]);
        misses = either(misses, less(maximum(move, zero()), sub(b[BOX_MIN + k], a[BOX_MAX + k])));
        misses = either(misses, less(sub(b[BOX_MAX + k], a[BOX_MIN + k]), minimum(move, zero())));
    }
    return certain_miss(misses);
}

CAROM_INLINE vmask is_valid_moving_box(const vfloat *box) {
    return both(is_valid_box(box, 3), are_finite(box + BOX_FIELDS, 3));
}

CAROM_INLINE vmask boxes_sweep_has_exact_slabs(const vfloat *in) {
    const vfloat *const a = in, *const b = in + MOVING_BOX_FIELDS;
    return both(both(is_exact_offset(a + BOX_MAX, b + BOX_MIN), is_exact_offset(a + BOX_MIN, b + BOX_MAX)),
                is_exact_offset(b + BOX_FIELDS, a + BOX_FIELDS));
}

CAROM_ESTIMATE answer estimate_boxes_sweep(const vfloat *in) {
    const vfloat *const a = in, *const b = in + MOVING_BOX_FIELDS;
    slab slabs[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat a_min = a[BOX_MIN + k], a_max = a[BOX_MAX + k], b_min = b[BOX_MIN + k], b_max = b[BOX_MAX + k];
        const vmask backward = has_sign(sub(a[BOX_FIELDS + k], b[BOX_FIELDS + k]));
        slabs[k] = (slab){f64_difference(choose(backward, b_max, b_min), choose(backward, a_min, a_max)),
                          f64_difference(choose(backward, b_min, b_max), choose(backward, a_max, a_min)),
                          f64_difference(a[BOX_FIELDS + k], b[BOX_FIELDS + k])};
    }
    return miss_unless(both(is_valid_moving_box(a), is_valid_moving_box(b)),
                       estimate_box_time(slabs, 0x1p-49, splat(1), boxes_sweep_has_exact_slabs, in));
}

CAROM_OUTLINE answer solve_boxes_sweep(const vfloat *in) {
    const vfloat *const a = in, *const b = in + MOVING_BOX_FIELDS;
    number move[3];
    number_offset(b + BOX_FIELDS, a + BOX_FIELDS, move);
    time_interval times;
    start_interval(both(is_valid_moving_box(a), is_valid_moving_box(b)), splat(1), &times);
    clip_to_box(&times, a + BOX_MIN, a + BOX_MAX, move, b);
    return entry_time(&times, splat(1));
}

#endif
