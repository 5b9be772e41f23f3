/* The loops of separations and sweeps that are compiled once per target. They expect the default floating-point mode.
 */
#ifndef CAROM_SHAPES_DISTANCE_FUNCTIONS_H
#define CAROM_SHAPES_DISTANCE_FUNCTIONS_H

#include "../sweeps/advance.h"

/* Each has a bit for each pair. A pair with neither bit misses. */
typedef struct sweep_fates {
    uint32_t stop, go_on;
} sweep_fates;

typedef struct separation_functions {
    /* out has room for whole vectors. */
    estimate_doubts (*estimate_separations)(const pair_block *block, measurement *out);
    estimate_doubts (*estimate_one_pair)(shape_pair *pair, separation_options options);

    /* Field k of shapes[i] goes to rows[k * PAIR_ROW + i]. A shape has at least four fields. shapes is padded to whole
     * vectors. */
    void (*fill_rows)(const float *const *shapes, uint32_t count, uint32_t fields, float *rows);

    /* Gives each pair, whose target is a triangle, a time before which it is outside the skin. That may be over 1. */
    void (*start_at_planes)(shape_pair *const *pairs, uint32_t count, const mover *movers);

    /* Judges up to PAIR_ROW pairs by their measurements, and gives each that goes on its next time. */
    sweep_fates (*take_steps)(shape_pair *const *pairs, uint32_t count, const mover *movers, sweep_rule rule,
                              uint32_t round);
} separation_functions;

extern const separation_functions carom_separation_scalar, carom_separation_vec128, carom_separation_avx2,
    carom_separation_avx512;

/* AVX-512 is slower than AVX2 on a row of pairs whose last vector is at most half full. An empty row wraps around, and
 * counts as full. */
CAROM_INLINE target_id target_for_row(size_t pairs) { return target_for((pairs - 1) % MAX_LANES + 1, MAX_LANES / 2); }

CAROM_INLINE const separation_functions *separation_functions_for(size_t pairs) {
    static const separation_functions *const tables[] = {TABLES_OF_ALL_TARGETS(carom_separation)};
    return tables[target_for_row(pairs)];
}

#endif
