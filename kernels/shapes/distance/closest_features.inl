/* The closest points of two cores that do not overlap, found feature by feature.
 *
 * Each pair of points that is offered lies on the cores to within a few roundings, whatever the input. Nothing more
 * needs proof, since estimate.inl checks the result. But that check passes only if the way between the points is at
 * right angles to their edges and faces far more accurately than the difference of two nearby points would be. So each
 * way is polished: what rounding has left along an edge is taken off again. */
#ifndef CAROM_SHAPES_CLOSEST_FEATURES_INL
#define CAROM_SHAPES_CLOSEST_FEATURES_INL

#include "separating_axes.inl"

/* The most that polishing moves a point, as a share of its edge. */
#define MOST_POLISH 0x1p-21f

/* How well a way must agree with a gap along a normal, as a share of the size. */
#define WAY_TOLERANCE (16 * 0x1p-24f)

typedef struct feature_search {
    vfloat on_b[3], way[3]; /* the point on a is on_b - way */
    vfloat squared;         /* the length of the way */

    /* The search of a polyhedron ends early, in each lane that finds the way that the separating axes foretell. */
    vfloat foretold[3], tolerance;
    vmask is_settled;
} feature_search;

CAROM_INLINE void start_feature_search(feature_search *search, const pair_frame *frame) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        search->on_b[k] = search->way[k] = search->foretold[k] = splat(INFINITY);
    search->squared = splat(INFINITY);
    search->tolerance = mul(frame->size, splat(WAY_TOLERANCE));
    search->is_settled = never();
}

CAROM_INLINE void foretell_way(feature_search *search, const axis_gap *best, vmask is_settled) {
    plain_scale(best->normal, maximum(best->gap, zero()), search->foretold);
    search->is_settled = is_settled;
}

CAROM_INLINE vmask are_within(const vfloat a[3], const vfloat b[3], vfloat tolerance) {
    return both(both(at_most(absolute(sub(a[X], b[X])), tolerance), at_most(absolute(sub(a[Y], b[Y])), tolerance)),
                at_most(absolute(sub(a[Z], b[Z])), tolerance));
}

CAROM_INLINE void offer_points(feature_search *search, vmask is_offered, const vfloat on_b[3], const vfloat way[3]) {
    const vfloat squared = plain_dot(way, way);
    const vmask is_better = and_not(both(is_offered, less(squared, search->squared)), search->is_settled);
    search->squared = choose(is_better, squared, search->squared);
    choose_vector(is_better, on_b, search->on_b, search->on_b);
    choose_vector(is_better, way, search->way, search->way);
}

/* Settles the lanes that can be. Returns whether any is left. */
CAROM_INLINE bool search_goes_on(feature_search *search, core_kind b_kind) {
    if (is_round_core(b_kind)) return true;
    search->is_settled = either(search->is_settled, are_within(search->way, search->foretold, search->tolerance));
    return !all(search->is_settled);
}

CAROM_INLINE vfloat share_of_edge(vfloat t) { return clamp(t, zero(), splat(1)); }
CAROM_INLINE vmask is_between_ends(vfloat t) { return both(less(zero(), t), less(t, splat(1))); }

CAROM_INLINE void polish(vmask is_wanted, const vfloat edge[3], vfloat inverse_squared, vfloat way[3]) {
    const vfloat left = clamp(mul(plain_dot(way, edge), inverse_squared), splat(-MOST_POLISH), splat(MOST_POLISH));
    plain_step_back(way, choose(is_wanted, left, zero()), edge, way);
}

/* An edge of a, and the origin. */
CAROM_INLINE void offer_edge_and_point(feature_search *search, const vfloat start[3], const vfloat edge[3]) {
    const vfloat origin[3] = {zero(), zero(), zero()}, inverse = inverse_squared_length(edge);
    vfloat way[3];
    plain_offset(start, origin, way);
    const vfloat t = share_of_edge(mul(plain_dot(way, edge), inverse));
    plain_step_back(way, t, edge, way);
    polish(is_between_ends(t), edge, inverse, way);
    offer_points(search, always(), origin, way);
}

/* Seen along a's edge, that edge is a point, and the nearest point of b's edge is a first guess. Then each edge takes
 * its point that is nearest to the other's. */
CAROM_INLINE void offer_edges(feature_search *search, const vfloat a_start[3], const vfloat a_edge[3],
                              const vfloat b_start[3], const vfloat b_edge[3]) {
    const vfloat a_inverse = inverse_squared_length(a_edge), b_inverse = inverse_squared_length(b_edge);
    vfloat way[3], way_across[3], b_across[3], on_b[3];
    plain_offset(a_start, b_start, way);
    const vfloat way_along = remove_edge(way, a_edge, a_inverse, way_across);
    const vfloat b_along = remove_edge(b_edge, a_edge, a_inverse, b_across);
    const vfloat across_inverse = inverse_squared_length(b_across);
    const vfloat guess = share_of_edge(negative(mul(plain_dot(way_across, b_across), across_inverse)));
    const vfloat on_a_edge = share_of_edge(add(way_along, mul(guess, b_along)));
    plain_step_back(way, on_a_edge, a_edge, way);
    const vfloat on_b_edge = share_of_edge(negative(mul(plain_dot(way, b_edge), b_inverse)));
    plain_step(way, on_b_edge, b_edge, way);
    plain_step(b_start, on_b_edge, b_edge, on_b);

    const vmask is_inside_a = is_between_ends(on_a_edge);
    polish(is_inside_a, a_edge, a_inverse, way);
    choose_vector(is_inside_a, b_across, b_edge, b_across);
    polish(is_between_ends(on_b_edge), b_across, choose(is_inside_a, across_inverse, b_inverse), way);
    offer_points(search, always(), on_b, way);
}

/* A triangle's plane, spanned by its first edge and by the part of its last that is at right angles to the first. */
typedef struct face {
    vfloat start[3], edge[3], across[3], normal[3];
    vfloat edge_inverse, across_inverse, normal_inverse; /* of their squared lengths */
    vfloat skew;                                         /* the last edge is across + skew * edge */
    vmask is_sound;
} face;

CAROM_INLINE face face_of(const local_core *triangle) {
    face made;
    plain_vector(triangle->corners[0], made.start);
    plain_vector(triangle->edges[0], made.edge);
    made.edge_inverse = inverse_squared_length(made.edge);
    made.skew = remove_edge(triangle->edges[2], made.edge, made.edge_inverse, made.across);
    made.across_inverse = inverse_squared_length(made.across);
    plain_cross(made.edge, made.across, made.normal);
    made.normal_inverse = mul(made.edge_inverse, made.across_inverse);
    made.is_sound = both(is_more_than_noise(made.across, triangle->edges[2]),
                         less(made.normal_inverse, splat(1 / SHORTEST_SQUARED)));
    return made;
}

/* Returns the lanes in which the point lies over the face. The way leads from the face to the point. */
CAROM_INLINE vmask find_foot_on_face(const face *on, const vfloat point[3], vfloat way[3]) {
    vfloat offset[3], offset_across[3];
    plain_offset(on->start, point, offset);
    const vfloat along = remove_edge(offset, on->edge, on->edge_inverse, offset_across);
    const vfloat third = negative(mul(plain_dot(offset_across, on->across), on->across_inverse));
    const vfloat second = add(along, mul(third, on->skew)); /* the weights of those corners */
    plain_scale(on->normal, mul(plain_dot(offset, on->normal), on->normal_inverse), way);
    return both(both(on->is_sound, at_most(zero(), minimum(second, third))), at_most(add(second, third), splat(1)));
}

CAROM_INLINE void offer_corner_of_a(feature_search *search, const face *of_b, const vfloat corner[3]) {
    vfloat way[3], on_b[3];
    const vmask is_over = find_foot_on_face(of_b, corner, way);
    plain_scale(way, splat(-1), way);
    plain_step(corner, splat(1), way, on_b);
    offer_points(search, is_over, on_b, way);
}

/* Of cores that are points, segments and triangles. Faces come first. Beside a face's rim an edge is all but as near,
 * and must not win by a rounding, as its way may lean much further than that. */
CAROM_INLINE void search_corners(feature_search *search, const local_core *a, core_kind a_kind, const local_core *b,
                                 core_kind b_kind) {
    if (a_kind == TRIANGLE_CORE) {
        const face of_a = face_of(a);
        CAROM_UNROLL
        for (uint32_t corner = 0; corner < (uint32_t)b_kind; corner++) {
            vfloat way[3];
            const vmask is_over = find_foot_on_face(&of_a, b->corners[corner], way);
            offer_points(search, is_over, b->corners[corner], way);
        }
        if (b_kind == POINT_CORE) search->is_settled = less(search->squared, splat(INFINITY));
        if (b_kind == POINT_CORE && all(search->is_settled)) return;
    }
    if (b_kind == TRIANGLE_CORE && search_goes_on(search, b_kind)) {
        const face of_b = face_of(b);
        CAROM_KEEP_LOOP
        for (uint32_t corner = 0; corner < 3; corner++)
            offer_corner_of_a(search, &of_b, a->corners[corner]);
    }
    search->squared = mul(search->squared, splat(1 - 0x1p-20f));
    if (b_kind == POINT_CORE) {
        CAROM_UNROLL
        for (uint32_t i = 0; i < edge_directions_of(a_kind); i++)
            offer_edge_and_point(search, a->corners[i], a->edges[i]);
    }
    CAROM_KEEP_LOOP
    for (uint32_t j = 0; j < edge_directions_of(b_kind); j++) {
        if (!search_goes_on(search, b_kind)) return;
        CAROM_KEEP_LOOP
        for (uint32_t i = 0; i < edge_directions_of(a_kind); i++)
            offer_edges(search, a->corners[i], a->edges[i], b->corners[j], b->edges[j]);
    }
}

/* Boxes */

CAROM_INLINE void way_from_box(const local_core *box, const vfloat point[3], vfloat way[3]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        way[k] = sub(point[k], clamp(point[k], box->corners[LOW_CORNER][k], box->corners[HIGH_CORNER][k]));
}

/* A point that runs along an edge is between a box's two faces on axis k from enters[k] to leaves[k]. */
typedef struct edge_passage {
    vfloat enters[3], leaves[3], weights[3];
} edge_passage;

/* Half of the derivative of the point's squared distance from the box. It never falls as t grows. */
CAROM_INLINE vfloat slope_at(const edge_passage *passage, vfloat t) {
    vfloat outside[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        outside[k] = sub(t, clamp(t, passage->enters[k], passage->leaves[k]));
    return plain_dot(passage->weights, outside);
}

/* The slope is linear between the times at which the point passes the planes of the faces. The last of those with no
 * positive slope and the first with one enclose the nearest point. */
CAROM_INLINE vfloat nearest_share_of_edge(const local_core *box, const vfloat start[3], const vfloat edge[3]) {
    edge_passage passage;
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat speed = choose(less(absolute(edge[k]), splat(0x1p-60f)), splat(0x1p-60f), edge[k]);
        const vfloat inverse = divide(splat(1), speed);
        const vfloat low = mul(sub(box->corners[LOW_CORNER][k], start[k]), inverse);
        const vfloat high = mul(sub(box->corners[HIGH_CORNER][k], start[k]), inverse);
        passage.enters[k] = minimum(low, high);
        passage.leaves[k] = maximum(low, high);
        passage.weights[k] = mul(speed, speed);
    }
    vfloat before = zero(), after = splat(1);
    CAROM_UNROLL
    for (uint32_t i = 0; i < 6; i++) {
        const vfloat t = i < 3 ? passage.enters[i] : passage.leaves[i - 3];
        const vmask rises = less(zero(), slope_at(&passage, t));
        before = maximum(choose(rises, zero(), t), before);
        after = minimum(choose(rises, t, splat(1)), after);
    }
    before = minimum(before, splat(1));
    after = maximum(after, zero());
    const vfloat fall = slope_at(&passage, before), rise = slope_at(&passage, after);
    const vfloat between = share_of_edge(divide(fall, sub(fall, rise)));
    return choose(at_most(rise, zero()), after, add(before, mul(between, sub(after, before))));
}

CAROM_OUTLINE void offer_box_and_edge(feature_search *search, const local_core *box, const vfloat start[3],
                                      const vfloat edge[3]) {
    const vfloat t = nearest_share_of_edge(box, start, edge);
    vfloat on_b[3], way[3], outward[3];
    plain_step(start, t, edge, on_b);
    way_from_box(box, on_b, way);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        outward[k] = choose(equal(way[k], zero()), zero(), edge[k]);
    polish(is_between_ends(t), outward, inverse_squared_length(outward), way);
    offer_points(search, always(), on_b, way);
}

CAROM_INLINE void furthest_corner(const local_core *box, const vfloat direction[3], vfloat out[3]) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        out[k] = choose(less(zero(), direction[k]), box->corners[HIGH_CORNER][k], box->corners[LOW_CORNER][k]);
}

/* The inside of the triangle can be nearest only to the box's corner that is nearest to its plane. */
CAROM_INLINE void search_box_and_triangle(feature_search *search, const local_core *box, const local_core *triangle) {
    const face of_b = face_of(triangle);
    vfloat center[3], toward[3], corner[3];
    plain_step(box->corners[LOW_CORNER], splat(1), box->corners[HIGH_CORNER], center); /* twice the centre */
    plain_scale(of_b.normal, choose(less(plain_dot(center, of_b.normal), zero()), splat(1), splat(-1)), toward);
    furthest_corner(box, toward, corner);
    offer_corner_of_a(search, &of_b, corner);
    CAROM_KEEP_LOOP
    for (uint32_t k = 0; k < 3; k++) {
        if (!search_goes_on(search, TRIANGLE_CORE)) return;
        offer_box_and_edge(search, box, triangle->corners[k], triangle->edges[k]);
    }
}

/* An edge of a turned box that leaves one corner, and how steeply it climbs along a normal. */
typedef struct climbing_edge {
    vfloat edge[3], steepness;
} climbing_edge;

CAROM_INLINE void order_by_steepness(climbing_edge *flatter, climbing_edge *steeper) {
    const climbing_edge first = *flatter, second = *steeper;
    const vmask swaps = less(second.steepness, first.steepness);
    choose_vector(swaps, second.edge, first.edge, flatter->edge);
    choose_vector(swaps, first.edge, second.edge, steeper->edge);
    flatter->steepness = minimum(first.steepness, second.steepness);
    steeper->steepness = maximum(first.steepness, second.steepness);
}

/* Searches a's corner that is furthest along the normal, and the rim of b's face that looks back along it. The closest
 * points are among those if the normal is right, and mostly if it is roughly so. */
CAROM_INLINE void search_boxes(feature_search *search, const local_core *a, const local_core *b,
                               const vfloat normal[3]) {
    vfloat corner[3], excess[3], way[3], on_b[3], lowest[3] = {zero(), zero(), zero()};
    climbing_edge edges[3];
    furthest_corner(a, normal, corner);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat half = b->half_size[k], along = plain_dot(corner, b->edges[k]),
                     climb = plain_dot(normal, b->edges[k]);
        excess[k] = sub(clamp(along, negative(half), half), along);
        plain_scale(b->edges[k], mul(half, choose(less(climb, zero()), splat(-2), splat(2))), edges[k].edge);
        edges[k].steepness = absolute(climb);
        plain_step_back(lowest, splat(0.5f), edges[k].edge, lowest);
    }
    combine_axes(b->edges[X], b->edges[Y], b->edges[Z], excess, way);
    plain_step(corner, splat(1), way, on_b);
    offer_points(search, always(), on_b, way);
    way_from_box(a, lowest, way);
    offer_points(search, always(), lowest, way);
    order_by_steepness(&edges[0], &edges[1]);
    order_by_steepness(&edges[1], &edges[2]);
    order_by_steepness(&edges[0], &edges[1]);
    CAROM_KEEP_LOOP
    for (uint32_t side = 0; side < 4; side++) {
        if (!search_goes_on(search, TURNED_BOX_CORE)) return;
        const uint32_t own = side % 2, other = 1 - own;
        vfloat start[3];
        plain_step(lowest, splat(side < 2 ? 0.0f : 1.0f), edges[other].edge, start);
        offer_box_and_edge(search, a, start, edges[own].edge);
    }
}

/* normal is a guess at the direction from a to b, which only two boxes need. */
CAROM_INLINE void search_features(feature_search *search, const local_core *a, core_kind a_kind, const local_core *b,
                                  core_kind b_kind, const vfloat normal[3]) {
    if (a_kind != ALIGNED_BOX_CORE)
        search_corners(search, a, a_kind, b, b_kind);
    else if (b_kind == SEGMENT_CORE)
        offer_box_and_edge(search, a, b->corners[0], b->edges[0]);
    else if (b_kind == TRIANGLE_CORE)
        search_box_and_triangle(search, a, b);
    else
        search_boxes(search, a, b, normal);
}

#endif
