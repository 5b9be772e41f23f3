/* The shapes that a ray surely misses, in float. Invalid shapes and rays miss, so they need no care. */
#ifndef CAROM_BATCH_GUESS_RAYS_H
#define CAROM_BATCH_GUESS_RAYS_H

#include "guess_spheres.h"

/* t (centre . direction) is at least the squared length of the path up to t. */
CAROM_INLINE answer guess_sphere_ray(const vfloat *in, uint32_t axes) {
    const vfloat *const ray = in + SPHERE_FIELDS, *const direction = ray + RAY_DIRECTION;
    const vfloat speed = guess_dot(direction, direction, axes);
    const vfloat doubt = zero_or_nan(both(less(splat(UNDERFLOW_FLOOR), speed), is_finite(speed)));
    const vfloat origin[3] = {add(ray[RAY_ORIGIN + X], doubt), ray[RAY_ORIGIN + Y], ray[RAY_ORIGIN + Z]};
    vfloat center[3];
    guess_offset(origin, in, axes, center);
    const vfloat toward = guess_dot(center, direction, axes);
    const vfloat t = clamp(mul(toward, divide(splat(1), speed)), zero(), ray[RAY_LIMIT]);
    const passing nearest = guess_passing(center, direction, t, mul(t, toward), in[RADIUS], axes);
    return sure_miss(less(nearest.bound, nearest.gap));
}

/* As estimate_box_time. Each time carries 3u, or 6u where 1 / direction is subnormal. An axis is left out, through a
 * scale of NaN, if that would overflow, or if the origin is so large that a difference could. */
CAROM_INLINE answer guess_box_ray(const vfloat *in, uint32_t axes) {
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
    return sure_miss(less(add_product(splat(FLT_MIN), leave, splat(1 + 0x1p-20f)), enter));
}

/* Along the box's axes, the ray's line misses if it passes one of the box's three shadows. With A the largest length of
 * an axis, the centre there is off by at most 4u A |offset|, and the direction by 3u A |direction|. So each gap is off
 * by at most 20u A^2 |direction| (|offset| + the half sizes). */
CAROM_INLINE answer guess_obb_ray(const vfloat *in, uint32_t axes) {
    (void)axes;
    const vfloat *const ray = in + OBB_FIELDS, *const half_size = in + OBB_HALF_SIZE;
    vfloat offset[3], center[3], direction[3], across[3], gaps[3], stretch = splat(1);
    guess_offset(ray + RAY_ORIGIN, in, 3, offset);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        center[k] = guess_dot(obb_axis(in, k), offset, 3);
        direction[k] = guess_dot(obb_axis(in, k), ray + RAY_DIRECTION, 3);
        stretch = add(stretch, guess_dot(obb_axis(in, k), obb_axis(in, k), 3));
    }
    guess_cross(center, direction, across);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t next = (k + 1) % 3, last = (k + 2) % 3;
        gaps[k] = sub_product(sub_product(absolute(across[k]), half_size[next], absolute(direction[last])),
                              half_size[last], absolute(direction[next]));
    }
    const vfloat gap = maximum(maximum(gaps[X], gaps[Y]), gaps[Z]);
    const vfloat speed = add(size_of(ray + RAY_DIRECTION, 3), splat(UNDERFLOW_FLOOR));
    const vfloat size =
        add(add(size_of(offset, 3), splat(UNDERFLOW_FLOOR)), add(add(half_size[X], half_size[Y]), half_size[Z]));
    return sure_miss(both(less(error_bound(mul(mul(stretch, speed), size), 24), gap), less(gap, splat(INFINITY))));
}

/* The ray misses if both its ends are on one side. The far end is scaled down by a limit above 1, which may be
 * infinite. With K the sum of the sizes of the origin and that scaled move, the far end is off by at most 6u K. Near
 * the plane the distance is no larger than the other terms, so each depth is off by at most 14u |normal|_1 K. The
 * magnitude is doubled, so that it overflows first. */
CAROM_INLINE answer guess_plane_ray(const vfloat *in, uint32_t axes) {
    const vfloat *const ray = in + PLANE_FIELDS;
    const vfloat start_share = minimum(divide(splat(1), absolute(ray[RAY_LIMIT])), splat(1));
    vfloat move[3], back_to_start[3], back_to_end[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++) {
        move[k] = mul(ray[RAY_DIRECTION + k], minimum(ray[RAY_LIMIT], splat(1)));
        back_to_start[k] = negative(ray[RAY_ORIGIN + k]);
        back_to_end[k] = sub(mul(back_to_start[k], start_share), move[k]);
    }
    const vfloat size = add(add(size_of(back_to_start, axes), size_of(move, axes)), splat(UNDERFLOW_FLOOR));
    const vfloat first = add_dot(in[PLANE_DISTANCE], in, back_to_start, axes);
    const vfloat last = add_dot(mul(in[PLANE_DISTANCE], start_share), in, back_to_end, axes);
    const vfloat clearance = maximum(minimum(first, last), negative(maximum(first, last)));
    return sure_miss(less(error_bound(mul(size_of(in, axes), add(size, size)), 8), clearance));
}

/* In the plane, the ray's line misses if all corners are on one side of it. Each side is off by at most
 * 3u |direction|_1 |corner - origin|_1. */
CAROM_INLINE answer guess_flat_triangle_ray(const vfloat *in) {
    const vfloat *const ray = in + TRIANGLE_FIELDS;
    vfloat sides[3], size = zero();
    CAROM_UNROLL
    for (size_t corner = 0; corner < 3; corner++) {
        vfloat offset[2];
        guess_offset(ray + RAY_ORIGIN, in + 3 * corner, 2, offset);
        sides[corner] = cross(ray + RAY_DIRECTION, offset);
        size = add(size, size_of(offset, 2));
    }
    const vfloat least = minimum(minimum(sides[0], sides[1]), sides[2]),
                 most = maximum(maximum(sides[0], sides[1]), sides[2]);
    const vfloat speed = mul(size_of(ray + RAY_DIRECTION, 2), splat(2));
    return sure_miss(less(error_bound(mul(size, speed), 2), maximum(least, sub(zero(), most))));
}

/* The sides of rule_triangle_ray. A triple product is off by at most 10u of the product of its vectors' lengths. With
 * E^2 the sum of the squares of two edges, the third side is then off by at most 20u |direction| E sqrt(|offset|^2 +
 * E^2). Floors under E and the speed cover underflow, and a ceiling over the speed lets nothing overflow unseen. */
CAROM_INLINE answer guess_triangle_ray(const vfloat *in, uint32_t axes) {
    if (axes == 2) return guess_flat_triangle_ray(in);
    const vfloat *const ray = in + TRIANGLE_FIELDS, *const direction = ray + RAY_DIRECTION;
    vfloat ab[3], ca[3], offset[3], across[3], aside[3];
    guess_offset(in + TRIANGLE_A, in + TRIANGLE_B, 3, ab);
    guess_offset(in + TRIANGLE_C, in + TRIANGLE_A, 3, ca);
    guess_offset(in + TRIANGLE_A, ray + RAY_ORIGIN, 3, offset);
    guess_cross(offset, direction, across);
    guess_cross(ab, direction, aside);
    const vfloat first = guess_dot(ab, across, 3), last = guess_dot(ca, across, 3);
    const vfloat middle = sub(sub(guess_dot(ca, aside, 3), first), last);
    const vfloat least = minimum(minimum(first, middle), last), most = maximum(maximum(first, middle), last);
    const vfloat edges = add_dot(add_dot(splat(0x1p-60f), ab, ab, 3), ca, ca, 3), length = size_of(direction, 3);
    const vfloat speed = add(add(length, splat(0x1p-60f)), zero_or_nan(less(length, splat(0x1p60f))));
    const vfloat bound =
        mul(square_root(mul(edges, add_dot(edges, offset, offset, 3))), mul(speed, splat(24 * 0x1p-24f)));
    return sure_miss(less(bound, minimum(most, negative(least))));
}

#endif
