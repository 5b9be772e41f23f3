/* A set of shapes of one kind, as arrays and one by one. The includer defines REQUIRE. */
#ifndef TESTS_BVH_SHAPE_SET_H
#define TESTS_BVH_SHAPE_SET_H

#include <carom/carom.h>
#include <stdlib.h>
#include <string.h>

enum { SHAPE_KINDS = 6, MOST_FIELDS = 15 };

/* Field k of shape i is fields[k * count + i], in the order of the shape's struct. */
typedef struct shape_set {
    carom_shape shape;
    uint32_t count;
    float *fields;
} shape_set;

static inline uint32_t fields_of_shape(carom_shape shape) {
    static const uint32_t fields[SHAPE_KINDS] = {6, 4, 4, 7, 15, 9};
    return fields[shape];
}

/* Just that size, so that a sanitizer sees a step past the end. */
static inline void *allocate_array(size_t count, size_t size) {
    void *const block = calloc(count ? count : 1, size);
    REQUIRE(block != NULL);
    return block;
}

static inline shape_set new_shape_set(carom_shape shape, uint32_t count) {
    return (shape_set){shape, count, allocate_array((size_t)count * fields_of_shape(shape), sizeof(float))};
}

static inline carom_geometry geometry_of(carom_shape shape, const float *fields) {
    carom_geometry geometry = {.shape = shape};
    memcpy(&geometry.as, fields, fields_of_shape(shape) * sizeof *fields);
    return geometry;
}

static inline carom_geometry shape_at(const shape_set *set, uint32_t i) {
    float fields[MOST_FIELDS];
    for (size_t k = 0; k < fields_of_shape(set->shape); k++)
        fields[k] = set->fields[k * set->count + i];
    return geometry_of(set->shape, fields);
}

static inline void set_shape_at(const shape_set *set, uint32_t i, carom_geometry geometry) {
    for (size_t k = 0; k < fields_of_shape(set->shape); k++)
        memcpy(&set->fields[k * set->count + i], (const char *)&geometry.as + k * sizeof(float), sizeof(float));
}

/* Every public view is a pointer for each field, and then the count. */
static inline carom_geometries view_of_part(const shape_set *set, uint32_t first, uint32_t count) {
    carom_geometries view = {.shape = set->shape};
    char *at = (char *)&view.as;
    for (size_t k = 0; k < fields_of_shape(set->shape); k++, at += sizeof(float *)) {
        const float *const array = set->fields + k * set->count + first;
        memcpy(at, &array, sizeof array);
    }
    memcpy(at, &count, sizeof count);
    return view;
}

static inline carom_geometries view_of_set(const shape_set *set) { return view_of_part(set, 0, set->count); }

#endif
