/* All the touching pairs of a frame. */
#ifndef BENCH_FINDER_H
#define BENCH_FINDER_H

#include "common/failure.h"
#include "scenes/frame.h"

typedef struct finder {
    carom_broadphase *broadphase;
    carom_aabb_arrays bounds;
    uint32_t bounds_capacity;
    carom_pair *kept;
    size_t kept_capacity;
} finder;

/* options may be NULL. Call finder_release whether it succeeds or not. */
bool finder_start(finder *search, const carom_options *options, failure *why);
void finder_release(finder *search);

/* Each result lives until the next call. Lines have no bounds, and are refused. */

/* Pairs of indices whose bounds overlap, in a frame that is not mixed. */
bool finder_candidates(finder *search, const frame *shapes, carom_pairs *out, failure *why);

/* Pairs of indices whose shapes touch. */
bool finder_pairs(finder *search, const frame *shapes, carom_pairs *out, failure *why);

#endif
