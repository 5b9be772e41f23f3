/* What every ray cast and sweep shares. Each comes down to finding the first time t in [0, limit] at which the point t
 * * velocity is inside a shape.
 *
 * Float is too coarse for that time, so filter_* is certain only of misses. estimate_* then decides the clear cases in
 * plain doubles, and solve_* the others, as a predicate. Whether a lane takes the estimate does not depend on the other
 * lanes, so its bits do not depend on the vector width. predicate_* is those two stages in one call. */
#ifndef CAROM_SHAPES_RAY_INL
#define CAROM_SHAPES_RAY_INL

#include "../../batch/answer.inl"
#include "../../exact/float_filter.inl"
#include "../../exact/grid.inl"
#include "../../exact/number.inl"
#include "ray.h"

CAROM_INLINE vmask is_valid_ray(const vfloat *ray) {
    return both(are_finite(ray, RAY_LIMIT), at_most(zero(), ray[RAY_LIMIT]));
}

/* Makes the value of an answer: infinite for a miss, and else t, kept from rounding to 0 or past the limit. */
CAROM_INLINE answer time_answer(vmask hit, vmask certain, vdouble t, vfloat limit) {
    const vfloat later = clamp(narrow(t), splat(0x1p-149f), minimum(limit, splat(FLT_MAX)));
    const vfloat first = choose(f64_less(f64_splat(0), t), later, zero());
    return with_time(answer_of(hit, certain), choose(hit, first, splat(INFINITY)));
}

/* Turns the lanes that are not valid into certain misses. */
CAROM_INLINE answer miss_unless(vmask valid, answer time) {
    return with_time(answer_of(both(time.hit, valid), either(time.certain, not(valid))),
                     choose(valid, time.values[0], splat(INFINITY)));
}

/* The first answer where it is certain, and else the second. */
CAROM_INLINE answer or_else(answer first, answer second) {
    return with_time(answer_of(either(both(first.hit, first.certain), and_not(second.hit, first.certain)),
                               either(first.certain, second.certain)),
                     choose(first.certain, first.values[0], second.values[0]));
}

CAROM_INLINE answer estimate_or_solve(stage_function *estimate, stage_function *solve, const vfloat *in) {
    const answer estimated = estimate(in);
    return all(estimated.certain) ? estimated : or_else(estimated, solve(in));
}

/* The time gap / rate. The rate is positive, or 0 for a time that never comes. */
typedef struct time_fraction {
    number gap, rate;
} time_fraction;

CAROM_INLINE time_fraction time_fraction_of(vfloat limit) {
    const vmask finite = is_finite(limit);
    return (time_fraction){number_of(choose(finite, limit, splat(1))), number_of(choose(finite, splat(1), zero()))};
}

/* The times at which a point is on the inner side of every plane so far. */
typedef struct time_interval {
    time_fraction enter, leave;
    vfloat face;   /* the number of the plane by which it enters, or -1 if it starts inside */
    vmask remains; /* it is not empty */
    vmask known;
} time_interval;

CAROM_INLINE void start_interval(vmask valid, vfloat limit, time_interval *out) {
    *out =
        (time_interval){{number_of(zero()), number_of(splat(1))}, time_fraction_of(limit), splat(-1), valid, always()};
}

/* Keeps the times with gap <= t * rate, in the lanes to which that applies. */
CAROM_OUTLINE void clip_interval(time_interval *times, number gap, number rate, vmask applies, uint32_t face) {
    const vmask active = both(times->remains, applies);
    if (!any(active)) return;
    const sign at_start = sign_of(minor_of(&gap, &times->enter.rate, &times->enter.gap, &rate));
    const sign at_end = sign_of(minor_of(&gap, &times->leave.rate, &times->leave.gap, &rate)), closing = sign_of(rate);
    const vmask enters = both(active, at_start.positive), leaves = both(active, at_end.positive);
    times->known = and_not(times->known, and_not(active, both(both(at_start.known, at_end.known), closing.known)));
    times->remains = and_not(times->remains, both(enters, either(leaves, not(closing.positive))));
    times->face = choose(enters, splat((float)face), times->face);
    times->enter.gap = choose_number(enters, gap, times->enter.gap);
    times->enter.rate = choose_number(enters, rate, times->enter.rate);
    times->leave.gap = choose_number(leaves, negated(gap), times->leave.gap);
    times->leave.rate = choose_number(leaves, negated(rate), times->leave.rate);
}

/* The start of an interval, or a miss if it is empty. */
CAROM_OUTLINE answer entry_time(const time_interval *times, vfloat limit) {
    const vmask accurate = both(is_accurate(times->enter.gap), is_accurate(times->enter.rate));
    const vdouble t = f64_div(value_of(times->enter.gap), value_of(times->enter.rate));
    return time_answer(times->remains, and_not(times->known, and_not(times->remains, accurate)), t, limit);
}

#endif
