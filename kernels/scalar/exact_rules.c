/* The last stage: every rule, in exact arithmetic. Few elements get here, so the code is kept small. */
#include "../base/lazy_inline.h"

#include "exact_number.h"

#include "rules.h"

#define KERNEL(name, guess, rule, ...)                                                                                 \
    static kernel_result exact_##name(const float *in) { return result_of(rule(in, 3)); }
#include "../targets/kernel_list.h"
#undef KERNEL

single_function *const carom_exact_kernels[KERNEL_COUNT] = {
#define KERNEL(name, ...) exact_##name,
#include "../targets/kernel_list.h"
#undef KERNEL
};
