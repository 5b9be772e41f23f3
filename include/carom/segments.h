/* Segments in the plane z = 0, the lines through their ends, and segments in space. */
#ifndef CAROM_SEGMENTS_H
#define CAROM_SEGMENTS_H

#include "lines.h"
#include "spheres.h"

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

/* Keeps the candidates (a[pair.a], b[pair.b]) that hit, in order. kept has room for all candidates, and may be
 * candidates.items. */
CAROM_API carom_status carom_segments_filter(const carom_segments *a, const carom_segments *b, carom_pairs candidates,
                                             carom_pair *kept, size_t *found);

/* The same two functions for the unbounded lines through two points. Two equal points make an invalid line. */
CAROM_API carom_status carom_lines_through_validate(const carom_segments *set, carom_invalid *first);
CAROM_API carom_status carom_lines_through_intersect(const carom_segments *a, const carom_segments *b,
                                                     uint8_t *relation, float *x, float *y);

/* Circles or spheres against segments, with the buffers of the functions in spheres.h. */
CAROM_API carom_status carom_spheres_overlap_segments(const carom_spheres *a, const carom_segments *b, uint8_t *hits);
CAROM_API carom_status carom_spheres_filter_segments(const carom_spheres *a, const carom_segments *b,
                                                     carom_pairs candidates, carom_pair *kept, size_t *found);
CAROM_API carom_status carom_spheres_query_segment(const carom_spheres *set, carom_segment probe, uint32_t *indices,
                                                   uint32_t *found);

/* One pair, for code that has no batch. point may be NULL. */
CAROM_API carom_meet carom_segment_intersect(carom_segment a, carom_segment b, float point[2]);
CAROM_API carom_meet carom_line_through_intersect(carom_segment a, carom_segment b, float point[2]);
CAROM_API bool carom_sphere_overlaps_segment(carom_sphere a, carom_segment b);

/* Valid: all finite. */
typedef struct carom_segment_3d {
    carom_point start, end;
} carom_segment_3d;

/* Within 1 ulp; NaN for an invalid segment. */
CAROM_API float carom_segment_length(carom_segment segment);
CAROM_API float carom_segment_length_squared(carom_segment segment);
CAROM_API float carom_segment_3d_length(carom_segment_3d segment);
CAROM_API float carom_segment_3d_length_squared(carom_segment_3d segment);

/* The smallest box around it; NaN for an invalid segment. */
CAROM_API carom_aabb carom_segment_bounds(carom_segment segment);
CAROM_API carom_aabb carom_segment_3d_bounds(carom_segment_3d segment);

/* Each coordinate is within 1 ulp. */
CAROM_API carom_status carom_segment_closest_point(carom_segment segment, carom_point point, carom_point *out);
CAROM_API carom_status carom_segment_3d_closest_point(carom_segment_3d segment, carom_point point, carom_point *out);

CAROM_END

#endif
