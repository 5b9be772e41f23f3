/* The table of pairs, with a loop around each one's plain separation. It is compiled as the tables of kernels are. */
#include "suites/kernels/shapes.h"
#include "suites/kernels/table.h"
#include "suites/separations/shape_pairs.h"

#define PAIRS(PAIR)                                                                                                    \
    PAIR(sphere, SPHERE, sphere, SPHERE, 3, sphere_sphere)                                                             \
    PAIR(segment, SEGMENT, sphere, SPHERE, 3, segment_sphere)                                                          \
    PAIR(segment, SEGMENT, segment, SEGMENT, 2, segment_segment)                                                       \
    PAIR(segment, SEGMENT, capsule, CAPSULE, 3, segment_capsule)                                                       \
    PAIR(capsule, CAPSULE, sphere, SPHERE, 3, capsule_sphere)                                                          \
    PAIR(capsule, CAPSULE, capsule, CAPSULE, 3, capsule_capsule)                                                       \
    PAIR(triangle, TRIANGLE, sphere, SPHERE, 3, triangle_sphere)                                                       \
    PAIR(triangle, TRIANGLE, segment, SEGMENT, 3, triangle_segment)                                                    \
    PAIR(triangle, TRIANGLE, capsule, CAPSULE, 3, triangle_capsule)                                                    \
    PAIR(triangle, TRIANGLE, triangle, TRIANGLE, 3, triangle_triangle)                                                 \
    PAIR(aabb, AABB, sphere, SPHERE, 3, aabb_sphere)                                                                   \
    PAIR(aabb, AABB, sphere, SPHERE, 2, tile_circle)                                                                   \
    PAIR(aabb, AABB, segment, SEGMENT, 3, aabb_segment)                                                                \
    PAIR(aabb, AABB, capsule, CAPSULE, 3, aabb_capsule)                                                                \
    PAIR(aabb, AABB, triangle, TRIANGLE, 3, aabb_triangle)                                                             \
    PAIR(aabb, AABB, aabb, AABB, 3, aabb_aabb)                                                                         \
    PAIR(aabb, AABB, obb, OBB, 3, aabb_obb)                                                                            \
    PAIR(obb, OBB, sphere, SPHERE, 3, obb_sphere)                                                                      \
    PAIR(obb, OBB, segment, SEGMENT, 3, obb_segment)                                                                   \
    PAIR(obb, OBB, capsule, CAPSULE, 3, obb_capsule)                                                                   \
    PAIR(obb, OBB, triangle, TRIANGLE, 3, obb_triangle)                                                                \
    PAIR(obb, OBB, obb, OBB, 3, obb_obb)

#define aabb_type box_type

#define DEFINE_LOOP(a_name, A, b_name, B, dimensions, name)                                                            \
    FLATTENED static void name##_loop(const float *a, const float *b, carom_pairs pairs, carom_separation *out) {      \
        for (size_t i = 0; i < pairs.count; i++) {                                                                     \
            float first[MAX_FIELDS], second[MAX_FIELDS];                                                               \
            load_struct(&a_name##_type, a, pairs.items[i].a, (dimensions) == 3, first);                                \
            load_struct(&b_name##_type, b, pairs.items[i].b, (dimensions) == 3, second);                               \
            out[i] = plain_##name##_separation(a_name##_from(first), b_name##_from(second));                           \
            NOT_VECTORISED();                                                                                          \
        }                                                                                                              \
    }

PAIRS(DEFINE_LOOP)

#define LIST_PAIR(a_name, A, b_name, B, dimensions, name)                                                              \
    {"geometries_separation_" #a_name "_" #b_name,                                                                     \
     "geometry_separation_" #a_name "_" #b_name,                                                                       \
     CAROM_SHAPE_##A,                                                                                                  \
     CAROM_SHAPE_##B,                                                                                                  \
     dimensions,                                                                                                       \
     name##_loop},

const shape_pair shape_pairs[] = {PAIRS(LIST_PAIR){0}};
