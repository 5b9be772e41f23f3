/* The separations' part of a target. */
#ifndef CAROM_SHAPES_DISTANCE_FUNCTIONS_INL
#define CAROM_SHAPES_DISTANCE_FUNCTIONS_INL

#include "../sweeps/advance.inl"
#include "estimate.inl"

typedef void search_function(vector_estimate **vectors, uint32_t count);

#define SEARCH_FUNCTION(name, a_kind, b_kind)                                                                          \
    static void search_##name(vector_estimate **vectors, uint32_t count) {                                             \
        search_cores(vectors, count, a_kind, b_kind);                                                                  \
    }

SEARCH_FUNCTION(segment_to_segment, SEGMENT_CORE, SEGMENT_CORE)
SEARCH_FUNCTION(triangle_to_point, TRIANGLE_CORE, POINT_CORE)
SEARCH_FUNCTION(triangle_to_segment, TRIANGLE_CORE, SEGMENT_CORE)
SEARCH_FUNCTION(triangle_to_triangle, TRIANGLE_CORE, TRIANGLE_CORE)
SEARCH_FUNCTION(box_to_segment, ALIGNED_BOX_CORE, SEGMENT_CORE)
SEARCH_FUNCTION(box_to_triangle, ALIGNED_BOX_CORE, TRIANGLE_CORE)
SEARCH_FUNCTION(box_to_obb, ALIGNED_BOX_CORE, TURNED_BOX_CORE)

CAROM_INLINE void add_doubts(estimate_doubts *doubts, estimate_doubts more, uint32_t lane) {
    doubts->failed |= more.failed << lane;
    doubts->near_zero |= more.near_zero << lane;
}

CAROM_OUTLINE estimate_doubts separate_by_search(const pair_block *restrict block, uint32_t first,
                                                 search_function *search_pairs, measurement *restrict out) {
    vector_estimate vectors[BLOCK_VECTORS], *unfinished[BLOCK_VECTORS];
    estimate_doubts doubts = {0, 0};
    const uint32_t count = (block->count + LANES - 1) / LANES;
    CAROM_KEEP_LOOP
    for (uint32_t i = 0; i < count; i++)
        start_estimate((vector_place){block, i * LANES, first}, unfinished[i] = &vectors[i]);
    search_pairs(unfinished, count);
    CAROM_KEEP_LOOP
    for (uint32_t i = 0; i < count; i++)
        add_doubts(&doubts, finish_estimate(&vectors[i].frame, &vectors[i].result, first == 1, out + (size_t)i * LANES),
                   i * LANES);
    return doubts;
}

typedef estimate_doubts direct_function(const pair_block *block, uint32_t first, measurement *out);

/* one_vector is an expression of `place` and `own`, where its results go. */
#define ESTIMATE_LOOP(name, one_vector)                                                                                \
    static estimate_doubts separate_##name(const pair_block *restrict block, uint32_t first,                           \
                                           measurement *restrict out) {                                                \
        estimate_doubts doubts = {0, 0};                                                                               \
        for (vector_place place = {block, 0, first}; place.lane < block->count; place.lane += LANES) {                 \
            measurement *const own = out + place.lane;                                                                 \
            add_doubts(&doubts, one_vector, place.lane);                                                               \
        }                                                                                                              \
        return doubts;                                                                                                 \
    }

ESTIMATE_LOOP(sphere_to_point, estimate_to_point(place, CAROM_SHAPE_SPHERE, POINT_CORE, own))
ESTIMATE_LOOP(segment_to_point, estimate_to_point(place, block->shapes[first], SEGMENT_CORE, own))
ESTIMATE_LOOP(obb_to_point, estimate_to_point(place, CAROM_SHAPE_OBB, ALIGNED_BOX_CORE, own))
ESTIMATE_LOOP(aabb_to_point, estimate_to_point(place, CAROM_SHAPE_AABB, ALIGNED_BOX_CORE, own))
ESTIMATE_LOOP(aabb_to_aabb, estimate_aligned_boxes(place, own))

static estimate_doubts estimate_separations(const pair_block *block, measurement *out) {
    static const struct {
        direct_function *direct;
        search_function *search;
    } methods[RANK_COUNT][RANK_COUNT] = {[POINT_RANK][POINT_RANK] = {separate_sphere_to_point, NULL},
                                         [SEGMENT_RANK][POINT_RANK] = {separate_segment_to_point, NULL},
                                         [SEGMENT_RANK][SEGMENT_RANK] = {NULL, search_segment_to_segment},
                                         [TRIANGLE_RANK][POINT_RANK] = {NULL, search_triangle_to_point},
                                         [TRIANGLE_RANK][SEGMENT_RANK] = {NULL, search_triangle_to_segment},
                                         [TRIANGLE_RANK][TRIANGLE_RANK] = {NULL, search_triangle_to_triangle},
                                         [OBB_RANK][POINT_RANK] = {separate_obb_to_point, NULL},
                                         [OBB_RANK][SEGMENT_RANK] = {NULL, search_box_to_segment},
                                         [OBB_RANK][TRIANGLE_RANK] = {NULL, search_box_to_triangle},
                                         [OBB_RANK][OBB_RANK] = {NULL, search_box_to_obb},
                                         [AABB_RANK][POINT_RANK] = {separate_aabb_to_point, NULL},
                                         [AABB_RANK][SEGMENT_RANK] = {NULL, search_box_to_segment},
                                         [AABB_RANK][TRIANGLE_RANK] = {NULL, search_box_to_triangle},
                                         [AABB_RANK][OBB_RANK] = {NULL, search_box_to_obb},
                                         [AABB_RANK][AABB_RANK] = {separate_aabb_to_aabb, NULL}};
    const uint32_t first = leading_side(block->shapes[0], block->shapes[1]);
    const shape_rank high = rank_of_shape(block->shapes[first]), low = rank_of_shape(block->shapes[1 - first]);
    if (methods[high][low].direct) return methods[high][low].direct(block, first, out);
    return separate_by_search(block, first, methods[high][low].search, out);
}

/* Rows */

/* The last four fields may overlap the four before. */
static void fill_rows(const float *const *shapes, uint32_t count, uint32_t fields, float *rows) {
    for (uint32_t lane = 0; lane < count; lane += LANES) {
        for (uint32_t field = 0; field < fields; field += 4) {
            const size_t from = min_u32(field, fields - 4);
            vfloat columns[4];
            gather_floats(shapes + lane, from, columns);
            CAROM_UNROLL
            for (size_t k = 0; k < 4; k++)
                store(rows + (from + k) * PAIR_ROW + lane, columns[k]);
        }
    }
}

CAROM_INLINE void repeat_in_rows(const float *shape, uint32_t fields, float *rows) {
    CAROM_UNROLL
    for (size_t k = 0; k < MAX_SHAPE_FIELDS; k++) {
        if (k >= 4 && k == fields) return;
        store(rows + k * PAIR_ROW, splat(shape[k]));
    }
}

/* Every lane gets the same pair. That is quicker than scalar code, whose choices are branches that mispredict. */
static estimate_doubts estimate_one_pair(shape_pair *pair, separation_options options) {
    pair_rows rows;
    const pair_block block = block_of_rows(&rows, pair->shapes[0], pair->shapes[1], 1, options);
    repeat_in_rows(pair->fields[0], fields_in_shape(block.shapes[0]), rows.fields[0][0]);
    repeat_in_rows(pair->fields[1], fields_in_shape(block.shapes[1]), rows.fields[1][0]);
    if (options.is_displaced)
        repeat_in_rows(fields_of_displacement(&pair->progress.moved), DISPLACEMENT_FIELDS, rows.moved[0]);
    const estimate_doubts doubts = estimate_separations(&block, rows.measured);
    pair->measured = rows.measured[0];
    return doubts;
}

const separation_functions TARGET(carom_separation) = {estimate_separations, estimate_one_pair, fill_rows,
                                                       start_at_planes, take_steps};

#endif
