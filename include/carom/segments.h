/* Segments in the plane, and the lines through their ends. */
#ifndef CAROM_SEGMENTS_H
#define CAROM_SEGMENTS_H

#include "lines.h"
#include "pairs.h"

CAROM_BEGIN

/* A view of the caller's arrays, count floats each. Valid: all finite. A segment may have zero length. */
typedef struct carom_segments {
    const float *x0, *y0, *x1, *y1;
    uint32_t count;
} carom_segments;

typedef struct carom_segment {
    float x0, y0, x1, y1;
} carom_segment;

/* CAROM_INVALID_SHAPE if any segment is invalid. first may be NULL. */
CAROM_API carom_status carom_segments_validate(const carom_segments *set, carom_invalid *first);

/* a[i] against b[i], with the results of carom_lines_intersect. */
CAROM_API carom_status carom_segments_intersect(const carom_segments *a, const carom_segments *b, uint8_t *relation,
                                                float *x, float *y);

/* One against many. indices has room for set->count, and its first *found are the hits, in ascending order. */
CAROM_API carom_status carom_segments_query(const carom_segments *set, carom_segment probe, uint32_t *indices,
                                            uint32_t *found);

/* Keeps the candidates (a[pair.a], b[pair.b]) that hit, in order. kept has room for all, and may be candidates.items.
 */
CAROM_API carom_status carom_segments_filter(const carom_segments *a, const carom_segments *b, carom_pairs candidates,
                                             carom_pair *kept, size_t *found);

/* The same two functions for the unbounded lines through two points. Two equal points make an invalid line. */
CAROM_API carom_status carom_lines_through_validate(const carom_segments *set, carom_invalid *first);
CAROM_API carom_status carom_lines_through_intersect(const carom_segments *a, const carom_segments *b,
                                                     uint8_t *relation, float *x, float *y);

/* One pair, for code that has no batch. point may be NULL. */
CAROM_API carom_meet carom_segment_intersect(carom_segment a, carom_segment b, float point[2]);
CAROM_API carom_meet carom_line_through_intersect(carom_segment a, carom_segment b, float point[2]);

CAROM_END

#endif
