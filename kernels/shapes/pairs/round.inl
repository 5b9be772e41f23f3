/* Spheres, segments, capsules and paths as the exact predicates see them: a core, which is a segment or a point, and
 * a radius. Also the exact test of two cores, on which the predicates of every round shape rest.
 *
 * The functions take a mask of the lanes that are wanted, and stop as soon as those are decided. What they return
 * for other lanes has no meaning. */
#ifndef CAROM_SHAPES_ROUND_INL
#define CAROM_SHAPES_ROUND_INL

#include "../../exact/truth.inl"
#include "../primitives/capsule.inl"
#include "../primitives/sphere.inl"
#include "filters/common.inl"

typedef struct core {
    number ends[2][3];
    number direction[3]; /* ends[1] - ends[0] is a multiple of it */
    uint32_t end_count;  /* 1 for a point, of which only ends[0] is set */
} core;

typedef struct round_shape {
    core core;
    vfloat radius;
    vmask valid, fits_degree_14;
} round_shape;

CAROM_INLINE answer answer_of_truth(vmask valid, truth hit) {
    return answer_of(both(hit.yes, valid), either(either(hit.yes, hit.no), not(valid)));
}

CAROM_OUTLINE void make_core(const vfloat start[3], const vfloat end[3], core *out) {
    number_vector(start, out->ends[0]);
    number_vector(end, out->ends[1]);
    number_offset(start, end, out->direction);
    simplify_direction(out->direction);
    out->end_count = 2;
}

CAROM_OUTLINE void round_of_sphere(const vfloat *sphere, round_shape *out) {
    number_vector(sphere, out->core.ends[0]);
    out->core.end_count = 1;
    out->radius = sphere[RADIUS];
    out->valid = is_valid_sphere(sphere);
    out->fits_degree_14 = fits_degree_14(sphere, SPHERE_FIELDS);
}

CAROM_OUTLINE void round_of_capsule(const vfloat *capsule, round_shape *out) {
    make_core(capsule + CAPSULE_A, capsule + CAPSULE_B, &out->core);
    out->radius = capsule[CAPSULE_RADIUS];
    out->valid = is_valid_capsule(capsule);
    out->fits_degree_14 = fits_degree_14(capsule, CAPSULE_FIELDS);
}

CAROM_OUTLINE void round_of_segment(const vfloat *segment, round_shape *out) {
    vfloat capsule[CAPSULE_FIELDS];
    capsule_of_segment(segment, capsule);
    round_of_capsule(capsule, out);
}

/* The path is valid. Its far end has degree 2. */
CAROM_OUTLINE void round_of_path(const vfloat *path, round_shape *out) {
    const number back = negated(choose_number(is_finite(path[PATH_TIME]), number_of(path[PATH_TIME]), far_number()));
    round_of_sphere(path, out);
    core *const swept = &out->core;
    number_vector(path + PATH_MOVE, swept->direction);
    scale_numbers(swept->direction, &back, 3, swept->ends[1]);
    subtract_numbers(swept->ends[0], swept->ends[1], 3, swept->ends[1]);
    simplify_direction(swept->direction);
    swept->end_count = 2;
}

/* Whether a point is within reach of a segment: of its line while between the ends, or else of an end. */
CAROM_OUTLINE truth point_reaches_core(const number point[3], const core *segment, const number *reach_squared,
                                       vmask wanted) {
    number offset[3], across[3];
    subtract_numbers(point, segment->ends[0], 3, offset);
    number_cross(offset, segment->direction, across);
    const number aside_squared = number_dot(across, across),
                 length_squared = number_dot(segment->direction, segment->direction);
    const number one = number_of(splat(1));
    const truth near_line = truth_not(compare_products(&aside_squared, &one, reach_squared, &length_squared).above);
    if (!any(and_not(wanted, near_line.no))) return near_line;

    truth beside = opposite_signs(side_of_plane(point, segment->ends[0], segment->direction),
                                  side_of_plane(point, segment->ends[1], segment->direction));
    for (uint32_t end = 0; end < 2 && any(and_not(wanted, beside.yes)); end++) {
        subtract_numbers(point, segment->ends[end], 3, offset);
        const number distance_squared = number_dot(offset, offset);
        beside = truth_or(beside, truth_not(compare_numbers(&distance_squared, reach_squared).above));
    }
    return truth_and(near_line, beside);
}

/* Whether the ends of a lie on opposite sides of the line of b, seen along the normal that both have. */
CAROM_OUTLINE truth straddles(const core *a, const core *b, const number normal[3]) {
    number aside[3];
    number_cross(b->direction, normal, aside);
    return opposite_signs(side_of_plane(a->ends[0], b->ends[0], aside), side_of_plane(a->ends[1], b->ends[0], aside));
}

/* Whether a core is within reach of a segment. If the two cross when seen along their common normal, their distance is
 * that of their lines. Otherwise, and if they are parallel, an end of one of them is nearest. */
CAROM_OUTLINE truth core_reaches_core(const core *a, const core *segment, const number *reach_squared, vmask wanted) {
    if (a->end_count == 1) return point_reaches_core(a->ends[0], segment, reach_squared, wanted);
    number normal[3];
    direction_across(a->direction, segment->direction, normal);
    const number height = distance_along(a->ends[0], segment->ends[0], normal),
                 length_squared = number_dot(normal, normal);
    const truth near_lines = truth_not(compare_products(&height, &height, reach_squared, &length_squared).above);
    wanted = and_not(wanted, near_lines.no);
    if (!any(wanted)) return near_lines;

    truth hit = truth_and(near_lines, truth_and(straddles(a, segment, normal), straddles(segment, a, normal)));
    const core *const cores[2] = {a, segment};
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 4; k++) {
        wanted = and_not(wanted, hit.yes);
        if (!any(wanted)) break;
        hit = truth_or(hit, point_reaches_core(cores[k / 2]->ends[k % 2], cores[1 - k / 2], reach_squared, wanted));
    }
    return (truth){and_not(hit.yes, near_lines.no), either(hit.no, near_lines.no)};
}

/* A predicate of a round shape against the shape whose fields are at other. */
typedef answer round_predicate(const round_shape *round, const vfloat *other);

CAROM_OUTLINE answer test_sphere(round_predicate *touches, const vfloat *in) {
    round_shape sphere;
    round_of_sphere(in, &sphere);
    return touches(&sphere, in + SPHERE_FIELDS);
}

CAROM_OUTLINE answer test_segment(round_predicate *touches, const vfloat *in) {
    round_shape segment;
    round_of_segment(in, &segment);
    return touches(&segment, in + SEGMENT_FIELDS);
}

CAROM_OUTLINE answer test_capsule(round_predicate *touches, const vfloat *in) {
    round_shape capsule;
    round_of_capsule(in, &capsule);
    return touches(&capsule, in + CAPSULE_FIELDS);
}

/* The far end of a path raises the degree of every predicate above 7. */
CAROM_OUTLINE answer test_path(round_predicate *touches, const vfloat *in, uint32_t other_fields) {
    round_shape path;
    round_of_path(in, &path);
    answer result = touches(&path, in + PATH_FIELDS);
    result.certain = both(result.certain, fits_degree_14(in, PATH_FIELDS + other_fields));
    return result;
}

#endif
