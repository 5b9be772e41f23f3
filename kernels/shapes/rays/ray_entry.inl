/* Where a ray enters a shape: the point, and estimates of the normal in plain doubles.
 *
 * Each estimate takes a shape and a ray that is known to enter it from outside. Its first three values are the normal.
 * Whether it is certain does not depend on the ray's limit, so a hit has the same normal however it was found. */
#ifndef CAROM_SHAPES_RAY_ENTRY_INL
#define CAROM_SHAPES_RAY_ENTRY_INL

#include "aabb_ray.inl"
#include "sphere_ray.inl"
#include "triangle_ray.inl"

/* origin + t * direction. The product is exact in double. */
CAROM_INLINE void point_on_ray(const vfloat *ray, vfloat t, vfloat point[3]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        point[k] =
            plus_zero(narrow(f64_add(widen(ray[RAY_ORIGIN + k]), f64_mul(widen(t), widen(ray[RAY_DIRECTION + k])))));
}

CAROM_INLINE answer scaled_normal(const vdouble normal[3], vdouble factor, vmask certain) {
    answer result = answer_of(always(), certain);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        result.values[k] = plus_zero(narrow(f64_mul(normal[k], factor)));
    return result;
}

/* A coordinate of the cross product is off by at most 2^-53 of the squared edges, and where the rate is accurate, its
 * largest is at least 2^-20 of them. Dividing by the rate's size leaves its sign, with no branch. */
CAROM_INLINE answer estimate_triangle_normal(const vfloat *in) {
    triangle_crossing path;
    measure_crossing(in, &path);
    const vdouble length = f64_square_root(f64_dot(path.normal, path.normal)), closing = f64_absolute(path.rate);
    const vdouble against_ray = f64_div(f64_scale(path.rate, -1), f64_mul(closing, length));
    return scaled_normal(path.normal, against_ray, both(path.has_accurate_rate, f64_less(f64_splat(0), closing)));
}

/* The ray comes nearest to the centre m at `aside` from it, and enters half a chord h before that. aside is off by at
 * most 2^-50 |m|, and so h by 2^-49 |m| r / h. With h above 2^-20 |m|, both are within 2^-29 r. */
CAROM_INLINE answer estimate_sphere_normal(const vfloat *in) {
    const vfloat *const ray = in + SPHERE_FIELDS;
    const vdouble radius = widen(in[RADIUS]);
    vdouble from_center[3], direction[3], aside[3], outward[3];
    f64_offset(in, ray + RAY_ORIGIN, from_center);
    f64_vector(ray + RAY_DIRECTION, direction);
    const vdouble scale = f64_div(f64_splat(-1), f64_dot(direction, direction));
    f64_step(from_center, f64_mul(f64_dot(from_center, direction), scale), direction, aside);
    const vdouble half_chord_squared = f64_sub(f64_mul(radius, radius), f64_dot(aside, aside));
    const vdouble earlier = f64_square_root(f64_absolute(f64_mul(half_chord_squared, scale)));
    f64_step(aside, f64_scale(earlier, -1), direction, outward);
    const vmask certain = f64_less(f64_scale(f64_dot(from_center, from_center), 0x1p-40), half_chord_squared);
    return scaled_normal(outward, f64_div(f64_splat(1), radius), certain);
}

/* Marks the axis whose slab is entered last, and returns where the others are earlier by more than the tolerance. */
CAROM_INLINE vmask estimate_entry_axis(const slab slabs[3], double tolerance, vmask is_last[3]) {
    const vdouble enters[3] = {time_at_first_face(slabs[X]), time_at_first_face(slabs[Y]),
                               time_at_first_face(slabs[Z])};
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        is_last[k] =
            f64_less(f64_scale(f64_maximum(enters[(k + 1) % 3], enters[(k + 2) % 3]), 1 + tolerance), enters[k]);
    return either(either(is_last[X], is_last[Y]), is_last[Z]);
}

CAROM_INLINE answer estimate_box_normal(const vfloat *in) {
    slab slabs[3];
    vmask is_last[3];
    slabs_of_box_ray(in, slabs);
    answer normal = answer_of(always(), estimate_entry_axis(slabs, 0x1p-49, is_last));
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vint sign = int_and(as_int(in[BOX_FIELDS + RAY_DIRECTION + k]), as_int(splat(-0.0f)));
        const vfloat against_ray = as_float(int_sub(as_int(splat(-1)), sign));
        normal.values[k] = choose(is_last[k], against_ray, zero());
    }
    return normal;
}

#endif
