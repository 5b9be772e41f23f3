/* Makes a loop of each row of kernel_list.h, for one target. */
#ifndef CAROM_SHAPES_FUNCTIONS_INL
#define CAROM_SHAPES_FUNCTIONS_INL

#include "../batch/scan.inl"
#include "aabb_all_pairs.inl"
#include "all_shapes.inl"
#include "kernels.h"

#define KERNEL(name, filter, predicate, ...)                                                                           \
    static answer first_stage_##name(const vfloat *in) { return filter(in, 3); }                                       \
    static const kernel_stages stages_##name = {{__VA_ARGS__}, first_stage_##name, predicate, carom_exact_##name};     \
    static void run_##name(const kernel_batch *batch) { run_stages(&stages_##name, filter, run_##name, batch); }
#define SINGLE_KERNEL(...)
#include "kernel_list.h"

static size_t spheres_all_pairs(const all_pairs_job *job) {
    const kernel_stages *const stages = &stages_spheres_overlap;
    if (job->a[Z] || job->b[Z])
        return pair_all((pair_test){SPHERE_FIELDS, 3, stages}, validate_sphere, filter_spheres, job);
    return pair_all((pair_test){SPHERE_FIELDS, 2, stages}, validate_sphere, filter_spheres, job);
}

const shapes_functions TARGET(carom_shapes) = {
    .kernels =
        {
#define KERNEL(name, ...) run_##name,
#define SINGLE_KERNEL(...)
#include "kernel_list.h"
        },
    .spheres_all_pairs = spheres_all_pairs,
    .aabbs_all_pairs = aabbs_all_pairs,
};

#endif
