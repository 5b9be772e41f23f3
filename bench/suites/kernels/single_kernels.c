/* The functions that take one pair of shapes, called in a loop over structs. They are the same on every target. */
#include "suites/kernels/level_shapes.h"
#include "suites/kernels/table.h"

INLINED bool store_point(float *values, carom_point point) {
    values[0] = point.x;
    values[1] = point.y;
    values[2] = point.z;
    return true;
}

INLINED carom_point closest_on_triangle(carom_triangle triangle, carom_point point) {
    carom_point closest = {0, 0, 0}; /* as it stays if a shape is invalid */
    (void)carom_triangle_closest_point(triangle, point, &closest);
    return closest;
}

DEFINE_TEST(spheres_touch, plain_sphere_overlaps(sphere_from(a), sphere_from(b)))
DEFINE_TEST(boxes_touch, PLAIN_OR_BRANCH_FREE(aabb_overlaps, aabb_from(a), aabb_from(b)))
DEFINE_TEST(find_closest, store_point(values, plain_triangle_closest_point(triangle_from(a), vector_from(b))))

DEFINE_TEST(call_sphere_overlaps, carom_sphere_overlaps(sphere_from(a), sphere_from(b)))
DEFINE_TEST(call_aabb_overlaps, carom_aabb_overlaps(aabb_from(a), aabb_from(b)))
DEFINE_TEST(call_triangle_closest_point, store_point(values, closest_on_triangle(triangle_from(a), vector_from(b))))

#define EACH_STRUCT .pairs = PAIRING_EACH, .dimensions = 3, .reads_structs = true
#define ROWS(ROW)                                                                                                      \
    ROW(sphere_overlaps, spheres_touch, &sphere_type, &sphere_type, EACH_STRUCT, .gives = OUTCOME_BYTES)               \
    ROW(aabb_overlaps, boxes_touch, &box_type, &box_type, EACH_STRUCT, .gives = OUTCOME_BYTES)                         \
    ROW(triangle_closest_point, find_closest, &triangle_type, &point_type, EACH_STRUCT, .gives = OUTCOME_VALUES,       \
        .values = 3, .fixed_hit_rate = true)

/* The library is called from the same loop that the plain reference is inlined into. */
#define DEFINE_RUN_SINGLY(name, test, ...)                                                                             \
    static carom_status run_##name(batch *work) {                                                                      \
        static const kernel_form form = {__VA_ARGS__};                                                                 \
        test_all(&form, call_##name, (loop_style){.is_3d = true, .plain = true}, work);                                \
        return CAROM_OK;                                                                                               \
    }

ROWS(DEFINE_RUN_SINGLY)
DEFINE_KERNEL_TABLE(single_kernels, ROWS);
