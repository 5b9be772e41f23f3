/* The six shapes of carom_geometry by their tag, for code that serves them all: each shape's kernels, and the
 * shape-by-shape table of pair tests. One shape is a row of floats, in the order of its public struct. */
#ifndef CAROM_SHAPES_GEOMETRY_H
#define CAROM_SHAPES_GEOMETRY_H

#include "kernels.h"
#include <carom/geometry.h>

enum { SHAPE_COUNT = CAROM_SHAPE_TRIANGLE + 1 };

CAROM_INLINE bool is_known_shape(carom_shape shape) { return (uint32_t)shape < SHAPE_COUNT; }

CAROM_INLINE bool is_geometry(const carom_geometry *geometry) { return geometry && is_known_shape(geometry->shape); }

CAROM_INLINE const float *fields_of(const carom_geometry *geometry) {
    return (const float *)(const void *)&geometry->as;
}

/* A shape as the library gives it out: with standard bits, and zeros past its fields. */
void carom_write_geometry(carom_shape shape, const float *fields, carom_geometry *out);

/* A kernel in both of its forms. */
typedef struct kernel_forms {
    kernel_id batch;
    single_function *single;
} kernel_forms;

CAROM_INLINE kernel_function *batch_form(kernel_forms kernel) {
    return current_shapes_functions()->kernels[kernel.batch];
}

typedef struct shape_kernels {
    uint32_t fields;
    kernel_forms validate, bounds;
    kernel_forms raycast; /* the shape's fields, then the ray's */
    carom_flaw (*explain)(const float *shape, uint32_t fields);
} shape_kernels;

extern const shape_kernels carom_shape_kernels[SHAPE_COUNT];

/* The element-by-element test of two shapes. Its inputs are the fields of a and then those of b, or the other way round
 * if it is swapped. */
typedef struct overlap_kernel {
    kernel_forms forms;
    bool swapped;
} overlap_kernel;

overlap_kernel carom_overlap_kernel(carom_shape a, carom_shape b);

/* It is not usable if the set is NULL or its shape is unknown. */
shape_view carom_view_of_geometries(const carom_geometries *set);

/* Whether two single shapes touch. It expects the default floating-point mode. */
bool carom_fields_overlap(carom_shape a_shape, const float *a, carom_shape b_shape, const float *b);

#endif
