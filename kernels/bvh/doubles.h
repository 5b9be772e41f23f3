/* Vectors of three doubles, for the code here that is not compiled for each target. */
#ifndef CAROM_BVH_DOUBLES_H
#define CAROM_BVH_DOUBLES_H

#include "../base/bits.h"

/* b if either is NaN. */
CAROM_INLINE double larger(double a, double b) { return a > b ? a : b; }

CAROM_INLINE double dot_of(const double a[3], const double b[3]) { return a[X] * b[X] + a[Y] * b[Y] + a[Z] * b[Z]; }
CAROM_INLINE double l1_norm(const double v[3]) { return fabs(v[X]) + fabs(v[Y]) + fabs(v[Z]); }
CAROM_INLINE double longest(const double v[3]) { return larger(larger(fabs(v[X]), fabs(v[Y])), fabs(v[Z])); }

#endif
