/* The functions that take one pair of shapes, called in a loop over structs. They are the same on every target. */
#include "suites/kernels/shapes.h"
#include "suites/kernels/table.h"

INLINED bool store_point(float *values, carom_point point) {
    values[0] = point.x;
    values[1] = point.y;
    values[2] = point.z;
    return true;
}

DEFINE_TEST(spheres_touch, plain_sphere_overlaps(sphere_from(a), sphere_from(b)))
DEFINE_TEST(boxes_touch, PLAIN_OR_BRANCH_FREE(aabb_overlaps, aabb_from(a), aabb_from(b)))
DEFINE_TEST(find_closest, store_point(values, plain_triangle_closest_point(triangle_from(a), vector_from(b))))

#define DEFINE_RUN_OVERLAPS(shape)                                                                                     \
    static carom_status run_##shape##_overlaps(batch *work) {                                                          \
        const carom_##shape *const a = (const void *)work->a.structs, *const b = (const void *)work->b.structs;        \
        uint8_t *const hits = work->bytes;                                                                             \
        for (uint32_t i = 0, count = work->count; i < count; i++)                                                      \
            hits[i] = carom_##shape##_overlaps(a[i], b[i]);                                                            \
        return CAROM_OK;                                                                                               \
    }

DEFINE_RUN_OVERLAPS(sphere)
DEFINE_RUN_OVERLAPS(aabb)

static carom_status run_triangle_closest_point(batch *work) {
    const carom_triangle *const triangles = (const void *)work->a.structs;
    const carom_point *const points = (const void *)work->b.structs;
    for (uint32_t i = 0; i < work->count; i++) {
        carom_point closest = {0, 0, 0}; /* as it stays if a shape is invalid */
        (void)carom_triangle_closest_point(triangles[i], points[i], &closest);
        work->values[0][i] = closest.x;
        work->values[1][i] = closest.y;
        work->values[2][i] = closest.z;
    }
    return CAROM_OK;
}

#define EACH_STRUCT .pairs = PAIRING_EACH, .dimensions = 3, .reads_structs = true
#define ROWS(ROW)                                                                                                      \
    ROW(sphere_overlaps, spheres_touch, &sphere_type, &sphere_type, EACH_STRUCT, .gives = OUTCOME_BYTES)               \
    ROW(aabb_overlaps, boxes_touch, &box_type, &box_type, EACH_STRUCT, .gives = OUTCOME_BYTES)                         \
    ROW(triangle_closest_point, find_closest, &triangle_type, &point_type, EACH_STRUCT, .gives = OUTCOME_VALUES,       \
        .values = 3, .fixed_hit_rate = true)

DEFINE_KERNEL_TABLE(single_kernels, ROWS);
