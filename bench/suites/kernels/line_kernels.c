/* Lines and segments in the plane. A row whose name ends in _point also asks for the point. */
#include "suites/kernels/shapes.h"
#include "suites/kernels/table.h"

INLINED int relation(bool cross, bool coincide) {
    const int parallel = coincide ? CAROM_MEET_MANY : CAROM_MEET_NONE;
    return cross ? CAROM_MEET_ONE : parallel;
}

/* Cramer's rule. Rows without values drop the division, since nothing uses it. */
INLINED int lines_meet(test_case *it, loop_style style) {
    const float *a = it->a, *b = it->b;
    const float determinant = a[0] * b[1] - b[0] * a[1];
    const float x = a[2] * b[1] - b[2] * a[1], y = a[0] * b[2] - b[0] * a[2];
    const float inverse = determinant != 0 ? 1 / determinant : NAN;
    (void)style;
    it->values[0] = x * inverse;
    it->values[1] = y * inverse;
    return relation(determinant != 0, (x == 0) & (y == 0));
}

/* The lines through two segments cross at a's start + along_a / determinant of a, and likewise on b. */
typedef struct crossing {
    float determinant, along_a, along_b;
} crossing;

INLINED crossing cross_segments(const float *a, const float *b) {
    const float ax = a[2] - a[0], ay = a[3] - a[1], bx = b[2] - b[0], by = b[3] - b[1];
    const float x = b[0] - a[0], y = b[1] - a[1];
    return (crossing){ax * by - ay * bx, x * by - y * bx, x * ay - y * ax};
}

INLINED void write_point(test_case *it, crossing at, bool found) {
    const float t = found ? at.along_a / at.determinant : NAN;
    it->values[0] = it->a[0] + t * (it->a[2] - it->a[0]);
    it->values[1] = it->a[1] + t * (it->a[3] - it->a[1]);
}

INLINED int lines_through_meet(test_case *it, loop_style style) {
    const crossing at = cross_segments(it->a, it->b);
    (void)style;
    write_point(it, at, at.determinant != 0);
    return relation(at.determinant != 0, at.along_b == 0);
}

/* As engines do, it calls parallel segments a miss. */
INLINED int segments_meet(test_case *it, loop_style style) {
    const crossing at = cross_segments(it->a, it->b);
    const float size = fabsf(at.determinant), sign = copysignf(1, at.determinant);
    const float s = at.along_a * sign, t = at.along_b * sign;
    const int hit = style.plain ? size > 0 && s >= 0 && s <= size && t >= 0 && t <= size
                                : (size > 0) & (s >= 0) & (s <= size) & (t >= 0) & (t <= size);
    write_point(it, at, hit);
    return hit;
}

/* Without values, both pointers for the point are NULL. */
DEFINE_RUN(lines_intersect, LINES_OF(work, a), LINES_OF(work, b), work->bytes, work->values[0], work->values[1])
DEFINE_RUN(lines_through_intersect, SEGMENTS_OF(work, a), SEGMENTS_OF(work, b), work->bytes, work->values[0],
           work->values[1])
DEFINE_RUN(segments_intersect, SEGMENTS_OF(work, a), SEGMENTS_OF(work, b), work->bytes, work->values[0],
           work->values[1])
DEFINE_RUN_QUERY(segments_query, SEGMENTS_OF, segment_from)
DEFINE_RUN(segments_filter, SEGMENTS_OF(work, a), SEGMENTS_OF(work, b), work->candidates, work->pairs, &work->found)

static carom_status run_lines_intersect_point(batch *work) { return run_lines_intersect(work); }
static carom_status run_lines_through_intersect_point(batch *work) { return run_lines_through_intersect(work); }
static carom_status run_segments_intersect_point(batch *work) { return run_segments_intersect(work); }

#define LINES &line_type, &line_type, .dimensions = 2, .tie = tie_lines, .fixed_hit_rate = true
#define LINES_THROUGH &segment_type, &segment_type, .dimensions = 2, .tie = tie_lines_through, .fixed_hit_rate = true
#define SEGMENTS &segment_type, &segment_type, .dimensions = 2, .tie = tie_segments

#define ROWS(ROW)                                                                                                      \
    ROW(lines_intersect, lines_meet, LINES, .gives = OUTCOME_BYTES, .headline = true)                                  \
    ROW(lines_intersect_point, lines_meet, LINES, .gives = OUTCOME_BYTES, .values = 2)                                 \
    ROW(lines_through_intersect, lines_through_meet, LINES_THROUGH, .gives = OUTCOME_BYTES)                            \
    ROW(lines_through_intersect_point, lines_through_meet, LINES_THROUGH, .gives = OUTCOME_BYTES, .values = 2)         \
    ROW(segments_intersect, segments_meet, SEGMENTS, .gives = OUTCOME_BYTES, .usual_hits = 10, .headline = true)       \
    ROW(segments_intersect_point, segments_meet, SEGMENTS, .gives = OUTCOME_BYTES, .usual_hits = 10, .values = 2)      \
    ROW(segments_query, segments_meet, SEGMENTS, QUERY)                                                                \
    ROW(segments_filter, segments_meet, SEGMENTS, FILTER)

DEFINE_KERNEL_TABLE(line_kernels, ROWS);
