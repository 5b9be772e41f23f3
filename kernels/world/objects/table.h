/* The table of objects. It holds each twice: as last edited, and as stepped, which is how the last successful step or
 * sync left it and how queries see it. No event, order or slot depends on an object's index. */
#ifndef CAROM_WORLD_TABLE_H
#define CAROM_WORLD_TABLE_H

#include "../../containers/bitset.h"
#include "../../containers/functions.h"
#include "../../containers/tasks.h"
#include "record.h"

/* A bit for each index of a page. docs/world.md has a diagram of an object's states. */
typedef struct page_flags {
    /* Which objects there are, and what has been edited. */
    uint64_t live;     /* there is an edited object */
    uint64_t visible;  /* there is a stepped object */
    uint64_t unsynced; /* the two may differ */
    uint64_t changed;  /* since the last step, an object here was edited, added or removed */
    uint64_t removed;  /* since the last step, an object here was removed; another may have taken its index */

    /* The step's cache. An object that is neither held nor still is free. */
    uint64_t held, still;
    uint64_t moved;   /* it changed in the current period of STILL_PERIOD steps */
    uint64_t dormant; /* it has not changed for a whole period, or ever, and so may become still */

    /* The edited records are out of date, and the stepped ones stand for them. Where all objects are put in each frame,
     * a put then reads the one array and writes the other, and no page is copied. */
    bool is_stale;
    bool has_new_ids; /* that the stepped ids may lack */
} page_flags;

/* The stepped objects that are not in the tree of the still ones. */
CAROM_INLINE uint64_t awake_in(const page_flags *flags) { return flags->visible & ~flags->still; }

/* The objects that were added since the last step, but for those that a sync has made visible in a vacant place. */
CAROM_INLINE uint64_t new_in(const page_flags *flags) { return flags->live & (flags->removed | ~flags->visible); }

typedef struct object_table {
    hash_table indices_by_id; /* as edited */
    buffer edited, stepped;   /* a record per index */
    buffer edited_ids, stepped_ids;
    buffer first_links; /* for each index, where its list of still pairs begins */
    buffer cells;       /* two per index, once there has been a wide shape */
    buffer pages;       /* the flags; all zeros for a page that is not occupied */

    /* A bit for each page. */
    buffer occupied; /* it has an object, or had one at the last step; other pages' records are not initialised */
    buffer busy;     /* it has an object that is awake, changed or unsynced; a step looks at no other */
    buffer unsynced; /* it has an object that is unsynced */
    buffer has_room; /* it has a vacant index */

    uint32_t page_count;
    uint32_t count, visible_count;            /* of the edited objects, and of the stepped ones */
    uint32_t first_with_room;                 /* no earlier page has a vacant index */
    uint32_t layer_counts[CAROM_LAYER_COUNT]; /* as edited */

    /* What any object has had so far. A step skips the work that none of these calls for. */
    uint32_t layers_used, shapes_used; /* a bit for each; layer 0 always has its own */
    bool has_groups;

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
#define HAS_FLAG(table, flag, index) (page_of(table, index)->flag >> (index) % PAGE_OBJECTS & 1)
CAROM_INLINE uint32_t index_limit_of(const object_table *table) { return table->page_count * PAGE_OBJECTS; }

CAROM_INLINE const object_record *latest_record(const object_table *table, uint32_t index) {
    return &(page_of(table, index)->is_stale ? stepped_records(table) : edited_records(table))[index];
}

CAROM_INLINE bool has_wide_shape(uint32_t shapes) { return shapes >> (CAROM_SHAPE_SPHERE + 1) != 0; }

CAROM_INLINE shape_cell *cell_at(const object_table *table, uint32_t handle) {
    return (shape_cell *)table->cells.data + cell_of(handle);
}

/* The fields of the true shape of an object, given its edited or its stepped record. */
CAROM_INLINE const float *fields_in(const object_table *table, const object_record *record, uint32_t index) {
    return is_wide(record->tag) ? cell_at(table, handle_of(record, index))->fields : record->shape;
}

/* The same for a handle, as queries see it. */
CAROM_INLINE const float *stepped_fields(const object_table *table, uint32_t handle) {
    return is_wide(handle) ? cell_at(table, handle)->fields : stepped_records(table)[index_of(handle)].shape;
}

/* Gives an edited record a wide kind of shape and the cell that queries do not read, which it returns. */
CAROM_INLINE shape_cell *take_unseen_cell(object_table *table, uint32_t index, carom_shape shape) {
    object_record *const record = &edited_records(table)[index];
    record->tag =
        (record->tag & FILTER_MASK) | tag_of_shape(shape) | (~stepped_records(table)[index].tag & SECOND_CELL);
    return cell_at(table, handle_of(record, index));
}

/* Brings a stale page's edited records up to date. Call it before any use of them. */
CAROM_INLINE void freshen_page(object_table *table, uint32_t page) {
    if (!page_at(table, page)->is_stale) return;
    const size_t first = (size_t)page * PAGE_OBJECTS;
    memcpy(edited_records(table) + first, stepped_records(table) + first, PAGE_OBJECTS * sizeof(object_record));
    page_at(table, page)->is_stale = false;
}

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

/* Lists the indices of some objects of a page, and returns how many. It pads the list for vector code. */
CAROM_INLINE uint32_t list_in_page(uint32_t page, uint64_t bits, uint32_t indices[PAGE_OBJECTS]) {
    const uint32_t count = append_set_bits(indices, 0, page * PAGE_OBJECTS, bits);
    for (uint32_t i = count; i % GATHER_WIDTH != 0; i++)
        indices[i] = indices[0];
    return count;
}

/* Goes through the pages whose bit is set in one of the table's sets. */
#define FOR_EACH_PAGE(table, set, page) FOR_EACH_BIT((table)->set.data, 0, (table)->page_count, page)

/* Goes through one task's share of them. */
#define FOR_SHARE_OF_PAGES(table, set, tasks, task, page)                                                              \
    FOR_EACH_BIT((table)->set.data, share_start((table)->page_count, tasks, task),                                     \
                 share_start((table)->page_count, tasks, (task) + 1), page)

/* ABSENT if there is none. */
CAROM_INLINE uint32_t index_of_id(const object_table *table, uint32_t id) {
    return current_containers_functions()->find_one(&table->indices_by_id, id);
}

/* Whether queries see an id at an index, which may be ABSENT. */
CAROM_INLINE bool is_stepped_id(const object_table *table, uint32_t index, uint32_t id) {
    return index != ABSENT && HAS_FLAG(table, visible, index) && stepped_ids(table)[index] == id;
}

/* The index under which queries see an id, or ABSENT. The hash table follows the edits, so an object that has been
 * removed since is looked for among the removed ones, one by one. */
uint32_t carom_find_stepped(const object_table *table, uint32_t id);

/* Writes the index of each id, or ABSENT. Lists the positions of the absent ones, and returns how many. */
uint32_t carom_objects_find(const object_table *table, const uint32_t *ids, uint32_t count, uint32_t *indices,
                            uint32_t *absent);

/* Makes room for count objects in all. A new table, all zeros, needs this once before anything else. On failure it
 * leaves the objects as they were. */
bool carom_objects_reserve(host_link *host, object_table *table, uint32_t count);

/* Likewise, for objects of some kinds of shape, a bit for each. */
bool carom_objects_allow_shapes(host_link *host, object_table *table, uint32_t shapes);

/* Adds an object for each of the count ids that were absent, and fills in their indices. The caller writes their
 * shapes next. */
void carom_objects_add(object_table *table, const uint32_t *ids, const uint32_t *absent, uint32_t count,
                       uint32_t *indices);

/* Occupies a new page at the end, for which there is room. */
void carom_objects_open_page(object_table *table);

/* Removes the objects at up to KEY_BLOCK indices, which may repeat or be ABSENT. */
void carom_objects_remove(object_table *table, const uint32_t *indices, uint32_t count);

/* Makes the edited objects the stepped ones. No page is stale before; only busy ones are after. */
void carom_objects_commit(host_link *host, object_table *table);

/* Lists the indices of the objects in a state, and returns how many. */
typedef enum object_state { AWAKE, HELD, STILL } object_state;
uint32_t carom_objects_list(const object_table *table, object_state state, uint32_t *indices);

/* The two halves of a copy: the first can fail and keeps to's objects, and the second cannot fail. */
bool carom_objects_reserve_copy(host_link *host, object_table *to, const object_table *from);
void carom_objects_copy(object_table *to, const object_table *from);

void carom_objects_release(host_link *host, object_table *table);

#endif
