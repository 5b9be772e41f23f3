/* The world's loops that are compiled once per target. All expect the default floating-point mode, but the puts. */
#ifndef CAROM_WORLD_FUNCTIONS_H
#define CAROM_WORLD_FUNCTIONS_H

#include "../bvh/functions.h"
#include "record.h"

typedef struct given_shapes {
    const float *fields[BOX_FIELDS]; /* a NULL one is all zeros */
    uint32_t kind;                   /* 0 or IS_SPHERE */
    bool is_large;                   /* too many for the cache */
} given_shapes;

/* Pairs of handles. */
typedef struct candidates {
    uint32_t a[HIT_BLOCK], b[HIT_BLOCK];
    uint32_t count;
} candidates;

/* The bits that some handle has, that both of some pair have, and that all have. */
typedef struct handle_bits {
    uint32_t in_any, in_both, in_all;
} handle_bits;

typedef struct world_functions {
    /* These two give records the shapes from index first on, and return a bit for each that changed. The first writes a
     * whole page, whose groups and layers come from old, which may be the same page. The second takes up to a page's
     * number of indices, and may read on to a multiple of GATHER_WIDTH. */
    uint64_t (*put_page)(const object_record *old, object_record *records, const given_shapes *shapes, size_t first);
    uint64_t (*put_scattered)(object_record *records, const uint32_t *indices, uint32_t count,
                              const given_shapes *shapes, size_t first);

    /* Turns indices into handles, and writes the objects' bounds; min x is NaN for an invalid one. All arrays have room
     * for a multiple of GATHER_WIDTH. Returns whether all objects are 2D. */
    bool (*gather_bounds)(const void *records, uint32_t *indices, uint32_t count, box_columns out);

    /* out[k][i] is field k of the shape of handles[i]. */
    void (*gather_shapes)(const object_record *records, const uint32_t *handles, uint32_t count, uint32_t fields,
                          float (*out)[HIT_BLOCK]);

    /* A pair's key in the pair set names both objects, whichever way round, for as long as they live. */
    handle_bits (*make_keys)(const candidates *list, carom_pair *keys);
} world_functions;

extern const world_functions carom_world_scalar, carom_world_vec128, carom_world_avx2, carom_world_avx512;

CAROM_INLINE const world_functions *current_world_functions(void) {
    static const world_functions *const tables[] = {FOR_EACH_TARGET(carom_world)};
    return tables[current_target()];
}

#endif
