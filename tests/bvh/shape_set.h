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

static inline carom_geometry moved_by(carom_geometry shape, carom_vector move, double t) {
    static const size_t coordinates[SHAPE_KINDS] = {6, 3, 4, 6, 3, 9};
    if (shape.shape == CAROM_SHAPE_SEGMENT && move.z * t != 0) {
        float e[4];
        memcpy(e, &shape.as, sizeof e);
        shape = geometry_of(CAROM_SHAPE_CAPSULE, (const float[MOST_FIELDS]){e[0], e[1], 0, e[2], e[3], 0, 0});
    }
    const double by[3] = {move.x * t, move.y * t, move.z * t};
    float fields[MOST_FIELDS];
    memcpy(fields, &shape.as, sizeof fields);
    for (size_t k = 0; k < coordinates[shape.shape]; k++)
        fields[k] = (float)(fields[k] + by[k % (shape.shape == CAROM_SHAPE_SEGMENT ? 2 : 3)]);
    return geometry_of(shape.shape, fields);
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

static inline carom_aabb bounds_of_shape(carom_geometry shape) {
    float fields[MOST_FIELDS];
    memcpy(fields, &shape.as, sizeof fields);
    const carom_geometries view = view_of_set(&(shape_set){shape.shape, 1, fields});
    carom_aabb box;
    const carom_aabb_arrays out = {{box.min, box.min + 1, box.min + 2}, {box.max, box.max + 1, box.max + 2}};
    REQUIRE(carom_geometries_bounds(&view, &out) == CAROM_OK);
    return box;
}

/* A mesh of a set of triangles, each with vertices of its own. */
static inline carom_bvh *create_mesh(const shape_set *set) {
    carom_triangle *const corners = allocate_array(set->count, sizeof *corners);
    uint32_t *const indices = allocate_array((size_t)3 * set->count, sizeof *indices);
    for (uint32_t i = 0; i < 3 * set->count; i++) {
        corners[i / 3] = shape_at(set, i / 3).as.triangle;
        indices[i] = i;
    }
    carom_bvh *bvh;
    REQUIRE(carom_bvh_create_mesh(NULL, &corners->a.x, sizeof corners->a, 3 * set->count, indices, set->count, &bvh) ==
            CAROM_OK);
    free(corners);
    free(indices);
    return bvh;
}

#endif
