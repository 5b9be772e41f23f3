/* Lines and segments in the plane. Each function writes the point where they cross, or NaN if there is no single one.
 */
#ifndef BENCH_REFERENCE_LINES_H
#define BENCH_REFERENCE_LINES_H

#include "reference/vector.h"

static inline carom_meet plain_meet(bool cross, bool coincide) {
    const carom_meet if_parallel = coincide ? CAROM_MEET_MANY : CAROM_MEET_NONE;
    return cross ? CAROM_MEET_ONE : if_parallel;
}

/* Cramer's rule. */
static inline carom_meet plain_line_intersect(carom_line p, carom_line q, float point[2]) {
    const float determinant = p.a * q.b - q.a * p.b;
    const float x = p.c * q.b - q.c * p.b, y = p.a * q.c - q.a * p.c;
    const float inverse = determinant != 0 ? 1 / determinant : NAN;
    point[0] = x * inverse;
    point[1] = y * inverse;
    return plain_meet(determinant != 0, (x == 0) & (y == 0));
}

/* The lines through segments a and b cross at the fraction along_a / determinant of a, and likewise of b. */
typedef struct plain_crossing {
    float determinant, along_a, along_b;
} plain_crossing;

static inline plain_crossing plain_cross_segments(carom_segment a, carom_segment b) {
    const float ax = a.x1 - a.x0, ay = a.y1 - a.y0, bx = b.x1 - b.x0, by = b.y1 - b.y0;
    const float x = b.x0 - a.x0, y = b.y0 - a.y0;
    return (plain_crossing){ax * by - ay * bx, x * by - y * bx, x * ay - y * ax};
}

static inline void plain_crossing_point(carom_segment a, plain_crossing at, bool exists, float point[2]) {
    const float t = exists ? at.along_a / at.determinant : NAN;
    point[0] = a.x0 + t * (a.x1 - a.x0);
    point[1] = a.y0 + t * (a.y1 - a.y0);
}

static inline carom_meet plain_line_through_intersect(carom_segment a, carom_segment b, float point[2]) {
    const plain_crossing at = plain_cross_segments(a, b);
    plain_crossing_point(a, at, at.determinant != 0, point);
    return plain_meet(at.determinant != 0, at.along_b == 0);
}

/* As in most engines, parallel segments miss. */
static inline bool plain_segment_intersect(carom_segment a, carom_segment b, float point[2]) {
    const plain_crossing at = plain_cross_segments(a, b);
    const float size = fabsf(at.determinant), sign = copysignf(1, at.determinant);
    const float s = at.along_a * sign, t = at.along_b * sign;
    const bool hit = size > 0 && s >= 0 && s <= size && t >= 0 && t <= size;
    plain_crossing_point(a, at, hit, point);
    return hit;
}

#endif
