/* Lines and segments in the plane. A row whose name ends in _point also asks for the point. */
#include "suites/kernels/shapes.h"
#include "suites/kernels/table.h"

/* A row without values does not pay for the point, since the compiler drops what is never stored. */
DEFINE_TEST(lines_meet, plain_line_intersect(line_from(a), line_from(b), values))
DEFINE_TEST(lines_through_meet, plain_line_through_intersect(segment_from(a), segment_from(b), values))
DEFINE_TEST(segments_meet, PLAIN_OR_BRANCH_FREE(segment_intersect, segment_from(a), segment_from(b), values))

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
    ROW(lines_intersect, lines_meet, LINES, .gives = OUTCOME_BYTES, .headline = true, .title = "line-line")            \
    ROW(lines_intersect_point, lines_meet, LINES, .gives = OUTCOME_BYTES, .values = 2)                                 \
    ROW(lines_through_intersect, lines_through_meet, LINES_THROUGH, .gives = OUTCOME_BYTES)                            \
    ROW(lines_through_intersect_point, lines_through_meet, LINES_THROUGH, .gives = OUTCOME_BYTES, .values = 2)         \
    ROW(segments_intersect, segments_meet, SEGMENTS, .gives = OUTCOME_BYTES, .usual_hits = 10, .headline = true)       \
    ROW(segments_intersect_point, segments_meet, SEGMENTS, .gives = OUTCOME_BYTES, .usual_hits = 10, .values = 2)      \
    ROW(segments_query, segments_meet, SEGMENTS, QUERY)                                                                \
    ROW(segments_filter, segments_meet, SEGMENTS, FILTER)

DEFINE_KERNEL_TABLE(line_kernels, ROWS);
