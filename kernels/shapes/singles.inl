/* Makes a function for one element of each row of kernel_list.h. Only the scalar target compiles this. */
#ifndef CAROM_SHAPES_SINGLES_INL
#define CAROM_SHAPES_SINGLES_INL

#include "functions.inl"

CAROM_INLINE kernel_result refine_single(stage_function *predicate, single_function *exact, uint32_t values,
                                         const float *in) {
    const answer bounded = predicate(in);
    return bounded.certain ? result_of(&bounded, values) : exact(in);
}

CAROM_INLINE kernel_result run_single(const kernel_stages *kernel, filter_function *filter, const float *in) {
    const answer filtered = filter(in, 3);
    if (kernel->predicate && !filtered.certain)
        return refine_single(kernel->predicate, kernel->exact, kernel->layout.values, in);
    return result_of(&filtered, kernel->layout.values);
}

#define KERNEL(name, filter, ...)                                                                                      \
    kernel_result carom_single_##name(const float *in) { return run_single(&stages_##name, filter, in); }
#define SINGLE_KERNEL(name, predicate, values)                                                                         \
    kernel_result carom_single_##name(const float *in) {                                                               \
        return refine_single(predicate, carom_exact_##name, values, in);                                               \
    }
#include "kernel_list.h"

#endif
