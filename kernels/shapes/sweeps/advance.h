/* Sweeps of any shape, by conservative advancement on its separation from each target. All of it expects the default
 * floating-point mode.
 *
 * The distance of two convex shapes is a convex function of time, also while it is negative. So it never falls below
 * its tangent, whose slope is normal . move. Each step goes to where the tangent reaches the distance that is sought,
 * and never passes that distance. A tangent that stays high enough until the end proves a miss. */
#ifndef CAROM_SHAPES_ADVANCE_H
#define CAROM_SHAPES_ADVANCE_H

#include "../distance/rounded_box.h"
#include "../distance/separation.h"

typedef enum sweep_rule {
    KEEPS_SKIN,  /* that of carom_geometry_sweep */
    BEFORE_TOUCH /* for a sphere: any target that may be touched stops it, no later than at the true touch */
} sweep_rule;

/* The shape that moves. advance.inl gathers its floats four at a time, and asserts the order that it needs. */
typedef struct mover {
    float move[3];
    float skin;      /* the sweep's, or less if it starts nearer than that to a target */
    float full_skin; /* the sweep's */
    rounded_box bounds;
    float speed; /* the move's largest coordinate */
    float scale; /* its size, speed and skin together */
    float limit; /* a target that stops it later than this no longer matters */
    const carom_geometry *shape;
} mover;

CAROM_INLINE float speed_of(carom_vector move) { return max_f32(max_f32(fabsf(move.x), fabsf(move.y)), fabsf(move.z)); }

/* A path that grazes a target halves its distance from the touch in each round, and the others converge much faster. A
 * pair that has not ended by then stops its mover, which is the safe side. */
enum { MOST_ROUNDS = 64 };

/* The errors of floats grow with the target. A sweep sinks by that much unnoticed, so a pair whose size is more than
 * this many times its mover's scale is measured in doubles. */
enum { LARGEST_FLOAT_PAIR = 8 };

/* Returns false if the sweep hits nothing because it is invalid. Its shape is known. */
bool carom_start_mover(const carom_sweep *sweep, mover *out);

/* In each pair of the lists below, shape 0 is a target, shape 1 is that of movers[pair->probe]. */
enum { MOST_TARGETS = 208 };

/* Measures each pair for the first time, and shrinks its mover's skin to their distance at the start if that is less.
 * Returns how many pairs are left, as some are plain misses. By BEFORE_TOUCH each pair comes with a time to start at.
 */
uint32_t carom_measure_starts(shape_pair **pairs, uint32_t count, mover *movers, sweep_rule rule, bool is_3d);

/* Advances pairs whose starts have been measured. Leaves in the list those that stop their movers by the limit, each
 * with its time and its separation then, and returns how many. They lower the limits, to no less than the true
 * time of the first hit. */
uint32_t carom_advance(shape_pair **pairs, uint32_t count, mover *movers, sweep_rule rule, bool is_3d);

CAROM_INLINE carom_hit missed_hit(void) { return (carom_hit){.t = INFINITY}; }

CAROM_INLINE carom_hit hit_of_pair(const shape_pair *pair, uint32_t id, uint32_t part) {
    return (carom_hit){id, part, pair->progress.time, pair->measured.separation.point,
                       pair->measured.separation.normal};
}

#endif
