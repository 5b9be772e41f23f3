/* The public functions of segments. */
#include "../kernels.h"

carom_status carom_segments_validate(const carom_segments *set, carom_invalid *first) {
    return carom_call_validate(BATCH(segments_validate), view_of_segments(set), carom_explain_shape, first);
}

carom_status carom_segments_intersect(const carom_segments *a, const carom_segments *b, uint8_t *relation, float *x,
                                      float *y) {
    return call_intersect(BATCH(segments_relation), BATCH(segments_point), view_of_segments(a), view_of_segments(b),
                          relation, x, y);
}

carom_status carom_segments_query(const carom_segments *set, carom_segment probe, uint32_t *indices, uint32_t *found) {
    return call_query(BATCH(segments_query), view_of_segments(set), &probe, sizeof probe, indices, found);
}

carom_status carom_segments_filter(const carom_segments *a, const carom_segments *b, carom_pairs candidates,
                                   carom_pair *kept, size_t *found) {
    return call_candidates(BATCH(segments_overlap), view_of_segments(a), view_of_segments(b), candidates, kept, found);
}

carom_meet carom_segment_intersect(carom_segment a, carom_segment b, float point[2]) {
    return meet_single(SINGLE(segments_relation), SINGLE(segments_point), &a, &b, sizeof a, point);
}

carom_status carom_spheres_overlap_segments(const carom_spheres *a, const carom_segments *b, uint8_t *hits) {
    return call_overlap(BATCH(spheres_overlap_segments), view_of_spheres(a), view_of_segments(b), hits);
}

carom_status carom_spheres_filter_segments(const carom_spheres *a, const carom_segments *b, carom_pairs candidates,
                                           carom_pair *kept, size_t *found) {
    return call_candidates(BATCH(spheres_overlap_segments), view_of_spheres(a), view_of_segments(b), candidates, kept,
                           found);
}

carom_status carom_spheres_query_segment(const carom_spheres *set, carom_segment probe, uint32_t *indices,
                                         uint32_t *found) {
    return call_query(BATCH(spheres_query_segment), view_of_spheres(set), &probe, sizeof probe, indices, found);
}

bool carom_sphere_overlaps_segment(carom_sphere a, carom_segment b) {
    return SINGLE_CODE(SINGLE(spheres_overlap_segments), a, b);
}

static carom_segment_3d in_space(carom_segment flat) {
    return (carom_segment_3d){{flat.x0, flat.y0, 0}, {flat.x1, flat.y1, 0}};
}

enum { LENGTH, LENGTH_SQUARED, MEASURES };

static bool find_lengths(const float *ends, float *out) {
    double total = 0;
    for (uint32_t k = 0; k < 3; k++)
        total += ((double)ends[3 + k] - ends[k]) * ((double)ends[3 + k] - ends[k]);
    out[LENGTH] = round_to_float(sqrt(total));
    out[LENGTH_SQUARED] = round_to_float(total);
    return are_finite_floats(ends, 2 * POINT_FIELDS);
}

static float measure_segment(carom_segment_3d segment, size_t which) {
    float measures[MEASURES] = {standard_nan(), standard_nan()};
    (void)carom_call_formula(find_lengths, &segment, sizeof segment, measures, sizeof measures);
    return measures[which];
}

float carom_segment_length(carom_segment segment) { return measure_segment(in_space(segment), LENGTH); }
float carom_segment_length_squared(carom_segment segment) { return measure_segment(in_space(segment), LENGTH_SQUARED); }
float carom_segment_3d_length(carom_segment_3d segment) { return measure_segment(segment, LENGTH); }
float carom_segment_3d_length_squared(carom_segment_3d segment) { return measure_segment(segment, LENGTH_SQUARED); }

carom_aabb carom_segment_bounds(carom_segment segment) {
    return carom_call_bounds(SINGLE(segments_bounds), &segment, sizeof segment);
}

carom_aabb carom_segment_3d_bounds(carom_segment_3d segment) {
    return carom_triangle_bounds((carom_triangle){segment.start, segment.end, segment.end});
}

carom_status carom_segment_closest_point(carom_segment segment, carom_point point, carom_point *out) {
    return carom_segment_3d_closest_point(in_space(segment), point, out);
}

carom_status carom_segment_3d_closest_point(carom_segment_3d segment, carom_point point, carom_point *out) {
    return call_closest(SINGLE(segment_closest), &segment, sizeof segment, point, out);
}
