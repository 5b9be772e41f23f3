/* A tame ray against a vector of triangles: a float filter that finds most misses, and most hits too.
 *
 * Space is sheared so that the ray runs along an axis through the origin, as in Woop, Benthin and Wald, "Watertight
 * ray/triangle intersection" (2013). The ray's line then meets a triangle if the origin is inside its shadow: its
 * projection along that axis. */
#ifndef CAROM_BVH_RAY_TRIANGLES_INL
#define CAROM_BVH_RAY_TRIANGLES_INL

#include "lanes.inl"

/* Its axes are turned so that it moves fastest along the last. */
typedef struct sheared_ray {
    uint32_t axes[3];
    float origin[3], slopes[2], time_scale;
} sheared_ray;

CAROM_INLINE void shear_ray(sheared_ray *out, const float *ray) {
    static const uint8_t in_turn[] = {X, Y, Z, X, Y};
    const float *const direction = ray + RAY_DIRECTION;
    const uint32_t x_or_y = fabsf(direction[Y]) > fabsf(direction[X]);
    const uint32_t is_z = fabsf(direction[Z]) > max_f32(fabsf(direction[X]), fabsf(direction[Y]));
    const uint32_t fastest = max_u32(x_or_y, Z * is_z);
    out->axes[Z] = fastest;
    out->origin[Z] = ray[RAY_ORIGIN + fastest];
    out->time_scale = (1 - SLAB_MARGIN) / direction[fastest];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 2; k++) {
        out->axes[k] = in_turn[fastest + 1 + k];
        out->origin[k] = ray[RAY_ORIGIN + out->axes[k]];
        out->slopes[k] = direction[out->axes[k]] / direction[fastest];
    }
}

/* The lanes that are certain, and for the others a time no later than any hit. */
typedef struct triangle_test {
    vmask misses, hits;
    vfloat earliest;
} triangle_test;

/* Let P^2 be the sum of the squares of the shadow's coordinates, and L^2 that and the squares of the depths. No slope
 * is above 1, so a corner of the shadow is off by at most 6u L, and a side by at most 10u L P + 36u^2 L^2. The square
 * of that is below 2^-40 L^2 (P^2 + 2^-44 L^2). The filter takes 2^-34 there, so that a certain hit has sides above
 * 2^-39 L^2, and is just as certain to estimate_triangle_time. A floor under P^2 covers underflow, and an overflow
 * leaves nothing certain. A hit lies between the depths of the corners, whose times are at most 2^-18 of themselves too
 * early. */
CAROM_INLINE triangle_test filter_triangles(const sheared_ray *ray, vfloat limit, box_rows triangles, uint32_t lane) {
    vfloat x[3], y[3], times[3], shadow = splat(0x1p-60f), depths = zero();
    CAROM_UNROLL
    for (size_t corner = 0; corner < 3; corner++) {
        const box_rows own = {triangles.first + 3 * corner * triangles.stride, triangles.stride};
        const vfloat depth = sub(load_row(own, ray->axes[Z], lane), splat(ray->origin[Z]));
        x[corner] =
            sub_product(sub(load_row(own, ray->axes[X], lane), splat(ray->origin[X])), depth, splat(ray->slopes[X]));
        y[corner] =
            sub_product(sub(load_row(own, ray->axes[Y], lane), splat(ray->origin[Y])), depth, splat(ray->slopes[Y]));
        times[corner] = mul(depth, splat(ray->time_scale));
        shadow = add(shadow, add_product(mul(x[corner], x[corner]), y[corner], y[corner]));
        depths = add_product(depths, depth, depth);
    }
    vfloat sides[3];
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++)
        sides[k] = sub_product(mul(x[k], y[(k + 1) % 3]), y[k], x[(k + 1) % 3]);
    const vfloat least = minimum(minimum(sides[0], sides[1]), sides[2]),
                 most = maximum(maximum(sides[0], sides[1]), sides[2]);
    const vfloat outside = mul(minimum(most, negative(least)), splat(0x1p20f)), length = add(shadow, depths);
    const vmask is_clear = less(mul(length, add_product(shadow, length, splat(0x1p-34f))), mul(outside, outside));

    const vfloat first = minimum(minimum(times[0], times[1]), times[2]),
                 last = maximum(maximum(times[0], times[1]), times[2]);
    const vmask misses = either(and_not(is_clear, has_sign(outside)), either(less(limit, first), less(last, zero())));
    const vmask is_in_time =
        both(less(zero(), first), less(add_product(splat(FLT_MIN), last, splat(1 + 0x1p-17f)), limit));
    const vmask hits = both(both(is_clear, has_sign(outside)), is_in_time);
    return (triangle_test){misses, hits, maximum(first, zero())};
}

#endif
