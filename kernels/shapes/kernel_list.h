/* Every kernel, one row each. This file has no include guard: its includer defines KERNEL and SINGLE_KERNEL, to make of
 * each row a name, a loop or an entry of a table.
 *
 * KERNEL(name, float filter, predicate, inputs, loops, output, values, size of the filter) runs over arrays on every
 * target, and on one element. The columns after the predicate are a kernel_layout. The predicate is NULL where the
 * stages before it are always certain.
 *
 * SINGLE_KERNEL(name, predicate, values) runs only on one element, with no filter before it.
 *
 * PAIR_TEST(name, float filter, predicate, shape, other shape, loops, size of the filter) is a KERNEL that says whether
 * two of the six shapes touch, and fills their cell of the table in geometry.c. PROBE_TEST is the same for a probe.
 *
 * ESTIMATE(name, function) gives a kernel a stage between its filter and its predicate, for the elements that a filter
 * often leaves: hits that need a value, and easy ties. It is short code in plain doubles, with a loop of its own. It
 * may get any element, and the predicate only gets those of which it is uncertain.
 *
 * TIE_ESTIMATE(name, shape, other shape) gives a PAIR_TEST the one estimate that the larger pairs share. */
#ifndef TIE_ESTIMATE
#define TIE_ESTIMATE(name, a, b) ESTIMATE(name, )
#endif
#ifndef ESTIMATE
#define ESTIMATE(name, function)
#endif
#ifndef PAIR_TEST
#define PAIR_TEST(name, filter, predicate, a, b, loops, size)                                                          \
    KERNEL(name, filter, predicate, PAIRS(a, b), loops, WRITES_BIT, 0, size)
#endif
#ifndef PROBE_TEST
#define PROBE_TEST(name, filter, predicate, a, b, loops, size)                                                         \
    KERNEL(name, filter, predicate, PROBE(a, b), loops, WRITES_BIT, 0, size)
#endif

/* clang-format off */
PAIR_TEST(spheres_overlap,            filter_spheres,          predicate_spheres,          SPHERE,   SPHERE,   WITH_2D_LOOP, UNROLLED_FILTER)
PAIR_TEST(aabbs_overlap,              filter_boxes,            predicate_boxes,            BOX,      BOX,      WITH_2D_LOOP, UNROLLED_FILTER)
PAIR_TEST(spheres_overlap_aabbs,      filter_sphere_box,       predicate_sphere_box,       SPHERE,   BOX,      WITH_2D_LOOP, UNROLLED_FILTER)
PAIR_TEST(segments_overlap,           filter_segments,         predicate_segments,         SEGMENT,  SEGMENT,  ONE_LOOP,     SHORT_FILTER)
PAIR_TEST(spheres_overlap_segments,   filter_sphere_segment,   predicate_sphere_segment,   SPHERE,   SEGMENT,  WITH_2D_LOOP, SHORT_FILTER)
PAIR_TEST(spheres_overlap_capsules,   filter_sphere_capsule,   predicate_sphere_capsule,   SPHERE,   CAPSULE,  ONE_LOOP,     LONG_FILTER)
PAIR_TEST(spheres_overlap_obbs,       filter_sphere_obb,       predicate_sphere_obb,       SPHERE,   OBB,      ONE_LOOP,     LONG_FILTER)
PAIR_TEST(spheres_overlap_triangles,  filter_sphere_triangle,  predicate_sphere_triangle,  SPHERE,   TRIANGLE, ONE_LOOP,     LONG_FILTER)
PAIR_TEST(segments_overlap_aabbs,     filter_segment_box,      predicate_segment_box,      SEGMENT,  BOX,      ONE_LOOP,     LONG_FILTER)
PAIR_TEST(segments_overlap_capsules,  filter_segment_capsule,  predicate_segment_capsule,  SEGMENT,  CAPSULE,  ONE_LOOP,     LONG_FILTER)
PAIR_TEST(segments_overlap_obbs,      filter_segment_obb,      predicate_segment_obb,      SEGMENT,  OBB,      ONE_LOOP,     LONG_FILTER)
PAIR_TEST(segments_overlap_triangles, filter_segment_triangle, predicate_segment_triangle, SEGMENT,  TRIANGLE, WITH_2D_LOOP, LONG_FILTER)
PAIR_TEST(capsules_overlap_aabbs,     filter_capsule_box,      predicate_capsule_box,      CAPSULE,  BOX,      ONE_LOOP,     LONG_FILTER)
PAIR_TEST(capsules_overlap,           filter_capsules,         predicate_capsules,         CAPSULE,  CAPSULE,  ONE_LOOP,     LONG_FILTER)
PAIR_TEST(capsules_overlap_obbs,      filter_capsule_obb,      predicate_capsule_obb,      CAPSULE,  OBB,      ONE_LOOP,     LONG_FILTER)
PAIR_TEST(capsules_overlap_triangles, filter_capsule_triangle, predicate_capsule_triangle, CAPSULE,  TRIANGLE, ONE_LOOP,     LONG_FILTER)
PAIR_TEST(obbs_overlap_aabbs,         filter_obb_box,          predicate_obb_box,          OBB,      BOX,      ONE_LOOP,     LONG_FILTER)
PAIR_TEST(obbs_overlap,               filter_obbs,             predicate_obbs,             OBB,      OBB,      ONE_LOOP,     LONG_FILTER)
PAIR_TEST(triangles_overlap_aabbs,    filter_triangle_box,     predicate_triangle_box,     TRIANGLE, BOX,      ONE_LOOP,     LONG_FILTER)
PAIR_TEST(triangles_overlap_obbs,     filter_triangle_obb,     predicate_triangle_obb,     TRIANGLE, OBB,      ONE_LOOP,     LONG_FILTER)
PAIR_TEST(triangles_overlap,          filter_triangles,        predicate_triangles,        TRIANGLE, TRIANGLE, WITH_2D_LOOP, LONG_FILTER)

PROBE_TEST(spheres_query,         filter_sphere_probe,   predicate_spheres,        SPHERE,  SPHERE,  WITH_2D_LOOP, UNROLLED_FILTER)
PROBE_TEST(aabbs_query,           filter_box_probe,      NULL,                     BOX,     BOX,     WITH_2D_LOOP, UNROLLED_FILTER)
PROBE_TEST(spheres_query_aabb,    filter_sphere_box,     predicate_sphere_box,     SPHERE,  BOX,     WITH_2D_LOOP, SHORT_FILTER)
PROBE_TEST(aabbs_query_sphere,    filter_box_sphere,     predicate_box_sphere,     BOX,     SPHERE,  WITH_2D_LOOP, UNROLLED_FILTER)
PROBE_TEST(segments_query,        filter_segments,       predicate_segments,       SEGMENT, SEGMENT, ONE_LOOP,     UNROLLED_FILTER)
PROBE_TEST(spheres_query_segment, filter_sphere_segment, predicate_sphere_segment, SPHERE,  SEGMENT, WITH_2D_LOOP, SHORT_FILTER)

KERNEL(points_validate,        validate_point,                 NULL,                     EACH(POINT),                         ONE_LOOP,     WRITES_BIT,     0,              LONG_FILTER)
KERNEL(points_query_sphere,    filter_point_sphere,            predicate_point_sphere,   PROBE(POINT, SPHERE),                WITH_2D_LOOP, WRITES_BIT,     0,              UNROLLED_FILTER)
KERNEL(points_query_aabb,      filter_point_box,               NULL,                     PROBE(POINT, BOX),                   WITH_2D_LOOP, WRITES_BIT,     0,              UNROLLED_FILTER)
KERNEL(points_query_obb,       filter_point_obb,               predicate_point_obb,      PROBE(POINT, OBB),                   ONE_LOOP,     WRITES_BIT,     0,              SHORT_FILTER)
KERNEL(points_query_triangle,  filter_point_triangle,          predicate_point_triangle, PROBE(POINT, TRIANGLE_2D),           WITH_2D_LOOP, WRITES_BIT,     0,              SHORT_FILTER)
KERNEL(points_side,            filter_point_side,              predicate_point_side,     PROBE(POINT, PLANE),                 ONE_LOOP,     WRITES_BYTE,    0,              UNROLLED_FILTER)
KERNEL(spheres_validate,       validate_sphere,                NULL,                     EACH(SPHERE),                        ONE_LOOP,     WRITES_BIT,     0,              LONG_FILTER)
KERNEL(spheres_contact,        filter_contact,                 predicate_contact,        PAIRS(SPHERE, SPHERE),               WITH_2D_LOOP, WRITES_NOTHING, CONTACT_FIELDS, LONG_FILTER)
KERNEL(aabbs_validate,         validate_box,                   NULL,                     EACH(BOX),                           ONE_LOOP,     WRITES_BIT,     0,              LONG_FILTER)
KERNEL(lines_validate,         validate_line,                  NULL,                     EACH(LINE),                          ONE_LOOP,     WRITES_BIT,     0,              LONG_FILTER)
KERNEL(lines_relation,         filter_lines,                   NULL,                     PAIRS(LINE, LINE),                   ONE_LOOP,     WRITES_BYTE,    0,              UNROLLED_FILTER)
KERNEL(lines_point,            filter_lines_point,             NULL,                     PAIRS(LINE, LINE),                   ONE_LOOP,     WRITES_BYTE,    2,              LONG_FILTER)
KERNEL(lines_through_validate, validate_line_through,          NULL,                     EACH(SEGMENT),                       ONE_LOOP,     WRITES_BIT,     0,              LONG_FILTER)
KERNEL(lines_through_relation, filter_through,                 predicate_through,        PAIRS(SEGMENT, SEGMENT),             ONE_LOOP,     WRITES_BYTE,    0,              UNROLLED_FILTER)
KERNEL(lines_through_point,    filter_through_point,           predicate_through_point,  PAIRS(SEGMENT, SEGMENT),             ONE_LOOP,     WRITES_BYTE,    2,              LONG_FILTER)
KERNEL(segments_validate,      validate_segment,               NULL,                     EACH(SEGMENT),                       ONE_LOOP,     WRITES_BIT,     0,              LONG_FILTER)
KERNEL(segments_relation,      filter_segments,                predicate_segments,       PAIRS(SEGMENT, SEGMENT),             ONE_LOOP,     WRITES_BYTE,    0,              UNROLLED_FILTER)
KERNEL(segments_point,         filter_segments_point,          predicate_segments_point, PAIRS(SEGMENT, SEGMENT),             ONE_LOOP,     WRITES_BYTE,    2,              UNROLLED_FILTER)
KERNEL(obbs_validate,          filter_valid_obb,               predicate_valid_obb,      EACH(OBB),                           ONE_LOOP,     WRITES_BIT,     0,              LONG_FILTER)
KERNEL(planes_validate,        validate_plane,                 NULL,                     EACH(PLANE),                         ONE_LOOP,     WRITES_BIT,     0,              LONG_FILTER)
KERNEL(triangles_validate,     validate_triangle,              NULL,                     EACH(TRIANGLE),                      ONE_LOOP,     WRITES_BIT,     0,              LONG_FILTER)
KERNEL(spheres_query_frustum,  filter_sphere_frustum,          predicate_sphere_frustum, PROBE(SPHERE, FRUSTUM),              ONE_LOOP,     WRITES_BIT,     0,              LONG_FILTER)
KERNEL(aabbs_query_frustum,    filter_box_frustum,             predicate_box_frustum,    PROBE(BOX, FRUSTUM),                 ONE_LOOP,     WRITES_BIT,     0,              LONG_FILTER)
KERNEL(spheres_raycast,        filter_sphere_ray,              solve_sphere_ray,         PROBE(SPHERE, RAY),                  WITH_2D_LOOP, WRITES_NOTHING, 1,              SHORT_FILTER)
KERNEL(aabbs_raycast,          filter_box_ray,                 solve_box_ray,            PROBE(BOX, RAY),                     WITH_2D_LOOP, WRITES_NOTHING, 1,              SHORT_FILTER)
KERNEL(obbs_raycast,           filter_obb_ray,                 solve_obb_ray,            PROBE(OBB, RAY),                     ONE_LOOP,     WRITES_NOTHING, 1,              LONG_FILTER)
KERNEL(planes_raycast,         filter_plane_ray,               solve_plane_ray,          PROBE(PLANE, RAY),                   WITH_2D_LOOP, WRITES_NOTHING, 1,              SHORT_FILTER)
KERNEL(triangles_raycast,      filter_triangle_ray,            solve_triangle_ray,       PROBE(TRIANGLE, RAY),                WITH_2D_LOOP, WRITES_NOTHING, 1,              LONG_FILTER)
KERNEL(spheres_sweep,          filter_spheres_sweep,           solve_spheres_sweep,      PAIRS(MOVING_SPHERE, MOVING_SPHERE), WITH_2D_LOOP, WRITES_NOTHING, 1,              UNROLLED_FILTER)
KERNEL(aabbs_sweep,            filter_boxes_sweep,             solve_boxes_sweep,        PAIRS(MOVING_BOX, MOVING_BOX),       WITH_2D_LOOP, WRITES_NOTHING, 1,              UNROLLED_FILTER)
KERNEL(aabbs_from_centers,     construct_centered_box,         NULL,                     PAIRS(POINT, POINT),                 ONE_LOOP,     WRITES_NOTHING, BOX_FIELDS,     LONG_FILTER)
KERNEL(spheres_bounds,         bound_sphere_upward,            NULL,                     EACH(SPHERE),                        UPWARD_LOOP,  WRITES_NOTHING, BOX_FIELDS,     LONG_FILTER)
KERNEL(segments_bounds,        construct_segment_bounds,       NULL,                     EACH(SEGMENT),                       ONE_LOOP,     WRITES_NOTHING, BOX_FIELDS,     LONG_FILTER)
KERNEL(triangles_bounds,       construct_triangle_bounds,      NULL,                     EACH(TRIANGLE),                      ONE_LOOP,     WRITES_NOTHING, BOX_FIELDS,     LONG_FILTER)
KERNEL(obbs_bounds,            filter_obb_bounds,              construct_obb_bounds,     EACH(OBB),                           ONE_LOOP,     WRITES_NOTHING, BOX_FIELDS,     LONG_FILTER)
KERNEL(spheres_sweep_bounds,   bound_moving_sphere_upward,     NULL,                     EACH(MOVING_SPHERE),                 UPWARD_LOOP,  WRITES_NOTHING, BOX_FIELDS,     LONG_FILTER)
KERNEL(aabbs_sweep_bounds,     bound_moving_box_upward,        NULL,                     EACH(MOVING_BOX),                    UPWARD_LOOP,  WRITES_NOTHING, BOX_FIELDS,     UNROLLED_FILTER)
KERNEL(capsules_validate,      validate_capsule,               NULL,                     EACH(CAPSULE),                       ONE_LOOP,     WRITES_BIT,     0,              LONG_FILTER)
KERNEL(capsules_bounds,        construct_capsule_bounds,       NULL,                     EACH(CAPSULE),                       ONE_LOOP,     WRITES_NOTHING, BOX_FIELDS,     LONG_FILTER)
KERNEL(aabbs_bounds,           construct_box_bounds,           NULL,                     EACH(BOX),                           ONE_LOOP,     WRITES_NOTHING, BOX_FIELDS,     LONG_FILTER)
KERNEL(segments_raycast,       filter_segment_ray,             predicate_segment_ray,    PROBE(SEGMENT, RAY),                 ONE_LOOP,     WRITES_NOTHING, 1,              LONG_FILTER)
KERNEL(capsules_raycast,       filter_capsule_ray,             predicate_capsule_ray,    PROBE(CAPSULE, RAY),                 ONE_LOOP,     WRITES_NOTHING, 1,              LONG_FILTER)

SINGLE_KERNEL(sphere_raycast,        predicate_sphere_ray,        1)
SINGLE_KERNEL(aabb_raycast,          predicate_box_ray,           1)
SINGLE_KERNEL(triangle_raycast,      predicate_triangle_ray,      1)
SINGLE_KERNEL(aabb_cast,             predicate_box_cast,          0)
SINGLE_KERNEL(sphere_normal,         construct_sphere_normal,     3)
SINGLE_KERNEL(aabb_normal,           construct_box_normal,        3)
SINGLE_KERNEL(obb_normal,            construct_obb_normal,        3)
SINGLE_KERNEL(plane_normal,          construct_plane_normal,      3)
SINGLE_KERNEL(segment_normal,        construct_segment_normal,    3)
SINGLE_KERNEL(triangle_normal,       construct_triangle_normal,   3)
SINGLE_KERNEL(sphere_closest,        construct_sphere_closest,    3)
SINGLE_KERNEL(aabb_closest,          construct_box_closest,       3)
SINGLE_KERNEL(obb_closest,           construct_obb_closest,       3)
SINGLE_KERNEL(plane_closest,         construct_plane_closest,     3)
SINGLE_KERNEL(segment_closest,       construct_segment_closest,   3)
SINGLE_KERNEL(ray_closest,           construct_ray_closest,       3)
SINGLE_KERNEL(triangle_closest,      construct_triangle_closest,  3)
SINGLE_KERNEL(plane_from_points,     construct_plane_from_points, 4)
SINGLE_KERNEL(plane_from_point,      construct_plane_from_point,  4)
SINGLE_KERNEL(path_touches_aabb,     predicate_path_box,          0)
SINGLE_KERNEL(path_touches_capsule,  predicate_path_capsule,      0)
SINGLE_KERNEL(path_touches_obb,      predicate_path_obb,          0)
SINGLE_KERNEL(path_touches_triangle, predicate_path_triangle,     0)

ESTIMATE(points_query_sphere,    estimate_point_sphere)
ESTIMATE(points_query_obb,       estimate_point_obb)
ESTIMATE(points_query_triangle,  estimate_point_triangle)
ESTIMATE(points_side,            predicate_point_side)
ESTIMATE(spheres_query_frustum,  predicate_sphere_frustum)
ESTIMATE(aabbs_query_frustum,    predicate_box_frustum)
ESTIMATE(spheres_overlap_segments, estimate_sphere_segment)
ESTIMATE(spheres_query_segment,  estimate_sphere_segment)
ESTIMATE(spheres_overlap,        estimate_spheres)
ESTIMATE(spheres_query,          estimate_spheres)
ESTIMATE(spheres_contact,        estimate_contact)
ESTIMATE(spheres_overlap_aabbs,  estimate_sphere_box)
ESTIMATE(spheres_query_aabb,     estimate_sphere_box)
ESTIMATE(aabbs_query_sphere,     estimate_box_sphere)
ESTIMATE(lines_relation,         estimate_lines)
ESTIMATE(lines_point,            estimate_lines_point)
ESTIMATE(lines_through_relation, estimate_through)
ESTIMATE(lines_through_point,    estimate_through_point)
ESTIMATE(segments_overlap,       estimate_segments)
ESTIMATE(segments_query,         estimate_segments)
ESTIMATE(segments_relation,      estimate_segments)
ESTIMATE(segments_point,         estimate_segments_point)
ESTIMATE(spheres_raycast,        estimate_sphere_ray)
ESTIMATE(aabbs_raycast,          estimate_box_ray)
ESTIMATE(obbs_raycast,           estimate_obb_ray)
ESTIMATE(planes_raycast,         estimate_plane_ray)
ESTIMATE(triangles_raycast,      estimate_triangle_ray)
ESTIMATE(spheres_sweep,          estimate_spheres_sweep)
ESTIMATE(aabbs_sweep,            estimate_boxes_sweep)

TIE_ESTIMATE(spheres_overlap_capsules,   SPHERE,   CAPSULE)
TIE_ESTIMATE(spheres_overlap_obbs,       SPHERE,   OBB)
TIE_ESTIMATE(spheres_overlap_triangles,  SPHERE,   TRIANGLE)
TIE_ESTIMATE(segments_overlap_capsules,  SEGMENT,  CAPSULE)
TIE_ESTIMATE(segments_overlap_obbs,      SEGMENT,  OBB)
TIE_ESTIMATE(segments_overlap_triangles, SEGMENT,  TRIANGLE)
TIE_ESTIMATE(capsules_overlap_aabbs,     CAPSULE,  AABB)
TIE_ESTIMATE(capsules_overlap,           CAPSULE,  CAPSULE)
TIE_ESTIMATE(capsules_overlap_obbs,      CAPSULE,  OBB)
TIE_ESTIMATE(capsules_overlap_triangles, CAPSULE,  TRIANGLE)
TIE_ESTIMATE(obbs_overlap_aabbs,         OBB,      AABB)
TIE_ESTIMATE(obbs_overlap,               OBB,      OBB)
TIE_ESTIMATE(triangles_overlap_aabbs,    TRIANGLE, AABB)
TIE_ESTIMATE(triangles_overlap_obbs,     TRIANGLE, OBB)
TIE_ESTIMATE(triangles_overlap,          TRIANGLE, TRIANGLE)
/* clang-format on */

#undef PAIR_TEST
#undef PROBE_TEST
#undef ESTIMATE
#undef TIE_ESTIMATE
#undef KERNEL
#undef SINGLE_KERNEL
