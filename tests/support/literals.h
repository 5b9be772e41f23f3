/* Shapes written out, for cases that are worked on paper. */
#ifndef TESTS_LITERALS_H
#define TESTS_LITERALS_H

#include <carom/geometry.h>

#define SPHERE(...) ((carom_geometry){CAROM_SHAPE_SPHERE, {.sphere = {__VA_ARGS__}}})
#define BOX(...) ((carom_geometry){CAROM_SHAPE_AABB, {.aabb = {__VA_ARGS__}}})
#define CAPSULE(...) ((carom_geometry){CAROM_SHAPE_CAPSULE, {.capsule = {__VA_ARGS__}}})
#define OBB(...) ((carom_geometry){CAROM_SHAPE_OBB, {.obb = {__VA_ARGS__}}})
#define SEGMENT(...) ((carom_geometry){CAROM_SHAPE_SEGMENT, {.segment = {__VA_ARGS__}}})
#define TRIANGLE(...) ((carom_geometry){CAROM_SHAPE_TRIANGLE, {.triangle = {__VA_ARGS__}}})

#endif
