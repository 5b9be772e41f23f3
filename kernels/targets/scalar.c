/* The reference target: plain C, one element at a time. It also serves the functions that take a single pair. */
#include "../simd/scalar.h"

#define TARGET carom_target_scalar
#define TARGET_NAME "scalar"
#include "bodies.h"

#include "../scalar/single_rules.h"

CAROM_OUTLINE kernel_result settle_single(kernel_id kernel, rule_function *rule, const float *in) {
    const answer tracked = rule(in);
    return tracked.sure ? result_of(tracked) : carom_answer_exactly(kernel, in);
}

CAROM_INLINE kernel_result run_single(const kernel_stages *kernel, stage_function *guess, const float *in) {
    const answer guessed = guess(in, 3);
    return guessed.sure || !kernel->rule ? result_of(guessed) : settle_single(kernel->id, kernel->rule, in);
}

#define KERNEL(name, guess, ...)                                                                                       \
    static kernel_result single_##name(const float *in) { return run_single(&stages_##name, guess, in); }
#include "kernel_list.h"
#undef KERNEL

#define SINGLE(name, rule)                                                                                             \
    static kernel_result single_##name(const float *in) { return settle_single(KERNEL_##name, rule, in); }
#include "single_list.h"
#undef SINGLE

single_function *const carom_single_kernels[SINGLE_COUNT] = {
#define KERNEL(name, ...) single_##name,
#define SINGLE(name, rule) single_##name,
#include "kernel_list.h"
#include "single_list.h"
#undef KERNEL
#undef SINGLE
};
