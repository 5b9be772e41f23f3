/* Rays against each shape. */
#include "calls.h"

#define RAYCAST(name, set)                                                                                             \
    CASE(name) {                                                                                                       \
        for (uint32_t i = 0; i < PROBES; i++) {                                                                        \
            float t[SET_SIZE];                                                                                         \
            must(carom_##name(&in->a.set, B(ray), t));                                                                 \
            note_words(sum, t, SET_SIZE);                                                                              \
        }                                                                                                              \
    }

RAYCAST(spheres_raycast, spheres)
RETURNS(sphere_raycast, float, A(sphere), B(ray))
RETURNS(sphere_raycast_normal, carom_vector, A(sphere), B(ray))

RAYCAST(aabbs_raycast, aabbs)
RETURNS(aabb_raycast, float, A(aabb), B(ray))
RETURNS(aabb_raycast_normal, carom_vector, A(aabb), B(ray))

RAYCAST(planes_raycast, planes)
RETURNS(plane_raycast, float, A(plane), B(ray))
RETURNS(plane_raycast_normal, carom_vector, A(plane), B(ray))

RAYCAST(triangles_raycast, triangles)
RETURNS(triangle_raycast, float, A(triangle), B(ray))
RETURNS(triangle_raycast_normal, carom_vector, A(triangle), B(ray))

RAYCAST(obbs_raycast, obbs)
RETURNS(obb_raycast, float, A(obb), B(ray))
RETURNS(obb_raycast_normal, carom_vector, A(obb), B(ray))

const golden_case ray_cases[] = {
    SAMPLE_CASE(spheres_raycast),       SAMPLE_CASE(sphere_raycast),
    SAMPLE_CASE(sphere_raycast_normal), SAMPLE_CASE(aabbs_raycast),
    SAMPLE_CASE(aabb_raycast),          SAMPLE_CASE(aabb_raycast_normal),
    SAMPLE_CASE(planes_raycast),        SAMPLE_CASE(plane_raycast),
    SAMPLE_CASE(plane_raycast_normal),  SAMPLE_CASE(triangles_raycast),
    SAMPLE_CASE(triangle_raycast),      SAMPLE_CASE(triangle_raycast_normal),
    SAMPLE_CASE(obbs_raycast),          SAMPLE_CASE(obb_raycast),
    SAMPLE_CASE(obb_raycast_normal),    {NULL, NULL, NULL},
};
