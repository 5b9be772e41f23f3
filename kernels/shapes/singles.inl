/* Makes a function for one element of each row of kernel_list.h. Only the scalar target compiles this. */
#ifndef CAROM_SHAPES_SINGLES_INL
#define CAROM_SHAPES_SINGLES_INL

#include "functions.inl"

CAROM_INLINE kernel_result refine_single(stage_function *predicate, single_function *exact, uint32_t values,
                                         const float *in) {
    const answer bounded = predicate(in);
    return bounded.certain ? result_of(&bounded, values) : exact(in);
}

/* The stages after the filter, which one element seldom needs. */
CAROM_OUTLINE kernel_result refine_element(const kernel_stages *kernel, const float *in) {
    if (has_estimate(kernel)) {
        const answer estimated = kernel->estimate->element(in);
        if (estimated.certain) return result_of(&estimated, MAX_VALUES);
    }
    CAROM_ASSERT(kernel->has_predicate);
    return refine_single(own_predicate(kernel->id), carom_exact_kernels[kernel->id], MAX_VALUES, in);
}

CAROM_INLINE kernel_result run_single(const kernel_stages *kernel, filter_function *filter, const float *in) {
    const answer filtered = filter(in, 3);
    if (is_refined(kernel) && !filtered.certain) return refine_element(kernel, in);
    return result_of(&filtered, kernel->layout.values);
}

#define KERNEL(name, filter, predicate, ...)                                                                           \
    kernel_result carom_single_##name(const float *in) {                                                               \
        return run_single(&stages_##name, FILTER_OF(name, filter, __VA_ARGS__), in);                                   \
    }
#define SINGLE_KERNEL(name, predicate, values)                                                                         \
    kernel_result carom_single_##name(const float *in) {                                                               \
        return refine_single(predicate, carom_exact_##name, values, in);                                               \
    }
#include "kernel_list.h"

#endif
