/* The reference target: plain C, one element at a time. It also serves the functions that take a single pair. */
#include "../simd/scalar.h"

#define TARGET carom_target_scalar
#define TARGET_NAME "scalar"
#include "bodies.h"

#include "../scalar/single_rules.h"

CAROM_INLINE kernel_result settle_single(kernel_id kernel, rule_function *rule, uint32_t values, const float *in) {
    const answer tracked = rule(in);
    if (!tracked.sure) return carom_answer_exactly(kernel, in);
    return result_of(&tracked, values);
}

CAROM_INLINE kernel_result run_single(const kernel_stages *kernel, stage_function *guess, const float *in) {
    const answer guessed = guess(in, 3);
    if (kernel->rule && !guessed.sure) return settle_single(kernel->id, kernel->rule, kernel->layout.values, in);
    return result_of(&guessed, kernel->layout.values);
}

#define KERNEL(name, guess, ...)                                                                                       \
    static kernel_result single_##name(const float *in) { return run_single(&stages_##name, guess, in); }
#include "kernel_list.h"
#undef KERNEL

#define SINGLE(name, rule, values)                                                                                     \
    static kernel_result single_##name(const float *in) { return settle_single(KERNEL_##name, rule, values, in); }
#include "single_list.h"
#undef SINGLE

single_function *const carom_single_kernels[SINGLE_COUNT] = {
#define KERNEL(name, ...) single_##name,
#define SINGLE(name, ...) single_##name,
#include "kernel_list.h"
#include "single_list.h"
#undef KERNEL
#undef SINGLE
};
