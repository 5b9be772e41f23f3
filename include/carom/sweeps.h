/* Time of impact, so that nothing tunnels. Each shape moves by its vector as t goes from 0 to 1.
 * NULL for the moves means that those shapes rest. A move that is not finite makes its shape invalid. */
#ifndef CAROM_SWEEPS_H
#define CAROM_SWEEPS_H

#include "convert.h"

CAROM_BEGIN

/* a[i] against b[i]. t has count floats. t[i] is the first t at which they touch, or +infinity if they never do. Hit or
 * miss is exact. t is within 1 ulp, at most 1, and 0 only if they touch at the start. */
CAROM_API carom_status carom_spheres_sweep(const carom_spheres *a, const carom_vectors *a_moves, const carom_spheres *b,
                                           const carom_vectors *b_moves, float *t);
CAROM_API carom_status carom_aabbs_sweep(const carom_aabbs *a, const carom_vectors *a_moves, const carom_aabbs *b,
                                         const carom_vectors *b_moves, float *t);

/* Keeps the candidates (a[pair.a], b[pair.b]) that hit, in order; t[k] is the time of kept[k]. Both have room for all
 * candidates, and kept may be candidates.items. */
CAROM_API carom_status carom_spheres_sweep_filter(const carom_spheres *a, const carom_vectors *a_moves,
                                                  const carom_spheres *b, const carom_vectors *b_moves,
                                                  carom_pairs candidates, carom_pair *kept, float *t, size_t *found);
CAROM_API carom_status carom_aabbs_sweep_filter(const carom_aabbs *a, const carom_vectors *a_moves,
                                                const carom_aabbs *b, const carom_vectors *b_moves,
                                                carom_pairs candidates, carom_pair *kept, float *t, size_t *found);

/* A box around each shape's whole path, from which a broadphase finds the candidates. An invalid shape gets NaN.
 * It is the smallest float box around the path of the box, or of the sphere's box from carom_spheres_bounds. */
CAROM_API carom_status carom_spheres_sweep_bounds(const carom_spheres *set, const carom_vectors *moves,
                                                  const carom_aabb_arrays *out);
CAROM_API carom_status carom_aabbs_sweep_bounds(const carom_aabbs *set, const carom_vectors *moves,
                                                const carom_aabb_arrays *out);

/* One pair, for code that has no batch: returns t. */
CAROM_API float carom_sphere_sweep(carom_sphere a, carom_vector a_move, carom_sphere b, carom_vector b_move);
CAROM_API float carom_aabb_sweep(carom_aabb a, carom_vector a_move, carom_aabb b, carom_vector b_move);

CAROM_END

#endif
