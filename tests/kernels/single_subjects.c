/* Every function that has no batch form: the shapes that it takes, and its oracle. */
#include "oracle.h"

static void made(carom_status status, result *out) { out->code = status == CAROM_INVALID_SHAPE ? 0 : 1 + status; }

static void facing(carom_vector normal, result *out) {
    AS_RESULT(vector) = normal;
    out->code = normal.x != 0 || normal.y != 0 || normal.z != 0;
}

SINGLE(sphere_raycast_normal) { facing(carom_sphere_raycast_normal(AS(sphere, in), AS(ray, in + 4)), out); }
SINGLE(aabb_raycast_normal) { facing(carom_aabb_raycast_normal(AS(aabb, in), AS(ray, in + 6)), out); }
SINGLE(obb_raycast_normal) { facing(carom_obb_raycast_normal(AS(obb, in), AS(ray, in + 15)), out); }
SINGLE(plane_raycast_normal) { facing(carom_plane_raycast_normal(AS(plane, in), AS(ray, in + 4)), out); }
SINGLE(triangle_raycast_normal) { facing(carom_triangle_raycast_normal(AS(triangle, in), AS(ray, in + 9)), out); }
SINGLE(sphere_closest_point) {
    made(carom_sphere_closest_point(AS(sphere, in), AS(point, in + 4), &AS_RESULT(point)), out);
}
SINGLE(aabb_closest_point) { made(carom_aabb_closest_point(AS(aabb, in), AS(point, in + 6), &AS_RESULT(point)), out); }
SINGLE(obb_closest_point) { made(carom_obb_closest_point(AS(obb, in), AS(point, in + 15), &AS_RESULT(point)), out); }
SINGLE(plane_closest_point) {
    made(carom_plane_closest_point(AS(plane, in), AS(point, in + 4), &AS_RESULT(point)), out);
}
SINGLE(triangle_closest_point) {
    made(carom_triangle_closest_point(AS(triangle, in), AS(point, in + 9), &AS_RESULT(point)), out);
}
SINGLE(line_closest_point) { made(carom_line_closest_point(AS(line, in), AS(point, in + 3), &AS_RESULT(point)), out); }
SINGLE(segment_closest_point) {
    made(carom_segment_closest_point(AS(segment, in), AS(point, in + 4), &AS_RESULT(point)), out);
}
SINGLE(segment_3d_closest_point) {
    made(carom_segment_3d_closest_point(AS(segment_3d, in), AS(point, in + 6), &AS_RESULT(point)), out);
}
SINGLE(ray_closest_point) { made(carom_ray_closest_point(AS(ray, in), AS(point, in + 7), &AS_RESULT(point)), out); }
SINGLE(triangle_2d_closest_point) {
    made(carom_triangle_2d_closest_point(AS(triangle_2d, in), AS(point, in + 6), &AS_RESULT(point)), out);
}
SINGLE(segment_3d_bounds) { boxed(carom_segment_3d_bounds(AS(segment_3d, in)), out); }
SINGLE(triangle_2d_bounds) { boxed(carom_triangle_2d_bounds(AS(triangle_2d, in)), out); }
SINGLE(aabb_from_corners) { boxed(carom_aabb_from_corners(AS(point, in), AS(point, in + 3)), out); }
SINGLE(aabb_center_and_half_size) {
    const carom_vector center = carom_aabb_center(AS(aabb, in)), half = carom_aabb_half_size(AS(aabb, in));
    boxed((carom_aabb){{center.x, center.y, center.z}, {half.x, half.y, half.z}}, out);
}
SINGLE(segment_length) {
    boxed((carom_aabb){.min = {carom_segment_length(AS(segment, in)), carom_segment_length_squared(AS(segment, in))}},
          out);
}
SINGLE(segment_3d_length) {
    boxed((carom_aabb){.min = {carom_segment_3d_length(AS(segment_3d, in)),
                               carom_segment_3d_length_squared(AS(segment_3d, in))}},
          out);
}
SINGLE(ray_from_points) { made(carom_ray_from_points(AS(point, in), AS(point, in + 3), &AS_RESULT(ray)), out); }
SINGLE(ray_normalize) { made(carom_ray_normalize(AS(ray, in), &AS_RESULT(ray)), out); }
SINGLE(ray_point_at) {
    AS_RESULT(point) = carom_ray_point_at(AS(ray, in), in[6]);
    out->code = !isnan(out->values[0]);
}
SINGLE(obb_from_quaternion) {
    made(carom_obb_from_quaternion(AS(point, in), AS(vector, in + 3), AS(quaternion, in + 6), &AS_RESULT(obb)), out);
}
SINGLE(plane_from_points) {
    made(carom_plane_from_points(AS(point, in), AS(point, in + 3), AS(point, in + 6), &AS_RESULT(plane)), out);
}
SINGLE(plane_from_normal_and_point) {
    made(carom_plane_from_normal_and_point(AS(vector, in), AS(point, in + 3), &AS_RESULT(plane)), out);
}
SINGLE(plane_from_normal_and_distance) {
    made(carom_plane_from_normal_and_distance(AS(vector, in), in[3], &AS_RESULT(plane)), out);
}
SINGLE(line_from_points) { made(carom_line_from_points(in[0], in[1], in[2], in[3], &AS_RESULT(line)), out); }
SINGLE(line_from_slope) { made(carom_line_from_slope(in[0], in[1], in[2], &AS_RESULT(line)), out); }
SINGLE(line_from_equation) { made(carom_line_from_equation(in[0], in[1], in[2], &AS_RESULT(line)), out); }

#define ALONE(name, word, judge, values, misses)                                                                       \
    { #name, word, judge, name, values, misses, NULL, VALUES }

const subject single_subjects[] = {
    ALONE(sphere_raycast_normal, "sr", sphere_ray_normal, 3, ZEROS),
    ALONE(aabb_raycast_normal, "br", box_ray_normal, 3, ZEROS),
    ALONE(obb_raycast_normal, "or", obb_ray_normal, 3, ZEROS),
    ALONE(plane_raycast_normal, "Pr", plane_ray_normal, 3, ZEROS),
    ALONE(triangle_raycast_normal, "Tr", triangle_ray_normal, 3, ZEROS),
    ALONE(sphere_closest_point, "sp", nearest_on_sphere, 3, ZEROS),
    ALONE(aabb_closest_point, "bp", nearest_on_box, 3, ZEROS),
    ALONE(obb_closest_point, "op", nearest_on_obb, 3, ZEROS),
    ALONE(plane_closest_point, "Pp", nearest_on_plane, 3, ZEROS),
    ALONE(triangle_closest_point, "Tp", nearest_on_triangle, 3, ZEROS),
    ALONE(line_closest_point, "lp", nearest_on_flat_line, 3, ZEROS),
    ALONE(segment_closest_point, "gp", nearest_on_segment, 3, ZEROS),
    ALONE(segment_3d_closest_point, "Gp", nearest_on_segment_3d, 3, ZEROS),
    ALONE(ray_closest_point, "rp", nearest_on_ray, 3, ZEROS),
    ALONE(triangle_2d_closest_point, "tp", nearest_on_triangle_2d, 3, ZEROS),
    ALONE(segment_3d_bounds, "G", points_box, 6, NANS),
    ALONE(triangle_2d_bounds, "t", flat_points_box, 6, NANS),
    ALONE(aabb_from_corners, "pp", points_box, 6, ANY_BOX),
    ALONE(aabb_center_and_half_size, "b", box_measures, 6, NANS),
    ALONE(segment_length, "g", segment_lengths, 2, NANS),
    ALONE(segment_3d_length, "G", segment_3d_lengths, 2, NANS),
    ALONE(ray_from_points, "pp", ray_of_points, 7, ZEROS),
    ALONE(ray_normalize, "r", unit_ray, 7, ZEROS),
    ALONE(ray_point_at, "pmf", point_on_ray, 3, NANS),
    ALONE(obb_from_quaternion, "ppq", rotated_box, 15, ZEROS),
    ALONE(plane_from_points, "T", plane_of_points, 4, ZEROS),
    ALONE(plane_from_normal_and_point, "np", plane_of_point, 4, ZEROS),
    ALONE(plane_from_normal_and_distance, "nf", plane_of_distance, 4, ZEROS),
    ALONE(line_from_points, "L", line_of_points, 3, ZEROS),
    ALONE(line_from_slope, "ffe", line_of_slope, 3, ZEROS),
    ALONE(line_from_equation, "l", line_of_equation, 3, ZEROS),
    {0},
};
