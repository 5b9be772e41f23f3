/* Spheres and boxes against each other. */
#include "suites/kernels/shapes.h"
#include "suites/kernels/table.h"

INLINED int within(float x, float y, float z, float reach, loop_style style) {
    return (style.is_3d ? x * x + y * y + z * z : x * x + y * y) <= reach * reach;
}

INLINED int spheres_touch(test_case *it, loop_style style) {
    const float *a = it->a, *b = it->b;
    return within(a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] + b[3], style);
}

INLINED int boxes_touch(test_case *it, loop_style style) {
    const float *a = it->a, *b = it->b;
    if (style.plain)
        return a[0] <= b[3] && b[0] <= a[3] && a[1] <= b[4] && b[1] <= a[4] &&
               (!style.is_3d || (a[2] <= b[5] && b[2] <= a[5]));
    const int flat = (a[0] <= b[3]) & (b[0] <= a[3]) & (a[1] <= b[4]) & (b[1] <= a[4]);
    return style.is_3d ? flat & (a[2] <= b[5]) & (b[2] <= a[5]) : flat;
}

INLINED int reaches_box(const float *sphere, const float *box, loop_style style) {
    const float x = sphere[0] - lesser(greater(sphere[0], box[0]), box[3]);
    const float y = sphere[1] - lesser(greater(sphere[1], box[1]), box[4]);
    const float z = sphere[2] - lesser(greater(sphere[2], box[2]), box[5]);
    return within(x, y, z, sphere[3], style);
}

INLINED int sphere_touches_box(test_case *it, loop_style style) { return reaches_box(it->a, it->b, style); }
INLINED int box_touches_sphere(test_case *it, loop_style style) { return reaches_box(it->b, it->a, style); }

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
        .headline = true)                                                                                              \
    ROW(spheres_query, spheres_touch, &sphere_type, &sphere_type, QUERY, .tie = tie_spheres, .headline = true)         \
    ROW(spheres_filter, spheres_touch, &sphere_type, &sphere_type, FILTER, .tie = tie_spheres)                         \
    ROW(spheres_all_pairs, spheres_touch, &sphere_type, NULL, PAIRING_WITHIN, .gives = OUTCOME_PAIRS)                  \
    ROW(spheres_all_pairs_between, spheres_touch, &sphere_type, &sphere_type, PAIRING_BETWEEN, .gives = OUTCOME_PAIRS) \
    ROW(aabbs_overlap, boxes_touch, &box_type, &box_type, EACH_TO_BITS, .tie = tie_boxes, .headline = true)            \
    ROW(aabbs_query, boxes_touch, &box_type, &box_type, QUERY, .tie = tie_boxes, .headline = true)                     \
    ROW(aabbs_filter, boxes_touch, &box_type, &box_type, FILTER, .tie = tie_boxes)                                     \
    ROW(aabbs_all_pairs, boxes_touch, &box_type, NULL, PAIRING_WITHIN, .gives = OUTCOME_PAIRS)                         \
    ROW(aabbs_all_pairs_between, boxes_touch, &box_type, &box_type, PAIRING_BETWEEN, .gives = OUTCOME_PAIRS)           \
    ROW(spheres_overlap_aabbs, sphere_touches_box, &sphere_type, &box_type, EACH_TO_BITS, .tie = tie_sphere_box)       \
    ROW(spheres_filter_aabbs, sphere_touches_box, &sphere_type, &box_type, FILTER, .tie = tie_sphere_box)              \
    ROW(spheres_query_aabb, sphere_touches_box, &sphere_type, &box_type, QUERY, .tie = tie_sphere_box)                 \
    ROW(aabbs_query_sphere, box_touches_sphere, &box_type, &sphere_type, QUERY, .tie = tie_box_sphere)

DEFINE_KERNEL_TABLE(solid_kernels, ROWS);
