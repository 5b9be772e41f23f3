/* One ray against many spheres or boxes. */
#include "suites/kernels/shapes.h"
#include "suites/kernels/table.h"

INLINED float dot(const float *u, const float *v, loop_style style) {
    return style.deep ? u[0] * v[0] + u[1] * v[1] + u[2] * v[2] : u[0] * v[0] + u[1] * v[1];
}

/* The ray is in the shape from enter to leave. */
INLINED int write_first_time(test_case *it, float enter, float leave) {
    const float first = greater(enter, 0);
    const bool hit = first <= lesser(leave, it->b[6]);
    it->values[0] = hit ? first : INFINITY;
    return hit;
}

INLINED int ray_meets_sphere(test_case *it, loop_style style) {
    const float *sphere = it->a, *origin = it->b, *direction = it->b + 3;
    const float to_center[3] = {sphere[0] - origin[0], sphere[1] - origin[1], sphere[2] - origin[2]};
    const float a = dot(direction, direction, style), b = dot(to_center, direction, style);
    const float discriminant = b * b - a * (dot(to_center, to_center, style) - sphere[3] * sphere[3]);
    if (style.plain && discriminant < 0) return write_first_time(it, 0, -1);
    const float root = sqrtf(greater(discriminant, 0)), inverse = 1 / a;
    return write_first_time(it, (b - root) * inverse, discriminant < 0 ? -1 : (b + root) * inverse);
}

INLINED int ray_meets_box(test_case *it, loop_style style) {
    float enter = -INFINITY, leave = INFINITY;
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        if (axis == 2 && !style.deep) continue;
        const float inverse = 1 / it->b[3 + axis];
        const float low = (it->a[axis] - it->b[axis]) * inverse, high = (it->a[3 + axis] - it->b[axis]) * inverse;
        enter = axis ? greater(enter, lesser(low, high)) : lesser(low, high);
        leave = axis ? lesser(leave, greater(low, high)) : greater(low, high);
    }
    return write_first_time(it, enter, leave);
}

DEFINE_RUN(spheres_raycast, SPHERES_OF(work, a), ray_from(work->probe), work->values[0])
DEFINE_RUN(aabbs_raycast, AABBS_OF(work, a), ray_from(work->probe), work->values[0])

#define ROWS(ROW)                                                                                                      \
    ROW(spheres_raycast, ray_meets_sphere, &sphere_type, &ray_type, RAYCAST, .tie = tie_sphere_ray)                    \
    ROW(aabbs_raycast, ray_meets_box, &box_type, &ray_type, RAYCAST, .tie = tie_box_ray)

DEFINE_KERNEL_TABLE(ray_kernels, ROWS);
