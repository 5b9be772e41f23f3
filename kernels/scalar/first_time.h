/* The first time at which the point t * velocity, for t in [0, limit], is in a sphere or between planes. Rays and
 * sweeps all come down to that.
 *
 * Every hit needs a time, so the clear cases take a short way in plain double, the estimate. Which way a lane takes
 * does not depend on its neighbours. */
#ifndef CAROM_SCALAR_FIRST_TIME_H
#define CAROM_SCALAR_FIRST_TIME_H

#include "rule.h"

/* Makes the value of an answer: infinite for a miss, and else t, kept from rounding to 0 or past the limit. */
CAROM_INLINE answer timed(vmask hit, vmask sure, vdouble t, vfloat limit) {
    const vfloat later = clamp(narrow(t), splat(0x1p-149f), minimum(limit, splat(FLT_MAX)));
    const vfloat first = choose(wide_less(wide_splat(0), t), later, zero());
    return with_time(answer_of(hit, sure), choose(hit, first, splat(INFINITY)));
}

CAROM_INLINE answer miss_unless(vmask valid, answer time) {
    return with_time(answer_of(both(time.hit, valid), either(time.sure, opposite(valid))),
                     choose(valid, time.values[0], splat(INFINITY)));
}

/* The first answer where it is sure, and else the second. */
CAROM_INLINE answer or_else(answer first, answer second) {
    return with_time(
        answer_of(either(both(first.hit, first.sure), unless(second.hit, first.sure)), either(first.sure, second.sure)),
        choose(first.sure, first.values[0], second.values[0]));
}

/* The time gap / rate. The rate is positive, or 0 for a time that never comes. */
typedef struct moment {
    number gap, rate;
} moment;

CAROM_INLINE moment moment_of(vfloat limit) {
    const vmask finite = is_finite(limit);
    return (moment){number_of(choose(finite, limit, splat(1))), number_of(choose(finite, splat(1), zero()))};
}

/* Spheres. With m the centre and v the velocity, the point is inside while a t^2 - 2 b t + c <= 0, where a = v . v,
 * b = m . v and c = m . m - r^2. It enters at t = c / (b + sqrt(b^2 - a c)), in which nothing cancels. */

/* The arguments carry a rounding each. With M = m . m + r^2, c is off by at most 2^-50 M, and the discriminant by
 * 2^-48 a M. The conditions for being accurate keep each from moving t by more than 2^-28 of itself. */
CAROM_INLINE answer estimate_sphere_time(const vdouble center[3], const vdouble velocity[3], vdouble radius,
                                         vfloat limit) {
    const vdouble distance = wide_dot(center, center), reach = wide_mul(radius, radius);
    const vdouble a = wide_dot(velocity, velocity), b = wide_dot(center, velocity), c = wide_sub(distance, reach);
    const vdouble size = wide_add(distance, reach), scale = wide_mul(a, size);
    const vdouble discriminant = wide_sub(wide_mul(b, b), wide_mul(a, c));
    const vmask outside = wide_less(wide_scale(size, 0x1p-21), c), inside = wide_less(c, wide_scale(size, -0x1p-49));
    const vmask passes_by = wide_less(discriminant, wide_scale(scale, -0x1p-47));
    if (all(passes_by)) return timed(never(), always(), c, limit);

    const vdouble root = wide_square_root(wide_absolute(discriminant)), speed = wide_add(wide_absolute(b), root);
    const vmask accurate =
        unless(both(outside, wide_less(wide_scale(scale, 0x1p-19), wide_mul(root, speed))), passes_by);
    const vdouble t = wide_div(c, speed);
    const vmask leaves = either(wide_less(b, wide_splat(0)), wide_less(widen(limit), wide_scale(t, 1 - 0x1p-26)));
    const vmask arrives = unless(wide_less(wide_scale(t, 1 + 0x1p-26), widen(limit)), leaves);
    const vmask hit = either(inside, both(accurate, arrives));
    return timed(hit, either(either(hit, passes_by), both(accurate, leaves)), t, limit);
}

/* The discriminant is a r^2 - |m x v|^2, in which less cancels. */
typedef struct approach {
    number a, b, c, discriminant, across[3];
} approach;

CAROM_OUTLINE void approach_sphere(const number center[3], const number velocity[3], const number *radius,
                                   approach *out) {
    const number reach = squared(*radius);
    cross_3d(center, velocity, out->across);
    out->a = dot_of(velocity, velocity);
    out->b = dot_of(center, velocity);
    out->c = minus(dot_of(center, center), reach);
    out->discriminant = minus(times(out->a, reach), dot_of(out->across, out->across));
}

/* The point enters in time if it is nearest before the limit, or inside at the limit. */
CAROM_OUTLINE answer sphere_time(const approach *path, vfloat limit) {
    const sign start = sign_of(path->c), closing = sign_of(path->b), reaches = sign_of(path->discriminant);
    vmask late = never(), in_time = always();
    const vmask limited = is_finite(limit);
    if (any(limited)) {
        const number t = number_of(limit), ahead = minus(path->b, times(t, path->a));
        const sign nearing = sign_of(ahead), end = sign_of(minus(path->c, times(t, plus(path->b, ahead))));
        late = both(limited, both(nearing.positive, end.positive));
        in_time = either(unless(nearing.known, nearing.positive), unless(end.known, end.positive));
        in_time = either(in_time, opposite(limited));
    }
    const vmask inside = unless(start.known, start.positive);
    const vmask misses = either(either(unless(closing.known, closing.positive), reaches.negative), late);
    const vmask accurate = both(both(is_accurate(path->b), is_accurate(path->c)), is_accurate(path->discriminant));
    const vmask enters = unless(both(both(start.positive, accurate), in_time), misses);
    const vdouble speed =
        wide_add(wide_absolute(value_of(path->b)), wide_square_root(wide_absolute(value_of(path->discriminant))));
    const vmask hit = either(inside, enters);
    return timed(hit, either(hit, both(start.positive, misses)), wide_div(value_of(path->c), speed), limit);
}

/* Boxes. The point is inside while low <= t * velocity <= high on each axis. */

/* The tolerance is at least four times the relative error of a time: that of two arguments, and two roundings. A time
 * of 0 / 0 is that of a point that rests on a face, and is dropped. A flat box is entered and left at once, so an axis
 * is compared with the others only. */
CAROM_INLINE answer estimate_box_time(const vdouble low[3], const vdouble high[3], const vdouble velocity[3],
                                      double tolerance, vfloat limit) {
    vdouble enters[3], leaves[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vdouble scale = wide_div(wide_splat(1), velocity[k]);
        const vmask backward = wide_less(scale, wide_splat(0));
        enters[k] = wide_maximum(wide_mul(wide_choose(backward, high[k], low[k]), scale), wide_splat(0));
        leaves[k] = wide_minimum(wide_mul(wide_choose(backward, low[k], high[k]), scale), widen(limit));
    }
    const vdouble enter = wide_maximum(wide_maximum(enters[X], enters[Y]), enters[Z]);
    const vdouble leave = wide_minimum(wide_minimum(leaves[X], leaves[Y]), leaves[Z]);
    const vmask misses = wide_less(wide_minimum(leave, wide_splat(DBL_MAX)), wide_scale(enter, 1 - tolerance));
    vmask hit = opposite(misses);
    if (!any(hit)) return timed(never(), always(), enter, limit);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vdouble others = wide_minimum(leaves[(k + 1) % 3], leaves[(k + 2) % 3]);
        hit = both(hit, wide_at_most(wide_scale(enters[k], 1 + tolerance), others));
    }
    return timed(hit, either(hit, misses), enter, limit);
}

/* The times at which a point is on the inner side of every plane so far. */
typedef struct span {
    moment enter, leave;
    vfloat face; /* that of the plane by which it enters, or -1 if it starts inside */
    vmask open;  /* it is not empty */
    vmask known;
} span;

CAROM_INLINE void start_span(vmask valid, vfloat limit, span *out) {
    *out = (span){{number_of(zero()), number_of(splat(1))}, moment_of(limit), splat(-1), valid, always()};
}

/* Keeps the times with gap <= t * rate, in the lanes to which that applies. */
CAROM_OUTLINE void clip_span(span *times, number gap, number rate, vmask applies, uint32_t face) {
    const vmask active = both(times->open, applies);
    if (!any(active)) return;
    const sign at_start = sign_of(minor_of(&gap, &times->enter.rate, &times->enter.gap, &rate));
    const sign at_end = sign_of(minor_of(&gap, &times->leave.rate, &times->leave.gap, &rate)), closing = sign_of(rate);
    const vmask enters = both(active, at_start.positive), leaves = both(active, at_end.positive);
    times->known = unless(times->known, unless(active, both(both(at_start.known, at_end.known), closing.known)));
    times->open = unless(times->open, both(enters, either(leaves, opposite(closing.positive))));
    times->face = choose(enters, splat((float)face), times->face);
    times->enter.gap = choose_number(enters, gap, times->enter.gap);
    times->enter.rate = choose_number(enters, rate, times->enter.rate);
    times->leave.gap = choose_number(leaves, negated(gap), times->leave.gap);
    times->leave.rate = choose_number(leaves, negated(rate), times->leave.rate);
}

CAROM_OUTLINE answer span_time(const span *times, vfloat limit) {
    const vmask accurate = both(is_accurate(times->enter.gap), is_accurate(times->enter.rate));
    const vdouble t = wide_div(value_of(times->enter.gap), value_of(times->enter.rate));
    return timed(times->open, unless(times->known, unless(times->open, accurate)), t, limit);
}

/* Keeps the times at which box a, moving, touches box b. Face 2k is b's low face on axis k, and 2k + 1 its high one. */
CAROM_OUTLINE void clip_to_box(span *times, const vfloat a_min[3], const vfloat a_max[3], const number velocity[3],
                               const vfloat *b) {
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat b_min = b[BOX_MIN + k], b_max = b[BOX_MAX + k];
        clip_span(times, difference(b_min, a_max[k]), velocity[k], both(is_finite(b_min), is_finite(a_max[k])), 2 * k);
        clip_span(times, difference(a_min[k], b_max), negated(velocity[k]), both(is_finite(a_min[k]), is_finite(b_max)),
                  2 * k + 1);
    }
}

#endif
