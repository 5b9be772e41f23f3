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

#define WAY_TOLERANCE (16 * 0x1p-24f)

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

/* Finds the closest points, and checks them with the axis that is given, if any, and then with their own direction,
 * which becomes the guide. */
CAROM_INLINE void estimate_once(const pair_frame *frame, core_kind a_kind, core_kind b_kind, const axis_gap *given,
                                vfloat guide[3], core_separation *result) {
    feature_search search = {.squared = splat(INFINITY), .tolerance = mul(frame->size, splat(WAY_TOLERANCE))};
    search.is_settled = is_round_core(b_kind) ? never() : result->has_passed;
    local_core lifted = frame->a;
    vfloat lift[3];
    search.way[X] = splat(INFINITY);
    if (given) {
        const vfloat none[3] = {zero(), zero(), zero()};
        plain_scale(given->normal, given->gap, lift);
        choose_vector(less(zero(), given->gap), lift, none, search.foretold);
        choose_vector(both(less(splat(-INFINITY), given->gap), less(given->gap, zero())), lift, none, lift);
        CAROM_UNROLL
        for (uint32_t corner = 0; corner < stored_corners_of(a_kind); corner++)
            plain_step(lifted.corners[corner], splat(1), lift, lifted.corners[corner]);
    }
    search_features(&search, &lifted, a_kind, &frame->b, b_kind, guide);
    if (given) {
        plain_step(search.way, splat(1), lift, search.way);
        check_estimate(result, &search, given, always());
        if (all(result->has_passed)) return;
    }
    const axis_gap own = gap_along(frame, a_kind, b_kind, search.way);
    check_estimate(result, &search, &own, less(zero(), own.gap));
    plain_vector(own.normal, guide);
}

/* Each further search of two boxes is guided by the last. Few need a third. */
enum { BOX_SEARCHES = 3 };

CAROM_INLINE void estimate_with_axes(const pair_frame *frame, core_kind a_kind, core_kind b_kind,
                                     core_separation *result) {
    const axis_gap best = best_separating_axis(frame, a_kind, b_kind);
    vfloat guide[3];
    plain_vector(best.normal, guide);
    CAROM_KEEP_LOOP
    for (uint32_t i = 0; i < BOX_SEARCHES; i++) {
        estimate_once(frame, a_kind, b_kind, &best, guide, result);
        if (b_kind != TURNED_BOX_CORE || all(result->has_passed)) return;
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

/* No far face of an axis-aligned box adds to the error, so the box may be huge or infinite. */
CAROM_INLINE void estimate_box_and_point(shape_rows box, shape_rows sphere, pair_frame *frame,
                                         core_separation *result) {
    load_second_core(sphere, POINT_CORE, frame);
    load_first_core(box, ALIGNED_BOX_CORE, POINT_CORE, frame);
    frame->is_usable = and_not(frame->is_usable, and_not(frame->may_be_flat, frame->is_flat));
    const vfloat *const low = frame->a.corners[LOW_CORNER], *const high = frame->a.corners[HIGH_CORNER];
    vfloat above[3];
    plain_scale(high, splat(-1), above);
    result->axis = gap_of_aligned_boxes(above, low, frame->is_flat);
    plain_scale(result->axis.normal, result->axis.gap, result->way);
    result->has_passed = are_finite(frame->origin, 3);
    set_size(frame, frame->is_turned ? larger_size(larger_size(zero(), low), high) : absolute(result->axis.gap));
}

CAROM_INLINE void estimate_points(const pair_frame *frame, core_separation *result) {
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
    return (estimate_doubts){bits_of(not(both(cores->has_passed, frame->is_usable))),
                             bits_of(at_most(absolute(distance), mul(frame->size, splat(SEPARATION_ERROR))))};
}

CAROM_INLINE shape_rows rows_of_side(const pair_block *block, uint32_t side, uint32_t lane) {
    return (shape_rows){block->fields[side] + lane, block->stride, block->shapes[side]};
}

/* Round shapes seldom sink as far as their cores, and mostly need no separating axes. */
CAROM_INLINE estimate_doubts estimate_vector(const pair_block *block, uint32_t first, uint32_t lane, core_kind a_kind,
                                             core_kind b_kind, void (*with_axes)(const pair_frame *, core_separation *),
                                             measurement *out) {
    const shape_rows a = rows_of_side(block, first, lane), b = rows_of_side(block, 1 - first, lane);
    pair_frame frame;
    core_separation result = {.has_passed = never()};
    start_frame(block, lane, first == 1, &frame);
    if (a_kind == ALIGNED_BOX_CORE && b_kind == POINT_CORE) {
        estimate_box_and_point(a, b, &frame, &result);
        return finish_estimate(&frame, &result, first == 1, out);
    }
    load_frame(a, a_kind, b, b_kind, &frame);
    vfloat no_guide[3] = {zero(), zero(), zero()};
    if (a_kind == POINT_CORE)
        estimate_points(&frame, &result);
    else if (is_round_core(b_kind))
        estimate_once(&frame, a_kind, b_kind, NULL, no_guide, &result);
    result.has_passed = either(result.has_passed, not(frame.is_usable));
    if (with_axes && !all(result.has_passed)) {
        const pair_frame frame_copy = frame; /* so that the quick way keeps them in registers */
        core_separation result_copy = result;
        with_axes(&frame_copy, &result_copy);
        result = result_copy;
    }
    return finish_estimate(&frame, &result, first == 1, out);
}

/* Two axis-aligned boxes never fail, and the sign of their distance is exact. The point is in the middle of the part of
 * a that faces b, or as near to the origin as it can be if that part is endless. */
CAROM_INLINE estimate_doubts estimate_aligned_boxes(const pair_block *block, uint32_t lane, measurement *out) {
    pair_frame frame;
    start_frame(block, lane, false, &frame);
    load_aligned_box(rows_of_side(block, 0, lane), &frame, &frame.a);
    load_aligned_box(rows_of_side(block, 1, lane), &frame, &frame.b);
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

/* The loops */

typedef estimate_doubts estimate_function(const pair_block *block, uint32_t first, measurement *out);

#define ESTIMATE_LOOP(name, one_vector)                                                                                \
    static estimate_doubts name(const pair_block *restrict block, uint32_t first, measurement *restrict out) {         \
        estimate_doubts doubts = {0, 0};                                                                               \
        (void)first;                                                                                                   \
        for (uint32_t lane = 0; lane < block->count; lane += LANES) {                                                  \
            const estimate_doubts more = one_vector;                                                                   \
            doubts.failed |= more.failed << lane;                                                                      \
            doubts.near_zero |= more.near_zero << lane;                                                                \
        }                                                                                                              \
        return doubts;                                                                                                 \
    }

#define SEARCHING_LOOP(name, a_kind, b_kind)                                                                           \
    CAROM_OUTLINE void name##_with_axes(const pair_frame *frame, core_separation *result) {                            \
        estimate_with_axes(frame, a_kind, b_kind, result);                                                             \
    }                                                                                                                  \
    ESTIMATE_LOOP(name, estimate_vector(block, first, lane, a_kind, b_kind, name##_with_axes, out + lane))

ESTIMATE_LOOP(point_to_point, estimate_vector(block, first, lane, POINT_CORE, POINT_CORE, NULL, out + lane))
ESTIMATE_LOOP(segment_to_point, estimate_vector(block, first, lane, SEGMENT_CORE, POINT_CORE, NULL, out + lane))
ESTIMATE_LOOP(box_to_point, estimate_vector(block, first, lane, ALIGNED_BOX_CORE, POINT_CORE, NULL, out + lane))
ESTIMATE_LOOP(aabb_to_aabb, estimate_aligned_boxes(block, lane, out + lane))
SEARCHING_LOOP(segment_to_segment, SEGMENT_CORE, SEGMENT_CORE)
SEARCHING_LOOP(triangle_to_point, TRIANGLE_CORE, POINT_CORE)
SEARCHING_LOOP(triangle_to_segment, TRIANGLE_CORE, SEGMENT_CORE)
SEARCHING_LOOP(triangle_to_triangle, TRIANGLE_CORE, TRIANGLE_CORE)
SEARCHING_LOOP(box_to_segment, ALIGNED_BOX_CORE, SEGMENT_CORE)
SEARCHING_LOOP(box_to_triangle, ALIGNED_BOX_CORE, TRIANGLE_CORE)
SEARCHING_LOOP(box_to_obb, ALIGNED_BOX_CORE, TURNED_BOX_CORE)

static estimate_doubts estimate_separations(const pair_block *block, measurement *out) {
    static estimate_function *const estimates_by_rank[RANK_COUNT][RANK_COUNT] = {
        [POINT_RANK] = {point_to_point},
        [SEGMENT_RANK] = {segment_to_point, segment_to_segment},
        [TRIANGLE_RANK] = {triangle_to_point, triangle_to_segment, triangle_to_triangle},
        [OBB_RANK] = {box_to_point, box_to_segment, box_to_triangle, box_to_obb},
        [AABB_RANK] = {box_to_point, box_to_segment, box_to_triangle, box_to_obb, aabb_to_aabb}};
    const uint32_t first = leading_side(block->shapes[0], block->shapes[1]);
    const shape_rank high = rank_of_shape(block->shapes[first]), low = rank_of_shape(block->shapes[1 - first]);
    return estimates_by_rank[high][low](block, first, out);
}

/* The last four fields may overlap the four before. */
static void fill_rows(const float *const *shapes, uint32_t count, uint32_t fields, float *rows) {
    for (uint32_t lane = 0; lane < count; lane += LANES) {
        for (uint32_t field = 0; field < fields; field += 4) {
            const size_t from = min_u32(field, fields - 4);
            float quads[LANES][4];
            vfloat columns[4];
            CAROM_UNROLL
            for (uint32_t i = 0; i < LANES; i++)
                memcpy(quads[i], shapes[lane + i] + from, sizeof quads[i]);
            load_quads(quads, sizeof *quads, columns);
            CAROM_UNROLL
            for (size_t k = 0; k < 4; k++)
                store(rows + (from + k) * PAIR_ROW + lane, columns[k]);
        }
    }
}

const separation_functions TARGET(carom_separation) = {estimate_separations, fill_rows};

#endif
