/* All the touching pairs of a frame. */
#ifndef BENCH_FINDER_H
#define BENCH_FINDER_H

#include "common/failure.h"
#include "scenes/frame.h"

typedef struct finder {
    carom_broadphase *broadphase;
    carom_pair *kept; /* the pairs of a mixed frame */
    size_t kept_capacity;
} finder;

/* options may be NULL. Call finder_release whether it succeeds or not. */
bool finder_start(finder *search, const carom_options *options, failure *why);
void finder_release(finder *search);

/* Pairs of indices whose shapes touch, in a frame of anything but lines. They live until the next call. */
bool finder_pairs(finder *search, const frame *shapes, carom_pairs *out, failure *why);

#endif
