/* Spheres against spheres and boxes, in float. */
#ifndef CAROM_BATCH_GUESS_SPHERES_H
#define CAROM_BATCH_GUESS_SPHERES_H

#include "guess.h"

/* |a - b|^2 - reach^2. Each square carries 2u from its rounded input and u of its own, and three sums add 3u more.
 * Where that matters the two sides are about equal, so it is at most 9u reach^2. A sum that overflows is a true miss.
 * radii has a sign where a radius has. */
CAROM_INLINE answer guess_within(const vfloat *a, const vfloat *b, vfloat reach, vfloat radii, uint32_t axes) {
    vfloat offset[3];
    guess_offset(b, a, axes, offset);
    const vfloat limit = mul(reach, reach), gap = add_dot(negative(limit), offset, offset, axes);
    return answer_of(has_sign(gap), is_clear_unless_signed(gap, error_bound(limit, 12), radii));
}

CAROM_INLINE answer guess_spheres(const vfloat *in, uint32_t axes) {
    const vfloat *const a = in, *const b = in + SPHERE_FIELDS;
    const vfloat a_radius = loaded_once(a[RADIUS]), b_radius = loaded_once(b[RADIUS]);
    return guess_within(a, b, add(a_radius, b_radius), as_float(int_or(as_int(a_radius), as_int(b_radius))), axes);
}

/* NaN for a negative one. */
CAROM_INLINE vfloat probe_radius(const vfloat *probe) {
    return add(probe[RADIUS], zero_or_nan(at_most(zero(), probe[RADIUS])));
}

CAROM_INLINE answer guess_sphere_probe(const vfloat *in, uint32_t axes) {
    const vfloat *const probe = in + SPHERE_FIELDS, radius = loaded_once(in[RADIUS]);
    return guess_within(in, probe, add(radius, probe_radius(probe)), radius, axes);
}

CAROM_INLINE answer guess_sphere_touches_box(const vfloat *sphere, const vfloat *box, uint32_t axes) {
    vfloat center[3], nearest[3];
    vmask ordered = always();
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++) {
        const vfloat min = loaded_once(box[BOX_MIN + k]), max = loaded_once(box[BOX_MAX + k]);
        center[k] = loaded_once(sphere[k]);
        nearest[k] = clamp(center[k], min, max);
        ordered = k ? both(ordered, at_most(min, max)) : at_most(min, max);
    }
    answer touch = guess_within(center, nearest, sphere[RADIUS], sphere[RADIUS], axes);
    touch.hit = both(touch.hit, ordered);
    return touch;
}

CAROM_INLINE answer guess_sphere_box(const vfloat *in, uint32_t axes) {
    return guess_sphere_touches_box(in, in + SPHERE_FIELDS, axes);
}

CAROM_INLINE answer guess_box_sphere(const vfloat *in, uint32_t axes) {
    return guess_sphere_touches_box(in + BOX_FIELDS, in, axes);
}

CAROM_INLINE answer guess_contact(const vfloat *in, uint32_t axes) { return with_contact(in, guess_spheres(in, axes)); }

/* The squared distance less the squared reach, and a bound on its error. */
typedef struct passing {
    vfloat gap, bound;
} passing;

/* How near t * velocity is to the centre, for the t that is meant to bring it nearest. With D the distance
 * there and L the length of the path, the offset is off by at most 6u D + 13u L, the error of t included. So its square
 * is off by at most 32u D^2 + 13u L^2. travel is at least L^2, and is not finite if centre . velocity overflowed to any
 * effect. */
CAROM_INLINE passing guess_passing(const vfloat *center, const vfloat *velocity, vfloat t, vfloat travel, vfloat reach,
                                   uint32_t axes) {
    vfloat offset[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < axes; k++)
        offset[k] = sub_product(center[k], t, velocity[k]);
    const vfloat limit = mul(reach, reach), gap = add_dot(negative(limit), offset, offset, axes);
    return (passing){gap, add_product(error_bound(travel, 16), limit, splat(40 * 0x1p-24f))};
}

/* FLT_MIN keeps the squared length from 0, and moves the least squared distance by no more than itself. Eight times it,
 * or the squared radius, overflows before a centre that is within reach can make the dot product do so. */
CAROM_INLINE answer guess_sphere_segment(const vfloat *in, uint32_t axes) {
    const vfloat *const segment = in + SPHERE_FIELDS;
    vfloat center[3] = {zero(), zero(), in[Z]}, along[3] = {zero(), zero(), zero()};
    guess_offset(segment + SEGMENT_START, in, 2, center);
    guess_offset(segment + SEGMENT_START, segment + SEGMENT_END, 2, along);
    const vfloat length = add_dot(splat(FLT_MIN), along, along, 2);
    const vfloat t = clamp(mul(guess_dot(center, along, 2), divide(splat(1), length)), zero(), splat(1));
    const passing nearest = guess_passing(center, along, t, mul(length, splat(8)), in[RADIUS], axes);
    return answer_of(has_sign(nearest.gap), is_clear_unless_signed(nearest.gap, nearest.bound, in[RADIUS]));
}

#endif
