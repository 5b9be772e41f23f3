/* One ray against many shapes, moving shapes against each other, and contacts. */
#include "suites/kernels/shapes.h"
#include "suites/kernels/table.h"

#define SPHERE_AND_MOVE(fields) sphere_from(fields), vector_from((fields) + 4)
#define AABB_AND_MOVE(fields) aabb_from(fields), vector_from((fields) + 6)

DEFINE_TEST(ray_meets_sphere, store_time(values, PLAIN_OR_BRANCH_FREE(sphere_raycast, sphere_from(a), ray_from(b))))
DEFINE_TEST(ray_meets_box, store_time(values, plain_aabb_raycast(aabb_from(a), ray_from(b), style.is_3d)))
DEFINE_TEST(ray_meets_obb, store_time(values, plain_obb_raycast(obb_from(a), ray_from(b))))
DEFINE_TEST(ray_meets_plane, store_time(values, plain_plane_raycast(plane_from(a), ray_from(b))))
DEFINE_TEST(ray_meets_triangle,
            store_time(values, PLAIN_OR_BRANCH_FREE(triangle_raycast, triangle_from(a), ray_from(b))))
DEFINE_TEST(spheres_meet,
            store_time(values, PLAIN_OR_BRANCH_FREE(sphere_sweep, SPHERE_AND_MOVE(a), SPHERE_AND_MOVE(b))))
DEFINE_TEST(boxes_meet, store_time(values, plain_aabb_sweep(AABB_AND_MOVE(a), AABB_AND_MOVE(b), style.is_3d)))
DEFINE_TEST(find_contact, store_contact(values, PLAIN_OR_BRANCH_FREE(sphere_contact, sphere_from(a), sphere_from(b))))

#define MOVING(SET_OF, fields)                                                                                         \
    SET_OF(work, a), VECTORS_OF(work, a, fields), SET_OF(work, b), VECTORS_OF(work, b, fields)
#define CONTACTS (&(carom_contact_arrays){work->values[0], {work->values[1], work->values[2], work->values[3]}})

DEFINE_RUN(spheres_raycast, SPHERES_OF(work, a), ray_from(work->probe), work->values[0])
DEFINE_RUN(aabbs_raycast, AABBS_OF(work, a), ray_from(work->probe), work->values[0])
DEFINE_RUN(obbs_raycast, OBBS_OF(work, a), ray_from(work->probe), work->values[0])
DEFINE_RUN(planes_raycast, PLANES_OF(work, a), ray_from(work->probe), work->values[0])
DEFINE_RUN(triangles_raycast, TRIANGLES_OF(work, a), ray_from(work->probe), work->values[0])
DEFINE_RUN(spheres_sweep, MOVING(SPHERES_OF, 4), work->values[0])
DEFINE_RUN(aabbs_sweep, MOVING(AABBS_OF, 6), work->values[0])
DEFINE_RUN(spheres_sweep_filter, MOVING(SPHERES_OF, 4), work->candidates, work->pairs, work->values[0], &work->found)
DEFINE_RUN(aabbs_sweep_filter, MOVING(AABBS_OF, 6), work->candidates, work->pairs, work->values[0], &work->found)
DEFINE_RUN(spheres_contact, SPHERES_OF(work, a), SPHERES_OF(work, b), CONTACTS)
DEFINE_RUN(spheres_contact_filter, SPHERES_OF(work, a), SPHERES_OF(work, b), work->candidates, work->pairs, CONTACTS,
           &work->found)

#define MOVING_SPHERES &moving_sphere_type, &moving_sphere_type, .values = 1, .tie = tie_moving_spheres
#define MOVING_BOXES &moving_box_type, &moving_box_type, .values = 1, .tie = tie_moving_boxes
#define CONTACT_VALUES .values = FLOATS_IN(carom_contact), .z_values = FIELD_BIT(carom_contact, normal.z)
#define TOUCHING &sphere_type, &sphere_type, CONTACT_VALUES, .tie = tie_spheres

#define ROWS(ROW)                                                                                                      \
    ROW(spheres_raycast, ray_meets_sphere, &sphere_type, &ray_type, RAYCAST, .tie = tie_sphere_ray)                    \
    ROW(aabbs_raycast, ray_meets_box, &box_type, &ray_type, RAYCAST, .tie = tie_box_ray)                               \
    ROW(obbs_raycast, ray_meets_obb, &obb_type, &ray_type, RAYCAST, .tie = tie_obb_ray, .dimensions = 3)               \
    ROW(planes_raycast, ray_meets_plane, &plane_type, &short_ray_type, RAYCAST, .tie = tie_plane_ray, .dimensions = 3) \
    ROW(triangles_raycast, ray_meets_triangle, &triangle_type, &ray_type, RAYCAST, .tie = tie_triangle_ray,            \
        .vary = vary_triangle_ray, .dimensions = 3)                                                                    \
    ROW(spheres_sweep, spheres_meet, MOVING_SPHERES, .gives = OUTCOME_VALUES)                                          \
    ROW(aabbs_sweep, boxes_meet, MOVING_BOXES, .gives = OUTCOME_VALUES)                                                \
    ROW(spheres_sweep_filter, spheres_meet, MOVING_SPHERES, FILTER, .dimensions = 3)                                   \
    ROW(aabbs_sweep_filter, boxes_meet, MOVING_BOXES, FILTER, .dimensions = 3)                                         \
    ROW(spheres_contact, find_contact, TOUCHING, .gives = OUTCOME_VALUES, .with_all_hits = true)                       \
    ROW(spheres_contact_filter, find_contact, TOUCHING, FILTER, .dimensions = 3)

DEFINE_KERNEL_TABLE(ray_kernels, ROWS);
