/* The rules that run on one element at a time, with no guess before them. The includer defines SINGLE. */

/* clang-format off */
SINGLE(sphere_raycast,           rule_sphere_ray)
SINGLE(aabb_raycast,             rule_box_ray)
SINGLE(sphere_normal,            rule_sphere_normal)
SINGLE(aabb_normal,              rule_box_normal)
SINGLE(obb_normal,               rule_obb_normal)
SINGLE(plane_normal,             rule_plane_normal)
SINGLE(triangle_normal,          rule_triangle_normal)
SINGLE(sphere_closest,           rule_sphere_closest)
SINGLE(aabb_closest,             rule_box_closest)
SINGLE(obb_closest,              rule_obb_closest)
SINGLE(plane_closest,            rule_plane_closest)
SINGLE(segment_closest,          rule_segment_closest)
SINGLE(ray_closest,              rule_ray_closest)
SINGLE(triangle_closest,         rule_triangle_closest)
SINGLE(plane_from_points,        rule_plane_from_points)
SINGLE(plane_from_point,         rule_plane_from_point)
/* clang-format on */
