/* The reference target: plain C, one element at a time. It also serves the functions that take a single pair. */
#include "../simd/scalar.h"

#define TARGET carom_target_scalar
#define TARGET_NAME "scalar"
#include "bodies.h"

CAROM_INLINE kernel_result run_single(const kernel_stages *kernel, stage_function *guess, const float *in) {
    const answer guessed = guess(in, 3);
    if (guessed.sure) return result_of(guessed);
    answer tracked;
    kernel->rule(in, &tracked);
    return tracked.sure ? result_of(tracked) : carom_exact_kernels[kernel->id](in);
}

#define KERNEL(name, guess, ...)                                                                                       \
    static kernel_result single_##name(const float *in) { return run_single(&stages_##name, guess, in); }
#include "kernel_list.h"
#undef KERNEL

single_function *const carom_single_kernels[KERNEL_COUNT] = {
#define KERNEL(name, ...) single_##name,
#include "kernel_list.h"
#undef KERNEL
};
