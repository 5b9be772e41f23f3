/* The point and the normal of one hit of a ray, on any shape. */
#ifndef CAROM_SHAPES_RAY_HIT_INL
#define CAROM_SHAPES_RAY_HIT_INL

#include "../distance/proximity.h"
#include "../one_lane.inl"
#include "../sweeps/time_of_impact.inl"
#include "obb_ray.inl"
#include "ray_entry.inl"

void carom_point_on_ray(const float *ray, float t, float point[3]) { point_on_ray(ray, t, point); }

float carom_time_of_certain_hit(const float *in) {
    triangle_crossing path;
    measure_crossing(in, &path);
    const answer time = estimate_plane_of_triangle(&path, in[TRIANGLE_FIELDS + RAY_LIMIT]);
    return time.certain ? time.values[0] : SINGLE(triangle_raycast)(in).values[0];
}

static answer estimate_obb_normal(const float *in) {
    slab slabs[3];
    bool is_last[3];
    const bool is_accurate = slabs_of_obb_ray(in, slabs);
    answer normal = answer_of(true, estimate_entry_axis(slabs, 0x1p-28, is_last) && is_accurate);
    const uint32_t axis = is_last[Z] ? Z : is_last[Y] ? Y : X;
    set_direction_of_floats(&normal, obb_axis(in, axis), slabs[axis].velocity < 0 ? 1 : -1);
    return normal;
}

carom_vector carom_entry_normal(carom_shape shape, const float *in) {
    static single_function *const normal_kernels[SHAPE_COUNT] = {
        [CAROM_SHAPE_AABB] = SINGLE(aabb_normal),       [CAROM_SHAPE_SPHERE] = SINGLE(sphere_normal),
        [CAROM_SHAPE_SEGMENT] = SINGLE(segment_normal), [CAROM_SHAPE_CAPSULE] = normal_of_capsule_entry,
        [CAROM_SHAPE_OBB] = SINGLE(obb_normal),         [CAROM_SHAPE_TRIANGLE] = SINGLE(triangle_normal)};
    answer estimated = answer_of(true, false);
    if (shape == CAROM_SHAPE_TRIANGLE) estimated = estimate_triangle_normal(in);
    if (shape == CAROM_SHAPE_SPHERE) estimated = estimate_sphere_normal(in);
    if (shape == CAROM_SHAPE_AABB) estimated = estimate_box_normal(in);
    if (shape == CAROM_SHAPE_OBB) estimated = estimate_obb_normal(in);
    if (estimated.certain) return (carom_vector){estimated.values[X], estimated.values[Y], estimated.values[Z]};
    const kernel_result normal = normal_kernels[shape](in);
    return (carom_vector){normal.values[X], normal.values[Y], normal.values[Z]};
}

#endif
