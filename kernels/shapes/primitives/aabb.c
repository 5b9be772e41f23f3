/* The public functions of boxes. */
#include "../kernels.h"
#include "modeless.h"

carom_flaw carom_explain_box(const float *box, uint32_t fields) {
    for (uint32_t k = 0; k < fields / 2; k++)
        if (box[BOX_MIN + k] > box[BOX_MAX + k]) return CAROM_FLAW_INVERTED;
    return CAROM_FLAW_INFINITE;
}

carom_status carom_aabbs_validate(const carom_aabbs *set, carom_invalid *first) {
    return carom_call_validate(BATCH(aabbs_validate), view_of_aabbs(set), carom_explain_box, first);
}

carom_status carom_aabbs_overlap(const carom_aabbs *a, const carom_aabbs *b, uint8_t *hits) {
    return call_overlap(BATCH(aabbs_overlap), view_of_aabbs(a), view_of_aabbs(b), hits);
}

carom_status carom_aabbs_query(const carom_aabbs *set, carom_aabb probe, uint32_t *indices, uint32_t *found) {
    return call_query(BATCH(aabbs_query), view_of_aabbs(set), &probe, sizeof probe, indices, found);
}

carom_status carom_aabbs_filter(const carom_aabbs *a, const carom_aabbs *b, carom_pairs candidates, carom_pair *kept,
                                size_t *found) {
    return call_candidates(BATCH(aabbs_overlap), view_of_aabbs(a), view_of_aabbs(b), candidates, kept, found);
}

carom_status carom_aabbs_all_pairs(const carom_aabbs *set, carom_pair *pairs, size_t capacity, size_t *found) {
    return carom_call_all_pairs(current_shapes_functions()->aabbs_all_pairs, view_of_aabbs(set), NULL, pairs, capacity,
                                found);
}

carom_status carom_aabbs_all_pairs_between(const carom_aabbs *a, const carom_aabbs *b, carom_pair *pairs,
                                           size_t capacity, size_t *found) {
    const shape_view other = view_of_aabbs(b);
    return carom_call_all_pairs(current_shapes_functions()->aabbs_all_pairs, view_of_aabbs(a), &other, pairs, capacity,
                                found);
}

/* The rank of +infinity. That of -infinity is 0, and that of any NaN is above this. */
#define HIGHEST_RANK UINT32_C(0xFF000000)

/* An integer that orders floats as their values do, with -0 equal to 0. */
CAROM_INLINE uint32_t rank_of(float value) {
    const uint32_t bits = float_bits(value), zero_rank = HIGHEST_RANK / 2;
    return bits >> 31 ? zero_rank + 0x80000000 - bits : zero_rank + bits;
}

/* Neither bound is NaN, min is not +infinity, and max is not -infinity, whose rank of 0 wraps around. */
CAROM_INLINE bool is_ranked_interval(uint32_t min, uint32_t max) {
    return min <= max && min != HIGHEST_RANK && max - 1 < HIGHEST_RANK;
}

/* Integers do not depend on the floating-point mode, and reading that mode would take longer than most of this test. */
CAROM_OUTLINE bool boxes_overlap_by_rank(const carom_aabb *a, const carom_aabb *b) {
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t a_min = rank_of(a->min[k]), b_max = rank_of(b->max[k]);
        if (a_min > b_max) return false;
        const uint32_t b_min = rank_of(b->min[k]), a_max = rank_of(a->max[k]);
        if (b_min > a_max || !is_ranked_interval(a_min, a_max) || !is_ranked_interval(b_min, b_max)) return false;
    }
    return true;
}

bool carom_aabb_overlaps(carom_aabb a, carom_aabb b) {
    const quick_answer quick = boxes_touch_in_any_mode(&a, &b);
    return quick == QUICK_UNKNOWN ? boxes_overlap_by_rank(&a, &b) : quick == QUICK_HIT;
}

carom_aabb carom_aabb_from_center(carom_point center, carom_vector half_size) {
    const carom_vector both[2] = {center, half_size};
    return carom_call_bounds(SINGLE(aabbs_from_centers), both, sizeof both);
}

static bool order_corners(const float *corners, float *box) {
    for (uint32_t k = 0; k < 3; k++) {
        const float a = corners[k], b = corners[3 + k];
        const bool usable = !isnan(a) && !isnan(b);
        box[BOX_MIN + k] = usable ? round_to_float(a < b ? a : b) : standard_nan();
        box[BOX_MAX + k] = usable ? round_to_float(a < b ? b : a) : standard_nan();
    }
    return true;
}

carom_aabb carom_aabb_from_corners(carom_point a, carom_point b) {
    const carom_point corners[2] = {a, b};
    carom_aabb box;
    (void)carom_call_formula(order_corners, corners, sizeof corners, &box, sizeof box);
    return box;
}

static bool find_center_and_half_size(const float *box, float *out) {
    for (uint32_t k = 0; k < 3; k++) {
        const double min = box[BOX_MIN + k], max = box[BOX_MAX + k];
        if (!(max - min >= 0)) return false;
        out[k] = min == -max ? 0 : round_to_float((min + max) / 2);
        out[3 + k] = round_to_float((max - min) / 2);
    }
    return true;
}

static carom_vector measure_box(const carom_aabb *box, size_t which) {
    carom_vector measures[2];
    if (carom_call_formula(find_center_and_half_size, box, sizeof *box, measures, sizeof measures) == CAROM_OK)
        return measures[which];
    return (carom_vector){standard_nan(), standard_nan(), standard_nan()};
}

carom_point carom_aabb_center(carom_aabb box) { return measure_box(&box, 0); }
carom_vector carom_aabb_half_size(carom_aabb box) { return measure_box(&box, 1); }

carom_status carom_aabb_closest_point(carom_aabb box, carom_point point, carom_point *out) {
    return call_closest(SINGLE(aabb_closest), &box, sizeof box, point, out);
}
