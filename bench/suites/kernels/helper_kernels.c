/* Validation, and the conversions that bring an engine's data into shape. */
#include "suites/kernels/shapes.h"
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

DEFINE_RUN(floats_unpack, work->a.structs, sizeof(carom_sphere), work->count, 4, work->values)
DEFINE_RUN(aabbs_from_centers, VECTORS_OF(work, a, 0), VECTORS_OF(work, a, 3), AABB_VALUES_OF(work))
DEFINE_RUN(spheres_bounds, SPHERES_OF(work, a), AABB_VALUES_OF(work))
DEFINE_RUN(segments_bounds, SEGMENTS_OF(work, a), AABB_VALUES_OF(work))

#define VALIDATE .pairs = PAIRING_ALONE, .gives = OUTCOME_NUMBER, .unaimed = true
#define CONVERT .pairs = PAIRING_ALONE, .gives = OUTCOME_VALUES, .unaimed = true
#define BOUND CONVERT, .values = 6, .z_values = 0x24

#define ROWS(ROW)                                                                                                      \
    ROW(spheres_validate, sphere_is_flawed, &sphere_type, VALIDATE)                                                    \
    ROW(aabbs_validate, box_is_flawed, &box_type, VALIDATE)                                                            \
    ROW(lines_validate, line_is_flawed, &line_type, VALIDATE, .dimensions = 2)                                         \
    ROW(segments_validate, segment_is_flawed, &segment_type, VALIDATE, .dimensions = 2)                                \
    ROW(lines_through_validate, line_through_is_flawed, &segment_type, VALIDATE, .dimensions = 2)                      \
    ROW(floats_unpack, copy_sphere, &sphere_type, CONVERT, .values = 4, .dimensions = 3, .reads_structs = true)        \
    ROW(aabbs_from_centers, bound_centered_box, &centered_box_type, BOUND)                                             \
    ROW(spheres_bounds, bound_sphere, &sphere_type, BOUND)                                                             \
    ROW(segments_bounds, bound_segment, &segment_type, BOUND, .dimensions = 2)

DEFINE_KERNEL_TABLE(helper_kernels, ROWS);
