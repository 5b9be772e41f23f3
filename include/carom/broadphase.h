/* Boxes in, every overlapping pair out. For other shapes, see carom_broadphase_find_touching in geometry.h. */
#ifndef CAROM_BROADPHASE_H
#define CAROM_BROADPHASE_H

#include "aabbs.h"
#include "options.h"

CAROM_BEGIN

/* The most boxes in one call, both sets together. */
#define CAROM_MAX_BOXES (1U << 27)

/* Holds scratch memory only: no call depends on an earlier one, so teleports and spawns cost nothing extra. */
typedef struct carom_broadphase carom_broadphase;

CAROM_API carom_status carom_broadphase_create(const carom_options *options, carom_broadphase **out);
CAROM_API void carom_broadphase_destroy(carom_broadphase *broadphase); /* NULL is allowed */

/* Each overlapping pair once, as indices with a < b, in an order that depends on the boxes alone. The view lives until
 * the next find. Invalid boxes hit nothing, so an empty box (min = +inf, max = -inf) parks an object.
 * CAROM_LIMIT_EXCEEDED past max_pairs or CAROM_MAX_BOXES. After any failure the object still works. */
CAROM_API carom_status carom_broadphase_find(carom_broadphase *broadphase, const carom_aabbs *boxes, carom_pairs *out);

/* Likewise each overlapping (index in a, index in b). */
CAROM_API carom_status carom_broadphase_find_between(carom_broadphase *broadphase, const carom_aabbs *a,
                                                     const carom_aabbs *b, carom_pairs *out);

/* What the last successful find did. */
typedef struct carom_broadphase_statistics {
    size_t size;         /* set by the caller to sizeof(carom_broadphase_statistics), so that the struct can grow */
    uint64_t boxes;      /* given */
    uint64_t invalid;    /* of those, the ones that hit nothing because they are invalid; 0 if the other set is empty */
    uint64_t columns;    /* swept */
    uint64_t copies;     /* of boxes into columns; far above boxes means that many are large */
    uint64_t candidates; /* given the exact test; far above pairs means many near misses, or dense spheres */
    uint64_t pairs;
    uint64_t depth;      /* levels of partition; above 1 means that the scene is uneven */
    uint64_t bytes;      /* held now, in all */
    uint64_t pair_bytes; /* of those, the ones that hold pairs; the rest is scratch */
} carom_broadphase_statistics;

CAROM_API carom_status carom_broadphase_get_statistics(const carom_broadphase *broadphase,
                                                       carom_broadphase_statistics *out);

CAROM_END

#endif
