/* How the rest of the library reaches a kernel: BATCH(name) over arrays, and SINGLE(name) for one element. */
#ifndef CAROM_SHAPES_KERNELS_H
#define CAROM_SHAPES_KERNELS_H

#include "../batch/calls.h"
#include "primitives/aabb.h"
#include "primitives/capsule.h"
#include "primitives/line.h"
#include "primitives/obb.h"
#include "primitives/plane.h"
#include "primitives/ray.h"
#include "primitives/segment.h"
#include "primitives/sphere.h"
#include "primitives/triangle.h"

/* The inputs of a row of kernel_list.h, from its shapes' layouts: the arrays, the constants, the z fields and the
 * fields that are 1 when missing. */
#define ONES_OF(a) ((uint32_t)((int)a##_FIELDS > (int)UNIT_FIELD) << UNIT_FIELD)
#define Z_FIELDS_OF(a, b) (a##_Z_FIELDS | (uint32_t)b##_Z_FIELDS << a##_FIELDS)
#define EACH(a) a##_FIELDS, 0, a##_Z_FIELDS, ONES_OF(a)
#define PAIRS(a, b) a##_FIELDS + b##_FIELDS, 0, Z_FIELDS_OF(a, b), ONES_OF(a) | ONES_OF(b) << a##_FIELDS
#define PROBE(a, b) a##_FIELDS, b##_FIELDS, Z_FIELDS_OF(a, b), ONES_OF(a)

#define FITS(arrays, constants, z_fields, ones, loops, output, values, size)                                           \
    ((arrays) + (constants) <= MAX_INPUTS && (values) <= (int)MAX_VALUES &&                                            \
     ((size) != UNROLLED_FILTER || (arrays) <= (int)MAX_GROUPED_ARRAYS))
#define KERNEL(name, filter, predicate, ...) _Static_assert(FITS(__VA_ARGS__), "a kernel_batch has room for " #name);
#define SINGLE_KERNEL(name, predicate, values) _Static_assert((values) <= MAX_VALUES, "a result has room for " #name);
#include "kernel_list.h"
_Static_assert((int)OBB_FIELDS <= (int)MAX_SHAPE_FIELDS, "a shape_view has room for the largest shape");

typedef enum kernel_id {
#define KERNEL(name, ...) KERNEL_##name,
#define SINGLE_KERNEL(...)
#include "kernel_list.h"
    KERNEL_COUNT
} kernel_id;

typedef struct shapes_functions {
    kernel_function *kernels[KERNEL_COUNT];
    predicate_runner *run_predicate;
    all_pairs_function *spheres_all_pairs, *aabbs_all_pairs;
} shapes_functions;

extern const shapes_functions carom_shapes_scalar, carom_shapes_vec128, carom_shapes_avx2, carom_shapes_avx512;

CAROM_INLINE const shapes_functions *current_shapes_functions(void) {
    static const shapes_functions *const tables[] = {TABLES_OF_ALL_TARGETS(carom_shapes)};
    return tables[current_target()];
}

/* carom_single_* runs all the stages of a kernel on one element, and carom_exact_* only the last. */
#define KERNEL(name, ...) single_function carom_single_##name, carom_exact_##name;
#define SINGLE_KERNEL KERNEL
#include "kernel_list.h"

extern single_function *const carom_exact_kernels[KERNEL_COUNT];

#define BATCH(name) (current_shapes_functions()->kernels[KERNEL_##name])
#define SINGLE(name) carom_single_##name

CAROM_INLINE carom_status call_raycast(kernel_function *kernel, shape_view set, const carom_ray *ray, float *t) {
    kernel_call call;
    start_call(&call, set);
    add_probe(&call, ray, sizeof *ray);
    require(&call, t);
    call.batch.values[0] = t;
    return run_call(kernel, &call);
}

/* The normal where a ray enters a shape, whose floats take size bytes. time_kernel gives the ray's t. */
carom_vector carom_call_normal(single_function *kernel, single_function *time_kernel, const void *shape, size_t size,
                               const carom_ray *ray);

/* For carom_call_validate: why a box, a sphere or capsule, or an oriented box that holds no NaN is invalid. */
carom_flaw carom_explain_box(const float *box, uint32_t fields);
carom_flaw carom_explain_round(const float *round, uint32_t fields);
carom_flaw carom_explain_obb(const float *box, uint32_t fields);

/* Runs a call whose six values are a box. */
carom_status carom_call_into_boxes(kernel_function *kernel, kernel_call *call, const carom_aabb_arrays *out);

CAROM_INLINE carom_status call_bounds(kernel_function *kernel, shape_view set, const carom_aabb_arrays *out) {
    kernel_call call;
    start_call(&call, set);
    return carom_call_into_boxes(kernel, &call, out);
}

/* Where two lines or segments meet. point may be NULL. */
CAROM_INLINE carom_meet meet_single(single_function *relation_kernel, single_function *point_kernel, const void *a,
                                    const void *b, size_t size, float point[2]) {
    const kernel_result result = call_single(point ? point_kernel : relation_kernel, a, size, b, size);
    if (point) memcpy(point, result.values, 2 * sizeof(float));
    return (carom_meet)result.code;
}

#endif
