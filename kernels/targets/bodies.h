/* Compiles every body for one target. Its .c file includes a vocabulary, and defines TARGET and TARGET_NAME, first. */
#include "../batch/all_pairs.h"
#include "../batch/guesses.h"
#include "../batch/lists.h"
#include "../batch/scan.h"
#include "../broadphase/partition_body.h"
#include "../broadphase/sort_body.h"
#include "../broadphase/sweep_body.h"
#include "../pairs/bodies.h"
#include "../world/bodies.h"
#include "target.h"

#define KERNEL(name, guess, rule, ...)                                                                                 \
    static answer first_stage_##name(const vfloat *in) { return guess(in, 3); }                                        \
    static const kernel_stages stages_##name = {KERNEL_##name, {__VA_ARGS__}, first_stage_##name, rule};               \
    static void run_##name(const kernel_batch *batch) { run_stages(&stages_##name, guess, run_##name, batch); }
#include "kernel_list.h"
#undef KERNEL

static size_t spheres_all_pairs(const all_pairs_job *job) {
    if (job->a[Z] || job->b[Z])
        return pair_all((pair_test){SPHERE_FIELDS, 3, &stages_spheres_overlap}, rule_valid_sphere, guess_spheres, job);
    return pair_all((pair_test){SPHERE_FIELDS, 2, &stages_spheres_overlap}, rule_valid_sphere, guess_spheres, job);
}

static size_t aabbs_all_pairs(const all_pairs_job *job) {
    if (job->a[Z] || job->b[Z])
        return pair_all((pair_test){BOX_FIELDS, 3, &stages_aabbs_overlap}, rule_valid_box, guess_valid_boxes, job);
    return pair_all((pair_test){BOX_FIELDS, 2, &stages_aabbs_overlap}, rule_valid_box, guess_valid_boxes, job);
}

const target TARGET = {
    .name = TARGET_NAME,
    .kernels =
        {
#define KERNEL(name, ...) run_##name,
#include "kernel_list.h"
#undef KERNEL
        },
    .spheres_all_pairs = spheres_all_pairs,
    .aabbs_all_pairs = aabbs_all_pairs,
    .list_bits = list_bits,
    .find_largest = find_largest,
    .gather_pairs = gather_pairs,
    .unpack_structs = unpack_structs,
    .count_boxes = count_boxes,
    .copy_boxes = copy_boxes,
    .sort_column = sort_column,
    .sweep_column = sweep_column,
    .pairs = &pair_bodies,
    .world = &world_bodies,
};
