/* The distance between any two shapes, by the algorithm of Gilbert, Johnson and Keerthi over exact rationals. It sees a
 * shape only as the hull of some points and a radius, and so shares no formula with the library. */
#ifndef TESTS_CONVEX_H
#define TESTS_CONVEX_H

#include "rational.h"

#include <carom/geometry.h>

typedef struct convex {
    V points[16]; /* room for a box at both ends of a move */
    int count;
    Q radius;
} convex;

/* The shape is valid. An infinite face lies at 2^900, beyond every finite shape. */
convex convex_of(const carom_geometry *shape);

/* The shortest vector from the points' hull of a to that of b. */
V shortest_between(const convex *a, const convex *b);

bool convexes_touch(const convex *a, const convex *b);

#endif
