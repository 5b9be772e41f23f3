/* The right answers, from exact rationals. They share no formula with the library where another one exists: shapes with
 * flat sides become linear conditions, and round ones the least distance over all candidates. */
#ifndef TESTS_ORACLE_H
#define TESTS_ORACLE_H

#include "rational.h"
#include "subject.h"

#include <float.h>
#include <math.h>

/* oracle_values.c */
void allow(verdict *out, int k, Q exact, double ulps, double slack);
void allow_vector(verdict *out, int first, V exact, double ulps, double slack);
oracle centered_box, sphere_box_around, flat_points_box, points_box, obb_box_around, sphere_path_box, box_path_box,
    spheres_depth;
oracle box_measures, segment_lengths, segment_3d_lengths, ray_of_points, unit_ray, point_on_ray, rotated_box,
    plane_of_points, plane_of_point, plane_of_distance, line_of_points, line_of_slope, line_of_equation;

/* oracle_distances.c */
V nearest_on_line(V start, V direction, double limit, V point);
oracle spheres_touch, boxes_touch, sphere_touches_box, box_touches_sphere, sphere_touches_segment, point_in_sphere,
    point_in_box, point_in_obb, point_in_triangle, point_side, sphere_in_planes, box_in_planes;
oracle nearest_on_sphere, nearest_on_box, nearest_on_obb, nearest_on_plane, nearest_on_flat_line, nearest_on_segment,
    nearest_on_segment_3d, nearest_on_ray, nearest_on_triangle, nearest_on_triangle_2d;

/* oracle_meetings.c */
oracle lines_meet, lines_through_meet, segments_meet, segments_touch;
oracle sphere_ray, box_ray, obb_ray, plane_ray, triangle_ray, spheres_moving, boxes_moving;
oracle sphere_ray_normal, box_ray_normal, obb_ray_normal, plane_ray_normal, triangle_ray_normal;

#endif
