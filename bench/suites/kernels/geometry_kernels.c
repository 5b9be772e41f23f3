/* The pairs of shapes that only geometry.h tests. Their plain loops branch too much for a compiler to vectorise them.
 */
#include "suites/kernels/shapes.h"
#include "suites/kernels/table.h"

static inline carom_segment_3d segment_3d_from(const float *f) {
    return (carom_segment_3d){{f[0], f[1], 0}, {f[2], f[3], 0}};
}

#define CAPSULES_OF(work, side)                                                                                        \
    (&(carom_capsules){THREE_OF(work, side, 0), THREE_OF(work, side, 3), (work)->side.columns[6], (work)->count})
#define GEOMETRIES_OF(SHAPE, members, work, side)                                                                      \
    (&(carom_geometries){CAROM_SHAPE_##SHAPE, {.members = *SHAPE##S_OF(work, side)}})

/* Defines the test, the call and the ties of one pair. */
#define DEFINE_PAIR(ROW, a_name, A, b_name, B, plain_test)                                                             \
    DEFINE_TEST(a_name##_touches_##b_name, plain_test)                                                                 \
    static carom_status run_geometries_overlap_##a_name##_##b_name(batch *work) {                                      \
        return carom_geometries_overlap(GEOMETRIES_OF(A, a_name##s, work, a), GEOMETRIES_OF(B, b_name##s, work, b),    \
                                        work->bytes);                                                                  \
    }                                                                                                                  \
    static void rest_##a_name##_on_##b_name(random_state *random, bool is_3d, float *a, float *b) {                    \
        (void)is_3d;                                                                                                   \
        draw_at_rest(random, CAROM_SHAPE_##A, CAROM_SHAPE_##B, a, b);                                                  \
    }                                                                                                                  \
    static bool vary_##a_name##_and_##b_name(random_state *random, batch_content content, float *a, float *b) {        \
        return vary_pair(random, content, (carom_shape[]){CAROM_SHAPE_##A, CAROM_SHAPE_##B}, (float *[]){a, b});       \
    }

#define PAIRS(PAIR, ROW)                                                                                               \
    PAIR(ROW, sphere, SPHERE, capsule, CAPSULE, plain_sphere_overlaps_capsule(sphere_from(a), capsule_from(b)))        \
    PAIR(ROW, sphere, SPHERE, obb, OBB, plain_sphere_overlaps_obb(sphere_from(a), obb_from(b)))                        \
    PAIR(ROW, sphere, SPHERE, triangle, TRIANGLE, plain_sphere_overlaps_triangle(sphere_from(a), triangle_from(b)))    \
    PAIR(ROW, segment, SEGMENT, aabb, AABB, plain_segment_overlaps_aabb(segment_3d_from(a), aabb_from(b)))             \
    PAIR(ROW, segment, SEGMENT, capsule, CAPSULE, plain_segment_overlaps_capsule(segment_3d_from(a), capsule_from(b))) \
    PAIR(ROW, segment, SEGMENT, obb, OBB, plain_segment_overlaps_obb(segment_3d_from(a), obb_from(b)))                 \
    PAIR(ROW, segment, SEGMENT, triangle, TRIANGLE,                                                                    \
         plain_segment_overlaps_triangle(segment_3d_from(a), triangle_from(b)))                                        \
    PAIR(ROW, capsule, CAPSULE, aabb, AABB, plain_capsule_overlaps_aabb(capsule_from(a), aabb_from(b)))                \
    PAIR(ROW, capsule, CAPSULE, capsule, CAPSULE, plain_capsule_overlaps(capsule_from(a), capsule_from(b)))            \
    PAIR(ROW, capsule, CAPSULE, obb, OBB, plain_capsule_overlaps_obb(capsule_from(a), obb_from(b)))                    \
    PAIR(ROW, capsule, CAPSULE, triangle, TRIANGLE,                                                                    \
         plain_capsule_overlaps_triangle(capsule_from(a), triangle_from(b)))                                           \
    PAIR(ROW, obb, OBB, aabb, AABB, plain_obb_overlaps_aabb(obb_from(a), aabb_from(b)))                                \
    PAIR(ROW, obb, OBB, obb, OBB, plain_obb_overlaps(obb_from(a), obb_from(b)))                                        \
    PAIR(ROW, triangle, TRIANGLE, aabb, AABB, plain_triangle_overlaps_aabb(triangle_from(a), aabb_from(b)))            \
    PAIR(ROW, triangle, TRIANGLE, obb, OBB, plain_triangle_overlaps_obb(triangle_from(a), obb_from(b)))                \
    PAIR(ROW, triangle, TRIANGLE, triangle, TRIANGLE, plain_triangle_overlaps(triangle_from(a), triangle_from(b)))

PAIRS(DEFINE_PAIR, )

DEFINE_TEST(capsule_triangle_contact,
            store_contact(values, plain_capsule_triangle_contact(capsule_from(a), triangle_from(b))))

/* One call for each pair, as an engine's solver would make. */
static carom_status run_geometry_contact_capsule_triangle(batch *work) {
    carom_status status = CAROM_OK;
    for (uint32_t i = 0; i < work->count && status == CAROM_OK; i++) {
        float a[MAX_FIELDS], b[MAX_FIELDS], values[MAX_VALUES];
        load_shape(&capsule_type, &work->a, i, true, false, a);
        load_shape(&triangle_type, &work->b, i, true, false, b);
        carom_geometry capsule, triangle;
        capsule.shape = CAROM_SHAPE_CAPSULE;
        capsule.as.capsule = capsule_from(a);
        triangle.shape = CAROM_SHAPE_TRIANGLE;
        triangle.as.triangle = triangle_from(b);
        carom_contact contact;
        status = carom_geometry_contact(&capsule, &triangle, &contact);
        store_contact(values, contact);
        for (uint32_t value = 0; value < 4; value++)
            work->values[value][i] = values[value];
    }
    return status;
}

#define aabb_type box_type
#define LIST_PAIR(ROW, a, A, b, B, plain_test)                                                                         \
    ROW(geometries_overlap_##a##_##b, a##_touches_##b, &a##_type, &b##_type, EACH_TO_BITS, .tie = rest_##a##_on_##b,   \
        .vary = vary_##a##_and_##b, .dimensions = 3, .usual_hits = 10)

#define ROWS(ROW)                                                                                                      \
    PAIRS(LIST_PAIR, ROW)                                                                                              \
    ROW(geometry_contact_capsule_triangle, capsule_triangle_contact, &capsule_type, &triangle_type, PAIRING_EACH,      \
        OUTCOME_VALUES, .values = 4, .dimensions = 3, .usual_hits = 50, .plain_error = 1e-3F)

DEFINE_PLAIN_KERNEL_TABLE(geometry_kernels, ROWS);
