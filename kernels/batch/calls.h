/* The ways to call a kernel. They check the arguments and set the floating-point mode, so that each public function is
 * a line or two. A probe, or a single shape, is a public struct of floats. */
#ifndef CAROM_BATCH_CALLS_H
#define CAROM_BATCH_CALLS_H

#include "../base/float_mode.h"
#include "all_pairs.h"
#include "functions.h"
#include "view.h"
#include <carom/convert.h>

/* A batch under construction: start one, add its inputs in order, set its outputs, and run it. */
typedef struct kernel_call {
    kernel_batch batch;
    uint32_t inputs;
    bool usable;
} kernel_call;

/* Appends a set's arrays to the inputs. The call is unusable unless the set has as many shapes as the first. */
CAROM_INLINE void add_arrays(kernel_call *call, shape_view set) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < MAX_SHAPE_FIELDS; k++)
        if (k < set.fields) call->batch.in[call->inputs++] = set.arrays[k];
    call->usable = call->usable && set.usable && set.count == call->batch.count;
}

CAROM_INLINE void start_call(kernel_call *call, shape_view set) {
    memset(call->batch.values, 0, sizeof call->batch.values);
    call->batch.output = NULL;
    call->batch.count = set.count;
    call->inputs = 0;
    call->usable = true;
    add_arrays(call, set);
}

/* Appends the fields of one shape, which must outlive the call, as constants. */
CAROM_INLINE void add_probe(kernel_call *call, const void *probe, size_t size) {
    CAROM_ASSERT(call->inputs + size / sizeof(float) <= MAX_INPUTS);
    for (size_t k = 0; k < size / sizeof(float); k++)
        call->batch.in[call->inputs++] = (const float *)probe + k;
}

/* An output that the caller must give, unless there is nothing to write. */
CAROM_INLINE void require(kernel_call *call, const void *output) {
    call->usable = call->usable && (output || call->batch.count == 0);
}

CAROM_INLINE carom_status run_call(kernel_function *kernel, const kernel_call *call) {
    if (!call->usable) return CAROM_INVALID_ARGUMENT;
    const float_mode host = enter_float_mode();
    kernel(&call->batch);
    leave_float_mode(host);
    return CAROM_OK;
}

/* Tests a[i] against b[i], and writes a bit for each. */
CAROM_INLINE carom_status call_overlap(kernel_function *kernel, shape_view a, shape_view b, uint8_t *hits) {
    kernel_call call;
    start_call(&call, a);
    add_arrays(&call, b);
    require(&call, hits);
    call.batch.output = hits;
    return run_call(kernel, &call);
}

/* Writes how a[i] meets b[i], and also where if x and y are given. */
CAROM_INLINE carom_status call_intersect(kernel_function *relation_kernel, kernel_function *point_kernel, shape_view a,
                                         shape_view b, uint8_t *relation, float *x, float *y) {
    kernel_call call;
    start_call(&call, a);
    add_arrays(&call, b);
    require(&call, !x == !y ? relation : NULL);
    call.batch.output = relation;
    call.batch.values[X] = x;
    call.batch.values[Y] = y;
    return run_call(x ? point_kernel : relation_kernel, &call);
}

/* Calls the kernel through a pointer that the compiler cannot see through. In the drop-in, the compiler could
 * otherwise inline the kernel, and move its arithmetic past a change of the floating-point mode. */
CAROM_INLINE kernel_result call_opaque(single_function *kernel, const float *in) {
    single_function *const volatile opaque = kernel;
    return opaque(in);
}

/* Runs a kernel on one element, whose inputs are the floats of a and then those of b. */
CAROM_INLINE kernel_result call_single(single_function *kernel, const void *a, size_t a_size, const void *b,
                                       size_t b_size) {
    float in[MAX_INPUTS];
    CAROM_ASSERT(a_size + b_size <= sizeof in);
    memcpy(in, a, a_size);
    memcpy(in + a_size / sizeof(float), b, b_size);
    const float_mode host = enter_float_mode();
    const kernel_result result = call_opaque(kernel, in);
    leave_float_mode(host);
    return result;
}

/* The bodies of the functions that take two shapes by value. */
#define SINGLE_CODE(kernel, a, b) call_single(kernel, &(a), sizeof(a), &(b), sizeof(b)).code
#define SINGLE_TIME(kernel, a, b) call_single(kernel, &(a), sizeof(a), &(b), sizeof(b)).values[0]

/* Runs a kernel whose values are a shape or a point, and which misses if its input is invalid. */
carom_status carom_call_constructor(single_function *kernel, const void *a, size_t a_size, const void *b, size_t b_size,
                                    void *out, size_t out_size);

/* The same for a closest point, which is quick enough to gain from copies of a fixed size. */
CAROM_INLINE carom_status call_closest(single_function *kernel, const void *shape, size_t size, carom_point point,
                                       carom_point *out) {
    if (!out) return CAROM_INVALID_ARGUMENT;
    const kernel_result result = call_single(kernel, shape, size, &point, sizeof point);
    if (!result.code) return CAROM_INVALID_SHAPE;
    *out = (carom_point){result.values[X], result.values[Y], result.values[Z]};
    return CAROM_OK;
}

/* Returns the bounds of one shape. */
carom_aabb carom_call_bounds(single_function *kernel, const void *shape, size_t size);

/* A formula that needs no exact arithmetic. It returns false if its input is invalid, and carom_call_formula then
 * leaves out as it was. in and out hold up to MAX_SHAPE_FIELDS floats. */
typedef bool formula(const float *in, float *out);
carom_status carom_call_formula(formula *compute, const void *in, size_t in_size, void *out, size_t out_size);

CAROM_INLINE bool is_finite_float(float value) { return (float_bits(value) & 0x7FFFFFFF) < float_bits(INFINITY); }

CAROM_INLINE bool are_finite_floats(const float *values, uint32_t count) {
    bool finite = true;
    for (uint32_t k = 0; k < count; k++)
        finite = finite && is_finite_float(values[k]);
    return finite;
}

/* To the nearest float, and never -0. */
CAROM_INLINE float round_to_float(double value) { return (float)value + 0.0f; }

/* Elements whose bits are kept on the stack at once. */
enum { BIT_BLOCK = 8192 };

/* Runs a kernel that writes bits on up to BIT_BLOCK shapes from first on, and returns how many that was. */
uint32_t carom_run_block(kernel_function *kernel, const shape_view *set, uint32_t first, kernel_batch *batch);

/* Lists the shapes that a probe hits. The caller has put the probe in the batch, after room for the set's arrays. */
carom_status carom_run_query(kernel_function *kernel, const shape_view *set, kernel_batch *batch, uint32_t *indices,
                             uint32_t *found);

CAROM_INLINE carom_status call_query(kernel_function *kernel, shape_view set, const void *probe, size_t probe_size,
                                     uint32_t *indices, uint32_t *found) {
    kernel_call call;
    call.inputs = set.fields;
    add_probe(&call, probe, probe_size);
    return carom_run_query(kernel, &set, &call.batch, indices, found);
}

/* Keeps the candidate pairs that an element-by-element kernel hits. values is NULL for a kernel that writes bits.
 * Otherwise a hit is an element whose first value is finite. values then has MAX_VALUES arrays, each NULL or with room
 * for all the candidates, and values[k][i] belongs to kept[i]. */
carom_status carom_call_candidates(kernel_function *kernel, const shape_view *a, const shape_view *b,
                                   carom_pairs candidates, carom_pair *kept, float *const *values, size_t *found);

CAROM_INLINE carom_status call_candidates(kernel_function *kernel, shape_view a, shape_view b, carom_pairs candidates,
                                          carom_pair *kept, size_t *found) {
    return carom_call_candidates(kernel, &a, &b, candidates, kept, NULL, found);
}

CAROM_INLINE carom_status call_candidates_with_values(kernel_function *kernel, shape_view a, shape_view b,
                                                      carom_pairs candidates, carom_pair *kept, float *const *values,
                                                      size_t *found) {
    return carom_call_candidates(kernel, &a, &b, candidates, kept, values, found);
}

/* b is NULL for the pairs within a. */
carom_status carom_call_all_pairs(all_pairs_function *kernel, shape_view a, const shape_view *b, carom_pair *pairs,
                                  size_t capacity, size_t *found);

/* Finds the first invalid shape, with a kernel that hits the valid ones. explain names its flaw, unless that is a
 * NaN. */
carom_status carom_call_validate(kernel_function *kernel, shape_view set,
                                 carom_flaw (*explain)(const float *shape, uint32_t fields), carom_invalid *first);

/* Explains a shape that is invalid only if it is infinite or has no direction. */
carom_flaw carom_explain_shape(const float *shape, uint32_t fields);

#endif
