/* One ray against many shapes, moving shapes against each other, and contacts. */
#include "suites/kernels/level_shapes.h"
#include "suites/kernels/table.h"

/* The point is in the shape from enter to leave. */
INLINED int write_first_time(test_case *it, float enter, float leave, float limit) {
    const float first = greater(enter, 0);
    const bool hit = first <= lesser(leave, limit);
    it->values[0] = hit ? first : INFINITY;
    return hit;
}

INLINED int write_miss(test_case *it) { return write_first_time(it, 0, -1, 0); }

INLINED int enter_sphere(test_case *it, const float *center, float radius, const float *velocity, float limit,
                         loop_style style) {
    const float a = dot(velocity, velocity, style), b = dot(center, velocity, style);
    const float discriminant = b * b - a * (dot(center, center, style) - radius * radius);
    if (style.plain && discriminant < 0) return write_miss(it);
    const float root = sqrtf(greater(discriminant, 0)), inverse = 1 / a;
    return write_first_time(it, (b - root) * inverse, discriminant < 0 ? -1 : (b + root) * inverse, limit);
}

INLINED int enter_box(test_case *it, const float *min, const float *max, const float *velocity, float limit,
                      loop_style style) {
    float enter = -INFINITY, leave = INFINITY;
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        if (axis == 2 && !style.is_3d) continue;
        const float inverse = 1 / velocity[axis], low = min[axis] * inverse, high = max[axis] * inverse;
        enter = axis ? greater(enter, lesser(low, high)) : lesser(low, high);
        leave = axis ? lesser(leave, greater(low, high)) : greater(low, high);
    }
    return write_first_time(it, enter, leave, limit);
}

INLINED int ray_meets_sphere(test_case *it, loop_style style) {
    float center[3];
    subtract(it->a, it->b, center);
    return enter_sphere(it, center, it->a[3], it->b + 3, it->b[6], style);
}

INLINED int ray_meets_box(test_case *it, loop_style style) {
    float min[3], max[3];
    subtract(it->a, it->b, min);
    subtract(it->a + 3, it->b, max);
    return enter_box(it, min, max, it->b + 3, it->b[6], style);
}

INLINED int ray_meets_obb(test_case *it, loop_style style) {
    float center[3], min[3], max[3], velocity[3];
    subtract(it->a, it->b, center);
    UNROLLED for (size_t axis = 0; axis < 3; axis++) {
        const float along = dot(it->a + 6 + 3 * axis, center, style);
        min[axis] = along - it->a[3 + axis];
        max[axis] = along + it->a[3 + axis];
        velocity[axis] = dot(it->a + 6 + 3 * axis, it->b + 3, style);
    }
    return enter_box(it, min, max, velocity, it->b[6], style);
}

INLINED int ray_meets_plane(test_case *it, loop_style style) {
    const float t = (it->a[3] - dot(it->a, it->b, style)) / dot(it->a, it->b + 3, style);
    return write_first_time(it, t, t, it->b[6]);
}

INLINED void cross(const float *u, const float *v, float *out) {
    UNROLLED for (int k = 0; k < 3; k++) out[k] = u[(k + 1) % 3] * v[(k + 2) % 3] - u[(k + 2) % 3] * v[(k + 1) % 3];
}

/* The method of Moller and Trumbore (1997). */
INLINED int ray_meets_triangle(test_case *it, loop_style style) {
    float ab[3], ac[3], offset[3], p[3], q[3];
    subtract(it->a + 3, it->a, ab);
    subtract(it->a + 6, it->a, ac);
    subtract(it->b, it->a, offset);
    cross(it->b + 3, ac, p);
    const float inverse = 1 / dot(ab, p, style), u = dot(offset, p, style) * inverse;
    if (style.plain && (u < 0 || u > 1)) return write_miss(it);
    cross(offset, ab, q);
    const float v = dot(it->b + 3, q, style) * inverse;
    if (style.plain && (v < 0 || u + v > 1)) return write_miss(it);
    const float t = dot(ac, q, style) * inverse;
    return write_first_time(it, t, style.plain || ((u >= 0) & (v >= 0) & (u + v <= 1)) ? t : -1, it->b[6]);
}

INLINED int spheres_meet(test_case *it, loop_style style) {
    float center[3], velocity[3];
    subtract(it->b, it->a, center);
    subtract(it->a + 4, it->b + 4, velocity);
    return enter_sphere(it, center, it->a[3] + it->b[3], velocity, 1, style);
}

INLINED int boxes_meet(test_case *it, loop_style style) {
    float min[3], max[3], velocity[3];
    subtract(it->b, it->a + 3, min);
    subtract(it->b + 3, it->a, max);
    subtract(it->a + 6, it->b + 6, velocity);
    return enter_box(it, min, max, velocity, 1, style);
}

INLINED int find_contact(test_case *it, loop_style style) {
    float offset[3];
    subtract(it->b, it->a, offset);
    const float reach = it->a[3] + it->b[3], squared = dot(offset, offset, style);
    const bool hit = squared <= reach * reach;
    it->values[0] = -INFINITY;
    if (style.plain && !hit) return 0;
    const float distance = sqrtf(squared), scale = hit ? 1 / distance : 0;
    it->values[0] = hit ? reach - distance : -INFINITY;
    UNROLLED for (int axis = 0; axis < 3; axis++) it->values[1 + axis] = offset[axis] * scale;
    return hit;
}

#define MOVING(SET_OF, fields)                                                                                         \
    SET_OF(work, a), VECTORS_OF(work, a, fields), SET_OF(work, b), VECTORS_OF(work, b, fields)
#define CONTACTS (&(carom_contact_arrays){work->values[0], {work->values[1], work->values[2], work->values[3]}})

DEFINE_RUN(spheres_raycast, SPHERES_OF(work, a), ray_from(work->probe), work->values[0])
DEFINE_RUN(aabbs_raycast, AABBS_OF(work, a), ray_from(work->probe), work->values[0])
DEFINE_RUN(obbs_raycast, OBBS_OF(work, a), ray_from(work->probe), work->values[0])
DEFINE_RUN(planes_raycast, PLANES_OF(work, a), ray_from(work->probe), work->values[0])
DEFINE_RUN(triangles_raycast, TRIANGLES_OF(work, a), ray_from(work->probe), work->values[0])
DEFINE_RUN(spheres_sweep, MOVING(SPHERES_OF, 4), work->values[0])
DEFINE_RUN(aabbs_sweep, MOVING(AABBS_OF, 6), work->values[0])
DEFINE_RUN(spheres_sweep_filter, MOVING(SPHERES_OF, 4), work->candidates, work->pairs, work->values[0], &work->found)
DEFINE_RUN(aabbs_sweep_filter, MOVING(AABBS_OF, 6), work->candidates, work->pairs, work->values[0], &work->found)
DEFINE_RUN(spheres_contact, SPHERES_OF(work, a), SPHERES_OF(work, b), CONTACTS)
DEFINE_RUN(spheres_contact_filter, SPHERES_OF(work, a), SPHERES_OF(work, b), work->candidates, work->pairs, CONTACTS,
           &work->found)

#define MOVING_SPHERES &moving_sphere_type, &moving_sphere_type, .values = 1, .tie = tie_moving_spheres
#define MOVING_BOXES &moving_box_type, &moving_box_type, .values = 1, .tie = tie_moving_boxes
#define TOUCHING &sphere_type, &sphere_type, .values = 4, .z_values = 0x08, .tie = tie_spheres

#define ROWS(ROW)                                                                                                      \
    ROW(spheres_raycast, ray_meets_sphere, &sphere_type, &ray_type, RAYCAST, .tie = tie_sphere_ray)                    \
    ROW(aabbs_raycast, ray_meets_box, &box_type, &ray_type, RAYCAST, .tie = tie_box_ray)                               \
    ROW(obbs_raycast, ray_meets_obb, &obb_type, &ray_type, RAYCAST, .tie = tie_obb_ray, .dimensions = 3)               \
    ROW(planes_raycast, ray_meets_plane, &plane_type, &short_ray_type, RAYCAST, .tie = tie_plane_ray, .dimensions = 3) \
    ROW(triangles_raycast, ray_meets_triangle, &triangle_type, &ray_type, RAYCAST, .tie = tie_triangle_ray,            \
        .dimensions = 3)                                                                                               \
    ROW(spheres_sweep, spheres_meet, MOVING_SPHERES, .gives = OUTCOME_VALUES)                                          \
    ROW(aabbs_sweep, boxes_meet, MOVING_BOXES, .gives = OUTCOME_VALUES)                                                \
    ROW(spheres_sweep_filter, spheres_meet, MOVING_SPHERES, FILTER, .dimensions = 3)                                   \
    ROW(aabbs_sweep_filter, boxes_meet, MOVING_BOXES, FILTER, .dimensions = 3)                                         \
    ROW(spheres_contact, find_contact, TOUCHING, .gives = OUTCOME_VALUES)                                              \
    ROW(spheres_contact_filter, find_contact, TOUCHING, FILTER, .dimensions = 3)

DEFINE_KERNEL_TABLE(ray_kernels, ROWS);
