/* The steps of advance.c, for a vector of pairs. What becomes of a pair is close to random, so scalar code would spend
 * most of its time on mispredicted branches. */
#ifndef CAROM_SHAPES_ADVANCE_INL
#define CAROM_SHAPES_ADVANCE_INL

#include "../../exact/doubles.inl"
#include "../../exact/plain_floats.inl"
#include "../distance/functions.h"

/* How far a move must sink to be stopped, as a share of the pair's size and the move. It is several times what the
 * errors of two separations and of a slope come to in practice. */
#define GRAZE_DEPTH 0x1p-19f

/* A vector of a list. The last pair of the list fills any lanes past it. */
typedef struct pair_vector {
    shape_pair *pairs[LANES];
    const float *movers[LANES];
} pair_vector;

CAROM_INLINE void take_vector(shape_pair *const *pairs, uint32_t left, const mover *movers, pair_vector *out) {
    CAROM_UNROLL
    for (uint32_t i = 0; i < LANES; i++) {
        out->pairs[i] = pairs[min_u32(i, left - 1)];
        out->movers[i] = movers[out->pairs[i]->probe].move;
    }
}

/* The place of a member among the floats of its struct. */
#define IN_MOVER(member) (offsetof(mover, member) / sizeof(float))
#define IN_PROGRESS(member) (offsetof(sweep_progress, member) / sizeof(float))
enum { MOVER_FLOATS = IN_MOVER(limit) + 1 };
_Static_assert(IN_MOVER(skin) == 3 && IN_MOVER(speed) == IN_MOVER(bounds.radius) + 3 &&
                   IN_MOVER(scale) == MOVER_FLOATS - 2,
               "take_steps finds what it needs of a mover in three quads");
enum { PROGRESS_FIELDS = sizeof(sweep_progress) / sizeof(float) };

/* Sets the time and its displacement in the progress, and writes all of that to the pairs. */
CAROM_INLINE void store_progress(const pair_vector *to, vfloat time, const vfloat move[3],
                                 vfloat progress[PROGRESS_FIELDS]) {
    _Static_assert(PROGRESS_FIELDS == 8, "the progress is an octet");
    sweep_progress each[LANES];
    plain_scale(move, time, progress);
    progress[IN_PROGRESS(moved.move_z)] = move[Z];
    progress[IN_PROGRESS(time)] = time;
    store_octets((float *)(void *)each, progress);
    CAROM_UNROLL
    for (uint32_t i = 0; i < LANES; i++)
        to->pairs[i]->progress = each[i];
}

/* Along a triangle's normal the gap is a linear function of time, and it is never more than the distance. Returns the
 * time at which that gap has shrunk to the skin, or 0 if it starts so. The mover's rounded box stands in for its shape.
 * In doubles the only error that counts is the tilt of a sliver's normal, which lifts a corner by less than the warp.
 */
CAROM_INLINE vfloat time_at_plane(const vfloat triangle[TRIANGLE_FIELDS], const vfloat *by) {
    const vfloat *const low = by + IN_MOVER(bounds.core.min), *const high = by + IN_MOVER(bounds.core.max);
    vdouble u[3], v[3], normal[3], move[3], to_center[3], sides[3];
    f64_offset(triangle, triangle + TRIANGLE_B, u);
    f64_offset(triangle, triangle + TRIANGLE_C, v);
    f64_cross(u, v, normal);
    f64_offset(low, high, sides);
    f64_offset(triangle, low, to_center);
    f64_step(to_center, f64_splat(0.5), sides, to_center);
    f64_vector(by + IN_MOVER(move), move);
    const vdouble height = f64_dot(normal, to_center), size = f64_add(f64_l1_norm(u, 3), f64_l1_norm(v, 3));
    const vdouble warp = f64_scale(f64_mul(f64_mul(size, size), size), 0x1p-50);
    const vdouble reach = f64_add(widen(by[IN_MOVER(bounds.radius)]), widen(by[IN_MOVER(full_skin)]));
    const vdouble needed =
        f64_add(f64_add(f64_scale(f64_absolute_dot(normal, sides), 0.5), warp), f64_mul(f64_length(normal), reach));
    const vdouble gap = f64_sub(f64_absolute(height), needed), climb = f64_dot(normal, move);
    const vfloat time = narrow(f64_div(gap, f64_absolute(climb)));
    const vmask closes = f64_less(f64_mul(climb, height), f64_splat(0));
    return choose(f64_less(f64_splat(0), gap), choose(closes, time, splat(INFINITY)), zero());
}

static void start_at_planes(shape_pair *const *pairs, uint32_t count, const mover *movers) {
    for (uint32_t at = 0; at < count; at += LANES) {
        pair_vector own;
        const float *triangles[LANES];
        vfloat triangle[TRIANGLE_FIELDS], by[12], progress[PROGRESS_FIELDS];
        _Static_assert(IN_MOVER(bounds.radius) < 12, "three quads hold what is needed of a mover");
        take_vector(pairs + at, count - at, movers, &own);
        CAROM_UNROLL
        for (uint32_t i = 0; i < LANES; i++)
            triangles[i] = own.pairs[i]->fields[0];
        CAROM_UNROLL
        for (size_t quad = 0; quad < 3; quad++) {
            const size_t first = quad < 2 ? 4 * quad : TRIANGLE_FIELDS - 4;
            gather_floats(triangles, first, triangle + first);
            gather_floats(own.movers, 4 * quad, by + 4 * quad);
        }
        progress[IN_PROGRESS(error)] = progress[IN_PROGRESS(stops_below)] = progress[IN_PROGRESS(arrival_time)] =
            zero();
        store_progress(&own, time_at_plane(triangle, by), by + IN_MOVER(move), progress);
    }
}

/* Sets the levels of pairs that have been measured once. One that was first measured after time 0 starts outside the
 * skin. The rounding of a mesh's vertices makes steps of up to half an ulp in a slope that should be flat. */
CAROM_INLINE void set_levels(vfloat distance, vfloat size, const vfloat *by, sweep_rule rule, vfloat *progress) {
    const vfloat skin = by[IN_MOVER(skin)], speed = by[IN_MOVER(speed)];
    progress[IN_PROGRESS(arrival_time)] = splat(INFINITY);
    if (rule == BEFORE_TOUCH) {
        /* A quarter of this bounds a distance's error. The time, the displacement and the slope add under 16u speed. */
        const vfloat error =
            add(add(mul(size, splat(4 * SEPARATION_ERROR)), mul(speed, splat(0x1p-18f))), splat(FLT_MIN));
        progress[IN_PROGRESS(error)] = error;
        progress[IN_PROGRESS(stops_below)] = mul(error, splat(0.5f));
        return;
    }
    const vfloat in_floats = minimum(size, mul(by[IN_MOVER(scale)], splat(LARGEST_FLOAT_PAIR)));
    const vfloat of_depth = mul(absolute(distance), splat(0.25f)); /* which is rounded too */
    const vfloat of_pair = mul(minimum(maximum(in_floats, of_depth), splat(FLT_MAX)), splat(GRAZE_DEPTH));
    /* The rest of a long move lies beyond the target. The last term covers a time that is subnormal. */
    const vfloat to_far_side = add(mul(progress[IN_PROGRESS(time)], speed), add(size, size));
    const vfloat of_move = mul(minimum(to_far_side, speed), splat(GRAZE_DEPTH));
    const vfloat error = add(add(of_pair, of_move), mul(maximum(speed, splat(1)), splat(0x1p-147f)));
    const vfloat at_start = choose(less(zero(), progress[IN_PROGRESS(time)]), skin, minimum(skin, distance));
    progress[IN_PROGRESS(error)] = error;
    progress[IN_PROGRESS(stops_below)] =
        sub(sub(at_start, error), mul(by[IN_MOVER(bounds.largest_coordinate)], splat(0x1p-24f)));
}

/* The lanes whose distance certainly falls below a level in the time that is left. It is at most the distance from the
 * target's point to a ball inside the mover, which has the mover's radius and touches its surface at its own point. */
CAROM_INLINE vmask sinks_below(vfloat level, vfloat distance, vfloat closing, vfloat time_left, const vfloat *by) {
    const vfloat *const move = by + IN_MOVER(move), radius = by[IN_MOVER(bounds.radius)];
    const vfloat to_center = add(distance, radius), reach = add(level, radius), toward = mul(to_center, closing);
    const vfloat move_squared = plain_dot(move, move), time = minimum(divide(toward, move_squared), time_left);
    const vfloat change = mul(time, sub(mul(time, move_squared), add(toward, toward)));
    const vmask ball_sinks = less(add(mul(to_center, to_center), change), mul(reach, reach));
    return either(less(distance, level), both(less(splat(0x1p-60f), minimum(to_center, reach)), ball_sinks));
}

/* Each step aims a little below the level that it is to get below. */
static sweep_fates take_steps(shape_pair *const *pairs, uint32_t count, const mover *movers, sweep_rule rule,
                              uint32_t round) {
    sweep_fates fates = {0, 0};
    for (uint32_t at = 0; at < count; at += LANES) {
        pair_vector own;
        const float *measurements[LANES], *progresses[LANES];
        vfloat measured[8], progress[PROGRESS_FIELDS], by[MOVER_FLOATS];
        take_vector(pairs + at, count - at, movers, &own);
        CAROM_UNROLL
        for (uint32_t i = 0; i < LANES; i++) {
            measurements[i] = &own.pairs[i]->measured.separation.distance;
            progresses[i] = own.pairs[i]->progress.moved.by;
        }
        gather_floats(measurements, 0, measured);
        gather_floats(progresses, IN_PROGRESS(time), progress + IN_PROGRESS(time));
        gather_floats(own.movers, IN_MOVER(move), by + IN_MOVER(move));
        gather_floats(own.movers, IN_MOVER(bounds.radius), by + IN_MOVER(bounds.radius));
        const vfloat distance = measured[0], *const normal = measured + 1, time = progress[IN_PROGRESS(time)];
        if (round == 0) {
            gather_floats(measurements, 4, measured + 4);
            gather_floats(own.movers, MOVER_FLOATS - 4, by + MOVER_FLOATS - 4);
            set_levels(distance, measured[offsetof(measurement, size) / sizeof(float)], by, rule, progress);
        }
        const vfloat error = progress[IN_PROGRESS(error)], stops_below = progress[IN_PROGRESS(stops_below)];
        vfloat half_back[3]; /* a whole closing speed could overflow */
        plain_scale(normal, splat(-0.5f), half_back);
        const vfloat half_closing = maximum(zero(), plain_dot(half_back, by + IN_MOVER(move)));
        const vfloat closing = add(half_closing, half_closing), left = sub(splat(1), time);
        const vmask misses = at_most(stops_below, sub(sub(distance, mul(left, half_closing)), mul(left, half_closing)));
        const vmask is_last = round == MOST_ROUNDS ? always() : never();

        const vfloat slack = mul(error, splat(0.25f)), arrival_aim = rule == BEFORE_TOUCH ? slack : by[IN_MOVER(skin)];
        const vmask arrives = either(less(distance, add(arrival_aim, slack)), is_last);
        const vfloat arrival_time =
            minimum(choose(arrives, time, splat(INFINITY)), progress[IN_PROGRESS(arrival_time)]);
        const vmask has_arrived = is_finite(arrival_time);
        const vmask stops = both(has_arrived, either(sinks_below(stops_below, distance, closing, left, by), is_last));

        const vfloat aim = choose(has_arrived, sub(stops_below, add(slack, slack)), arrival_aim);
        const vfloat half_way = sub(mul(distance, splat(0.5f)), mul(aim, splat(0.5f)));
        const vfloat next = clamp(add(time, divide(half_way, half_closing)), time, splat(1));
        progress[IN_PROGRESS(arrival_time)] = arrival_time;
        store_progress(&own, choose(stops, time, next), by + IN_MOVER(move), progress);
        fates.stop |= bits_of(and_not(stops, misses)) << at;
        fates.go_on |= bits_of(not(either(stops, misses))) << at;
    }
    return fates;
}

#endif
