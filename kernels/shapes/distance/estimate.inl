/* The first stage of a separation, in float vectors.
 *
 * The gap along any normal is a lower bound on the distance of two cores, and the way between any two of their points
 * an upper one. So an estimate is right if that way is the gap times the normal, however the two were found. Cores that
 * overlap are first lifted apart along their best separating axis, until they only touch.
 *
 * With u = 2^-24 and the size of pair_frame.inl, the way must agree within 16u size. A gap or a point is off by at most
 * 20u size, from the frame's offsets, a dot product and the polish, and an oriented box's axes add at most 24u. That
 * leaves the total below SEPARATION_ERROR. A lane's result never depends on the other lanes: once it has passed, the
 * work that they still need leaves it as it is. */
#ifndef CAROM_SHAPES_ESTIMATE_INL
#define CAROM_SHAPES_ESTIMATE_INL

#include "closest_features.inl"

/* The separation of two cores, in their frame. */
typedef struct core_separation {
    axis_gap axis;
    vfloat on_b[3], way[3];
    vmask has_passed;
} core_separation;

/* Takes the search's points and the axis, in the lanes that had not passed. */
CAROM_INLINE void check_estimate(core_separation *result, const feature_search *points, const axis_gap *axis,
                                 vmask applies) {
    vfloat expected[3];
    plain_scale(axis->normal, axis->gap, expected);
    const vmask keeps = result->has_passed;
    result->has_passed = either(keeps, both(applies, are_within(points->way, expected, points->tolerance)));
    result->axis.gap = choose(keeps, result->axis.gap, axis->gap);
    choose_vector(keeps, result->axis.normal, axis->normal, result->axis.normal);
    choose_vector(keeps, result->on_b, points->on_b, result->on_b);
    choose_vector(keeps, result->way, points->way, result->way);
}

/* Moves a by minus the gap along the axis, where that is negative by more than a rounding. Returns those lanes. */
CAROM_INLINE vmask lift_apart(pair_frame *frame, core_kind a_kind, const axis_gap *axis, vfloat lift[3]) {
    const vmask overlap = both(less(splat(-INFINITY), axis->gap), less(axis->gap, mul(frame->size, splat(-0x1p-22f))));
    const vfloat none[3] = {zero(), zero(), zero()};
    plain_scale(axis->normal, axis->gap, lift);
    choose_vector(overlap, lift, none, lift);
    CAROM_UNROLL
    for (uint32_t corner = 0; corner < stored_corners_of(a_kind); corner++)
        plain_step(frame->a.corners[corner], splat(1), lift, frame->a.corners[corner]);
    return overlap;
}

/* Round shapes seldom sink as far as their cores, so their first pass does without the separating axes. Two boxes may
 * take further passes, each guided by the direction that the last one found. Few need the last. */
enum { PASS_WITHOUT_AXES, PASS_WITH_AXES, LAST_PASS_OF_BOXES = PASS_WITH_AXES + 2 };

/* One vector on its way through the passes. */
typedef struct vector_estimate {
    pair_frame frame;
    core_separation result;
    feature_search search;
    axis_gap best; /* of the separating axes */
    vfloat lift[3], guide[3];
    vmask is_lifted;
} vector_estimate;

enum { BLOCK_VECTORS = PAIR_ROW / LANES };

CAROM_OUTLINE void check_with_best_axis(vector_estimate *own) {
    plain_step(own->search.way, splat(1), own->lift, own->search.way);
    check_estimate(&own->result, &own->search, &own->best, always());
}

CAROM_INLINE void check_with_own_direction(const pair_frame *frame, core_kind a_kind, core_kind b_kind,
                                           const feature_search *search, vmask is_lifted, core_separation *result,
                                           vfloat guide[3]) {
    const axis_gap found = gap_along(frame, a_kind, b_kind, search->way);
    check_estimate(result, search, &found, and_not(less(zero(), found.gap), is_lifted));
    plain_vector(found.normal, guide);
}

/* Drops the vectors all of whose lanes have passed. */
CAROM_INLINE uint32_t keep_unfinished(vector_estimate **vectors, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        vectors[kept] = vectors[i];
        kept += !all(vectors[i]->result.has_passed);
    }
    return kept;
}

/* Each pass finds the closest points, and checks them with the best separating axis and with their own direction. Each
 * step is a long chain of results that wait for each other. So it takes all the vectors before the next step starts,
 * and the CPU can work on the chains of two at once. */
CAROM_INLINE void search_cores(vector_estimate **vectors, uint32_t count, core_kind a_kind, core_kind b_kind) {
    const uint32_t last = b_kind == TURNED_BOX_CORE                        ? LAST_PASS_OF_BOXES
                          : a_kind == SEGMENT_CORE && b_kind == POINT_CORE ? PASS_WITHOUT_AXES
                                                                           : PASS_WITH_AXES;
    const bool starts_with_axes = !is_round_core(b_kind) || a_kind == ALIGNED_BOX_CORE;
    CAROM_KEEP_LOOP
    for (uint32_t pass = starts_with_axes ? PASS_WITH_AXES : PASS_WITHOUT_AXES; pass <= last; pass++) {
        const uint32_t with_axes = pass == PASS_WITH_AXES ? count : 0;
        for (uint32_t i = 0; i < with_axes; i++) {
            vector_estimate *const own = vectors[i];
            own->best = best_separating_axis(&own->frame, a_kind, b_kind);
            own->is_lifted = lift_apart(&own->frame, a_kind, &own->best, own->lift);
            plain_vector(own->best.normal, own->guide);
        }
        for (uint32_t i = 0; i < count; i++) {
            vector_estimate *const own = vectors[i];
            feature_search search;
            start_feature_search(&search, &own->frame);
            if (!is_round_core(b_kind)) foretell_way(&search, &own->best, own->result.has_passed);
            search_features(&search, &own->frame.a, a_kind, &own->frame.b, b_kind, own->guide);
            plain_vector(search.on_b, own->search.on_b);
            plain_vector(search.way, own->search.way);
            own->search.tolerance = search.tolerance;
            if (pass >= PASS_WITH_AXES) check_with_best_axis(own);
        }
        if (pass >= PASS_WITH_AXES) count = keep_unfinished(vectors, count);
        for (uint32_t i = 0; i < count; i++) {
            vector_estimate *const own = vectors[i];
            check_with_own_direction(&own->frame, a_kind, b_kind, &own->search, own->is_lifted, &own->result,
                                     own->guide);
        }
        count = keep_unfinished(vectors, count);
        if (count == 0) return;
    }
}

/* Shapes that need no search */

/* From the gaps on each axis with b above a, and with b below it. It holds for any floats, as the largest gap is
 * divided out before any is squared. Of axes that tie, x and the positive way come first. */
CAROM_INLINE axis_gap gap_of_aligned_boxes(const vfloat above[3], const vfloat below[3], vmask is_flat) {
    vfloat gaps[3], shares[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        gaps[k] = clamp(maximum(above[k], below[k]), splat(-FLT_MAX), splat(FLT_MAX));
    gaps[Z] = choose(is_flat, splat(-INFINITY), gaps[Z]);
    const vfloat largest = maximum(maximum(gaps[X], gaps[Y]), gaps[Z]);
    const vmask is_apart = less(zero(), largest);
    vmask is_undecided = not(is_apart);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vmask is_shallowest = both(is_undecided, equal(gaps[k], largest));
        const vfloat share = divide(maximum(gaps[k], zero()), choose(is_apart, largest, splat(1)));
        const vfloat size = choose(is_shallowest, splat(1), share);
        shares[k] = choose(less(above[k], below[k]), negative(size), size);
        is_undecided = and_not(is_undecided, is_shallowest);
    }
    const vfloat length = square_root(plain_dot(shares, shares));
    axis_gap found = {.gap = minimum(mul(largest, length), splat(FLT_MAX))};
    plain_scale(shares, divide(splat(1), length), found.normal);
    return found;
}

CAROM_INLINE void separate_box_and_point(pair_frame *frame, core_separation *result) {
    vfloat above[3];
    plain_scale(frame->a.corners[HIGH_CORNER], splat(-1), above);
    result->axis = gap_of_aligned_boxes(above, frame->a.corners[LOW_CORNER], frame->is_flat);
    plain_scale(result->axis.normal, result->axis.gap, result->way);
    result->has_passed = are_finite(frame->origin, 3);
    /* No far face of an axis-aligned box adds to the error, so that box may be huge or infinite. */
    if (!frame->is_turned) frame->size = add(absolute(result->axis.gap), frame->b.radius);
}

CAROM_INLINE void separate_points(const pair_frame *frame, core_separation *result) {
    plain_scale(frame->a.corners[0], splat(-1), result->way);
    result->has_passed = normalize(result->way, result->axis.normal);
    result->axis.gap = square_root(plain_dot(result->way, result->way));
}

/* Results */

CAROM_INLINE void store_measurements(vfloat distance, const vfloat normal[3], const vfloat point[3], vfloat size,
                                     measurement *out) {
    const vfloat values[8] = {plus_zero(distance), plus_zero(normal[X]), plus_zero(normal[Y]), plus_zero(normal[Z]),
                              plus_zero(point[X]), plus_zero(point[Y]),  plus_zero(point[Z]),  size};
    _Static_assert(sizeof(measurement) == 8 * sizeof(float), "a measurement is an octet");
    store_octets((float *)(void *)out, values);
}

/* The point is on the block's shape 0, which is not displaced. */
CAROM_INLINE estimate_doubts finish_estimate(const pair_frame *frame, const core_separation *cores, bool is_swapped,
                                             measurement *out) {
    const vfloat distance = sub(cores->axis.gap, add(frame->a.radius, frame->b.radius));
    vfloat normal[3], point[3];
    if (is_swapped) {
        plain_scale(cores->axis.normal, splat(-1), normal);
        plain_step(cores->on_b, frame->b.radius, normal, point);
    } else {
        plain_vector(cores->axis.normal, normal);
        plain_offset(cores->way, cores->on_b, point);
        plain_step(point, frame->a.radius, normal, point);
    }
    if (frame->is_turned) {
        turn_into_world(frame, normal);
        turn_into_world(frame, point);
    }
    if (!is_swapped) plain_step(point, splat(1), frame->moved, point);
    plain_step(point, splat(1), frame->origin, point);
    store_measurements(distance, normal, point, frame->size, out);
    return (estimate_doubts){bits_of(not(both(cores->has_passed, can_estimate(frame)))),
                             bits_of(at_most(absolute(distance), mul(frame->size, splat(SEPARATION_ERROR))))};
}

CAROM_INLINE void start_result(core_separation *result) {
    result->axis.gap = zero();
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++)
        result->axis.normal[k] = result->on_b[k] = result->way[k] = zero();
    result->has_passed = never();
}

CAROM_INLINE void start_estimate(vector_place place, vector_estimate *own) {
    const shape_rows a = rows_of_side(place, place.first), b = rows_of_side(place, 1 - place.first);
    pair_frame *const frame = &own->frame;
    start_frame(place, frame);
    if (a.shape == CAROM_SHAPE_SPHERE)
        load_first_core(a, POINT_CORE, frame);
    else if (rank_of_shape(a.shape) == SEGMENT_RANK)
        load_first_core(a, SEGMENT_CORE, frame);
    else if (a.shape == CAROM_SHAPE_TRIANGLE)
        load_first_core(a, TRIANGLE_CORE, frame);
    else
        load_first_core(a, ALIGNED_BOX_CORE, frame);
    if (b.shape == CAROM_SHAPE_SPHERE)
        load_second_core(b, POINT_CORE, frame);
    else if (b.shape == CAROM_SHAPE_TRIANGLE)
        load_second_core(b, TRIANGLE_CORE, frame);
    else if (b.shape == CAROM_SHAPE_OBB)
        load_second_core(b, TURNED_BOX_CORE, frame);
    else
        load_second_core(b, SEGMENT_CORE, frame);
    finish_frame(frame);
    start_result(&own->result);
    own->result.has_passed = not(can_estimate(frame)); /* so that no pass is made for those */
    own->is_lifted = never();
}

/* Two axis-aligned boxes never fail, and the sign of their distance is exact. The point is in the middle of the part of
 * a that faces b, or as near to the origin as it can be if that part is endless. */
CAROM_INLINE estimate_doubts estimate_aligned_boxes(vector_place place, measurement *out) {
    pair_frame frame;
    start_frame(place, &frame);
    load_aligned_box(rows_of_side(place, 0), &frame, &frame.a);
    load_aligned_box(rows_of_side(place, 1), &frame, &frame.b);
    const vfloat *const a_low = frame.a.corners[LOW_CORNER], *const a_high = frame.a.corners[HIGH_CORNER];
    const vfloat *const b_low = frame.b.corners[LOW_CORNER], *const b_high = frame.b.corners[HIGH_CORNER];
    vfloat above[3], below[3], point[3];
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        above[k] = add(sub(b_low[k], a_high[k]), frame.moved[k]);
        below[k] = sub(sub(a_low[k], b_high[k]), frame.moved[k]);
    }
    const axis_gap found = gap_of_aligned_boxes(above, below, frame.is_flat);
    CAROM_UNROLL
    for (uint32_t k = 0; k < 3; k++) {
        const vfloat from = clamp(add(b_low[k], frame.moved[k]), a_low[k], a_high[k]);
        const vfloat to = clamp(add(b_high[k], frame.moved[k]), a_low[k], a_high[k]);
        const vfloat middle = add(mul(from, splat(0.5f)), mul(to, splat(0.5f)));
        const vfloat on_face = choose(less(zero(), found.normal[k]), a_high[k], a_low[k]);
        const vfloat wanted = choose(equal(found.normal[k], zero()), middle, on_face);
        const vfloat endless = clamp(zero(), from, to);
        point[k] = clamp(choose(is_finite(wanted), wanted, endless), a_low[k], a_high[k]);
    }
    store_measurements(found.gap, found.normal, point, absolute(found.gap), out);
    return (estimate_doubts){bits_of(not(frame.is_usable)), 0};
}

#endif
