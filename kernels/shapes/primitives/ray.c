/* The public functions of rays. */
#include "../distance/proximity.h"
#include <carom/rays.h>

carom_status carom_spheres_raycast(const carom_spheres *set, carom_ray ray, float *t) {
    return call_raycast(BATCH(spheres_raycast), view_of_spheres(set), &ray, t);
}

carom_status carom_aabbs_raycast(const carom_aabbs *set, carom_ray ray, float *t) {
    return call_raycast(BATCH(aabbs_raycast), view_of_aabbs(set), &ray, t);
}

carom_status carom_obbs_raycast(const carom_obbs *set, carom_ray ray, float *t) {
    return call_raycast(BATCH(obbs_raycast), view_of_obbs(set), &ray, t);
}

carom_status carom_planes_raycast(const carom_planes *set, carom_ray ray, float *t) {
    return call_raycast(BATCH(planes_raycast), view_of_planes(set), &ray, t);
}

carom_status carom_triangles_raycast(const carom_triangles *set, carom_ray ray, float *t) {
    return call_raycast(BATCH(triangles_raycast), view_of_triangles(set), &ray, t);
}

float carom_sphere_raycast(carom_sphere sphere, carom_ray ray) {
    return SINGLE_TIME(SINGLE(sphere_raycast), sphere, ray);
}

float carom_aabb_raycast(carom_aabb box, carom_ray ray) { return SINGLE_TIME(SINGLE(aabb_raycast), box, ray); }

float carom_obb_raycast(carom_obb box, carom_ray ray) { return SINGLE_TIME(SINGLE(obbs_raycast), box, ray); }

float carom_plane_raycast(carom_plane plane, carom_ray ray) { return SINGLE_TIME(SINGLE(planes_raycast), plane, ray); }

float carom_triangle_raycast(carom_triangle triangle, carom_ray ray) {
    return SINGLE_TIME(SINGLE(triangles_raycast), triangle, ray);
}

/* t is rounded to nearest, so a ray that is cut at its own t may end just short of the shape. It keeps its normal.
 * A t of FLT_MAX stands for any later time too, so it does not show that the shape is near the ray's end. */
carom_vector carom_call_normal(single_function *kernel, single_function *time_kernel, const void *shape, size_t size,
                               const carom_ray *ray) {
    float in[MAX_INPUTS], *const max_t = in + size / sizeof(float) + RAY_LIMIT;
    memcpy(in, shape, size);
    memcpy(in + size / sizeof(float), ray, sizeof *ray);
    const float_mode host = enter_float_mode();
    kernel_result normal = call_opaque(kernel, in);
    if (!normal.code && *max_t < FLT_MAX) {
        const float limit = *max_t;
        *max_t = INFINITY;
        if (call_opaque(time_kernel, in).values[0] <= limit) normal = call_opaque(kernel, in);
    }
    leave_float_mode(host);
    return (carom_vector){normal.values[X], normal.values[Y], normal.values[Z]};
}

carom_vector carom_sphere_raycast_normal(carom_sphere sphere, carom_ray ray) {
    return carom_call_normal(SINGLE(sphere_normal), SINGLE(sphere_raycast), &sphere, sizeof sphere, &ray);
}

carom_vector carom_aabb_raycast_normal(carom_aabb box, carom_ray ray) {
    return carom_call_normal(SINGLE(aabb_normal), SINGLE(aabb_raycast), &box, sizeof box, &ray);
}

carom_vector carom_obb_raycast_normal(carom_obb box, carom_ray ray) {
    return carom_call_normal(SINGLE(obb_normal), SINGLE(obbs_raycast), &box, sizeof box, &ray);
}

carom_vector carom_plane_raycast_normal(carom_plane plane, carom_ray ray) {
    return carom_call_normal(SINGLE(plane_normal), SINGLE(planes_raycast), &plane, sizeof plane, &ray);
}

carom_vector carom_triangle_raycast_normal(carom_triangle triangle, carom_ray ray) {
    return carom_call_normal(SINGLE(triangle_normal), SINGLE(triangles_raycast), &triangle, sizeof triangle, &ray);
}

static bool join_points(const float *points, float *ray) {
    for (uint32_t k = 0; k < 3; k++) {
        ray[RAY_ORIGIN + k] = round_to_float(points[k]);
        ray[RAY_DIRECTION + k] = round_to_float(points[3 + k] - points[k]);
    }
    ray[RAY_LIMIT] = 1;
    return are_finite_floats(ray, RAY_FIELDS);
}

carom_status carom_ray_from_points(carom_point from, carom_point to, carom_ray *out) {
    const carom_point points[2] = {from, to};
    return carom_call_formula(join_points, points, sizeof points, out, sizeof *out);
}

static bool normalize(const float *ray, float *out) {
    const double x = ray[RAY_DIRECTION + X], y = ray[RAY_DIRECTION + Y], z = ray[RAY_DIRECTION + Z];
    const double length = sqrt(x * x + y * y + z * z);
    if (!are_finite_floats(ray, RAY_LIMIT) || !(ray[RAY_LIMIT] >= 0) || length == 0) return false;
    for (uint32_t k = 0; k < 3; k++) {
        out[RAY_ORIGIN + k] = round_to_float(ray[RAY_ORIGIN + k]);
        out[RAY_DIRECTION + k] = round_to_float(ray[RAY_DIRECTION + k] / length);
    }
    out[RAY_LIMIT] = round_to_float(ray[RAY_LIMIT] * length);
    return true;
}

carom_status carom_ray_normalize(carom_ray ray, carom_ray *out) {
    return carom_call_formula(normalize, &ray, sizeof ray, out, sizeof *out);
}

/* origin + max_t * direction */
static bool find_end(const float *ray, float *end) {
    carom_point_on_ray(ray, ray[RAY_LIMIT], end);
    return are_finite_floats(ray, RAY_FIELDS);
}

carom_point carom_ray_point_at(carom_ray ray, float t) {
    carom_point end = {standard_nan(), standard_nan(), standard_nan()};
    ray.max_t = t;
    (void)carom_call_formula(find_end, &ray, sizeof ray, &end, sizeof end);
    return end;
}

carom_status carom_ray_closest_point(carom_ray ray, carom_point point, carom_point *out) {
    return call_closest(SINGLE(ray_closest), &ray, sizeof ray, point, out);
}
