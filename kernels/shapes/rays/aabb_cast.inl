/* Whether a box that moves along a ray meets another. The inputs are the other box, the ray that the centre follows,
 * and the half size. All must be valid. */
#ifndef CAROM_SHAPES_AABB_CAST_INL
#define CAROM_SHAPES_AABB_CAST_INL

#include "aabb_ray.inl"

/* The faces of the moving box are sums of two floats, which need not be floats. A face's offset from the centre is
 * rounded once, and where adding the half size cancels little, the sum is within 2^-32 of itself. Ties are left
 * to the predicate, since a box cast meets only the few boxes that a tree has picked. */
CAROM_INLINE answer estimate_box_cast(const vfloat *box, const vfloat *ray, const vfloat *half_size) {
    slab slabs[3];
    vmask accurate = always();
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vdouble half = widen(half_size[k]);
        const vdouble low = f64_sub(f64_difference(box[BOX_MIN + k], ray[RAY_ORIGIN + k]), half);
        const vdouble high = f64_add(f64_difference(box[BOX_MAX + k], ray[RAY_ORIGIN + k]), half);
        const vfloat velocity = ray[RAY_DIRECTION + k];
        const vmask backward = has_sign(velocity);
        slabs[k] = (slab){f64_choose(backward, high, low), f64_choose(backward, low, high), widen(velocity)};
        accurate = both(accurate, both(cancels_little(low, half), cancels_little(high, half)));
    }
    const answer time = estimate_box_time(slabs, 0x1p-28, ray[RAY_LIMIT], NULL, NULL);
    return answer_of(time.hit, both(time.certain, accurate));
}

CAROM_OUTLINE answer predicate_box_cast(const vfloat *in) {
    const vfloat *const ray = in + BOX_FIELDS, *const half_size = ray + RAY_FIELDS;
    const answer estimate = estimate_box_cast(in, ray, half_size);
    if (all(estimate.certain)) return estimate;
    time_interval times;
    start_interval(always(), ray[RAY_LIMIT], &times);
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat min = in[BOX_MIN + k], max = in[BOX_MAX + k], origin = ray[RAY_ORIGIN + k];
        const number half = number_of(half_size[k]), velocity = number_of(ray[RAY_DIRECTION + k]);
        clip_interval(&times, minus(difference(min, origin), half), velocity, is_finite(min), 0);
        clip_interval(&times, minus(difference(origin, max), half), negated(velocity), is_finite(max), 0);
    }
    return answer_of(times.remains, times.known);
}

#endif
