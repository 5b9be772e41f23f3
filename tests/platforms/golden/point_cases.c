/* Points against shapes, planes and frustums. */
#include "calls.h"

VALIDATE(points_validate, centers)
VALIDATE(planes_validate, planes)
VALIDATE(triangles_validate, triangles)
VALIDATE(obbs_validate, obbs)

QUERY(points_query_aabb, centers, aabb_at)
QUERY(points_query_sphere, centers, sphere_at)
QUERY(points_query_obb, centers, obb_at)
QUERY(points_query_triangle_2d, centers, triangle_2d_at)
DECIDES(aabb_contains, A(aabb), B(point))
DECIDES(sphere_contains, A(sphere), B(point))
DECIDES(obb_contains, A(obb), B(point))
DECIDES(triangle_2d_contains, A(triangle_2d), B(point))
DECIDES(point_side, A(point), B(plane))

CASE(points_side) {
    for (uint32_t i = 0; i < PROBES; i++) {
        uint8_t sides[SET_SIZE];
        must(carom_points_side(&in->a.centers, B(plane), sides));
        note_bytes(sum, sides, SET_SIZE);
    }
}

#define CULL(name, set)                                                                                                \
    CASE(name) {                                                                                                       \
        carom_plane planes[7];                                                                                         \
        for (uint32_t i = 0; i < 7; i++)                                                                               \
            planes[i] = B(plane);                                                                                      \
        for (uint32_t count = 1; count <= 7; count += 3) {                                                             \
            uint32_t indices[SET_SIZE], found;                                                                         \
            must(carom_##name(&in->a.set, planes, count, indices, &found));                                            \
            note_words(sum, indices, found);                                                                           \
        }                                                                                                              \
    }

CULL(spheres_query_frustum, spheres)
CULL(aabbs_query_frustum, aabbs)
DECIDES(sphere_in_frustum, A(sphere), (const carom_plane[]){A(plane), B(plane)}, 2)
DECIDES(aabb_in_frustum, A(aabb), (const carom_plane[]){A(plane), B(plane)}, 2)

const golden_case point_cases[] = {
    SAMPLE_CASE(points_validate),
    SAMPLE_CASE(planes_validate),
    SAMPLE_CASE(triangles_validate),
    SAMPLE_CASE(obbs_validate),
    SAMPLE_CASE(points_query_aabb),
    SAMPLE_CASE(points_query_sphere),
    SAMPLE_CASE(points_query_obb),
    SAMPLE_CASE(points_query_triangle_2d),
    SAMPLE_CASE(aabb_contains),
    SAMPLE_CASE(sphere_contains),
    SAMPLE_CASE(obb_contains),
    SAMPLE_CASE(triangle_2d_contains),
    SAMPLE_CASE(point_side),
    SAMPLE_CASE(points_side),
    SAMPLE_CASE(spheres_query_frustum),
    SAMPLE_CASE(aabbs_query_frustum),
    SAMPLE_CASE(sphere_in_frustum),
    SAMPLE_CASE(aabb_in_frustum),
    {NULL, NULL, NULL},
};
