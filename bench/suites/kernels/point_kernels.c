/* Points against one shape, frustum culling, and circles against segments. */
#include "suites/kernels/shapes.h"
#include "suites/kernels/table.h"

INLINED plain_frustum frustum_from(const float *f) {
    return (plain_frustum){plane_from(f),      plane_from(f + 4),  plane_from(f + 8),
                           plane_from(f + 12), plane_from(f + 16), plane_from(f + 20)};
}

DEFINE_TEST(point_in_sphere, plain_sphere_contains(sphere_from(b), vector_from(a)))
DEFINE_TEST(point_in_box, PLAIN_OR_BRANCH_FREE(aabb_contains, aabb_from(b), vector_from(a)))
DEFINE_TEST(point_in_obb, PLAIN_OR_BRANCH_FREE(obb_contains, obb_from(b), vector_from(a)))
DEFINE_TEST(point_in_triangle, PLAIN_OR_BRANCH_FREE(triangle_2d_contains, triangle_2d_from(b), vector_from(a)))
DEFINE_TEST(side_of_point, plain_point_side(vector_from(a), plane_from(b)))
DEFINE_TEST(sphere_in_frustum, PLAIN_OR_BRANCH_FREE(sphere_in_frustum, sphere_from(a), frustum_from(b)))
DEFINE_TEST(box_in_frustum, PLAIN_OR_BRANCH_FREE(aabb_in_frustum, aabb_from(a), frustum_from(b)))
DEFINE_TEST(circle_touches_segment, plain_circle_overlaps_segment(sphere_from(a), segment_from(b)))

#define DEFINE_RUN_FRUSTUM(name, SET_OF)                                                                               \
    DEFINE_RUN_LISTING(name, SET_OF(work, a), (const void *)work->probe, FRUSTUM_PLANES)

DEFINE_RUN_QUERY(points_query_sphere, POINTS_OF, sphere_from)
DEFINE_RUN_QUERY(points_query_aabb, POINTS_OF, aabb_from)
DEFINE_RUN_QUERY(points_query_obb, POINTS_OF, obb_from)
DEFINE_RUN_QUERY(points_query_triangle_2d, POINTS_OF, triangle_2d_from)
DEFINE_RUN(points_side, POINTS_OF(work, a), plane_from(work->probe), work->bytes)
DEFINE_RUN_FRUSTUM(spheres_query_frustum, SPHERES_OF)
DEFINE_RUN_FRUSTUM(aabbs_query_frustum, AABBS_OF)
DEFINE_RUN(spheres_overlap_segments, SPHERES_OF(work, a), SEGMENTS_OF(work, b), work->bytes)
DEFINE_RUN(spheres_filter_segments, SPHERES_OF(work, a), SEGMENTS_OF(work, b), work->candidates, work->pairs,
           &work->found)
DEFINE_RUN_QUERY(spheres_query_segment, SPHERES_OF, segment_from)

#define CIRCLES &sphere_type, &segment_type, .dimensions = 2, .tie = tie_sphere_segment

#define ROWS(ROW)                                                                                                      \
    ROW(points_query_sphere, point_in_sphere, &point_type, &sphere_type, QUERY, .tie = tie_point_sphere)               \
    ROW(points_query_aabb, point_in_box, &point_type, &box_type, QUERY, .tie = tie_boxes)                              \
    ROW(points_query_obb, point_in_obb, &point_type, &obb_type, QUERY, .tie = tie_point_obb, .dimensions = 3)          \
    ROW(points_query_triangle_2d, point_in_triangle, &point_type, &triangle_2d_type, QUERY, .tie = tie_point_triangle, \
        .dimensions = 2)                                                                                               \
    ROW(points_side, side_of_point, &point_type, &plane_type, PAIRING_PROBE, OUTCOME_BYTES, .tie = tie_point_plane,    \
        .dimensions = 3, .fixed_hit_rate = true)                                                                       \
    ROW(spheres_query_frustum, sphere_in_frustum, &sphere_type, &frustum_type, QUERY, .tie = tie_sphere_frustum,       \
        .dimensions = 3)                                                                                               \
    ROW(aabbs_query_frustum, box_in_frustum, &box_type, &frustum_type, QUERY, .tie = tie_box_frustum, .dimensions = 3) \
    ROW(spheres_overlap_segments, circle_touches_segment, CIRCLES, EACH_TO_BITS)                                       \
    ROW(spheres_filter_segments, circle_touches_segment, CIRCLES, FILTER)                                              \
    ROW(spheres_query_segment, circle_touches_segment, CIRCLES, QUERY)

DEFINE_KERNEL_TABLE(point_kernels, ROWS);
