/* Shapes that stand on a level surface, which are most of the exact ties in a real scene. Proving such a hit takes
 * one comparison of heights, and so spares the whole predicate.
 *
 * The lower shape must hold a prism along a coordinate axis: a 2D footprint, extruded over a range of heights. The
 * upper shape offers a few of its points, its footholds, and says how far it certainly reaches from them both ways
 * along each axis. The shapes touch if a foothold is over the footprint, and reaches into the range of heights. */
#ifndef CAROM_SHAPES_RESTING_INL
#define CAROM_SHAPES_RESTING_INL

#include "../primitives/triangle.inl"
#include "box_frame.inl"
#include "round.inl"

typedef struct footholds {
    vfloat reach[3];
    vmask valid;
    const vfloat *points; /* count of them, three floats each */
    uint32_t count;
} footholds;

/* The ends of a core. */
CAROM_INLINE footholds footholds_at(const vfloat *points, uint32_t count, vfloat radius) {
    const vmask valid = both(are_finite(points, 3 * count), both(at_most(zero(), radius), is_finite(radius)));
    return (footholds){{radius, radius, radius}, valid, points, count};
}

/* Where one of the box's axes is exactly coordinate axis k, and the other two are level. Then it reaches *half_size
 * along k. */
CAROM_OUTLINE vmask is_upright(const vfloat *box, uint32_t k, vfloat *half_size) {
    const uint32_t i = (k + 1) % 3, j = (k + 2) % 3;
    const vfloat heights[3] = {obb_axis(box, 0)[k], obb_axis(box, 1)[k], obb_axis(box, 2)[k]};
    vmask upright = never();
    *half_size = zero();
    CAROM_UNROLL
    for (uint32_t m = 0; m < 3; m++) {
        const vfloat others[4] = {obb_axis(box, m)[i], obb_axis(box, m)[j], heights[(m + 1) % 3], heights[(m + 2) % 3]};
        const vmask is_this = both(equal(absolute(heights[m]), splat(1)), equal(f32_l1_norm(others, 4), zero()));
        upright = either(upright, is_this);
        *half_size = choose(is_this, box[OBB_HALF_SIZE + m], *half_size);
    }
    return upright;
}

CAROM_OUTLINE vmask is_plainly_valid_obb(const vfloat *box) {
    return both(both(are_finite(box, OBB_AXES), is_finite(obb_skew(box))), not(has_negative_half_size(box)));
}

CAROM_OUTLINE footholds foothold_of_obb(const vfloat *box) {
    footholds center = {{zero(), zero(), zero()}, is_plainly_valid_obb(box), box, 1};
    for (uint32_t k = 0; k < 3; k++)
        (void)is_upright(box, k, &center.reach[k]);
    return center;
}

/* A shape's heights along one axis: from low - margin to high + margin, in the lanes where it holds a prism. */
typedef struct height_range {
    vmask exists;
    vfloat low, high, margin;
} height_range;

/* The prism that a kind of shape holds along axis k. footprint_contains may say no of a point near the rim. */
typedef struct prism_methods {
    height_range (*heights_along)(const vfloat *shape, uint32_t k);
    vmask (*footprint_contains)(const vfloat *shape, uint32_t k, const vfloat point[3]);
} prism_methods;

CAROM_OUTLINE height_range aabb_heights(const vfloat *box, uint32_t k) {
    return (height_range){is_valid_box(box, 3), maximum(box[BOX_MIN + k], splat(-FLT_MAX)),
                          minimum(box[BOX_MAX + k], splat(FLT_MAX)), zero()};
}

CAROM_OUTLINE vmask aabb_footprint_contains(const vfloat *box, uint32_t k, const vfloat point[3]) {
    const uint32_t i = (k + 1) % 3, j = (k + 2) % 3;
    return both(both(at_most(box[BOX_MIN + i], point[i]), at_most(point[i], box[BOX_MAX + i])),
                both(at_most(box[BOX_MIN + j], point[j]), at_most(point[j], box[BOX_MAX + j])));
}

CAROM_OUTLINE height_range obb_heights(const vfloat *box, uint32_t k) {
    height_range heights = {never(), box[k], box[k], zero()};
    heights.exists = is_upright(box, k, &heights.margin);
    if (any(heights.exists)) heights.exists = both(heights.exists, is_plainly_valid_obb(box));
    return heights;
}

/* A level coordinate is off by at most 3u of the sum of the sizes of its terms. */
CAROM_OUTLINE vmask obb_footprint_contains(const vfloat *box, uint32_t k, const vfloat point[3]) {
    const uint32_t i = (k + 1) % 3, j = (k + 2) % 3;
    const vfloat offset[2] = {sub(point[i], box[i]), sub(point[j], box[j])};
    const vfloat bound = error_bound(f32_l1_norm(offset, 2), 5);
    vmask inside = always();
    CAROM_UNROLL
    for (uint32_t m = 0; m < 3; m++) {
        const vfloat axis[2] = {obb_axis(box, m)[i], obb_axis(box, m)[j]};
        inside = both(inside, less(add(absolute(f32_dot_over(axis, offset, 2)), bound), box[OBB_HALF_SIZE + m]));
    }
    return inside;
}

CAROM_OUTLINE height_range triangle_heights(const vfloat *corners, uint32_t k) {
    const vfloat height = corners[TRIANGLE_A + k];
    return (height_range){
        both(is_finite(height), both(equal(corners[TRIANGLE_B + k], height), equal(corners[TRIANGLE_C + k], height))),
        height, height, zero()};
}

CAROM_OUTLINE vmask triangle_footprint_contains(const vfloat *corners, uint32_t k, const vfloat point[3]) {
    const uint32_t i = (k + 1) % 3, j = (k + 2) % 3;
    const vfloat in[POINT_FIELDS + TRIANGLE_2D_FIELDS] = {point[i],
                                                          point[j],
                                                          zero(),
                                                          corners[TRIANGLE_A + i],
                                                          corners[TRIANGLE_A + j],
                                                          corners[TRIANGLE_B + i],
                                                          corners[TRIANGLE_B + j],
                                                          corners[TRIANGLE_C + i],
                                                          corners[TRIANGLE_C + j]};
    const answer inside = filter_point_triangle(in, 2);
    return both(inside.hit, inside.certain);
}

/* A capsule along a coordinate axis holds the box of its core, grown by the radius along any one axis. */
CAROM_OUTLINE height_range capsule_heights(const vfloat *capsule, uint32_t k) {
    const vfloat *const a = capsule + CAPSULE_A, *const b = capsule + CAPSULE_B;
    const vmask same_x = equal(a[X], b[X]), same_y = equal(a[Y], b[Y]), same_z = equal(a[Z], b[Z]);
    const vmask is_aligned = either(both(same_x, same_y), both(either(same_x, same_y), same_z));
    return (height_range){both(is_aligned, is_valid_capsule(capsule)), minimum(a[k], b[k]), maximum(a[k], b[k]),
                          capsule[CAPSULE_RADIUS]};
}

CAROM_OUTLINE vmask capsule_footprint_contains(const vfloat *capsule, uint32_t k, const vfloat point[3]) {
    vfloat box[BOX_FIELDS];
    bound_core(capsule, box);
    return aabb_footprint_contains(box, k, point);
}

static const prism_methods capsule_prism = {capsule_heights, capsule_footprint_contains};
static const prism_methods aabb_prism = {aabb_heights, aabb_footprint_contains},
                           obb_prism = {obb_heights, obb_footprint_contains},
                           triangle_prism = {triangle_heights, triangle_footprint_contains};

/* Both ranges are rounded inward, so they overlap if their rounded ends do. */
CAROM_INLINE vmask reaches_heights(vfloat height, vfloat reach, const height_range *heights) {
    return both(at_most(add_upward(height, negative(reach)), add_downward(heights->high, heights->margin)),
                at_most(add_upward(heights->low, negative(heights->margin)), add_downward(height, reach)));
}

/* Whether every lane certainly stands on the shape. Most games have y up, and the others z. */
CAROM_OUTLINE bool all_stand_on(const footholds *upper, const prism_methods *kind, const vfloat *shape) {
    vmask stands = never();
    CAROM_KEEP_LOOP
    for (uint32_t step = 0; step < 3; step++) {
        const uint32_t k = (Y + step) % 3;
        const height_range heights = kind->heights_along(shape, k);
        for (size_t i = 0; i < upper->count && any(heights.exists); i++) {
            const vfloat *const point = upper->points + 3 * i;
            const vmask reaches = both(heights.exists, reaches_heights(point[k], upper->reach[k], &heights));
            if (!any(reaches)) continue;
            stands = either(stands, both(reaches, kind->footprint_contains(shape, k, point)));
            if (all(both(stands, upper->valid))) return true;
        }
    }
    return false;
}

CAROM_OUTLINE bool sphere_stands_on(const prism_methods *kind, const vfloat *in) {
    const footholds center = footholds_at(in, 1, in[RADIUS]);
    return all_stand_on(&center, kind, in + SPHERE_FIELDS);
}

CAROM_OUTLINE bool capsule_stands_on(const prism_methods *kind, const vfloat *in) {
    const footholds ends = footholds_at(in, 2, in[CAPSULE_RADIUS]);
    return all_stand_on(&ends, kind, in + CAPSULE_FIELDS);
}

CAROM_OUTLINE bool corners_stand_on(const vfloat *corners, uint32_t count, const prism_methods *kind,
                                    const vfloat *shape) {
    footholds all = {{zero(), zero(), zero()}, always(), corners, count};
    for (size_t k = 0; k < count; k++)
        all.valid = both(all.valid, are_finite(corners + 3 * k, 3));
    return all_stand_on(&all, kind, shape);
}

CAROM_OUTLINE bool segment_stands_on(const prism_methods *kind, const vfloat *in) {
    vfloat ends[CAPSULE_FIELDS];
    capsule_of_segment(in, ends);
    return corners_stand_on(ends, 2, kind, in + SEGMENT_FIELDS);
}

CAROM_OUTLINE bool obb_stands_on(const vfloat *box, const prism_methods *kind, const vfloat *shape) {
    const footholds center = foothold_of_obb(box);
    return all_stand_on(&center, kind, shape);
}

CAROM_INLINE answer all_hit(void) { return answer_of(always(), always()); }

#endif
