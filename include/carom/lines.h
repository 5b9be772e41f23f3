/* Unbounded lines in the plane. */
#ifndef CAROM_LINES_H
#define CAROM_LINES_H

#include "points.h"

CAROM_BEGIN

/* A view of the caller's arrays, count floats each: the lines ax + by = c. Valid: all finite, a and b not both 0. */
typedef struct carom_lines {
    const float *a, *b, *c;
    uint32_t count;
} carom_lines;

typedef struct carom_line {
    float a, b, c;
} carom_line;

/* How many points two lines or segments share. */
typedef enum carom_meet { CAROM_MEET_NONE = 0, CAROM_MEET_ONE = 1, CAROM_MEET_MANY = 2 } carom_meet;

/* CAROM_INVALID_SHAPE if any line is invalid. first may be NULL. */
CAROM_API carom_status carom_lines_validate(const carom_lines *set, carom_invalid *first);

/* a[i] against b[i]: relation[i] is a carom_meet. x and y may both be NULL; they get NaN unless it is
 * CAROM_MEET_ONE, and else the point, each coordinate within 1 ulp (infinite on overflow). All have count items. */
CAROM_API carom_status carom_lines_intersect(const carom_lines *a, const carom_lines *b, uint8_t *relation, float *x,
                                             float *y);

/* One pair, for code that has no batch. point may be NULL. */
CAROM_API carom_meet carom_line_intersect(carom_line a, carom_line b, float point[2]);

/* The line through two different points, or through one with a slope, which is infinite for a vertical line.
 * (a, b) is (y1 - y0, x0 - x1) or (slope, -1), scaled by a power of two to a size between 1/2 and 1 and within 1 ulp.
 * c is a x0 + b y0 within 1 ulp, and must not overflow. carom_lines_through_intersect needs no such rounding. */
CAROM_API carom_status carom_line_from_points(float x0, float y0, float x1, float y1, carom_line *out);
CAROM_API carom_status carom_line_from_slope(float x0, float y0, float slope, carom_line *out);

/* The line ax + by = c as it is given, if it is valid. */
CAROM_API carom_status carom_line_from_equation(float a, float b, float c, carom_line *out);

/* The line lies at z = 0. Each coordinate is within 1 ulp. */
CAROM_API carom_status carom_line_closest_point(carom_line line, carom_point point, carom_point *out);

CAROM_END

#endif
