/* The rules that run on one element at a time, with no guess before them. The includer defines SINGLE. */

/* clang-format off */
/*     name                      rule                values */
SINGLE(sphere_raycast,           rule_sphere_ray,         1)
SINGLE(aabb_raycast,             rule_box_ray,            1)
SINGLE(sphere_normal,            rule_sphere_normal,      3)
SINGLE(aabb_normal,              rule_box_normal,         3)
SINGLE(obb_normal,               rule_obb_normal,         3)
SINGLE(plane_normal,             rule_plane_normal,       3)
SINGLE(triangle_normal,          rule_triangle_normal,    3)
SINGLE(sphere_closest,           rule_sphere_closest,     3)
SINGLE(aabb_closest,             rule_box_closest,        3)
SINGLE(obb_closest,              rule_obb_closest,        3)
SINGLE(plane_closest,            rule_plane_closest,      3)
SINGLE(segment_closest,          rule_segment_closest,    3)
SINGLE(ray_closest,              rule_ray_closest,        3)
SINGLE(triangle_closest,         rule_triangle_closest,   3)
SINGLE(plane_from_points,        rule_plane_from_points,  4)
SINGLE(plane_from_point,         rule_plane_from_point,   4)
/* clang-format on */
