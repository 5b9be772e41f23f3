/* The public functions of moving spheres and boxes. */
#include "../kernels.h"
#include <carom/sweeps.h>

CAROM_OUTLINE shape_view moving_spheres(const carom_spheres *set, const carom_vectors *moves) {
    return with_moves(view_of_spheres(set), moves);
}

CAROM_OUTLINE shape_view moving_boxes(const carom_aabbs *set, const carom_vectors *moves) {
    return with_moves(view_of_aabbs(set), moves);
}

CAROM_OUTLINE carom_status call_sweep(kernel_function *kernel, shape_view a, shape_view b, float *t) {
    kernel_call call;
    start_call(&call, a);
    add_arrays(&call, b);
    require(&call, t);
    call.batch.values[0] = t;
    return run_call(kernel, &call);
}

carom_status carom_spheres_sweep(const carom_spheres *a, const carom_vectors *a_moves, const carom_spheres *b,
                                 const carom_vectors *b_moves, float *t) {
    return call_sweep(BATCH(spheres_sweep), moving_spheres(a, a_moves), moving_spheres(b, b_moves), t);
}

carom_status carom_spheres_sweep_filter(const carom_spheres *a, const carom_vectors *a_moves, const carom_spheres *b,
                                        const carom_vectors *b_moves, carom_pairs candidates, carom_pair *kept,
                                        float *t, size_t *found) {
    float *const values[MAX_VALUES] = {t};
    return call_candidates_with_values(BATCH(spheres_sweep), moving_spheres(a, a_moves), moving_spheres(b, b_moves),
                                       candidates, kept, values, found);
}

carom_status carom_spheres_sweep_bounds(const carom_spheres *set, const carom_vectors *moves,
                                        const carom_aabb_arrays *out) {
    return call_bounds(BATCH(spheres_sweep_bounds), moving_spheres(set, moves), out);
}

float carom_sphere_sweep(carom_sphere a, carom_vector a_move, carom_sphere b, carom_vector b_move) {
    const struct {
        carom_sphere shape;
        carom_vector move;
    } first = {a, a_move}, second = {b, b_move};
    return SINGLE_TIME(SINGLE(spheres_sweep), first, second);
}

carom_status carom_aabbs_sweep(const carom_aabbs *a, const carom_vectors *a_moves, const carom_aabbs *b,
                               const carom_vectors *b_moves, float *t) {
    return call_sweep(BATCH(aabbs_sweep), moving_boxes(a, a_moves), moving_boxes(b, b_moves), t);
}

carom_status carom_aabbs_sweep_filter(const carom_aabbs *a, const carom_vectors *a_moves, const carom_aabbs *b,
                                      const carom_vectors *b_moves, carom_pairs candidates, carom_pair *kept, float *t,
                                      size_t *found) {
    float *const values[MAX_VALUES] = {t};
    return call_candidates_with_values(BATCH(aabbs_sweep), moving_boxes(a, a_moves), moving_boxes(b, b_moves),
                                       candidates, kept, values, found);
}

carom_status carom_aabbs_sweep_bounds(const carom_aabbs *set, const carom_vectors *moves,
                                      const carom_aabb_arrays *out) {
    return call_bounds(BATCH(aabbs_sweep_bounds), moving_boxes(set, moves), out);
}

float carom_aabb_sweep(carom_aabb a, carom_vector a_move, carom_aabb b, carom_vector b_move) {
    const struct {
        carom_aabb shape;
        carom_vector move;
    } first = {a, a_move}, second = {b, b_move};
    return SINGLE_TIME(SINGLE(aabbs_sweep), first, second);
}
