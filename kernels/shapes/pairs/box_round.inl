/* Boxes of either kind against capsules, and oriented boxes against spheres.
 *
 * A round shape touches a box if its core meets the box, if an end of the core is within reach over a face, or if
 * the core is within reach of an edge. */
#ifndef CAROM_SHAPES_BOX_ROUND_INL
#define CAROM_SHAPES_BOX_ROUND_INL

#include "slabs.inl"

/* What the planes of a box's faces tell about a round shape. */
typedef struct face_findings {
    truth hit;          /* an end of the core is within reach over a face */
    vmask clear;        /* the whole core is out of reach, outside one plane */
    vmask within[2][3]; /* the core may be within reach of this plane; if not, no edge of that face matters */
} face_findings;

/* Whether a point that is height above a face of slab k lies over that face. Stepping to the face along its axis moves
 * coordinate j by height * (axis j . axis k) / (axis k . axis k). */
CAROM_OUTLINE truth is_over_box_face(const slabs *box, uint32_t k, const number point[3], const number *height,
                                     const number *axis_squared) {
    truth inside = truth_of(always());
    CAROM_KEEP_LOOP
    for (uint32_t j = (k + 1) % 3; j != k; j = (j + 1) % 3) {
        const number slant = dot_of_floats(box->axes[j], box->axes[k]);
        CAROM_KEEP_LOOP
        for (uint32_t side = 0; side < 2; side++) {
            number past;
            subtract_numbers(&point[j], &box->bounds[side][j], 1, &past);
            const order at_face = compare_products(&past, axis_squared, height, &slant);
            inside = truth_and(inside, truth_not(side ? at_face.above : at_face.below));
        }
    }
    return inside;
}

CAROM_OUTLINE void test_faces(const local_hull *ends, const number *reach_squared, const slabs *box, vmask wanted,
                              face_findings *out) {
    out->hit = truth_of(never());
    out->clear = never();
    CAROM_KEEP_LOOP
    for (uint32_t face = 0; face < 6; face++) {
        const uint32_t k = face / 2, side = face % 2;
        const number axis_squared = dot_of_floats(box->axes[k], box->axes[k]);
        const vmask exists = box->bounded[side][k];
        order sides = any_order();
        vmask all_beyond = exists;
        CAROM_KEEP_LOOP
        for (uint32_t end = 0; end < ends->count; end++) {
            number height;
            subtract_numbers(&ends->points[end][k], &box->bounds[side][k], 1, &height);
            const truth beyond = compare_products(&height, &height, reach_squared, &axis_squared).above;
            const truth near_plane = truth_and(truth_of(exists), truth_not(beyond));
            sides = common_order(sides, compare_with_zero(&height));
            all_beyond = both(all_beyond, beyond.yes);
            if (any(and_not(wanted, either(near_plane.no, out->hit.yes))))
                out->hit = truth_or(out->hit, truth_and(near_plane, is_over_box_face(box, k, ends->points[end], &height,
                                                                                     &axis_squared)));
        }
        out->clear = either(out->clear, both(all_beyond, side ? sides.above.yes : sides.below.yes));
        out->within[side][k] = and_not(exists, both(all_beyond, all_on_one_side(sides).yes));
    }
}

/* A corner of the box is origin + sum bound[k] edge[k] / volume. To stay with polynomials, the test of the edges takes
 * everything from the origin and multiplies it by the volume, which gives it degree 14. Its parts are functions of
 * their own, so that their numbers are not all on the stack at once. */
CAROM_OUTLINE void scale_to_box(const core *own, const number *reach_squared, const slabs *box, core *scaled,
                                number *scaled_reach) {
    number across[3], origin[3], first_axis[3];
    box_edge_direction(box, 0, across);
    number_vector(box->origin, origin);
    number_vector(box->axes[0], first_axis);
    const number volume = number_dot(first_axis, across), volume_squared = squared(volume);
    scale_numbers(reach_squared, &volume_squared, 1, scaled_reach);
    *scaled = *own;
    for (uint32_t end = 0; end < own->end_count; end++) {
        subtract_numbers(own->ends[end], origin, 3, scaled->ends[end]);
        scale_numbers(scaled->ends[end], &volume, 3, scaled->ends[end]);
    }
}

/* The edge that crosses slab k, on the given sides of the next two. */
CAROM_OUTLINE void make_box_edge(const slabs *box, uint32_t k, uint32_t next_side, uint32_t last_side, core *out) {
    const uint32_t i = (k + 1) % 3, j = (k + 2) % 3;
    number edges[3][3], corner[3];
    for (uint32_t each = 0; each < 3; each++)
        box_edge_direction(box, each, edges[each]);
    corner[i] = box->bounds[next_side][i];
    corner[j] = box->bounds[last_side][j];
    CAROM_KEEP_LOOP
    for (uint32_t axis = 0; axis < 3; axis++) {
        const number steps[3] = {edges[0][axis], edges[1][axis], edges[2][axis]};
        for (uint32_t end = 0; end < 2; end++) {
            corner[k] = box->bounds[end][k];
            out->ends[end][axis] = number_dot(corner, steps);
        }
        out->direction[axis] = steps[k];
    }
    simplify_direction(out->direction);
    out->end_count = 2;
}

CAROM_OUTLINE truth core_reaches_box_edges(const core *own, const number *reach_squared, const slabs *box,
                                           const face_findings *faces, vmask wanted) {
    core scaled, edge;
    number scaled_reach;
    scale_to_box(own, reach_squared, box, &scaled, &scaled_reach);
    truth hit = truth_of(never());
    CAROM_KEEP_LOOP
    for (uint32_t index = 0; index < 12; index++) {
        const uint32_t k = index / 4, i = (k + 1) % 3, j = (k + 2) % 3, i_side = index % 2, j_side = index / 2 % 2;
        const vmask needed = both(and_not(wanted, hit.yes), both(faces->within[i_side][i], faces->within[j_side][j]));
        if (!any(needed)) continue;
        make_box_edge(box, k, i_side, j_side, &edge);
        hit = truth_or(hit, truth_and(truth_of(needed), core_reaches_core(&scaled, &edge, &scaled_reach, needed)));
    }
    return hit;
}

/* fits_edge_test is where the numbers can hold the degree of the edges' test. */
CAROM_OUTLINE answer round_touches_slabs(const round_shape *round, const slabs *box, vmask fits_edge_test) {
    const number reach_squared = product(round->radius, round->radius);
    local_hull ends;
    ends.count = round->core.end_count;
    for (uint32_t end = 0; end < ends.count; end++)
        coordinates_in_box(box, round->core.ends[end], ends.points[end]);
    face_findings faces;
    vmask wanted = and_not(round->valid, box->valid.no);
    test_faces(&ends, &reach_squared, box, wanted, &faces);
    truth hit = faces.hit;
    wanted = and_not(wanted, either(faces.clear, hit.yes));
    if (any(wanted)) hit = truth_or(hit, unknown_unless(wanted, hull_meets_box(&ends, box, wanted)));
    wanted = and_not(wanted, hit.yes);
    if (any(wanted))
        hit = truth_or(hit, unknown_unless(both(wanted, fits_edge_test),
                                           core_reaches_box_edges(&round->core, &reach_squared, box, &faces, wanted)));
    hit.no = either(hit.no, faces.clear);
    return answer_for_box(round->valid, box, hit);
}

/* The axes are 0 and 1, and so add nothing to the degree. */
CAROM_OUTLINE answer round_touches_box(const round_shape *round, const vfloat *fields) {
    slabs box;
    slabs_of_aabb(fields, &box);
    return round_touches_slabs(round, &box, always());
}

CAROM_OUTLINE answer round_touches_obb(const round_shape *round, const vfloat *fields) {
    slabs box;
    slabs_of_obb(fields, &box);
    return round_touches_slabs(round, &box, both(round->fits_degree_14, fits_degree_14(fields, OBB_FIELDS)));
}

CAROM_OUTLINE answer predicate_capsule_box(const vfloat *in) { return test_capsule(round_touches_box, in); }
CAROM_OUTLINE answer predicate_path_box(const vfloat *in) { return test_path(round_touches_box, in, BOX_FIELDS); }
CAROM_OUTLINE answer predicate_sphere_obb(const vfloat *in) { return test_sphere(round_touches_obb, in); }
CAROM_OUTLINE answer predicate_capsule_obb(const vfloat *in) { return test_capsule(round_touches_obb, in); }
CAROM_OUTLINE answer predicate_path_obb(const vfloat *in) { return test_path(round_touches_obb, in, OBB_FIELDS); }

#endif
