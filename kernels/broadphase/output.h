/* Where a task writes its pairs, and what they must pass on the way. */
#ifndef CAROM_BROADPHASE_OUTPUT_H
#define CAROM_BROADPHASE_OUTPUT_H

#include "filter.h"
#include "narrow_phase.h"

typedef struct pair_output {
    carom_pair *pairs;
    size_t count, room;
    uint32_t second_id;         /* the first id of the second side, or 0 if there is none */
    const pair_filter *filter;  /* NULL if any two boxes may pair */
    const narrow_phase *narrow; /* NULL if overlapping bounds make a pair */
    void *narrow_scratch;
    uint64_t candidates;        /* whose bounds were compared */
    uint64_t allowed, rejected; /* by the filter, of those that came as far */
    bool full;                  /* a search stopped for lack of room */
} pair_output;

/* Whether count more pairs fit, with their padding. If not, the output is marked as full. */
CAROM_INLINE bool has_room(pair_output *out, uint32_t count) {
    CAROM_ASSERT(count + PADDING <= PAIR_SLACK);
    out->full = out->room - out->count < count + PADDING;
    return !out->full;
}

/* Adds the pairs that were written after the end of the output, and returns how many stay. If any is uncertain, all
 * go through the narrow phase. That keeps their order, which therefore does not depend on what a target's float test
 * is certain of. */
CAROM_INLINE uint32_t commit_pairs(pair_output *out, uint32_t written, bool uncertain) {
    CAROM_ASSERT(out->count + written + PADDING <= out->room);
    carom_pair *const pairs = out->pairs + out->count;
    uint32_t kept = out->filter ? carom_drop_filtered(out->filter, pairs, written) : written;
    out->allowed += kept;
    out->rejected += written - kept;
    if (uncertain && kept > 0) kept = carom_keep_touching(out->narrow, out->narrow_scratch, pairs, kept);
    out->count += kept;
    return kept;
}

#endif
