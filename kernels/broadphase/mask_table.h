/* A filter's table of categories and masks. Games use few different ones, so each combination is stored once and a row
 * has only its number. */
#ifndef CAROM_BROADPHASE_MASK_TABLE_H
#define CAROM_BROADPHASE_MASK_TABLE_H

#include "../containers/functions.h"
#include "filter.h"

/* Number 0 is that of a new object. All zeros is a table with only that, which takes no memory. */
typedef struct mask_table {
    buffer entries;
    buffer next_free; /* for each entry, the next free one, or ABSENT while it is in use */
    hash_table numbers_by_hash;
    uint32_t count;      /* of entries, free ones included; 0 until a second is needed */
    uint32_t first_free; /* 0 if there is none */
    uint32_t collect_at; /* the count at which to look for entries that no row has any more */
} mask_table;

CAROM_INLINE const mask_entry *mask_entries(const mask_table *table) {
    static const mask_entry usual = {1, UINT64_MAX};
    return table->count ? table->entries.data : &usual;
}

CAROM_INLINE const mask_entry *mask_entry_of(const mask_table *table, uint32_t tag) {
    return &mask_entries(table)[mask_number_of(tag)];
}

/* The rows that have numbers from a table. mark sets in_use[n] to ABSENT for each number n that one of them has. */
typedef struct mask_users {
    void (*mark)(const void *owner, uint32_t *in_use);
    const void *owner;
    uint32_t count;
} mask_users;

/* Finds or adds a combination. Entries that none of the users has may be dropped. */
carom_status carom_masks_number(host_link *host, mask_table *table, mask_users users, uint64_t category, uint64_t mask,
                                uint32_t *number);

bool carom_masks_reserve_copy(host_link *host, mask_table *to, const mask_table *from);
void carom_masks_copy(mask_table *to, const mask_table *from);
void carom_masks_release(host_link *host, mask_table *table);

#endif
