/* Which objects may pair: the matrix of layers, and the table of categories and masks.
 *
 * Games use few different categories and masks, so each combination is stored once and an object has only its number.
 */
#ifndef CAROM_WORLD_FILTERS_H
#define CAROM_WORLD_FILTERS_H

#include "objects.h"

/* Bit b of row a is set if layers a and b collide. */
typedef struct layer_matrix {
    uint32_t rows[CAROM_LAYER_COUNT];
} layer_matrix;

typedef struct mask_entry {
    uint64_t category, mask;
    uint32_t next_free; /* or ABSENT while it is in the hash table */
} mask_entry;

/* Number 0 is that of a new object. All zeros is a table with only that, which takes no memory. */
typedef struct mask_table {
    buffer entries;
    hash_table numbers_by_hash;
    uint32_t count;      /* of entries, free ones included; 0 until a second is needed */
    uint32_t first_free; /* 0 if there is none */
    uint32_t collect_at; /* the count at which to look for entries that no object has any more */
} mask_table;

CAROM_INLINE const mask_entry *mask_entry_of(const mask_table *table, uint32_t tag) {
    static const mask_entry usual = {1, UINT64_MAX, ABSENT};
    return table->count ? (const mask_entry *)table->entries.data + mask_number_of(tag) : &usual;
}

CAROM_INLINE bool masks_meet(const mask_entry *a, const mask_entry *b) {
    return ((a->category & b->mask) != 0) & ((b->category & a->mask) != 0);
}

CAROM_INLINE bool layers_collide(const layer_matrix *matrix, uint32_t a_tag, uint32_t b_tag) {
    return matrix->rows[a_tag & LAYER_MASK] >> (b_tag & LAYER_MASK) & 1;
}

/* Finds or adds a combination. Entries that none of the objects has may be dropped. */
carom_status carom_masks_number(host_link *host, mask_table *table, const object_table *objects, uint64_t category,
                                uint64_t mask, uint32_t *number);

bool carom_masks_reserve_copy(host_link *host, mask_table *to, const mask_table *from);
void carom_masks_copy(mask_table *to, const mask_table *from);
void carom_masks_release(host_link *host, mask_table *table);

#endif
