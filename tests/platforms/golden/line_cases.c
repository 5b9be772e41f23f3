/* Lines and segments in the plane. */
#include "calls.h"

/* With the points, and then without. */
#define INTERSECT(name, set)                                                                                           \
    CASE(name) {                                                                                                       \
        uint8_t relation[SET_SIZE];                                                                                    \
        float points[2][SET_SIZE];                                                                                     \
        must(carom_##name(&in->a.set, &in->b.set, relation, points[0], points[1]));                                    \
        note_bytes(sum, relation, SET_SIZE);                                                                           \
        note_words(sum, points, 2 * SET_SIZE);                                                                         \
        must(carom_##name(&in->a.set, &in->b.set, relation, NULL, NULL));                                              \
        note_bytes(sum, relation, SET_SIZE);                                                                           \
    }

#define INTERSECT_ONE(name, shape_at)                                                                                  \
    CASE(name) {                                                                                                       \
        for (uint32_t i = 0; i < SINGLES; i++) {                                                                       \
            float point[2];                                                                                            \
            note(sum, carom_##name(shape_at(&in->a, i), shape_at(&in->b, i), point));                                  \
            note_words(sum, point, 2);                                                                                 \
        }                                                                                                              \
    }

VALIDATE(lines_validate, lines)
INTERSECT(lines_intersect, lines)
INTERSECT_ONE(line_intersect, line_at)

VALIDATE(lines_through_validate, segments)
INTERSECT(lines_through_intersect, segments)
INTERSECT_ONE(line_through_intersect, segment_at)

VALIDATE(segments_validate, segments)
INTERSECT(segments_intersect, segments)
INTERSECT_ONE(segment_intersect, segment_at)
QUERY(segments_query, segments, segment_at)
FILTER(segments_filter, segments, segments)
BOUNDS(segments_bounds, &in->a.segments)

OVERLAP(spheres_overlap_segments, spheres, segments)
FILTER(spheres_filter_segments, spheres, segments)
QUERY(spheres_query_segment, spheres, segment_at)
DECIDES(sphere_overlaps_segment, A(sphere), B(segment))

const golden_case line_cases[] = {
    SAMPLE_CASE(lines_validate),
    SAMPLE_CASE(lines_intersect),
    SAMPLE_CASE(line_intersect),
    SAMPLE_CASE(lines_through_validate),
    SAMPLE_CASE(lines_through_intersect),
    SAMPLE_CASE(line_through_intersect),
    SAMPLE_CASE(segments_validate),
    SAMPLE_CASE(segments_intersect),
    SAMPLE_CASE(segment_intersect),
    SAMPLE_CASE(segments_query),
    SAMPLE_CASE(segments_filter),
    SAMPLE_CASE(segments_bounds),
    SAMPLE_CASE(spheres_overlap_segments),
    SAMPLE_CASE(spheres_filter_segments),
    SAMPLE_CASE(spheres_query_segment),
    SAMPLE_CASE(sphere_overlaps_segment),
    {NULL, NULL, NULL},
};
