/* Both kinds of box as the exact predicates see them: three slabs. A point p is in slab k if
 *     low[k] <= axes[k] . (p - origin) <= high[k].
 * Those three dot products are its coordinates in the box. The axes need not be unit vectors, nor at right angles. */
#ifndef CAROM_SHAPES_SLABS_INL
#define CAROM_SHAPES_SLABS_INL

#include "../primitives/aabb.inl"
#include "../primitives/obb.inl"
#include "round.inl"

typedef struct slabs {
    vfloat origin[3], axes[3][3];
    number bounds[2][3]; /* low and high; an infinite one is the far number */
    vmask bounded[2][3];
    truth valid;
} slabs;

typedef void slabs_maker(const vfloat *box, slabs *out);

CAROM_OUTLINE void slabs_of_aabb(const vfloat *box, slabs *out) {
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat min = box[BOX_MIN + k], max = box[BOX_MAX + k];
        out->origin[k] = out->axes[k][X] = out->axes[k][Y] = out->axes[k][Z] = zero();
        out->axes[k][k] = splat(1);
        out->bounded[0][k] = is_finite(min);
        out->bounded[1][k] = is_finite(max);
        out->bounds[0][k] = choose_number(is_finite(min), number_of(min), negated(far_number()));
        out->bounds[1][k] = choose_number(is_finite(max), number_of(max), far_number());
    }
    out->valid = truth_of(is_valid_box(box, 3));
}

CAROM_OUTLINE void slabs_of_obb(const vfloat *box, slabs *out) {
    memcpy(out->origin, box, sizeof out->origin);
    memcpy(out->axes, box + OBB_AXES, sizeof out->axes);
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        out->bounded[0][k] = out->bounded[1][k] = always();
        out->bounds[0][k] = number_of(negative(box[OBB_HALF_SIZE + k]));
        out->bounds[1][k] = number_of(box[OBB_HALF_SIZE + k]);
    }
    const answer valid = predicate_valid_obb(box);
    out->valid = unknown_unless(valid.certain, truth_of(valid.hit));
}

/* The answer for a valid other shape and a box that may not be valid. */
CAROM_INLINE answer answer_for_box(vmask other_is_valid, const slabs *box, truth hit) {
    return answer_of_truth(other_is_valid, truth_and(box->valid, hit));
}

CAROM_OUTLINE void coordinates_in_box(const slabs *box, const number point[3], number out[3]) {
    number origin[3], axis[3];
    number_vector(box->origin, origin);
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        number_vector(box->axes[k], axis);
        out[k] = distance_along(point, origin, axis);
    }
}

/* The direction of the box's edges that cross slab k. */
CAROM_OUTLINE void box_edge_direction(const slabs *box, uint32_t k, number out[3]) {
    number next[3], last[3];
    number_vector(box->axes[(k + 1) % 3], next);
    number_vector(box->axes[(k + 2) % 3], last);
    number_cross(next, last, out);
}

/* Up to three points in a box's coordinates, which stand for their convex hull. */
typedef struct local_hull {
    number points[3][3];
    uint32_t count;
} local_hull;

/* Whether the whole hull lies beyond the box's furthest corner along an axis, or before its nearest. */
CAROM_OUTLINE truth axis_separates_box(const number axis[3], const local_hull *hull, const slabs *box) {
    number nearest[3], furthest[3];
    vmask known = always();
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        const order side = compare_with_zero(&axis[k]);
        known = both(known, either(side.below.yes, side.below.no));
        nearest[k] = choose_number(side.below.yes, box->bounds[1][k], box->bounds[0][k]);
        furthest[k] = choose_number(side.below.yes, box->bounds[0][k], box->bounds[1][k]);
    }
    order outside = any_order();
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < hull->count; k++)
        outside = common_order(outside, (order){side_of_plane(hull->points[k], furthest, axis).above,
                                                side_of_plane(hull->points[k], nearest, axis).below});
    return unknown_unless(known, all_on_one_side(outside));
}

/* The separating axes are the box's three, their cross products with each edge of the hull, and a triangle's normal. */
CAROM_OUTLINE truth hull_meets_box(const local_hull *hull, const slabs *box, vmask wanted) {
    truth apart = truth_of(never());
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        order outside = any_order();
        CAROM_KEEP_LOOP
        for (uint32_t i = 0; i < hull->count; i++)
            outside = common_order(outside, (order){compare_numbers(&hull->points[i][k], &box->bounds[1][k]).above,
                                                    compare_numbers(&hull->points[i][k], &box->bounds[0][k]).below});
        apart = truth_or(apart, all_on_one_side(outside));
    }
    const uint32_t edge_count = hull->count * (hull->count - 1) / 2;
    number edges[3][3], axis[3];
    CAROM_KEEP_LOOP
    for (uint32_t i = 0; i < edge_count; i++) {
        if (!any(and_not(wanted, apart.yes))) return truth_not(apart);
        subtract_numbers(hull->points[(i + 1) % 3], hull->points[i], 3, edges[i]);
        CAROM_KEEP_LOOP
        for (uint32_t k = 0; k < 3; k++) {
            axis[k] = number_of(zero());
            axis[(k + 1) % 3] = negated(edges[i][(k + 2) % 3]);
            axis[(k + 2) % 3] = edges[i][(k + 1) % 3];
            simplify_direction(axis);
            apart = truth_or(apart, axis_separates_box(axis, hull, box));
        }
    }
    if (edge_count < 3) return truth_not(apart);
    direction_across(edges[0], edges[1], axis);
    return truth_not(truth_or(apart, axis_separates_box(axis, hull, box)));
}

#endif
