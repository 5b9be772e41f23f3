/* Makes a loop of each row of kernel_list.h, for one target. */
#ifndef CAROM_SHAPES_FUNCTIONS_INL
#define CAROM_SHAPES_FUNCTIONS_INL

#include "../batch/scan.inl"
#include "all_shapes.inl"
#include "kernels.h"
#include "pairs/aabb_all_pairs.inl"
#include "pairs/ties/scaled.inl"

/* Runs a kernel with an upward loop. Where the mode has no effect, the scalar target's loop needs none. */
CAROM_OUTLINE void run_upward(const kernel_stages *kernel, kernel_function *self, kernel_id id,
                              const kernel_batch *batch) {
    if (axes_present(&kernel->layout, batch) == 0) {
        carom_run_filled_in(self, &kernel->layout, batch);
        return;
    }
    const bool rounds_upward = start_rounding_upward();
    if (rounds_upward) run_stages(kernel, self, batch, true);
    stop_rounding_upward();
    if (!rounds_upward) carom_shapes_scalar.kernels[id](batch);
}

/* Only an unrolled filter is quick enough to gain from having its own check for missing arrays. */
CAROM_INLINE void run_kernel(const kernel_stages *kernel, kernel_function *self, kernel_id id,
                             const kernel_batch *batch) {
    const kernel_layout *const layout = &kernel->layout;
#if LANES == 16
    if (batch->count <= SHORT_BATCH) {
        carom_shapes_avx2.kernels[id](batch);
        return;
    }
#endif
    if (ROUNDS_UPWARD && layout->loops == UPWARD_LOOP)
        run_upward(kernel, self, id, batch);
    else
        run_stages(kernel, self, batch, layout->size == UNROLLED_FILTER && are_present(batch->in, layout->arrays, 0));
}

#define ESTIMATE(name, function) static estimate_loop estimate_loop_##name;
#define KERNEL(...)
#define SINGLE_KERNEL(...)
#include "kernel_list.h"

#if LANES == 1
#define FOR_ONE_LANE(function) function
#define TIE_ESTIMATE(name, a, b)                                                                                       \
    static answer estimate_##name(const vfloat *in) {                                                                  \
        const tie_bits found = carom_estimate_one_tie(CAROM_SHAPE_##a, CAROM_SHAPE_##b, in);                           \
        return answer_of(found.hit, found.certain);                                                                    \
    }
#define KERNEL(...)
#define SINGLE_KERNEL(...)
#include "kernel_list.h"
#else
#define FOR_ONE_LANE(function) NULL
#endif

static const estimate_stage estimates[KERNEL_COUNT] = {
#define ESTIMATE(name, function) [KERNEL_##name] = {estimate_loop_##name, FOR_ONE_LANE(function)},
#define TIE_ESTIMATE(name, a, b) ESTIMATE(name, estimate_##name)
#define KERNEL(...)
#define SINGLE_KERNEL(...)
#include "kernel_list.h"
};

/* MSVC's older preprocessor passes __VA_ARGS__ on as one argument, unless it reads the call a second time. */
#define EXPANDED(call) call

/* With one lane, a long filter of two large shapes has one copy, for its loop and for single elements. A filter with a
 * probe stays in its loop, where the work on the probe is done once. */
#if LANES == 1
#define IS_SHARED(arrays, constants, z_fields, ones, loops, output, values, size)                                      \
    ((size) == LONG_FILTER && (constants) == 0 && (arrays) >= 10)
#define FILTER_OF(name, filter, ...) (EXPANDED(IS_SHARED(__VA_ARGS__)) ? shared_filter_##name : (filter))
#define KERNEL(name, filter, ...)                                                                                      \
    CAROM_OUTLINE answer shared_filter_##name(const vfloat *in, uint32_t axes) { return (void)axes, filter(in, 3); }
#define SINGLE_KERNEL(...)
#include "kernel_list.h"
#else
#define FILTER_OF(name, filter, ...) filter
#endif

/* A kernel whose filter is always certain names NULL as its predicate. */
#define HAS_PREDICATE(predicate) _Generic((predicate), void * : false, default : true)

#define KERNEL(name, filter, predicate, ...)                                                                           \
    static filter_loop filter_loop_##name;                                                                             \
    static const kernel_stages stages_##name = {                                                                       \
        {__VA_ARGS__}, KERNEL_##name, HAS_PREDICATE(predicate), filter_loop_##name, &estimates[KERNEL_##name]};        \
    static filter_outcome filter_loop_##name(const kernel_batch *batch, uint32_t count, loop_variant variant,          \
                                             uint8_t *certain_bits) {                                                  \
        EXPANDED(RUN_FILTER(stages_##name, FILTER_OF(name, filter, __VA_ARGS__), __VA_ARGS__));                        \
    }                                                                                                                  \
    static void run_##name(const kernel_batch *batch) { run_kernel(&stages_##name, run_##name, KERNEL_##name, batch); }
#define ESTIMATE(name, function)                                                                                       \
    static void estimate_loop_##name(const kernel_batch *batch, uint32_t count, uint8_t *bits) {                       \
        run_estimate(&stages_##name.layout, function, batch, count, bits);                                             \
    }
#define TIE_ESTIMATE(name, a, b)                                                                                       \
    static void estimate_loop_##name(const kernel_batch *batch, uint32_t count, uint8_t *bits) {                       \
        estimate_pair_ties(&stages_##name, CAROM_SHAPE_##a, CAROM_SHAPE_##b, batch, count, bits);                      \
    }
#define SINGLE_KERNEL(...)
#include "kernel_list.h"

/* The predicates are a third of a target's code, and after an estimate they seldom run. So two of the targets borrow
 * those from a narrower one. */
#if LANES == 16
#define LENDER carom_shapes_avx2
#else
#define LENDER carom_shapes_scalar
#endif
#define BORROWS_PREDICATES (LANES == 16 || LANES == 4)

CAROM_OUTLINE stage_function *own_predicate(uint32_t id) {
    switch (id) {
#define KERNEL(name, filter, predicate, ...)                                                                           \
    case KERNEL_##name:                                                                                                \
        return BORROWS_PREDICATES && has_estimate(&stages_##name) ? (stage_function *)NULL : (predicate);
#define SINGLE_KERNEL(...)
#include "kernel_list.h"
    default:
        return NULL;
    }
}

static void run_predicate(uint32_t id, const kernel_layout *layout, const kernel_batch *batch, uint32_t *indices,
                          uint32_t count) {
    stage_function *const predicate = own_predicate(id);
    if (BORROWS_PREDICATES && !predicate) {
        LENDER.run_predicate(id, layout, batch, indices, count);
        return;
    }
    CAROM_ASSERT(predicate);
    count = run_predicate_on_listed(layout, predicate, batch, indices, count);
    for (uint32_t i = 0; i < count; i++)
        run_exactly(layout, carom_exact_kernels[id], batch, indices[i]);
}

CAROM_OUTLINE void fill_sphere_tile(const float *const *arrays, tile *out) {
    fill_tile(SPHERE_FIELDS, validate_sphere, arrays, out);
}

static size_t spheres_all_pairs(const all_pairs_job *job) {
    return pair_all((pair_test){SPHERE_FIELDS, predicate_spheres, carom_exact_spheres_overlap, fill_sphere_tile},
                    filter_spheres, job);
}

const shapes_functions TARGET(carom_shapes) = {
    .kernels =
        {
#define KERNEL(name, ...) run_##name,
#define SINGLE_KERNEL(...)
#include "kernel_list.h"
        },
    .run_predicate = run_predicate,
    .spheres_all_pairs = spheres_all_pairs,
    .aabbs_all_pairs = aabbs_all_pairs,
};

#endif
