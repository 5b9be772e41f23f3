/* An ordinary ray against a vector of triangles: a float filter that finds most misses, and most hits too.
 *
 * Space is sheared so that the ray runs along an axis through the origin, as in Woop, Benthin and Wald, "Watertight
 * ray/triangle intersection" (2013). The ray's line then meets a triangle if the origin is inside its shadow: its
 * projection along that axis. */
#ifndef CAROM_BVH_RAY_TRIANGLES_INL
#define CAROM_BVH_RAY_TRIANGLES_INL

#include "lanes.inl"

/* The lanes that are certain, and for the others a time no later than any hit. */
typedef struct triangle_test {
    vmask misses, hits;
    vfloat earliest;
} triangle_test;

/* Let P^2 be the sum of the squares of the shadow's coordinates, and L^2 that, the squares of the depths and the square
 * of the ray's thickness / u. No slope is above 1, so rounding moves a corner of the shadow by at most 7.4u L, and the
 * thickness by 2.9 times itself. Together they move a side by at most 13u L P + 64u^2 L^2, whose square is below
 * 2^-40 L^2 (P^2 + 2^-40 L^2). The filter takes 2^-34 there, so that a certain hit has sides above 2^-39 L^2. For a ray
 * with no thickness, that makes it just as certain to estimate_triangle_time. A floor under P^2 covers underflow, and
 * an overflow leaves no side certain.
 *
 * A hit lies between the depths of the corners, give or take the thickness. Their times are at most 2^-18 of themselves
 * too early, and keep their order if they overflow. */
CAROM_INLINE triangle_test filter_triangles(const ordered_probe *ray, bool is_thick, vfloat limit, box_rows triangles,
                                            uint32_t lane) {
    const size_t axes[3] = {ray->axes[X], ray->axes[Y], ray->axes[Z]};
    const vfloat inverse = splat(ray->inverse[axes[Z]]), time_scale = mul(inverse, splat(1 - SLAB_MARGIN));
    const vfloat slopes[2] = {mul(splat(ray->direction[axes[X]]), inverse),
                              mul(splat(ray->direction[axes[Y]]), inverse)};
    vfloat x[3], y[3], along[3], shadow = splat(0x1p-60f), depths = zero();
    CAROM_UNROLL
    for (size_t corner = 0; corner < 3; corner++) {
        const box_rows own = {triangles.first + 3 * corner * triangles.stride, triangles.stride};
        const vfloat depth = sub(load_row(own, axes[Z], lane), splat(ray->origin[axes[Z]]));
        x[corner] = sub_product(sub(load_row(own, axes[X], lane), splat(ray->origin[axes[X]])), depth, slopes[X]);
        y[corner] = sub_product(sub(load_row(own, axes[Y], lane), splat(ray->origin[axes[Y]])), depth, slopes[Y]);
        along[corner] = depth;
        shadow = add(shadow, add_product(mul(x[corner], x[corner]), y[corner], y[corner]));
        depths = add_product(depths, depth, depth);
    }
    const vfloat thickness = splat(ray->thickness), blur = mul(thickness, splat(0x1p24f));
    if (is_thick) depths = add_product(depths, blur, blur);
    vfloat sides[3];
    CAROM_UNROLL
    for (size_t k = 0; k < 3; k++)
        sides[k] = sub_product(mul(x[k], y[(k + 1) % 3]), y[k], x[(k + 1) % 3]);
    const vfloat least = minimum(minimum(sides[0], sides[1]), sides[2]),
                 most = maximum(maximum(sides[0], sides[1]), sides[2]);
    const vfloat outside = mul(minimum(most, negative(least)), splat(0x1p20f)), length = add(shadow, depths);
    const vmask is_clear = less(mul(length, add_product(shadow, length, splat(0x1p-34f))), mul(outside, outside));

    const vfloat lowest = minimum(minimum(along[0], along[1]), along[2]),
                 highest = maximum(maximum(along[0], along[1]), along[2]);
    const vfloat at_lowest = mul(is_thick ? sub(lowest, thickness) : lowest, time_scale);
    const vfloat at_highest = mul(is_thick ? add(highest, thickness) : highest, time_scale);
    const vfloat first = minimum(at_lowest, at_highest), last = maximum(at_lowest, at_highest);
    const vmask misses = either(and_not(is_clear, has_sign(outside)), either(less(limit, first), less(last, zero())));
    const vmask is_in_time =
        both(less(zero(), first), less(add_product(splat(FLT_MIN), last, splat(1 + 0x1p-17f)), limit));
    const vmask hits = both(both(is_clear, has_sign(outside)), is_in_time);
    return (triangle_test){misses, hits, maximum(first, zero())};
}

#endif
