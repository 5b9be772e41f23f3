/* Adding, removing, committing and copying objects. */
#include "table.h"

enum {
    MANY_CHANGES = 16, /* a page with more changes than this is committed whole */
    SPARSE_TABLE = 8,  /* a hash table with room for this many times its ids shrinks, so that copies stay cheap */
    FEW_IDS = 256      /* but not one that is this small */
};

/* The arrays that have something for each object, and the bytes that a page takes in each. */
enum { OBJECT_ARRAYS = 6, PAGE_SETS = 4 };

typedef struct table_buffers {
    buffer *arrays[OBJECT_ARRAYS];
    size_t page_bytes[OBJECT_ARRAYS];
    buffer *sets[PAGE_SETS];
} table_buffers;

static table_buffers buffers_of(object_table *table, bool with_cells) {
    const size_t records = PAGE_OBJECTS * sizeof(object_record), words = PAGE_OBJECTS * sizeof(uint32_t);
    return (table_buffers){
        {&table->edited, &table->stepped, &table->edited_ids, &table->stepped_ids, &table->first_links, &table->cells},
        {records, records, words, words, words, with_cells ? PAGE_OBJECTS * sizeof(shape_cell[2]) : 0},
        {&table->occupied, &table->busy, &table->unsynced, &table->has_room}};
}

static bool reserve_pages(host_link *host, object_table *table, uint32_t pages, bool with_cells) {
    const table_buffers used = buffers_of(table, has_wide_shape(table->shapes_used)),
                        wanted = buffers_of(table, with_cells);
    for (uint32_t k = 0; k < OBJECT_ARRAYS; k++)
        if (!reserve_bytes(host, wanted.arrays[k], (uint64_t)pages * wanted.page_bytes[k],
                           table->page_count * used.page_bytes[k]))
            return false;
    for (uint32_t k = 0; k < PAGE_SETS; k++)
        if (!reserve_zeroed(host, wanted.sets[k], words_for(pages) * sizeof(uint64_t))) return false;
    return reserve_zeroed(host, &table->pages, pages * sizeof(page_flags));
}

/* Sizes the hash table for count ids, and fills it from the pages. */
static bool rehash(host_link *host, object_table *table, uint32_t count) {
    if (!carom_table_reset(host, &table->indices_by_id, max_u32(count, table->reserved_count))) return false;
    uint32_t ids[KEY_BLOCK], indices[KEY_BLOCK], waiting = 0;
    FOR_EACH_PAGE(table, occupied, page) {
        for (uint64_t left = page_at(table, page)->live; left; left &= left - 1, waiting++) {
            indices[waiting] = page * PAGE_OBJECTS + lowest_bit(left);
            ids[waiting] = edited_ids(table)[indices[waiting]];
        }
        if (waiting + PAGE_OBJECTS <= KEY_BLOCK) continue;
        current_containers_functions()->insert(&table->indices_by_id, ids, waiting, indices);
        waiting = 0;
    }
    if (waiting > 0) current_containers_functions()->insert(&table->indices_by_id, ids, waiting, indices);
    return true;
}

bool carom_objects_reserve(host_link *host, object_table *table, uint32_t count) {
    const bool has_room = table->indices_by_id.room >= max_u32(count, 1);
    return reserve_pages(host, table, words_for(count), has_wide_shape(table->shapes_used)) &&
           (has_room || rehash(host, table, count));
}

bool carom_objects_allow_shapes(host_link *host, object_table *table, uint32_t shapes) {
    const bool needs_cells = has_wide_shape(shapes) && !has_wide_shape(table->shapes_used);
    if (needs_cells && !reserve_pages(host, table, max_u32(table->page_count, words_for(table->reserved_count)), true))
        return false;
    table->shapes_used |= shapes;
    return true;
}

static void occupy_page(object_table *table, uint32_t page) {
    const size_t first = (size_t)page * PAGE_OBJECTS;
    memset(edited_records(table) + first, 0, PAGE_OBJECTS * sizeof(object_record));
    memset((object_record *)table->stepped.data + first, 0, PAGE_OBJECTS * sizeof(object_record));
    memset(edited_ids(table) + first, 0, PAGE_OBJECTS * sizeof(uint32_t));
    memset(stepped_ids(table) + first, 0, PAGE_OBJECTS * sizeof(uint32_t));
    memset((uint32_t *)table->first_links.data + first, 0xFF, PAGE_OBJECTS * sizeof(uint32_t));
    set_bit(table->occupied.data, page);
}

void carom_objects_open_page(object_table *table) {
    occupy_page(table, table->page_count);
    set_bit(table->has_room.data, table->page_count++);
}

/* Takes the wanted index if it is vacant, which keeps the table in the order of the puts; else the lowest vacant. */
static uint32_t take_index(object_table *table, uint32_t wanted) {
    uint32_t index = wanted;
    if (wanted >= index_limit_of(table) || page_of(table, wanted)->live & bit_at(wanted)) {
        table->first_with_room = next_bit(table->has_room.data, table->first_with_room, table->page_count);
        if (table->first_with_room == table->page_count) carom_objects_open_page(table);
        index = table->first_with_room * PAGE_OBJECTS + lowest_bit(~page_at(table, table->first_with_room)->live);
    }
    if (!has_bit(table->occupied.data, index / PAGE_OBJECTS)) occupy_page(table, index / PAGE_OBJECTS);
    page_flags *const flags = page_of(table, index);
    flags->live |= bit_at(index);
    if (flags->live == UINT64_MAX) clear_bit(table->has_room.data, index / PAGE_OBJECTS);
    return index;
}

/* The page becomes busy, so that the next step sees whether it is empty. */
static void vacate(object_table *table, uint32_t index) {
    page_of(table, index)->live &= ~bit_at(index);
    set_bit(table->has_room.data, index / PAGE_OBJECTS);
    set_bit(table->busy.data, index / PAGE_OBJECTS);
    table->first_with_room = min_u32(table->first_with_room, index / PAGE_OBJECTS);
}

static void start_object(object_table *table, uint32_t index, uint32_t id) {
    page_flags *const flags = page_of(table, index);
    freshen_page(table, index / PAGE_OBJECTS);
    edited_ids(table)[index] = id;
    edited_records(table)[index] = (object_record){0};
    flags->has_new_ids = true;
    mark_edited(table, index);
}

void carom_objects_add(object_table *table, const uint32_t *ids, const uint32_t *absent, uint32_t count,
                       uint32_t *indices) {
    for (uint32_t first = 0; first < count; first += KEY_BLOCK) {
        const uint32_t length = block_length(first, count), *const positions = absent + first;
        uint32_t keys[KEY_BLOCK], fresh[KEY_BLOCK], given[KEY_BLOCK];
        for (uint32_t k = 0; k < length; k++) {
            const uint32_t i = positions[k];
            keys[k] = ids[i];
            indices[i] = fresh[k] = take_index(table, i > 0 ? indices[i - 1] + 1 : ABSENT);
        }
        const uint32_t added =
            current_containers_functions()->find_or_insert(&table->indices_by_id, keys, length, fresh, given);
        for (uint32_t k = 0, next = 0; k < length; k++) {
            indices[positions[k]] = given[k];
            if (given[k] == fresh[next]) start_object(table, fresh[next++], keys[k]);
        }
        for (uint32_t k = added; k < length; k++) /* left over because ids were repeated */
            vacate(table, fresh[k]);
        table->count += added;
        table->layer_counts[0] += added;
    }
}

void carom_objects_remove(object_table *table, const uint32_t *indices, uint32_t count) {
    uint32_t ids[KEY_BLOCK], removed = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = indices[i];
        if (index == ABSENT || !(page_of(table, index)->live & bit_at(index))) continue;
        ids[removed++] = edited_ids(table)[index];
        table->layer_counts[table->layers_used == 1 ? 0 : layer_of(latest_record(table, index)->tag)]--;
        freshen_page(table, index / PAGE_OBJECTS);
        vacate(table, index);
        page_of(table, index)->removed |= bit_at(index);
        mark_edited(table, index);
    }
    if (removed > 0) current_containers_functions()->remove(&table->indices_by_id, ids, removed);
    table->count -= removed;
}

/* Makes a page the same in both arrays of records, unless the next put may well write all of it. */
static void copy_changes(object_table *table, uint32_t page) {
    page_flags *const flags = page_at(table, page);
    object_record *const to = (object_record *)table->stepped.data + (size_t)page * PAGE_OBJECTS;
    const object_record *const from = edited_records(table) + (size_t)page * PAGE_OBJECTS;
    if (count_flags(flags->unsynced) <= MANY_CHANGES) {
        for (uint64_t left = flags->unsynced; left; left &= left - 1)
            to[lowest_bit(left)] = from[lowest_bit(left)];
    } else if (flags->live & ~flags->still) {
        flags->is_stale = true;
    } else {
        memcpy(to, from, PAGE_OBJECTS * sizeof *to);
    }
}

static void commit_page(object_table *table, uint32_t page) {
    page_flags *const flags = page_at(table, page);
    CAROM_ASSERT(!flags->is_stale && !((flags->held | flags->still) & ~flags->live));
    copy_changes(table, page);
    if (flags->has_new_ids)
        memcpy(stepped_ids(table) + page * PAGE_OBJECTS, edited_ids(table) + page * PAGE_OBJECTS,
               PAGE_OBJECTS * sizeof(uint32_t));
    flags->visible = flags->live;
    flags->changed = flags->removed = flags->unsynced = 0;
    flags->has_new_ids = false;
    if (awake_in(flags)) return;
    clear_bit(table->busy.data, page);
    if (flags->live) return;
    *flags = (page_flags){0};
    clear_bit(table->occupied.data, page);
}

/* Drops empty pages at the end, and shrinks a sparse hash table. It reuses their memory, so it cannot fail. */
static void shrink(host_link *host, object_table *table) {
    while (table->page_count > 0 && !has_bit(table->occupied.data, table->page_count - 1))
        clear_bit(table->has_room.data, --table->page_count);
    table->first_with_room = min_u32(table->first_with_room, table->page_count);
    if (max_u32(max_u32(table->count, table->reserved_count), FEW_IDS) < table->indices_by_id.room / SPARSE_TABLE)
        rehash(host, table, 2 * table->count);
}

/* The two arrays of records trade roles. */
void carom_objects_commit(host_link *host, object_table *table) {
    FOR_EACH_PAGE(table, busy, page)
        commit_page(table, page);
    table->visible_count = table->count;
    if (table->page_count > 0) clear_words(&table->unsynced, 0, table->page_count - 1);
    swap_buffers(&table->edited, &table->stepped);
    shrink(host, table);
}

uint32_t carom_objects_list(const object_table *table, object_state state, uint32_t *indices) {
    uint32_t count = 0;
    FOR_EACH_BIT((state == STILL ? table->occupied : table->busy).data, 0, table->page_count, page) {
        const page_flags *const flags = page_at(table, page);
        const uint64_t bits = state == STILL ? flags->still : state == HELD ? flags->held : awake_in(flags);
        count = append_set_bits(indices, count, page * PAGE_OBJECTS, bits);
    }
    return count;
}

bool carom_objects_reserve_copy(host_link *host, object_table *to, const object_table *from) {
    return reserve_table_copy(host, &to->indices_by_id, &from->indices_by_id) &&
           reserve_pages(host, to, from->page_count, has_wide_shape(from->shapes_used));
}

static void copy_range(buffer *to, const buffer *from, size_t item_size, uint32_t first, uint32_t end) {
    if (item_size)
        memcpy((char *)to->data + first * item_size, (const char *)from->data + first * item_size,
               (end - first) * item_size);
}

/* Only occupied pages are copied, a run at a time. */
void carom_objects_copy(object_table *to, const object_table *from) {
    object_table source = *from;
    const table_buffers originals = buffers_of(&source, has_wide_shape(from->shapes_used)),
                        copies = buffers_of(to, has_wide_shape(from->shapes_used));
    FOR_EACH_PAGE(to, occupied, page)
        if (page >= from->page_count || !has_bit(from->occupied.data, page)) *page_at(to, page) = (page_flags){0};
    FOR_EACH_PAGE(from, occupied, page) {
        const uint32_t first = page;
        while (page + 1 < from->page_count && has_bit(from->occupied.data, page + 1))
            page++;
        copy_range(&to->pages, &from->pages, sizeof(page_flags), first, page + 1);
        for (uint32_t k = 0; k < OBJECT_ARRAYS; k++)
            copy_range(copies.arrays[k], originals.arrays[k], originals.page_bytes[k], first, page + 1);
    }
    for (uint32_t k = 0; k < PAGE_SETS; k++) {
        if (to->page_count > 0) clear_words(copies.sets[k], 0, to->page_count - 1);
        copy_bytes(copies.sets[k], originals.sets[k], words_for(from->page_count) * sizeof(uint64_t));
    }
    copy_table(&to->indices_by_id, &from->indices_by_id);
    memcpy(to->layer_counts, from->layer_counts, sizeof to->layer_counts);
    to->page_count = from->page_count;
    to->count = from->count;
    to->first_with_room = from->first_with_room;
    to->layers_used = from->layers_used;
    to->shapes_used = from->shapes_used;
    to->has_groups = from->has_groups;
    to->visible_count = from->visible_count;
}

void carom_objects_release(host_link *host, object_table *table) {
    const table_buffers all = buffers_of(table, true);
    for (uint32_t k = 0; k < OBJECT_ARRAYS; k++)
        carom_buffer_release(host, all.arrays[k]);
    for (uint32_t k = 0; k < PAGE_SETS; k++)
        carom_buffer_release(host, all.sets[k]);
    RELEASE_BUFFERS(host, &table->pages, &table->indices_by_id.buckets);
}
