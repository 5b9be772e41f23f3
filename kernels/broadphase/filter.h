/* Which boxes may pair: layers, categories and masks, groups, and whether either box is being searched for.
 *
 * A search drops the pairs that may not, as it finds them. Where those are most of a crowded column, it splits the
 * column so that it never finds them. */
#ifndef CAROM_BROADPHASE_FILTER_H
#define CAROM_BROADPHASE_FILTER_H

#include "record.h"
#include <carom/pairs.h>

/* A row's tag begins with its layer, and then the number of its mask_entry. The higher bits are its owner's. */
enum { LAYER_BITS = 5, MASK_NUMBER_BITS = 21 };
#define LAYER_MASK ((UINT32_C(1) << LAYER_BITS) - 1)
#define FILTER_MASK ((UINT32_C(1) << (LAYER_BITS + MASK_NUMBER_BITS)) - 1)

CAROM_INLINE uint32_t layer_of(uint32_t tag) { return tag & LAYER_MASK; }
CAROM_INLINE uint32_t mask_number_of(uint32_t tag) { return (tag & FILTER_MASK) >> LAYER_BITS; }

/* Bit b of row a is set if layers a and b collide. */
typedef struct layer_matrix {
    uint32_t rows[1 << LAYER_BITS];
} layer_matrix;

typedef struct mask_entry {
    uint64_t category, mask;
} mask_entry;

/* Boxes are known by their ids, which index the rows and the bits. */
typedef struct pair_filter {
    const box_row *rows;        /* NULL if no layer, mask or group keeps any two apart */
    const uint32_t *layer_rows; /* of a layer_matrix */
    const mask_entry *masks;
    const uint64_t *searched; /* a pair needs a box whose bit is set here; NULL if all are searched */
} pair_filter;

/* Moves the pairs that the filter allows to the front, and returns how many. */
uint32_t carom_drop_filtered(const pair_filter *shared, carom_pair *pairs, uint32_t count);

/* A part at the end of each side of a column. No box of one part may pair with one of the other; in a column with one
 * side, no two boxes of its part may pair. */
typedef struct filter_split {
    uint32_t sizes[SIDES];
    bool only_halves; /* the first side's part is just a half of it, in which a later split should find more */
} filter_split;

/* Looks for a split that saves much, and moves the parts to their places. records are the column's own, or a place to
 * copy it to. */
bool carom_split_by_filter(const pair_filter *filter, column boxes, record *records, filter_split *out);

#endif
