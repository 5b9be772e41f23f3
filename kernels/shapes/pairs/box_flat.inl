/* The predicates of boxes of either kind against segments, triangles and oriented boxes, by separating axes. */
#ifndef CAROM_SHAPES_BOX_FLAT_INL
#define CAROM_SHAPES_BOX_FLAT_INL

#include "../primitives/triangle.h"
#include "slabs.inl"

CAROM_OUTLINE answer corners_touch_box(const vfloat *corners, uint32_t count, slabs_maker *make_slabs,
                                       const vfloat *fields) {
    slabs box;
    make_slabs(fields, &box);
    local_hull hull;
    hull.count = count;
    CAROM_KEEP_LOOP
    for (size_t k = 0; k < count; k++) {
        number corner[3];
        number_vector(corners + 3 * k, corner);
        coordinates_in_box(&box, corner, hull.points[k]);
    }
    const vmask valid = are_finite(corners, 3 * count);
    return answer_for_box(valid, &box, hull_meets_box(&hull, &box, and_not(valid, box.valid.no)));
}

CAROM_OUTLINE answer predicate_segment_obb(const vfloat *in) {
    vfloat ends[CAPSULE_FIELDS];
    capsule_of_segment(in, ends);
    return corners_touch_box(ends, 2, slabs_of_obb, in + SEGMENT_FIELDS);
}

CAROM_OUTLINE answer predicate_triangle_box(const vfloat *in) {
    return corners_touch_box(in, 3, slabs_of_aabb, in + TRIANGLE_FIELDS);
}
CAROM_OUTLINE answer predicate_triangle_obb(const vfloat *in) {
    return corners_touch_box(in, 3, slabs_of_obb, in + TRIANGLE_FIELDS);
}

/* The six slabs of two boxes, from one origin. */
typedef struct six_slabs {
    number normals[6][3], bounds[2][6];
} six_slabs;

/* Four normals in space have weights w with sum w[i] normal[i] = 0: each is the signed determinant of the other three.
 * So the weighted sum of the coordinates of any point is 0, and the four slabs share no point just if the weighted sum
 * of their intervals leaves 0 out. */
CAROM_OUTLINE truth four_slabs_are_apart(const six_slabs *all, const uint32_t chosen[4]) {
    number least = number_of(zero()), most = least;
    vmask known = always();
    CAROM_KEEP_LOOP
    for (uint32_t half = 0; half < 4; half += 2) {
        number across[3];
        number_cross(all->normals[chosen[2 - half]], all->normals[chosen[3 - half]], across);
        CAROM_KEEP_LOOP
        for (uint32_t k = 0; k < 2; k++) {
            const uint32_t slab = chosen[half + k];
            const number volume = number_dot(all->normals[chosen[half + 1 - k]], across),
                         weight = k ? negated(volume) : volume;
            const truth flips = compare_with_zero(&weight).below;
            known = both(known, either(flips.yes, flips.no));
            least = plus(least, times(weight, choose_number(flips.yes, all->bounds[1][slab], all->bounds[0][slab])));
            most = plus(most, times(weight, choose_number(flips.yes, all->bounds[0][slab], all->bounds[1][slab])));
        }
    }
    return unknown_unless(known, truth_or(compare_with_zero(&least).above, compare_with_zero(&most).below));
}

CAROM_OUTLINE void join_slabs(const slabs *a, const slabs *b, six_slabs *out) {
    number a_origin[3], shift[3];
    number_vector(a->origin, a_origin);
    coordinates_in_box(b, a_origin, shift);
    for (uint32_t k = 0; k < 3; k++) {
        number_vector(a->axes[k], out->normals[k]);
        number_vector(b->axes[k], out->normals[3 + k]);
    }
    for (uint32_t side = 0; side < 2; side++) {
        memcpy(out->bounds[side], a->bounds[side], sizeof a->bounds[side]);
        subtract_numbers(b->bounds[side], shift, 3, out->bounds[side] + 3);
    }
}

/* By Helly's theorem, six slabs in space share no point just if some four of them share none. The fifteen ways to leave
 * out two are the familiar fifteen axes.
 *
 * Stacked boxes have an axis in common. Two such slabs are two intervals on one line, and comparing those replaces
 * every four that hold both. That saves time, and leaves no rounding in a tie. */
CAROM_OUTLINE answer obb_touches_box(const vfloat *in, slabs_maker *make_slabs) {
    slabs a, b;
    slabs_of_obb(in, &a);
    make_slabs(in + OBB_FIELDS, &b);
    six_slabs all;
    join_slabs(&a, &b, &all);
    truth apart = truth_not(truth_and(a.valid, b.valid));
    vmask same_axis[3][3];
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 9; k++) {
        const uint32_t i = k / 3, j = k % 3;
        same_axis[i][j] = are_equal_vectors(a.axes[i], b.axes[j]);
        if (!any(same_axis[i][j])) continue;
        const truth gap = truth_or(compare_numbers(&all.bounds[0][i], &all.bounds[1][3 + j]).above,
                                   compare_numbers(&all.bounds[1][i], &all.bounds[0][3 + j]).below);
        apart = truth_or(apart, truth_and(truth_of(same_axis[i][j]), gap));
    }
    static const uint32_t fours[15][4] = {{0, 1, 2, 3}, {0, 1, 2, 4}, {0, 1, 2, 5}, {0, 3, 4, 5}, {1, 3, 4, 5},
                                          {2, 3, 4, 5}, {0, 1, 3, 4}, {0, 1, 3, 5}, {0, 1, 4, 5}, {0, 2, 3, 4},
                                          {0, 2, 3, 5}, {0, 2, 4, 5}, {1, 2, 3, 4}, {1, 2, 3, 5}, {1, 2, 4, 5}};
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 15; k++) {
        const uint32_t *const four = fours[k];
        vmask needed = not(apart.yes);
        for (uint32_t i = 0; four[i] < 3; i++)
            for (uint32_t j = 3; four[j] >= 3; j--)
                needed = and_not(needed, same_axis[four[i]][four[j] - 3]);
        if (any(needed)) apart = truth_or(apart, truth_and(truth_of(needed), four_slabs_are_apart(&all, four)));
    }
    return answer_of_truth(always(), truth_not(apart));
}

CAROM_OUTLINE answer predicate_obb_box(const vfloat *in) { return obb_touches_box(in, slabs_of_aabb); }
CAROM_OUTLINE answer predicate_obbs(const vfloat *in) { return obb_touches_box(in, slabs_of_obb); }

#endif
