/* Lines and segments. */
#include "calls.h"

static carom_flaw explain_line(const float *line, uint32_t fields) {
    return carom_has_infinity(line, fields) ? CAROM_FLAW_INFINITE : CAROM_FLAW_DEGENERATE;
}

carom_status carom_lines_validate(const carom_lines *set, carom_invalid *first) {
    return carom_call_validate(KERNEL_lines_validate, shapes_of_lines(set), explain_line, first);
}

carom_status carom_lines_through_validate(const carom_segments *set, carom_invalid *first) {
    return carom_call_validate(KERNEL_lines_through_validate, shapes_of_segments(set), explain_line, first);
}

carom_status carom_segments_validate(const carom_segments *set, carom_invalid *first) {
    return carom_call_validate(KERNEL_segments_validate, shapes_of_segments(set), explain_line, first);
}

carom_status carom_lines_intersect(const carom_lines *a, const carom_lines *b, uint8_t *relation, float *x, float *y) {
    return call_intersect(KERNEL_lines_relation, KERNEL_lines_point, shapes_of_lines(a), shapes_of_lines(b), relation,
                          x, y);
}

carom_status carom_lines_through_intersect(const carom_segments *a, const carom_segments *b, uint8_t *relation,
                                           float *x, float *y) {
    return call_intersect(KERNEL_lines_through_relation, KERNEL_lines_through_point, shapes_of_segments(a),
                          shapes_of_segments(b), relation, x, y);
}

carom_status carom_segments_intersect(const carom_segments *a, const carom_segments *b, uint8_t *relation, float *x,
                                      float *y) {
    return call_intersect(KERNEL_segments_relation, KERNEL_segments_point, shapes_of_segments(a), shapes_of_segments(b),
                          relation, x, y);
}

carom_status carom_segments_query(const carom_segments *set, carom_segment probe, uint32_t *indices, uint32_t *found) {
    return carom_call_query(KERNEL_segments_query, shapes_of_segments(set), &probe, sizeof probe, indices, found);
}

carom_status carom_segments_filter(const carom_segments *a, const carom_segments *b, carom_pairs candidates,
                                   carom_pair *kept, size_t *found) {
    return carom_call_filter(KERNEL_segments_overlap, shapes_of_segments(a), shapes_of_segments(b), candidates, kept,
                             found);
}

CAROM_INLINE carom_meet meet_single(kernel_id relation_kernel, kernel_id point_kernel, const void *a, const void *b,
                                    size_t size, float point[2]) {
    const kernel_result result = call_single(point ? point_kernel : relation_kernel, a, size, b, size);
    if (point) memcpy(point, result.values, 2 * sizeof(float));
    return (carom_meet)result.code;
}

carom_meet carom_line_intersect(carom_line a, carom_line b, float point[2]) {
    return meet_single(KERNEL_lines_relation, KERNEL_lines_point, &a, &b, sizeof a, point);
}

carom_meet carom_line_through_intersect(carom_segment a, carom_segment b, float point[2]) {
    return meet_single(KERNEL_lines_through_relation, KERNEL_lines_through_point, &a, &b, sizeof a, point);
}

carom_meet carom_segment_intersect(carom_segment a, carom_segment b, float point[2]) {
    return meet_single(KERNEL_segments_relation, KERNEL_segments_point, &a, &b, sizeof a, point);
}
