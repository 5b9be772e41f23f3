/* Validation, and the conversions that bring an engine's data into shape. */
#include "suites/kernels/level_shapes.h"
#include "suites/kernels/table.h"

INLINED int is_not_finite(float value) { return !(fabsf(value) < INFINITY); }

INLINED int line_is_flawed(test_case *it, loop_style style) {
    const float *a = it->a;
    (void)style;
    return is_not_finite(a[0]) | is_not_finite(a[1]) | is_not_finite(a[2]) | ((a[0] == 0) & (a[1] == 0));
}

INLINED int segment_is_flawed(test_case *it, loop_style style) {
    (void)style;
    return is_not_finite(it->a[0]) | is_not_finite(it->a[1]) | is_not_finite(it->a[2]) | is_not_finite(it->a[3]);
}

INLINED int line_through_is_flawed(test_case *it, loop_style style) {
    return segment_is_flawed(it, style) | ((it->a[0] == it->a[2]) & (it->a[1] == it->a[3]));
}

INLINED int sphere_is_flawed(test_case *it, loop_style style) { return segment_is_flawed(it, style) | (it->a[3] < 0); }

INLINED int box_is_flawed(test_case *it, loop_style style) {
    (void)style;
    return !((it->a[0] <= it->a[3]) & (it->a[1] <= it->a[4]) & (it->a[2] <= it->a[5]));
}

INLINED int is_any_not_finite(const float *fields, int count) {
    int flawed = 0;
    UNROLLED for (int field = 0; field < count; field++) flawed |= is_not_finite(fields[field]);
    return flawed;
}

INLINED int point_is_flawed(test_case *it, loop_style style) {
    (void)style;
    return is_any_not_finite(it->a, 3);
}

INLINED int triangle_is_flawed(test_case *it, loop_style style) {
    (void)style;
    return is_any_not_finite(it->a, 9);
}

INLINED int plane_is_flawed(test_case *it, loop_style style) {
    return is_any_not_finite(it->a, 4) | (dot(it->a, it->a, style) == 0);
}

INLINED int obb_is_flawed(test_case *it, loop_style style) {
    const float *a = it->a,
                edge[3] = {a[10] * a[14] - a[11] * a[13], a[11] * a[12] - a[9] * a[14], a[9] * a[13] - a[10] * a[12]};
    return is_any_not_finite(a, 15) | (lesser(lesser(a[3], a[4]), a[5]) < 0) | (dot(a + 6, edge, style) == 0);
}

INLINED int write_box(test_case *it, float half_x, float half_y, float half_z) {
    const float half[3] = {half_x, half_y, half_z};
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        it->values[axis] = it->a[axis] - half[axis];
        it->values[3 + axis] = it->a[axis] + half[axis];
    }
    return 1;
}

INLINED int bound_centered_box(test_case *it, loop_style style) {
    (void)style;
    return write_box(it, fabsf(it->a[3]), fabsf(it->a[4]), fabsf(it->a[5]));
}

INLINED int bound_sphere(test_case *it, loop_style style) {
    (void)style;
    return write_box(it, it->a[3], it->a[3], it->a[3]);
}

INLINED int bound_segment(test_case *it, loop_style style) {
    (void)style;
    UNROLLED for (int axis = 0; axis < 2; axis++) {
        it->values[axis] = lesser(it->a[axis], it->a[2 + axis]);
        it->values[3 + axis] = greater(it->a[axis], it->a[2 + axis]);
    }
    return 1;
}

INLINED int bound_triangle(test_case *it, loop_style style) {
    (void)style;
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        it->values[axis] = lesser(lesser(it->a[axis], it->a[3 + axis]), it->a[6 + axis]);
        it->values[3 + axis] = greater(greater(it->a[axis], it->a[3 + axis]), it->a[6 + axis]);
    }
    return 1;
}

INLINED int bound_obb(test_case *it, loop_style style) {
    float reach[3];
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        const float slopes[3] = {fabsf(it->a[6 + axis]), fabsf(it->a[9 + axis]), fabsf(it->a[12 + axis])};
        reach[axis] = dot(slopes, it->a + 3, style);
    }
    return write_box(it, reach[0], reach[1], reach[2]);
}

INLINED int stretch_box(test_case *it, const float *box, const float *move) {
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        it->values[axis] = box[axis] + lesser(move[axis], 0);
        it->values[3 + axis] = box[3 + axis] + greater(move[axis], 0);
    }
    return 1;
}

INLINED int bound_moving_sphere(test_case *it, loop_style style) {
    bound_sphere(it, style);
    return stretch_box(it, it->values, it->a + 4);
}

INLINED int bound_moving_box(test_case *it, loop_style style) {
    (void)style;
    return stretch_box(it, it->a, it->a + 6);
}

INLINED int copy_sphere(test_case *it, loop_style style) {
    (void)style;
    UNROLLED for (int field = 0; field < 4; field++) it->values[field] = it->a[field];
    return 1;
}

/* Finding an invalid shape is an answer here, not a failure. */
#define DEFINE_RUN_VALIDATE(name, SET_OF)                                                                              \
    static carom_status run_##name(batch *work) {                                                                      \
        carom_invalid first = {0, CAROM_FLAW_NONE};                                                                    \
        const carom_status status = carom_##name(SET_OF(work, a), &first);                                             \
        work->found = first.flaw ? (size_t)first.index * 16 + first.flaw : 0;                                          \
        return status == CAROM_INVALID_SHAPE ? CAROM_OK : status;                                                      \
    }

DEFINE_RUN_VALIDATE(spheres_validate, SPHERES_OF)
DEFINE_RUN_VALIDATE(aabbs_validate, AABBS_OF)
DEFINE_RUN_VALIDATE(lines_validate, LINES_OF)
DEFINE_RUN_VALIDATE(segments_validate, SEGMENTS_OF)
DEFINE_RUN_VALIDATE(lines_through_validate, SEGMENTS_OF)
DEFINE_RUN_VALIDATE(points_validate, POINTS_OF)
DEFINE_RUN_VALIDATE(obbs_validate, OBBS_OF)
DEFINE_RUN_VALIDATE(planes_validate, PLANES_OF)
DEFINE_RUN_VALIDATE(triangles_validate, TRIANGLES_OF)

DEFINE_RUN(floats_unpack, work->a.structs, sizeof(carom_sphere), work->count, 4, work->values)
DEFINE_RUN(aabbs_from_centers, VECTORS_OF(work, a, 0), VECTORS_OF(work, a, 3), AABB_VALUES_OF(work))
DEFINE_RUN(spheres_bounds, SPHERES_OF(work, a), AABB_VALUES_OF(work))
DEFINE_RUN(segments_bounds, SEGMENTS_OF(work, a), AABB_VALUES_OF(work))
DEFINE_RUN(triangles_bounds, TRIANGLES_OF(work, a), AABB_VALUES_OF(work))
DEFINE_RUN(obbs_bounds, OBBS_OF(work, a), AABB_VALUES_OF(work))
DEFINE_RUN(spheres_sweep_bounds, SPHERES_OF(work, a), VECTORS_OF(work, a, 4), AABB_VALUES_OF(work))
DEFINE_RUN(aabbs_sweep_bounds, AABBS_OF(work, a), VECTORS_OF(work, a, 6), AABB_VALUES_OF(work))

#define VALIDATE .pairs = PAIRING_ALONE, .gives = OUTCOME_NUMBER, .fixed_hit_rate = true
#define CONVERT .pairs = PAIRING_ALONE, .gives = OUTCOME_VALUES, .fixed_hit_rate = true
#define BOUND CONVERT, .values = 6, .z_values = 0x24

#define ROWS(ROW)                                                                                                      \
    ROW(spheres_validate, sphere_is_flawed, &sphere_type, VALIDATE)                                                    \
    ROW(aabbs_validate, box_is_flawed, &box_type, VALIDATE)                                                            \
    ROW(lines_validate, line_is_flawed, &line_type, VALIDATE, .dimensions = 2)                                         \
    ROW(segments_validate, segment_is_flawed, &segment_type, VALIDATE, .dimensions = 2)                                \
    ROW(lines_through_validate, line_through_is_flawed, &segment_type, VALIDATE, .dimensions = 2)                      \
    ROW(points_validate, point_is_flawed, &point_type, VALIDATE, .dimensions = 3)                                      \
    ROW(obbs_validate, obb_is_flawed, &obb_type, VALIDATE, .dimensions = 3)                                            \
    ROW(planes_validate, plane_is_flawed, &plane_type, VALIDATE, .dimensions = 3)                                      \
    ROW(triangles_validate, triangle_is_flawed, &triangle_type, VALIDATE, .dimensions = 3)                             \
    ROW(floats_unpack, copy_sphere, &sphere_type, CONVERT, .values = 4, .dimensions = 3, .reads_structs = true)        \
    ROW(aabbs_from_centers, bound_centered_box, &centered_box_type, BOUND)                                             \
    ROW(spheres_bounds, bound_sphere, &sphere_type, BOUND)                                                             \
    ROW(segments_bounds, bound_segment, &segment_type, BOUND, .dimensions = 2)                                         \
    ROW(triangles_bounds, bound_triangle, &triangle_type, BOUND, .dimensions = 3)                                      \
    ROW(obbs_bounds, bound_obb, &obb_type, BOUND, .dimensions = 3)                                                     \
    ROW(spheres_sweep_bounds, bound_moving_sphere, &moving_sphere_type, BOUND, .dimensions = 3)                        \
    ROW(aabbs_sweep_bounds, bound_moving_box, &moving_box_type, BOUND, .dimensions = 3)

DEFINE_KERNEL_TABLE(helper_kernels, ROWS);
