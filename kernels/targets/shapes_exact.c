/* The last stage of every kernel: its predicate over big floats. Few elements get here, so the code is kept small. */
#define CAROM_EXACT_STAGE
#include "../base/lazy_inline.h"

#include "../simd/scalar.h"

#include "../shapes/all_shapes.inl"
#include "../shapes/kernels.h"

CAROM_OUTLINE kernel_result answer_exactly(stage_function *predicate, const float *in) {
    CAROM_ASSERT(predicate);            /* a kernel that has none is never uncertain */
    const answer exact = predicate(in); /* NOLINT(clang-analyzer-core.CallAndMessage) */
    CAROM_ASSERT(exact.certain);
    return result_of(&exact, MAX_VALUES);
}

#define SINGLE_KERNEL(name, predicate, ...)                                                                            \
    kernel_result carom_exact_##name(const float *in) { return answer_exactly(predicate, in); }
#define KERNEL(name, filter, predicate, ...) SINGLE_KERNEL(name, predicate, )
#include "../shapes/kernel_list.h"

single_function *const carom_exact_kernels[KERNEL_COUNT] = {
#define KERNEL(name, ...) carom_exact_##name,
#define SINGLE_KERNEL(...)
#include "../shapes/kernel_list.h"
};
