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

static void search_point_to_point(vector_estimate **vectors, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        separate_points(&vectors[i]->frame, &vectors[i]->result);
}

static void search_box_to_point(vector_estimate **vectors, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        separate_box_and_point(&vectors[i]->frame, &vectors[i]->result);
}

SEARCH_FUNCTION(segment_to_point, SEGMENT_CORE, POINT_CORE)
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

CAROM_OUTLINE estimate_doubts separate_aabbs(const pair_block *restrict block, measurement *restrict out) {
    estimate_doubts doubts = {0, 0};
    for (uint32_t lane = 0; lane < block->count; lane += LANES)
        add_doubts(&doubts, estimate_aligned_boxes((vector_place){block, lane, 0}, out + lane), lane);
    return doubts;
}

static estimate_doubts estimate_separations(const pair_block *block, measurement *out) {
    static search_function *const searches[RANK_COUNT][AABB_RANK] = {
        [POINT_RANK] = {search_point_to_point},
        [SEGMENT_RANK] = {search_segment_to_point, search_segment_to_segment},
        [TRIANGLE_RANK] = {search_triangle_to_point, search_triangle_to_segment, search_triangle_to_triangle},
        [OBB_RANK] = {search_box_to_point, search_box_to_segment, search_box_to_triangle, search_box_to_obb},
        [AABB_RANK] = {search_box_to_point, search_box_to_segment, search_box_to_triangle, search_box_to_obb}};
    const uint32_t first = leading_side(block->shapes[0], block->shapes[1]);
    const shape_rank high = rank_of_shape(block->shapes[first]), low = rank_of_shape(block->shapes[1 - first]);
    return low == AABB_RANK ? separate_aabbs(block, out) : separate_by_search(block, first, searches[high][low], out);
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
