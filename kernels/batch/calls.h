/* The ways to call a kernel. They check the arguments and set the floating-point mode, so that each public function is
 * a line or two. A probe, or a single shape, is a public struct of floats. */
#ifndef CAROM_BATCH_CALLS_H
#define CAROM_BATCH_CALLS_H

#include "../base/float_mode.h"
#include "../targets/target.h"
#include "shapes.h"

/* A batch under construction: start one, add its inputs in order, set its outputs, and run it. */
typedef struct kernel_call {
    kernel_batch batch;
    uint32_t inputs;
    bool usable;
} kernel_call;

CAROM_INLINE void add_arrays(kernel_call *call, shapes set) {
    CAROM_UNROLL
    for (uint32_t k = 0; k < MAX_SHAPE_FIELDS; k++)
        if (k < set.fields) call->batch.in[call->inputs++] = set.arrays[k];
    call->usable = call->usable && set.usable && set.count == call->batch.count;
}

CAROM_INLINE void start_call(kernel_call *call, shapes set) {
    memset(call->batch.values, 0, sizeof call->batch.values);
    call->batch.output = NULL;
    call->batch.count = set.count;
    call->inputs = 0;
    call->usable = true;
    add_arrays(call, set);
}

CAROM_INLINE void add_probe(kernel_call *call, const void *probe, size_t size) {
    for (size_t k = 0; k < size / sizeof(float); k++)
        call->batch.in[call->inputs++] = (const float *)probe + k;
}

/* An output that the caller must give, unless there is nothing to write. */
CAROM_INLINE void require(kernel_call *call, const void *output) {
    call->usable = call->usable && (output || call->batch.count == 0);
}

CAROM_INLINE carom_status run_call(kernel_id kernel, const kernel_call *call) {
    if (!call->usable) return CAROM_INVALID_ARGUMENT;
    const float_mode host = enter_float_mode();
    carom_current_target()->kernels[kernel](&call->batch);
    leave_float_mode(host);
    return CAROM_OK;
}

/* Element by element, into bits. */
CAROM_INLINE carom_status call_overlap(kernel_id kernel, shapes a, shapes b, uint8_t *hits) {
    kernel_call call;
    start_call(&call, a);
    add_arrays(&call, b);
    require(&call, hits);
    call.batch.output = hits;
    return run_call(kernel, &call);
}

/* Element by element, into relations, and into points if they are wanted. */
CAROM_INLINE carom_status call_intersect(kernel_id relation_kernel, kernel_id point_kernel, shapes a, shapes b,
                                         uint8_t *relation, float *x, float *y) {
    kernel_call call;
    start_call(&call, a);
    add_arrays(&call, b);
    require(&call, !x == !y ? relation : NULL);
    call.batch.output = relation;
    call.batch.values[X] = x;
    call.batch.values[Y] = y;
    return run_call(x ? point_kernel : relation_kernel, &call);
}

/* Two single shapes. */
CAROM_INLINE kernel_result call_single(kernel_id kernel, const void *a, size_t a_size, const void *b, size_t b_size) {
    float in[MAX_INPUTS];
    memcpy(in, a, a_size);
    memcpy(in + a_size / sizeof(float), b, b_size);
    const float_mode host = enter_float_mode();
    const kernel_result result = carom_single_kernels[kernel](in);
    leave_float_mode(host);
    return result;
}

carom_status carom_call_query(kernel_id kernel, shapes set, const void *probe, size_t probe_size, uint32_t *indices,
                              uint32_t *found);
carom_status carom_call_filter(kernel_id kernel, shapes a, shapes b, carom_pairs candidates, carom_pair *kept,
                               size_t *found);

/* b is NULL for the pairs within a. */
carom_status carom_call_all_pairs(size_t (*kernel)(const all_pairs_job *), shapes a, const shapes *b, carom_pair *pairs,
                                  size_t capacity, size_t *found);

/* The kernel hits the valid shapes. explain says what is wrong with one that it missed, and that holds no NaN. */
carom_status carom_call_validate(kernel_id kernel, shapes set,
                                 carom_flaw (*explain)(const float *shape, uint32_t fields), carom_invalid *first);

/* Runs a call whose six values are a box. */
carom_status carom_call_into_boxes(kernel_id kernel, kernel_call *call, const carom_aabb_arrays *out);

/* Whether a field is infinite. */
bool carom_has_infinity(const float *shape, uint32_t fields);

#endif
