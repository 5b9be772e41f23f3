/* The signed distance of two shapes from exact rationals, and whether the library's answers are within the bounds of
 * geometry.h. Each function forgets all rationals. */
#ifndef TESTS_GEOMETRY_DISTANCES_H
#define TESTS_GEOMETRY_DISTANCES_H

#include <carom/geometry.h>

double ulp_at(double value);

/* The least signed distance between a valid target and a valid moving shape at the times from `from` to `to`. If
 * may_be_2d is false, even shapes in the plane z = 0 may part along z. */
double least_distance(const carom_geometry *target, const carom_sweep *sweep, double from, double to, bool may_be_2d);

double tolerance_of_sweep(const carom_geometry *target, const carom_sweep *sweep);

/* Each of these returns what is wrong with the answer, or NULL. The shapes may be invalid. */
const char *fault_of_separation(const carom_geometry *a, const carom_geometry *b, carom_separation given,
                                bool may_be_2d);
const char *fault_of_contact(const carom_geometry *a, const carom_geometry *b, carom_contact given);
const char *fault_of_sweep(const carom_geometry *target, const carom_sweep *sweep, carom_hit given);

/* The same for only the point and the normal of a hit, whose t is taken as right. */
const char *fault_of_touch(const carom_geometry *target, const carom_sweep *sweep, carom_hit given, bool may_be_2d);

#endif
