/* Spheres and boxes against each other. */
#include "suites/kernels/shapes.h"
#include "suites/kernels/table.h"

DEFINE_TEST(spheres_touch, plain_sphere_overlaps(sphere_from(a), sphere_from(b)))
DEFINE_TEST(boxes_touch, PLAIN_OR_BRANCH_FREE(aabb_overlaps, aabb_from(a), aabb_from(b)))
DEFINE_TEST(sphere_touches_box, plain_sphere_overlaps_aabb(sphere_from(a), aabb_from(b)))
DEFINE_TEST(box_touches_sphere, plain_sphere_overlaps_aabb(sphere_from(b), aabb_from(a)))

DEFINE_RUN(spheres_overlap, SPHERES_OF(work, a), SPHERES_OF(work, b), work->bytes)
DEFINE_RUN_QUERY(spheres_query, SPHERES_OF, sphere_from)
DEFINE_RUN(spheres_filter, SPHERES_OF(work, a), SPHERES_OF(work, b), work->candidates, work->pairs, &work->found)
DEFINE_RUN(spheres_all_pairs, SPHERES_OF(work, a), work->pairs, work->tests, &work->found)
DEFINE_RUN(spheres_all_pairs_between, SPHERES_OF(work, a), SPHERES_OF(work, b), work->pairs, work->tests, &work->found)

DEFINE_RUN(aabbs_overlap, AABBS_OF(work, a), AABBS_OF(work, b), work->bytes)
DEFINE_RUN_QUERY(aabbs_query, AABBS_OF, aabb_from)
DEFINE_RUN(aabbs_filter, AABBS_OF(work, a), AABBS_OF(work, b), work->candidates, work->pairs, &work->found)
DEFINE_RUN(aabbs_all_pairs, AABBS_OF(work, a), work->pairs, work->tests, &work->found)
DEFINE_RUN(aabbs_all_pairs_between, AABBS_OF(work, a), AABBS_OF(work, b), work->pairs, work->tests, &work->found)

DEFINE_RUN(spheres_overlap_aabbs, SPHERES_OF(work, a), AABBS_OF(work, b), work->bytes)
DEFINE_RUN(spheres_filter_aabbs, SPHERES_OF(work, a), AABBS_OF(work, b), work->candidates, work->pairs, &work->found)
DEFINE_RUN_QUERY(spheres_query_aabb, SPHERES_OF, aabb_from)
DEFINE_RUN_QUERY(aabbs_query_sphere, AABBS_OF, sphere_from)

#define ROWS(ROW)                                                                                                      \
    ROW(spheres_overlap, spheres_touch, &sphere_type, &sphere_type, EACH_TO_BITS, .tie = tie_spheres,                  \
        .headline = true, .title = "sphere-sphere")                                                                    \
    ROW(spheres_query, spheres_touch, &sphere_type, &sphere_type, QUERY, .tie = tie_spheres, .headline = true)         \
    ROW(spheres_filter, spheres_touch, &sphere_type, &sphere_type, FILTER, .tie = tie_spheres)                         \
    ROW(spheres_all_pairs, spheres_touch, &sphere_type, NULL, PAIRING_WITHIN, .gives = OUTCOME_PAIRS)                  \
    ROW(spheres_all_pairs_between, spheres_touch, &sphere_type, &sphere_type, PAIRING_BETWEEN, .gives = OUTCOME_PAIRS) \
    ROW(aabbs_overlap, boxes_touch, &box_type, &box_type, EACH_TO_BITS, .tie = tie_boxes, .headline = true,            \
        .title = "AABB-AABB")                                                                                          \
    ROW(aabbs_query, boxes_touch, &box_type, &box_type, QUERY, .tie = tie_boxes, .headline = true)                     \
    ROW(aabbs_filter, boxes_touch, &box_type, &box_type, FILTER, .tie = tie_boxes)                                     \
    ROW(aabbs_all_pairs, boxes_touch, &box_type, NULL, PAIRING_WITHIN, .gives = OUTCOME_PAIRS)                         \
    ROW(aabbs_all_pairs_between, boxes_touch, &box_type, &box_type, PAIRING_BETWEEN, .gives = OUTCOME_PAIRS)           \
    ROW(spheres_overlap_aabbs, sphere_touches_box, &sphere_type, &box_type, EACH_TO_BITS, .tie = tie_sphere_box)       \
    ROW(spheres_filter_aabbs, sphere_touches_box, &sphere_type, &box_type, FILTER, .tie = tie_sphere_box)              \
    ROW(spheres_query_aabb, sphere_touches_box, &sphere_type, &box_type, QUERY, .tie = tie_sphere_box)                 \
    ROW(aabbs_query_sphere, box_touches_sphere, &box_type, &sphere_type, QUERY, .tie = tie_box_sphere)

DEFINE_KERNEL_TABLE(solid_kernels, ROWS);
