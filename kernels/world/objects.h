/* The table of objects. It holds each twice: as last edited, and as the last successful step left it. */
#ifndef CAROM_WORLD_OBJECTS_H
#define CAROM_WORLD_OBJECTS_H

#include "../containers/bitset.h"
#include "../containers/hash_table.h"
#include "record.h"
#include <carom/world.h>

/* A bit for each index of a page. */
typedef struct page_flags {
    uint64_t live;     /* as edited */
    uint64_t changed;  /* edited since the last step, or removed */
    uint64_t born;     /* of those, the new objects */
    uint64_t awake;    /* at the last step each object was either awake */
    uint64_t resting;  /* or resting */
    uint64_t moved;    /* awake, and changed in this period of steps */
    uint64_t can_rest; /* awake, but still for so long that it may rest */

    /* The edited records are out of date, and the stepped ones stand for them. Where all objects are put in each frame,
     * the put reads those and writes these, and nothing is ever copied. */
    bool is_stale;
} page_flags;

typedef struct object_table {
    hash_table indices_by_id; /* as edited */
    buffer edited, stepped;   /* a record per index */
    buffer edited_ids, stepped_ids;
    buffer pages;
    buffer busy;     /* a bit for each page with an object that is awake or changed; a step looks at no other */
    buffer has_room; /* a bit for each page with a vacant index */
    uint32_t page_count, count;
    uint32_t first_with_room; /* no page before this one is */
    uint32_t layers_used;     /* a bit for each layer that has ever had an object, and for layer 0 */
} object_table;

CAROM_INLINE object_record *edited_records(const object_table *table) { return table->edited.data; }
CAROM_INLINE const object_record *stepped_records(const object_table *table) { return table->stepped.data; }
CAROM_INLINE page_flags *page_at(const object_table *table, uint32_t page) {
    return (page_flags *)table->pages.data + page;
}
CAROM_INLINE page_flags *page_of(const object_table *table, uint32_t index) {
    return page_at(table, index / PAGE_OBJECTS);
}
CAROM_INLINE uint32_t index_limit_of(const object_table *table) { return table->page_count * PAGE_OBJECTS; }

CAROM_INLINE const object_record *latest_record(const object_table *table, uint32_t index) {
    return &(page_of(table, index)->is_stale ? stepped_records(table) : edited_records(table))[index];
}

/* Comes before any use of a page's edited records. */
CAROM_INLINE void freshen_page(object_table *table, uint32_t page) {
    if (!page_at(table, page)->is_stale) return;
    const size_t first = (size_t)page * PAGE_OBJECTS;
    memcpy(edited_records(table) + first, stepped_records(table) + first, PAGE_OBJECTS * sizeof(object_record));
    page_at(table, page)->is_stale = false;
}

CAROM_INLINE bool is_changed(const object_table *table, uint32_t index) {
    return page_of(table, index)->changed & bit_at(index);
}

/* Marks the indices of a page whose bit is set. */
CAROM_INLINE void mark_changed(object_table *table, uint32_t page, uint64_t bits) {
    if (bits && !page_at(table, page)->changed) set_bit(table->busy.data, page);
    page_at(table, page)->changed |= bits;
}

/* page_count if there is none. */
CAROM_INLINE uint32_t next_busy_page(const object_table *table, uint32_t from) {
    return next_bit(table->busy.data, from, table->page_count);
}

#define FOR_EACH_BUSY_PAGE(table, page)                                                                                \
    for (uint32_t page = next_busy_page(table, 0); (page) < (table)->page_count;                                       \
         (page) = next_busy_page(table, (page) + 1))

/* An id's key in the hash table. */
CAROM_INLINE carom_pair id_key(uint32_t id) { return (carom_pair){id, 0}; }

/* ABSENT if there is none. */
uint32_t carom_objects_index(const object_table *table, uint32_t id);

/* Writes the index of each id, or ABSENT. Lists the indices of the absent ones, and returns how many. */
uint32_t carom_objects_find(const object_table *table, const uint32_t *ids, uint32_t count, uint32_t *indices,
                            uint32_t *absent);

/* Makes room for more objects. On failure the table is as it was. */
carom_status carom_objects_reserve(host_link *host, object_table *table, uint32_t more);

/* Adds an object for each of the count ids that were absent, and fills in their indices. Their records are still those
 * of others: the caller writes them next.
 */
void carom_objects_add(object_table *table, const uint32_t *ids, const uint32_t *absent, uint32_t count,
                       uint32_t *indices);

/* Up to KEY_BLOCK indices, which may repeat or be ABSENT. */
void carom_objects_remove(object_table *table, const uint32_t *indices, uint32_t count);

/* Makes the edits the state of the last step: what changed is awake, and what was removed is gone. No page is stale
 * before; only busy ones are after. */
void carom_objects_commit(object_table *table);

/* As carom_table_reserve_copy and carom_table_copy. */
bool carom_objects_reserve_copy(host_link *host, object_table *to, const object_table *from);
void carom_objects_copy(object_table *to, const object_table *from);

void carom_objects_release(host_link *host, object_table *table);

#endif
