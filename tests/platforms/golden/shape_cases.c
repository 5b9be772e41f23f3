/* Making, measuring and bounding shapes, and closest points. */
#include "calls.h"

static carom_segment_3d segment_3d_at(const shape_sets *sets, uint32_t i) {
    const carom_triangle corners = triangle_at(sets, i);
    return (carom_segment_3d){corners.a, corners.b};
}

static carom_quaternion rotation_at(const shape_sets *sets, uint32_t i) {
    const carom_plane numbers = plane_at(sets, i);
    return (carom_quaternion){numbers.normal.x, numbers.normal.y, numbers.normal.z, numbers.distance};
}

RETURNS(aabb_from_center, carom_aabb, A(point), A(motion))
RETURNS(aabb_from_corners, carom_aabb, A(point), B(point))
RETURNS(sphere_from_center, carom_sphere, A(point), B(point).x)
MAKES(line_from_equation, carom_line, A(point).x, A(point).y, B(point).x)
MAKES(line_from_points, carom_line, A(point).x, A(point).y, B(point).x, B(point).y)
MAKES(line_from_slope, carom_line, A(point).x, A(point).y, B(point).x)
MAKES(obb_from_quaternion, carom_obb, A(point), A(motion), B(rotation))
MAKES(plane_from_normal_and_distance, carom_plane, A(motion), B(point).x)
MAKES(plane_from_normal_and_point, carom_plane, A(motion), B(point))
MAKES(plane_from_points, carom_plane, A(point), B(point), B(motion))
MAKES(ray_from_points, carom_ray, A(point), B(point))
MAKES(ray_normalize, carom_ray, A(ray))

RETURNS(ray_point_at, carom_point, A(ray), B(point).x)
RETURNS(aabb_center, carom_point, A(aabb))
RETURNS(aabb_half_size, carom_vector, A(aabb))
RETURNS(segment_length, float, A(segment))
RETURNS(segment_length_squared, float, A(segment))
RETURNS(segment_3d_length, float, A(segment_3d))
RETURNS(segment_3d_length_squared, float, A(segment_3d))

BOUNDS(obbs_bounds, &in->a.obbs)
BOUNDS(triangles_bounds, &in->a.triangles)
RETURNS(obb_bounds, carom_aabb, A(obb))
RETURNS(segment_bounds, carom_aabb, A(segment))
RETURNS(segment_3d_bounds, carom_aabb, A(segment_3d))
RETURNS(sphere_bounds, carom_aabb, A(sphere))
RETURNS(triangle_bounds, carom_aabb, A(triangle))
RETURNS(triangle_2d_bounds, carom_aabb, A(triangle_2d))

MAKES(aabb_closest_point, carom_point, A(aabb), B(point))
MAKES(line_closest_point, carom_point, A(line), B(point))
MAKES(obb_closest_point, carom_point, A(obb), B(point))
MAKES(plane_closest_point, carom_point, A(plane), B(point))
MAKES(ray_closest_point, carom_point, A(ray), B(point))
MAKES(segment_closest_point, carom_point, A(segment), B(point))
MAKES(segment_3d_closest_point, carom_point, A(segment_3d), B(point))
MAKES(sphere_closest_point, carom_point, A(sphere), B(point))
MAKES(triangle_closest_point, carom_point, A(triangle), B(point))
MAKES(triangle_2d_closest_point, carom_point, A(triangle_2d), B(point))

const golden_case shape_cases[] = {
    SAMPLE_CASE(aabb_from_center),
    SAMPLE_CASE(aabb_from_corners),
    SAMPLE_CASE(sphere_from_center),
    SAMPLE_CASE(line_from_equation),
    SAMPLE_CASE(line_from_points),
    SAMPLE_CASE(line_from_slope),
    SAMPLE_CASE(obb_from_quaternion),
    SAMPLE_CASE(plane_from_normal_and_distance),
    SAMPLE_CASE(plane_from_normal_and_point),
    SAMPLE_CASE(plane_from_points),
    SAMPLE_CASE(ray_from_points),
    SAMPLE_CASE(ray_normalize),
    SAMPLE_CASE(ray_point_at),
    SAMPLE_CASE(aabb_center),
    SAMPLE_CASE(aabb_half_size),
    SAMPLE_CASE(segment_length),
    SAMPLE_CASE(segment_length_squared),
    SAMPLE_CASE(segment_3d_length),
    SAMPLE_CASE(segment_3d_length_squared),
    SAMPLE_CASE(obbs_bounds),
    SAMPLE_CASE(triangles_bounds),
    SAMPLE_CASE(obb_bounds),
    SAMPLE_CASE(segment_bounds),
    SAMPLE_CASE(segment_3d_bounds),
    SAMPLE_CASE(sphere_bounds),
    SAMPLE_CASE(triangle_bounds),
    SAMPLE_CASE(triangle_2d_bounds),
    SAMPLE_CASE(aabb_closest_point),
    SAMPLE_CASE(line_closest_point),
    SAMPLE_CASE(obb_closest_point),
    SAMPLE_CASE(plane_closest_point),
    SAMPLE_CASE(ray_closest_point),
    SAMPLE_CASE(segment_closest_point),
    SAMPLE_CASE(segment_3d_closest_point),
    SAMPLE_CASE(sphere_closest_point),
    SAMPLE_CASE(triangle_closest_point),
    SAMPLE_CASE(triangle_2d_closest_point),
    {NULL, NULL, NULL},
};
