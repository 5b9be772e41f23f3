/* Validation, and the conversions that bring an engine's data into shape. */
#include "suites/kernels/shapes.h"
#include "suites/kernels/table.h"

DEFINE_TEST(bound_centered_box, store_aabb(values, plain_aabb_from_center(vector_from(a), vector_from(a + 3))))
DEFINE_TEST(bound_sphere, store_aabb(values, plain_sphere_bounds(sphere_from(a))))
DEFINE_TEST(bound_segment, store_aabb(values, plain_segment_bounds(segment_from(a))))
DEFINE_TEST(bound_triangle, store_aabb(values, plain_triangle_bounds(triangle_from(a))))
DEFINE_TEST(bound_obb, store_aabb(values, plain_obb_bounds(obb_from(a))))
DEFINE_TEST(bound_moving_sphere, store_aabb(values, plain_sphere_sweep_bounds(sphere_from(a), vector_from(a + 4))))
DEFINE_TEST(bound_moving_box, store_aabb(values, plain_aabb_sweep_bounds(aabb_from(a), vector_from(a + 6))))

/* Unpacking computes nothing: the loop around this test reads structs and writes arrays. */
INLINED bool store_sphere(float *values, carom_sphere sphere) {
    values[0] = sphere.x;
    values[1] = sphere.y;
    values[2] = sphere.z;
    values[3] = sphere.radius;
    return true;
}

DEFINE_TEST(copy_sphere, store_sphere(values, sphere_from(a)))

/* Finding an invalid shape is an answer here, not a failure. */
#define DEFINE_VALIDATION(ROW, name, SET_OF, type, forms, is_valid)                                                    \
    DEFINE_TEST(name##_test, !(is_valid))                                                                              \
    static carom_status run_##name(batch *work) {                                                                      \
        carom_invalid first = {0, CAROM_FLAW_NONE};                                                                    \
        const carom_status status = carom_##name(SET_OF(work, a), &first);                                             \
        work->found = first.flaw ? (size_t)first.index * 16 + first.flaw : 0;                                          \
        return status == CAROM_INVALID_SHAPE ? CAROM_OK : status;                                                      \
    }

#define VALIDATIONS(EACH, ROW)                                                                                         \
    EACH(ROW, spheres_validate, SPHERES_OF, sphere_type, 0, plain_sphere_is_valid(sphere_from(a)))                     \
    EACH(ROW, aabbs_validate, AABBS_OF, box_type, 0, plain_aabb_is_valid(aabb_from(a)))                                \
    EACH(ROW, lines_validate, LINES_OF, line_type, 2, plain_line_is_valid(line_from(a)))                               \
    EACH(ROW, segments_validate, SEGMENTS_OF, segment_type, 2, plain_segment_is_valid(segment_from(a)))                \
    EACH(ROW, lines_through_validate, SEGMENTS_OF, segment_type, 2, plain_line_through_is_valid(segment_from(a)))      \
    EACH(ROW, points_validate, POINTS_OF, point_type, 3, plain_point_is_valid(vector_from(a)))                         \
    EACH(ROW, obbs_validate, OBBS_OF, obb_type, 3, plain_obb_is_valid(obb_from(a)))                                    \
    EACH(ROW, planes_validate, PLANES_OF, plane_type, 3, plain_plane_is_valid(plane_from(a)))                          \
    EACH(ROW, triangles_validate, TRIANGLES_OF, triangle_type, 3, plain_triangle_is_valid(triangle_from(a)))

VALIDATIONS(DEFINE_VALIDATION, )

DEFINE_RUN(floats_unpack, work->a.structs, sizeof(carom_sphere), work->count, 4, work->values)
DEFINE_RUN(aabbs_from_centers, VECTORS_OF(work, a, 0), VECTORS_OF(work, a, 3), AABB_VALUES_OF(work))
DEFINE_RUN(spheres_bounds, SPHERES_OF(work, a), AABB_VALUES_OF(work))
DEFINE_RUN(segments_bounds, SEGMENTS_OF(work, a), AABB_VALUES_OF(work))
DEFINE_RUN(triangles_bounds, TRIANGLES_OF(work, a), AABB_VALUES_OF(work))
DEFINE_RUN(obbs_bounds, OBBS_OF(work, a), AABB_VALUES_OF(work))
DEFINE_RUN(spheres_sweep_bounds, SPHERES_OF(work, a), VECTORS_OF(work, a, 4), AABB_VALUES_OF(work))
DEFINE_RUN(aabbs_sweep_bounds, AABBS_OF(work, a), VECTORS_OF(work, a, 6), AABB_VALUES_OF(work))

#define LIST_VALIDATION(ROW, name, SET_OF, type, forms, is_valid)                                                      \
    ROW(name, name##_test, &(type), .pairs = PAIRING_ALONE, .gives = OUTCOME_NUMBER, .fixed_hit_rate = true,           \
        .dimensions = (forms))
#define CONVERT .pairs = PAIRING_ALONE, .gives = OUTCOME_VALUES, .fixed_hit_rate = true
#define BOUND CONVERT, .values = FLOATS_IN(carom_aabb), .z_values = AABB_Z_FIELDS

#define ROWS(ROW)                                                                                                      \
    VALIDATIONS(LIST_VALIDATION, ROW)                                                                                  \
    ROW(floats_unpack, copy_sphere, &sphere_type, CONVERT, .values = 4, .dimensions = 3, .reads_structs = true)        \
    ROW(aabbs_from_centers, bound_centered_box, &centered_box_type, BOUND)                                             \
    ROW(spheres_bounds, bound_sphere, &sphere_type, BOUND)                                                             \
    ROW(segments_bounds, bound_segment, &segment_type, BOUND, .dimensions = 2)                                         \
    ROW(triangles_bounds, bound_triangle, &triangle_type, BOUND, .dimensions = 3)                                      \
    ROW(obbs_bounds, bound_obb, &obb_type, BOUND, .dimensions = 3)                                                     \
    ROW(spheres_sweep_bounds, bound_moving_sphere, &moving_sphere_type, BOUND, .dimensions = 3)                        \
    ROW(aabbs_sweep_bounds, bound_moving_box, &moving_box_type, BOUND, .dimensions = 3)

DEFINE_KERNEL_TABLE(helper_kernels, ROWS);
