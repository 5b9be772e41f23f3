/* How far one shape is from another: distances, contacts and times of impact. Each takes one pair, as rows of floats
 * that need not be valid, and expects the default floating-point mode. */
#ifndef CAROM_SHAPES_PROXIMITY_H
#define CAROM_SHAPES_PROXIMITY_H

#include "../geometry.h"

/* 0 exactly if the shape holds the point, and +infinity if either is invalid or on overflow. Otherwise it is never
 * below the true distance, and has the error bound of carom_bvh_nearest. */
float carom_distance_to_point(carom_shape shape, const float *fields, const float point[3]);

/* As carom_geometry_sweep_sphere, until the path's time. That is 1, unless the shape is a capsule. */
float carom_time_of_impact(carom_shape shape, const float *fields, const float path[PATH_FIELDS]);

/* As carom_geometry_contact, for any pair but two axis-aligned boxes. */
carom_contact carom_contact_in_doubles(const carom_geometry *a, const carom_geometry *b);

/* The t of carom_triangle_raycast, whose inputs these are, for less work. The ray must pass inside the triangle by so
 * much that estimate_triangle_time is certain of that. */
float carom_time_of_certain_hit(const float *in);

/* origin + t * direction, as carom_ray_point_at. */
void carom_point_on_ray(const float *ray, float t, float point[3]);

/* The inputs are a shape and then a ray, which is known to enter it from outside. The normal has the bits of the
 * shape's carom_*_raycast_normal. */
carom_vector carom_entry_normal(carom_shape shape, const float *in);

/* The inputs are a capsule and then a point or a ray. They give a point or a normal. */
single_function carom_single_capsule_closest, carom_single_capsule_normal;

/* The radius of the largest ball in a valid shape, or of the largest disc if it is flat in the plane z = 0. */
float carom_half_thickness(const carom_geometry *shape, bool is_flat);

/* A feature of a triangle has a bit for each corner of a face, an edge or a corner. */
enum { WHOLE_FACE = 7 };

/* WHOLE_FACE if the triangle faces along a unit direction within half a degree, and else its longest edge. */
uint32_t carom_widest_feature(const float *corners, carom_vector direction);

#endif
