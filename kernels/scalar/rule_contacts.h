/* The depth and normal of touching spheres. */
#ifndef CAROM_SCALAR_RULE_CONTACTS_H
#define CAROM_SCALAR_RULE_CONTACTS_H

#include "rule_spheres.h"

enum { CONTACT_DEPTH, CONTACT_NORMAL };

/* Adds the values to the answer whether two spheres touch. Every stage gets them here, in plain double: the distance
 * carries 4 roundings, which is all the error that can cancel. */
CAROM_INLINE answer with_contact(const vfloat *in, answer touch) {
    touch.values[CONTACT_DEPTH] = splat(-INFINITY);
    if (!any(touch.hit)) return touch;
    const vfloat *const a = in, *const b = in + SPHERE_FIELDS;
    const vdouble offset[3] = {wide_difference(b[X], a[X]), wide_difference(b[Y], a[Y]), wide_difference(b[Z], a[Z])};
    const vdouble distance = wide_square_root(wide_dot(offset, offset)), scale = wide_div(wide_splat(1), distance);
    const vfloat depth = narrow(wide_sub(wide_add(widen(a[RADIUS]), widen(b[RADIUS])), distance));
    touch.values[CONTACT_DEPTH] = choose(touch.hit, clamp(depth, zero(), splat(FLT_MAX)), splat(-INFINITY));
    const vmask apart = both(touch.hit, wide_less(wide_splat(0), distance));
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat fixed = k == X ? choose(touch.hit, splat(1), zero()) : zero();
        touch.values[CONTACT_NORMAL + k] = choose(apart, plus_zero(narrow(wide_mul(offset[k], scale))), fixed);
    }
    return touch;
}

CAROM_OUTLINE answer rule_contact(const vfloat *in) { return with_contact(in, rule_spheres(in)); }

#endif
