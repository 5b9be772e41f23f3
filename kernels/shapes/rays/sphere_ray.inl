/* A ray against a sphere, and two moving spheres. Both come down to a point t v, and a sphere of radius r around m.
 *
 * The point is inside while a t^2 - 2 b t + c <= 0, where a = v . v, b = m . v and c = m . m - r^2. It enters at
 * t = c / (b + sqrt(b^2 - a c)), a form in which nothing cancels. */
#ifndef CAROM_SHAPES_SPHERE_RAY_INL
#define CAROM_SHAPES_SPHERE_RAY_INL

#include "../primitives/ray.inl"
#include "../primitives/sphere.inl"

/* m, v and r as floats. The finder returns where none of them was rounded. */
enum { CENTER_TERMS = 0, VELOCITY_TERMS = 3, RADIUS_TERM = 6, SPHERE_TERMS = 7 };
typedef vmask sphere_terms_finder(const vfloat *in, vfloat terms[SPHERE_TERMS]);

/* Decides a point that grazes the sphere, starts on it, or ends a sweep on it. On a grid of 12 bits the coefficients
 * and the value at t = 1 are exact in floats, unless they underflow or overflow, and the discriminant is in doubles.
 * So the caller's time of entry is accurate there too. `arrives` says where that time is clearly before the limit, and
 * `leaves` where it is clearly after it or the point moves away. */
CAROM_INLINE answer decide_sphere_tie(const vfloat terms[SPHERE_TERMS], vfloat limit, vmask arrives, vmask leaves) {
    const vfloat *const m = terms + CENTER_TERMS, *const v = terms + VELOCITY_TERMS, r = terms[RADIUS_TERM];
    const vfloat a = f32_dot(v, v), b = f32_dot(m, v), c = sub_product(f32_dot(m, m), r, r), ahead = sub(b, a);
    const vmask passes_by = f64_less(f64_mul(widen(b), widen(b)), f64_mul(widen(a), widen(c)));
    const vmask is_whole_move = equal(limit, splat(1));
    const vmask falls_short = both(is_whole_move, both(less(zero(), ahead), less(ahead, sub(c, b))));
    const vmask misses = either(either(at_most(b, zero()), passes_by), either(falls_short, leaves));
    const vmask hit = either(at_most(c, zero()), and_not(either(arrives, is_whole_move), misses));
    const vfloat size = f32_l1_norm(terms, SPHERE_TERMS);
    const vmask on_grid =
        both(fits_grid(terms, SPHERE_TERMS, 12), both(less(splat(0x1p-50f), size), less(size, splat(0x1p60f))));
    return answer_of(hit, both(on_grid, either(hit, misses)));
}

/* The time of entry in plain doubles. Each argument carries one rounding. With M = m . m + r^2, c is then off by at
 * most 2^-50 M, and the discriminant by 2^-48 a M. A lane is accurate where neither error moves t by more than 2^-28 of
 * itself. */
CAROM_INLINE answer estimate_sphere_time(const vdouble center[3], const vdouble velocity[3], vdouble radius,
                                         vfloat limit, sphere_terms_finder *find_terms, const vfloat *in) {
    const vdouble distance = f64_dot(center, center), reach = f64_mul(radius, radius);
    const vdouble a = f64_dot(velocity, velocity), b = f64_dot(center, velocity), c = f64_sub(distance, reach);
    const vdouble size = f64_add(distance, reach), scale = f64_mul(a, size);
    const vdouble discriminant = f64_sub(f64_mul(b, b), f64_mul(a, c));
    const vmask outside = f64_less(f64_scale(size, 0x1p-21), c), inside = f64_less(c, f64_scale(size, -0x1p-49));
    const vmask passes_by = f64_less(discriminant, f64_scale(scale, -0x1p-47));
    if (LANES == 1 && all(passes_by)) return time_answer(never(), always(), c, limit);

    const vdouble root = f64_square_root(f64_absolute(discriminant)), speed = f64_add(f64_absolute(b), root);
    const vmask accurate = and_not(both(outside, f64_less(f64_scale(scale, 0x1p-19), f64_mul(root, speed))), passes_by);
    const vdouble t = f64_div(c, speed);
    const vmask leaves = either(f64_less(b, f64_splat(0)), f64_less(widen(limit), f64_scale(t, 1 - 0x1p-26)));
    const vmask arrives = and_not(f64_less(f64_scale(t, 1 + 0x1p-26), widen(limit)), leaves);
    vmask hit = either(inside, both(accurate, arrives));
    vmask certain = either(either(hit, passes_by), both(accurate, leaves));
    if (CAROM_RARELY(!all(certain))) {
        vfloat terms[SPHERE_TERMS];
        const vmask is_exact = find_terms(in, terms);
        const answer tie = decide_sphere_tie(terms, limit, arrives, leaves);
        const vmask is_new = and_not(both(is_exact, tie.certain), certain);
        hit = either(hit, both(is_new, tie.hit));
        certain = either(certain, is_new);
    }
    return time_answer(hit, certain, t, limit);
}

/* The quadratic's coefficients. The discriminant is computed as a r^2 - |m x v|^2, in which less cancels; `across` is m
 * x v. */
typedef struct sphere_quadratic {
    number a, b, c, discriminant, across[3];
} sphere_quadratic;

CAROM_OUTLINE void make_sphere_quadratic(const number center[3], const number velocity[3], const number *radius,
                                         sphere_quadratic *out) {
    const number reach = squared(*radius);
    number_cross(center, velocity, out->across);
    out->a = number_dot(velocity, velocity);
    out->b = number_dot(center, velocity);
    out->c = minus(number_dot(center, center), reach);
    out->discriminant = minus(times(out->a, reach), number_dot(out->across, out->across));
}

/* The exact time of entry. A point that does enter is in time if it is nearest before the limit, or inside at the
 * limit. */
CAROM_OUTLINE answer sphere_time(const sphere_quadratic *path, vfloat limit) {
    const sign start = sign_of(path->c), closing = sign_of(path->b), reaches = sign_of(path->discriminant);
    vmask late = never(), in_time = always();
    const vmask limited = is_finite(limit);
    if (any(limited)) {
        const number t = number_of(limit), ahead = minus(path->b, times(t, path->a));
        const sign nearing = sign_of(ahead), end = sign_of(minus(path->c, times(t, plus(path->b, ahead))));
        late = both(limited, both(nearing.positive, end.positive));
        in_time = either(and_not(nearing.known, nearing.positive), and_not(end.known, end.positive));
        in_time = either(in_time, not(limited));
    }
    const vmask inside = and_not(start.known, start.positive);
    const vmask misses = either(either(and_not(closing.known, closing.positive), reaches.negative), late);
    const vmask accurate = both(both(is_accurate(path->b), is_accurate(path->c)), is_accurate(path->discriminant));
    const vmask enters = and_not(both(both(start.positive, accurate), in_time), misses);
    const vdouble speed =
        f64_add(f64_absolute(value_of(path->b)), f64_square_root(f64_absolute(value_of(path->discriminant))));
    const vmask hit = either(inside, enters);
    return time_answer(hit, either(hit, both(start.positive, misses)), f64_div(value_of(path->c), speed), limit);
}

CAROM_INLINE void ray_sphere_quadratic(const vfloat *sphere, const vfloat *ray, sphere_quadratic *out) {
    const number radius = number_of(sphere[RADIUS]);
    number center[3], direction[3];
    number_offset(ray + RAY_ORIGIN, sphere, center);
    number_vector(ray + RAY_DIRECTION, direction);
    make_sphere_quadratic(center, direction, &radius, out);
}

/* The ray misses if its closest point is outside. t (centre . direction) is at least the squared length of the path up
 * to t, as filter_closest_approach needs. */
CAROM_INLINE answer filter_sphere_ray(const vfloat *in, uint32_t axes) {
    const vfloat *const ray = in + SPHERE_FIELDS, *const direction = ray + RAY_DIRECTION;
    const vfloat speed = f32_dot_over(direction, direction, axes);
    const vfloat doubt = zero_or_nan(both(less(splat(UNDERFLOW_FLOOR), speed), is_finite(speed)));
    const vfloat origin[3] = {add(ray[RAY_ORIGIN + X], doubt), ray[RAY_ORIGIN + Y], ray[RAY_ORIGIN + Z]};
    vfloat center[3];
    f32_offset_over(origin, in, axes, center);
    const vfloat toward = f32_dot_over(center, direction, axes);
    const vfloat t = clamp(mul(toward, divide(splat(1), speed)), zero(), ray[RAY_LIMIT]);
    const closest_approach nearest = filter_closest_approach(center, direction, t, mul(t, toward), in[RADIUS], axes);
    return certain_miss(less(nearest.bound, nearest.gap));
}

CAROM_INLINE vmask is_valid_sphere_ray(const vfloat *in) {
    return both(is_valid_sphere(in), is_valid_ray(in + SPHERE_FIELDS));
}

CAROM_INLINE vmask find_ray_terms(const vfloat *in, vfloat terms[SPHERE_TERMS]) {
    const vfloat *const ray = in + SPHERE_FIELDS;
    f32_vector(ray + RAY_DIRECTION, terms + VELOCITY_TERMS);
    terms[RADIUS_TERM] = in[RADIUS];
    return exact_offset(ray + RAY_ORIGIN, in, 3, terms + CENTER_TERMS);
}

CAROM_ESTIMATE answer estimate_sphere_ray(const vfloat *in) {
    const vfloat *const ray = in + SPHERE_FIELDS;
    vdouble center[3], direction[3];
    f64_offset(ray + RAY_ORIGIN, in, center);
    f64_vector(ray + RAY_DIRECTION, direction);
    return miss_unless(is_valid_sphere_ray(in),
                       estimate_sphere_time(center, direction, widen(in[RADIUS]), ray[RAY_LIMIT], find_ray_terms, in));
}

CAROM_OUTLINE answer solve_sphere_ray(const vfloat *in) {
    const vfloat *const ray = in + SPHERE_FIELDS;
    sphere_quadratic path;
    ray_sphere_quadratic(in, ray, &path);
    return miss_unless(is_valid_sphere_ray(in), sphere_time(&path, ray[RAY_LIMIT]));
}

CAROM_OUTLINE answer predicate_sphere_ray(const vfloat *in) {
    return estimate_or_solve(estimate_sphere_ray, solve_sphere_ray, in);
}

/* Let w = a t for the nearest t in [0, 1]. The spheres miss if a c > w (2 b - w), which needs no division.
 *
 * At that t, |t v| <= |m|. So the dot products, each off by 5u, move the two sides by at most 20u a m . m, and the
 * other steps by 12u a m . m; c is lowered by 40u m . m to cover both. A floor of 2^-60 keeps a from 0, and twice that
 * floor makes up for it and for underflow. An m . m that overflows makes c NaN, and the lane uncertain. */
CAROM_INLINE answer filter_spheres_sweep(const vfloat *in, uint32_t axes) {
    const vfloat *const first = in, *const second = in + MOVING_SPHERE_FIELDS;
    vfloat center[3], velocity[3];
    f32_offset_over(first, second, axes, center);
    f32_offset_over(second + SPHERE_FIELDS, first + SPHERE_FIELDS, axes, velocity);
    const vfloat reach = add(first[RADIUS], second[RADIUS]), distance = f32_dot_over(center, center, axes);
    const vfloat a = f32_add_dot(splat(0x1p-60f), velocity, velocity, axes), b = f32_dot_over(center, velocity, axes);
    const vfloat c = sub_product(sub_product(distance, distance, splat(40 * 0x1p-24f)), reach, reach);
    const vfloat w = clamp(b, zero(), a);
    return certain_miss(less(add_product(mul(a, splat(0x1p-59f)), w, add(b, sub(b, w))), mul(a, c)));
}

CAROM_INLINE vmask are_valid_moving_spheres(const vfloat *in) {
    const vfloat smaller = minimum(in[RADIUS], in[MOVING_SPHERE_FIELDS + RADIUS]);
    return both(both(are_finite(in, MOVING_SPHERE_FIELDS), are_finite(in + MOVING_SPHERE_FIELDS, MOVING_SPHERE_FIELDS)),
                at_most(zero(), smaller));
}

CAROM_INLINE vmask find_sweep_terms(const vfloat *in, vfloat terms[SPHERE_TERMS]) {
    const vfloat *const a = in, *const b = in + MOVING_SPHERE_FIELDS;
    return both(both(exact_offset(a, b, 3, terms + CENTER_TERMS),
                     exact_step(negative(a[RADIUS]), b[RADIUS], &terms[RADIUS_TERM])),
                exact_offset(b + SPHERE_FIELDS, a + SPHERE_FIELDS, 3, terms + VELOCITY_TERMS));
}

CAROM_ESTIMATE answer estimate_spheres_sweep(const vfloat *in) {
    const vfloat *const a = in, *const b = in + MOVING_SPHERE_FIELDS;
    vdouble center[3], velocity[3];
    f64_offset(a, b, center);
    f64_offset(b + SPHERE_FIELDS, a + SPHERE_FIELDS, velocity);
    const vdouble reach = f64_add(widen(a[RADIUS]), widen(b[RADIUS]));
    return miss_unless(are_valid_moving_spheres(in),
                       estimate_sphere_time(center, velocity, reach, splat(1), find_sweep_terms, in));
}

CAROM_OUTLINE answer solve_spheres_sweep(const vfloat *in) {
    const vfloat *const a = in, *const b = in + MOVING_SPHERE_FIELDS;
    const number radius = sum(a[RADIUS], b[RADIUS]);
    number offset[3], move[3];
    number_offset(a, b, offset);
    number_offset(b + SPHERE_FIELDS, a + SPHERE_FIELDS, move);
    sphere_quadratic path;
    make_sphere_quadratic(offset, move, &radius, &path);
    return miss_unless(are_valid_moving_spheres(in), sphere_time(&path, splat(1)));
}

#endif
