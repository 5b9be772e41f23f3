/* The public functions of lines. */
#include "../kernels.h"

carom_status carom_lines_validate(const carom_lines *set, carom_invalid *first) {
    return carom_call_validate(BATCH(lines_validate), view_of_lines(set), carom_explain_shape, first);
}

carom_status carom_lines_through_validate(const carom_segments *set, carom_invalid *first) {
    return carom_call_validate(BATCH(lines_through_validate), view_of_segments(set), carom_explain_shape, first);
}

carom_status carom_lines_intersect(const carom_lines *a, const carom_lines *b, uint8_t *relation, float *x, float *y) {
    return call_intersect(BATCH(lines_relation), BATCH(lines_point), view_of_lines(a), view_of_lines(b), relation, x,
                          y);
}

carom_status carom_lines_through_intersect(const carom_segments *a, const carom_segments *b, uint8_t *relation,
                                           float *x, float *y) {
    return call_intersect(BATCH(lines_through_relation), BATCH(lines_through_point), view_of_segments(a),
                          view_of_segments(b), relation, x, y);
}

carom_meet carom_line_intersect(carom_line a, carom_line b, float point[2]) {
    return meet_single(SINGLE(lines_relation), SINGLE(lines_point), &a, &b, sizeof a, point);
}

carom_meet carom_line_through_intersect(carom_segment a, carom_segment b, float point[2]) {
    return meet_single(SINGLE(lines_through_relation), SINGLE(lines_through_point), &a, &b, sizeof a, point);
}

/* The line through a point with the normal (a, b). Scaling that to about 1 keeps c in range wherever the point is. */
static bool line_through(const float point[2], double a, double b, float *line) {
    if (a == 0 && b == 0) return false;
    int exponent;
    (void)frexp(fabs(a) > fabs(b) ? a : b, &exponent);
    line[LINE_A] = round_to_float(ldexp(a, -exponent));
    line[LINE_B] = round_to_float(ldexp(b, -exponent));
    line[LINE_C] = round_to_float((double)line[LINE_A] * point[X] + (double)line[LINE_B] * point[Y]);
    return is_finite_float(line[LINE_C]);
}

static bool join_points(const float *ends, float *line) {
    const float *const start = ends + SEGMENT_START, *const end = ends + SEGMENT_END;
    return are_finite_floats(ends, SEGMENT_FIELDS) &&
           line_through(start, (double)end[Y] - start[Y], (double)start[X] - end[X], line);
}

carom_status carom_line_from_points(float x0, float y0, float x1, float y1, carom_line *out) {
    const float ends[] = {x0, y0, x1, y1};
    return carom_call_formula(join_points, ends, sizeof ends, out, sizeof *out);
}

static bool follow_slope(const float *in, float *line) {
    const float slope = in[2];
    if (!are_finite_floats(in, 2) || isnan(slope)) return false;
    return is_finite_float(slope) ? line_through(in, slope, -1, line) : line_through(in, slope > 0 ? 1 : -1, 0, line);
}

carom_status carom_line_from_slope(float x0, float y0, float slope, carom_line *out) {
    const float in[] = {x0, y0, slope};
    return carom_call_formula(follow_slope, in, sizeof in, out, sizeof *out);
}

static bool check_equation(const float *in, float *line) {
    for (uint32_t k = 0; k < LINE_FIELDS; k++)
        line[k] = round_to_float(in[k]);
    return are_finite_floats(in, LINE_FIELDS) && (in[LINE_A] != 0 || in[LINE_B] != 0);
}

carom_status carom_line_from_equation(float a, float b, float c, carom_line *out) {
    const float in[] = {a, b, c};
    return carom_call_formula(check_equation, in, sizeof in, out, sizeof *out);
}

carom_status carom_line_closest_point(carom_line line, carom_point point, carom_point *out) {
    if (is_finite_float(point.z)) point.z = 0;
    return carom_plane_closest_point((carom_plane){{line.a, line.b, 0}, line.c}, point, out);
}
