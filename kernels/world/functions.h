/* The world's loops that are compiled once per target. Those that take a list of indices read it up to a multiple of
 * GATHER_WIDTH, and those that do arithmetic expect the default floating-point mode. */
#ifndef CAROM_WORLD_FUNCTIONS_H
#define CAROM_WORLD_FUNCTIONS_H

#include "../broadphase/narrow_phase.h"
#include "../bvh/functions.h"
#include "objects/record.h"

typedef struct given_shapes {
    const float *fields[BOX_FIELDS]; /* a NULL one is all zeros */
    uint32_t tag;                    /* of their kind */
    bool is_large;                   /* too many for the cache */
} given_shapes;

/* What an object's speed is judged from: its edited and its stepped record, and the fat box that it has had. */
typedef struct motion_source {
    const object_record *edited, *stepped;
    box_row *boxes;
    uint32_t steps_held; /* since the fat boxes were made; 0 for objects that have none */
} motion_source;

/* The pairs of a block that need an exact kernel: where each lies in the block, and its two handles. */
typedef struct undecided_pairs {
    uint32_t places[PAIR_SLACK], lower[PAIR_SLACK], higher[PAIR_SLACK];
} undecided_pairs;

typedef struct world_functions {
    /* Gives a page of records the shapes from position first on, and returns a bit for each that changed. Their groups
     * and filters come from old, which may be the same page. */
    uint64_t (*put_page)(const object_record *old, object_record *records, const given_shapes *shapes, size_t first);

    /* Writes the standard_bits of some floats, a multiple of CELL_FLOATS. */
    void (*standardize)(const void *floats, uint32_t count, uint32_t *words);

    /* As in an item_source. It pads the indices itself. */
    void (*gather_bounds)(const void *records, uint32_t *indices, uint32_t count, box_columns out);

    /* Writes the box of each object as its bounds alone. */
    void (*write_bounds)(const object_record *records, const uint32_t *indices, uint32_t count, box_row *boxes);

    /* How far each object moves in a step, as a share of its size: on average over the axes, and on its fastest. */
    void (*measure_speeds)(const motion_source *from, const uint32_t *indices, uint32_t count, float *mean,
                           float *most);

    /* Gives each of up to 64 objects a fat box that it should stay in for that many steps. Returns a bit for each that
     * is too fast for one, or invalid, and whose box is its bounds alone. */
    uint64_t (*write_fat_boxes)(const motion_source *from, float steps, const uint32_t *indices, uint32_t count);

    /* Which of some objects of a page have left their fat boxes, or have another layer, mask or group than those. */
    uint64_t (*find_escapes)(const object_record *records, const box_row *boxes, uint64_t among);

    /* Sets the bit of each pair that is certain to touch. Lists those that need a kernel, and returns how many. shapes
     * has a bit for each kind that the records may have. */
    uint32_t (*compare_records)(const object_record *records, uint32_t shapes, const carom_pair *pairs, uint32_t count,
                                bool is_large, uint8_t *bits, undecided_pairs *undecided);
} world_functions;

extern const world_functions carom_world_scalar, carom_world_vec128, carom_world_avx2, carom_world_avx512;

CAROM_INLINE const world_functions *current_world_functions(void) {
    static const world_functions *const tables[] = {TABLES_OF_ALL_TARGETS(carom_world)};
    return tables[current_target()];
}

#endif
