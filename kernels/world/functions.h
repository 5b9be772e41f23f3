/* The world's loops that are compiled once per target. All but put_page need the default float mode. */
#ifndef CAROM_WORLD_FUNCTIONS_H
#define CAROM_WORLD_FUNCTIONS_H

#include "../bvh/functions.h"
#include "../pairs/join.h"
#include "record.h"

typedef struct given_shapes {
    const float *fields[BOX_FIELDS]; /* a NULL one is all zeros */
    uint32_t shape_bits;
    bool is_large; /* too many for the cache */
} given_shapes;

/* Pairs of handles. */
typedef struct candidates {
    uint32_t a[JOIN_BLOCK], b[JOIN_BLOCK];
    uint32_t count;
} candidates;

/* The bits that some handle has, and that both of some pair have. */
typedef struct handle_bits {
    uint32_t in_any, in_both;
} handle_bits;

/* Where a list's objects go. tags may be NULL. */
typedef struct list_columns {
    uint32_t *handles, *tags;
    box_columns shapes;
} list_columns;

/* The bits that some of a list's tags have, and that all have. */
typedef struct list_summary {
    uint32_t in_any, in_all;
    bool is_flat; /* all objects are 2D */
} list_summary;

typedef struct world_functions {
    /* Gives a page of records the shapes from position first on, and returns a bit for each that changed. Their groups
     * and filters come from old, which may be the same page. */
    uint64_t (*put_page)(const object_record *old, object_record *records, const given_shapes *shapes, size_t first);

    /* Turns indices into handles, and writes the objects' bounds; min x is NaN for an invalid one. All arrays have room
     * for a multiple of GATHER_WIDTH. Returns whether all objects are 2D. */
    bool (*gather_bounds)(const void *records, uint32_t *indices, uint32_t count, box_columns out);

    /* The same into a list. Without bounds, it writes each record's first four fields as they are. */
    list_summary (*gather_list)(const object_record *records, uint32_t *indices, uint32_t count, bool wants_bounds,
                                list_columns out);

    /* out[k * stride + i] is float k of the row at rows + numbers[i] * row_size. It reads and writes up to a multiple
     * of GATHER_WIDTH rows, and a shape has at least four fields. */
    void (*gather_shapes)(const void *rows, size_t row_size, uint32_t *numbers, uint32_t count, uint32_t fields,
                          box_columns out);

    /* A pair's key names both objects, whichever way round. */
    handle_bits (*make_keys)(const candidates *list, carom_pair *keys);
} world_functions;

extern const world_functions carom_world_scalar, carom_world_vec128, carom_world_avx2, carom_world_avx512;

CAROM_INLINE const world_functions *current_world_functions(void) {
    static const world_functions *const tables[] = {TABLES_OF_ALL_TARGETS(carom_world)};
    return tables[current_target()];
}

#endif
