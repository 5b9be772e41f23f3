/* Going through a tree nearest first, for rays, moving boxes and nearest neighbours.
 *
 * Each child that is met gets a key, and all whose key is over the query's limit are left out. For a ray or a moving
 * box the key is a time no later than that of the first touch. For a point it is a squared distance, at most 2^-21 of
 * itself too large. The tests that give the keys are in ordered_tests.inl. Two loops run them: depth_first.inl takes
 * one query as quickly as it can, and fleet.inl takes many in turns. Neither can stand in for the
 * other: a fleet overlaps the waits of its queries, and with only a few it is slower than a loop that branches. */
#ifndef CAROM_BVH_ORDERED_H
#define CAROM_BVH_ORDERED_H

#include "../leaf.h"
#include "slabs.h"

/* An ordinary ray has tests of its own for each format of leaf, and with a thickness only for triangles. Any other ray
 * goes as a moving box. */
typedef enum ordered_kind {
    RAY_AMONG_TRIANGLES,
    RAY_AMONG_SPHERES,
    RAY_AMONG_BOUNDS,
    THICK_RAY_AMONG_TRIANGLES,
    MOVING_BOX,
    MOVING_ROUNDED_BOX,
    FROM_POINT
} ordered_kind;

CAROM_INLINE bool is_thin_ray(ordered_kind kind) { return kind <= RAY_AMONG_BOUNDS; }

CAROM_INLINE ordered_kind kind_of_thin_ray(leaf_format format) {
    return holds_triangles(format)    ? RAY_AMONG_TRIANGLES
           : format == PACKED_SPHERES ? RAY_AMONG_SPHERES
                                      : RAY_AMONG_BOUNDS;
}

CAROM_INLINE ordered_kind kind_of_thick_ray(leaf_format format) {
    return holds_triangles(format) ? THICK_RAY_AMONG_TRIANGLES : MOVING_BOX;
}

/* A rounded box's radius must have room for the errors of its test: this share of the largest coordinate that it
 * reaches by time 1, after which its keys mean nothing. */
#define ROUNDED_BOX_ERROR 0x1p-20f

/* A query, made ready for the tests. A point has only the origin, and a moving box only the slabs. A rounded box has
 * the slabs of the box around it, and its radius is the thickness. */
typedef struct ordered_probe {
    slab_ray slabs;
    float origin[4], direction[4]; /* each has a spare element, as in a slab_ray */
    union {
        float inverse[4];
        float core_half_size[4];
    };
    float thickness; /* at any time, the true ray is within this of the ray on each axis */
    uint8_t axes[4]; /* in turn, so that it moves most along the third */
    uint32_t layers, unused;
} ordered_probe;

/* Makes the probe of an ordinary ray, and returns whether the ray is one. It then needs none of the precautions of
 * aim_slabs: its direction is not zero, its limit is valid, its origin is within farthest, and that, its direction and
 * the reciprocal of each non-zero component are within SLAB_REACH. Those tests are on bits, which order as sizes do,
 * with NaN above infinity.
 *
 * The thickness is 0, or has room for the rounding of the origin plus itself. */
CAROM_INLINE bool aim_ordinary_ray(ordered_probe *restrict out, const float *ray, float thickness, float farthest) {
    float origins[4], directions[4];
    uint32_t flaws[4];
    memcpy(origins, ray + RAY_ORIGIN, sizeof origins);
    memcpy(directions, ray + RAY_DIRECTION, sizeof directions);
    const uint32_t most_distance = float_bits(min_f32(farthest, SLAB_REACH));
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 4; k++) {
        const float origin = origins[k], direction = directions[k], inverse = 1 / direction;
        const uint32_t sign = float_bits(direction) & UINT32_C(0x80000000), speed = float_bits(direction) ^ sign;
        const float ahead = float_of_bits(float_bits(thickness) | sign);
        out->slabs.entry_origin[k] = origin + ahead;
        out->slabs.exit_origin[k] = origin - ahead;
        out->slabs.entry_scale[k] = inverse * -(1 - SLAB_MARGIN);
        out->slabs.exit_scale[k] = inverse * -(1 + SLAB_MARGIN);
        choose_faces(&out->slabs, k, sign);
        out->origin[k] = origin;
        out->direction[k] = direction;
        out->inverse[k] = inverse;
        flaws[k] = (most_distance - float_bits(fabsf(origin))) | (float_bits(SLAB_REACH) - speed) |
                   ((speed - float_bits(1 / SLAB_REACH)) & (0U - speed));
    }
    uint32_t fastest = 0; /* the bits of a speed, with its axis in the lowest two */
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        fastest = max_u32(fastest, bits_at(ray + RAY_DIRECTION + k) << 1 >> 2 << 2 | k);
    out->thickness = thickness;
    static const uint8_t in_turn[] = {Y, Z, X, Y, Z, X};
    memcpy(out->axes, in_turn + fastest % 4, sizeof out->axes);
    return (flaws[X] | flaws[Y] | flaws[Z]) >> 31 == 0 && fastest > Z &&
           bits_at(ray + RAY_LIMIT) <= float_bits(INFINITY);
}

/* A leaf in which a query may have found something. */
typedef struct leaf_arrival {
    uint32_t reference;
    uint32_t lanes;        /* a bit for each that may be within the limit */
    uint32_t certain_hits; /* a bit for each whose triangle a ray is known to hit within the limit */
} leaf_arrival;

/* A child that waits for its turn. */
typedef struct pending_child {
    uint32_t reference;
    float key;
} pending_child;

/* One query, depth first. The traversal returns at each leaf that has something, and the next call goes on from there.
 * With no call in its loop, the probe stays in registers. */
typedef struct ordered_traversal {
    ordered_probe probe;
    float limit; /* the caller may lower it; below 0 it ends the traversal */

    leaf_arrival leaf;
    float keys[LARGEST_LEAF]; /* of that leaf's lanes; 0 for spheres */

    uint32_t waiting;
    pending_child stack[(NODE_WIDTH - 1) * MAX_DEPTH + 2 * NODE_WIDTH];
} ordered_traversal;

/* Resumes the traversal at the top of its stack. Returns false at the end. */
typedef bool ordered_function(ordered_traversal *traversal, const tree_view *in);

/* There is at least one root. The last goes first, since the traversal finishes one tree before it begins the next. So
 * a forest's trees of long objects, such as a level's ground, can shorten the search of the many ordinary ones. */
CAROM_INLINE void start_in_order(ordered_traversal *self, const uint32_t *roots, uint32_t count) {
    self->waiting = count;
    CAROM_KEEP_LOOP
    for (uint32_t i = 0; i < count; i++)
        self->stack[i] = (pending_child){roots[i], 0};
}

CAROM_INLINE bool next_in_order(ordered_traversal *self, const tree_view *in, ordered_function *resume) {
    for (; self->waiting > 0; self->waiting--)
        if (self->stack[self->waiting - 1].key <= self->limit) return resume(self, in);
    return false;
}

/* Of some lanes, the one with the least key. A key is never negative, so its bits order as it does. */
CAROM_INLINE uint32_t nearest_lane(const float *keys, uint32_t lanes) {
    uint32_t nearest = lowest_bit(lanes);
    for (uint32_t left = lanes & (lanes - 1); left; left &= left - 1)
        nearest = float_bits(keys[lowest_bit(left)]) < float_bits(keys[nearest]) ? lowest_bit(left) : nearest;
    return nearest;
}

/* Takes the nearest lane out of the last leaf's lanes. Returns false if none is left within the limit. */
CAROM_INLINE bool take_nearest(ordered_traversal *self, uint32_t *lane) {
    if (self->leaf.lanes == 0) return false;
    *lane = nearest_lane(self->keys, self->leaf.lanes);
    self->leaf.lanes ^= 1U << *lane;
    return self->keys[*lane] <= self->limit;
}

#endif
