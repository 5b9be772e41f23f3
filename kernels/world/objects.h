/* The table of objects. It holds each twice: as last edited, and as stepped, which is how the last successful step or
 * sync left it and how queries see it. No event, order or slot depends on an object's index. */
#ifndef CAROM_WORLD_OBJECTS_H
#define CAROM_WORLD_OBJECTS_H

#include "../containers/bitset.h"
#include "../containers/functions.h"
#include "record.h"

/* A bit for each index of a page. */
typedef struct page_flags {
    uint64_t live;     /* as edited */
    uint64_t changed;  /* edited since the last step, or removed */
    uint64_t born;     /* added since the last step */
    uint64_t unsynced; /* the edited object may differ from the stepped one */
    uint64_t searched; /* during a step: a pair of such an object exits unless it is found again */

    uint64_t awake;   /* each stepped object is either awake, */
    uint64_t resting; /* or in the tree of the resting objects */

    uint64_t moved;      /* changed in the current period of REST_PERIOD steps */
    uint64_t dormant;    /* as of the last step, still for so long that it may rest */
    uint64_t generation; /* as of the last step; see GENERATION_BIT */

    /* The edited records are out of date, and the stepped ones stand for them. Where all objects are put in each frame,
     * the put reads those and writes these, and nothing is ever copied. */
    bool is_stale;
} page_flags;

/* Ends a list of resting pairs. */
#define NO_LINK UINT32_MAX

typedef struct object_table {
    hash_table indices_by_id; /* as edited */
    buffer edited, stepped;   /* a record per index */
    buffer edited_ids, stepped_ids;
    buffer first_links; /* for each index, where its list of resting pairs begins */
    buffer cells;       /* two per index, once has_cells */
    buffer pages;       /* the flags; all zeros for a page that is not occupied */

    /* A bit for each page. */
    buffer occupied; /* it has an object, or had one at the last step; other pages' records are not initialised */
    buffer busy;     /* it has an object that is awake, changed or unsynced; a step looks at no other */
    buffer unsynced; /* it has an object that is unsynced */
    buffer has_room; /* it has a vacant index */

    uint32_t page_count, count;
    uint32_t first_with_room;                 /* no earlier page has a vacant index */
    uint32_t layer_counts[CAROM_LAYER_COUNT]; /* as edited */
    uint32_t layers_used;                     /* a bit for each layer that has ever had an object, and for layer 0 */
    bool has_cells;

    uint32_t next_guess;     /* the index after that of the last object that was put by itself */
    uint32_t reserved_count; /* the hash table does not shrink below this */
} object_table;

CAROM_INLINE object_record *edited_records(const object_table *table) { return table->edited.data; }
CAROM_INLINE const object_record *stepped_records(const object_table *table) { return table->stepped.data; }
CAROM_INLINE uint32_t *edited_ids(const object_table *table) { return table->edited_ids.data; }
CAROM_INLINE uint32_t *stepped_ids(const object_table *table) { return table->stepped_ids.data; }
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

CAROM_INLINE float *cell_at(const object_table *table, uint32_t handle) {
    return ((shape_cell *)table->cells.data)[cell_of(handle)].fields;
}

/* The fields of the true shape of an object, given its edited or its stepped record. */
CAROM_INLINE const float *fields_in(const object_table *table, const object_record *record, uint32_t index) {
    return is_wide(record->tag) ? cell_at(table, handle_of(record, index)) : record->shape;
}

/* Brings a stale page's edited records up to date. Call it before any use of them. */
CAROM_INLINE void freshen_page(object_table *table, uint32_t page) {
    if (!page_at(table, page)->is_stale) return;
    const size_t first = (size_t)page * PAGE_OBJECTS;
    memcpy(edited_records(table) + first, stepped_records(table) + first, PAGE_OBJECTS * sizeof(object_record));
    page_at(table, page)->is_stale = false;
}

CAROM_INLINE bool is_changed(const object_table *table, uint32_t index) {
    return page_of(table, index)->changed & bit_at(index);
}

CAROM_INLINE bool is_searched(const object_table *table, uint32_t index) {
    return page_of(table, index)->searched & bit_at(index);
}

/* The indices of a page whose object of the last step, if there was one, has been removed or replaced. */
CAROM_INLINE uint64_t gone_in(const page_flags *flags) { return flags->changed & (~flags->live | flags->born); }

/* The objects of a page that may go into the resting tree. */
CAROM_INLINE uint64_t ready_to_rest(const page_flags *flags) { return flags->awake & flags->dormant & ~flags->changed; }

/* A task may call this for its own pages. Only the calling thread may call note_unsynced_page, because the busy and
 * unsynced sets hold many pages in one word. */
CAROM_INLINE void flag_edited(page_flags *flags, uint64_t bits) {
    flags->changed |= bits;
    flags->unsynced |= bits;
}

CAROM_INLINE void note_unsynced_page(object_table *table, uint32_t page) {
    set_bit(table->busy.data, page);
    set_bit(table->unsynced.data, page);
}

CAROM_INLINE void mark_edited(object_table *table, uint32_t index) {
    flag_edited(page_of(table, index), bit_at(index));
    note_unsynced_page(table, index / PAGE_OBJECTS);
}

/* Most words of flags are empty or full. */
CAROM_INLINE uint32_t count_flags(uint64_t bits) {
    return bits == 0 ? 0 : bits == UINT64_MAX ? 64 : count_bits_slowly(bits);
}

/* Goes through the pages whose bit is set in one of the table's sets. */
#define FOR_EACH_PAGE(table, set, page)                                                                                \
    for (uint32_t page = next_bit((table)->set.data, 0, (table)->page_count); (page) < (table)->page_count;            \
         (page) = next_bit((table)->set.data, (page) + 1, (table)->page_count))

#define FOR_EACH_BUSY_PAGE(table, page) FOR_EACH_PAGE(table, busy, page)

/* ABSENT if there is none. */
CAROM_INLINE uint32_t index_of_id(const object_table *table, uint32_t id) {
    return current_containers_functions()->find_one(&table->indices_by_id, id);
}

/* Writes the index of each id, or ABSENT. Lists the positions of the absent ones, and returns how many. */
uint32_t carom_objects_find(const object_table *table, const uint32_t *ids, uint32_t count, uint32_t *indices,
                            uint32_t *absent);

/* Makes room for count objects in all. A new table, all zeros, needs this once before anything else. On failure these
 * two leave the objects as they were. */
bool carom_objects_reserve(host_link *host, object_table *table, uint32_t count);
bool carom_objects_add_cells(host_link *host, object_table *table);

/* Adds an object for each of the count ids that were absent, and fills in their indices. The caller writes their
 * shapes next. */
void carom_objects_add(object_table *table, const uint32_t *ids, const uint32_t *absent, uint32_t count,
                       uint32_t *indices);

/* Occupies a new page at the end, for which there is room. */
void carom_objects_open_page(object_table *table);

/* Removes the objects at up to KEY_BLOCK indices, which may repeat or be ABSENT. */
void carom_objects_remove(object_table *table, const uint32_t *indices, uint32_t count);

/* Makes the edits the state of the last step: what changed is awake, and what was removed is gone. No page is stale
 * before; only busy ones are after. Returns whether any object is new. */
bool carom_objects_commit(host_link *host, object_table *table);

/* The two halves of a copy: the first can fail and keeps to's objects, and the second cannot fail. */
bool carom_objects_reserve_copy(host_link *host, object_table *to, const object_table *from);
void carom_objects_copy(object_table *to, const object_table *from);

void carom_objects_release(host_link *host, object_table *table);

#endif
