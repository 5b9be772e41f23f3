/* Finding, adding, removing and committing objects. */
#include "objects.h"

#include "../containers/functions.h"
#include "functions.h"

/* Ids that are checked against the table's order at once. */
enum { RUN_IDS = 64 };

/* After this many ids it is clear whether the rest will need the hash table. */
enum { SAMPLE_IDS = 16 * RUN_IDS };

/* A page with more changes than this is committed whole. */
enum { MANY_CHANGES = 16 };

/* The live bits of the 64 indices from first on. */
static uint64_t live_from(const object_table *table, uint32_t first) {
    const uint32_t page = first / PAGE_OBJECTS, shift = first % PAGE_OBJECTS;
    const uint64_t next = shift && page + 1 < table->page_count ? page_at(table, page + 1)->live << (64 - shift) : 0;
    return page_at(table, page)->live >> shift | next;
}

/* Guesses that the ids lie in a row from first on. Returns a bit for each of which that is wrong. */
static uint64_t guess_run(const object_table *table, const uint32_t *ids, uint32_t count, uint32_t first,
                          uint32_t *indices) {
    if (first >= index_limit_of(table)) return low_bits(count);
    const uint32_t *const stored = (const uint32_t *)table->edited_ids.data + first;
    const uint32_t within = min_u32(count, index_limit_of(table) - first);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = first + i;
    return (~live_from(table, first) & low_bits(count)) |
           current_containers_functions()->compare_words(ids, stored, within);
}

/* Ids that wait to be hashed together. */
typedef struct stray_ids {
    carom_pair keys[KEY_BLOCK];
    uint32_t positions[KEY_BLOCK];
    uint32_t count;
} stray_ids;

/* Returns how many were absent. */
static uint32_t look_up_strays(const object_table *table, stray_ids *strays, uint32_t *indices, uint32_t *absent) {
    uint32_t found[KEY_BLOCK];
    const uint32_t absent_count = carom_table_find(&table->indices_by_id, strays->keys, strays->count, found, absent);
    for (uint32_t k = 0, count = strays->count; k < count; k++)
        indices[strays->positions[k]] = found[k];
    for (uint32_t k = 0; k < absent_count; k++)
        absent[k] = strays->positions[absent[k]];
    strays->count = 0;
    return absent_count;
}

uint32_t carom_objects_index(const object_table *table, uint32_t id) {
    return carom_table_find_one(&table->indices_by_id, id_key(id));
}

/* Engines put the same ids in the same order each frame, which is mostly the order of their indices. */
uint32_t carom_objects_find(const object_table *table, const uint32_t *ids, uint32_t count, uint32_t *indices,
                            uint32_t *absent) {
    stray_ids strays;
    strays.count = 0;
    uint32_t expected = ABSENT, absent_count = 0, stray_count = 0;
    for (uint32_t first = 0, length; first < count; first += length) {
        length = min_u32(count - first, RUN_IDS);
        if (expected == ABSENT && length > 1) expected = carom_objects_index(table, ids[first]);
        uint64_t wrong = guess_run(table, ids + first, length, expected, indices + first);
        expected = wrong >> (length - min_u32(length, 4)) == 15 || expected == ABSENT ? ABSENT : expected + length;
        uint32_t waiting = strays.count;
        for (; wrong; wrong &= wrong - 1, waiting++) {
            strays.positions[waiting] = first + lowest_bit(wrong);
            strays.keys[waiting] = id_key(ids[first + lowest_bit(wrong)]);
        }
        stray_count += waiting - strays.count;
        strays.count = waiting;
        if (first == SAMPLE_IDS) warm_table(&table->indices_by_id, (size_t)stray_count * (count / (first + length)));
        if (waiting > KEY_BLOCK - RUN_IDS || (waiting > 0 && first + length == count))
            absent_count += look_up_strays(table, &strays, indices, absent + absent_count);
    }
    return absent_count;
}

/* The buffers that grow with the pages, and the bytes that so many take in each. */
enum { PAGE_BUFFERS = 7 };

typedef struct page_buffers {
    buffer *buffers[PAGE_BUFFERS];
    uint64_t sizes[PAGE_BUFFERS];
} page_buffers;

static page_buffers buffers_for(object_table *table, uint64_t pages) {
    const uint64_t records = pages * PAGE_OBJECTS * sizeof(object_record),
                   ids = pages * PAGE_OBJECTS * sizeof(uint32_t);
    const uint64_t bits = words_for((size_t)pages) * sizeof(uint64_t);
    return (page_buffers){{&table->edited, &table->stepped, &table->edited_ids, &table->stepped_ids, &table->pages,
                           &table->busy, &table->has_room},
                          {records, records, ids, ids, pages * sizeof(page_flags), bits, bits}};
}

static bool reserve_pages(host_link *host, object_table *table, uint32_t pages) {
    const page_buffers used = buffers_for(table, table->page_count), wanted = buffers_for(table, pages);
    for (uint32_t k = 0; k < PAGE_BUFFERS; k++)
        if (!reserve_bytes(host, wanted.buffers[k], wanted.sizes[k], (size_t)used.sizes[k])) return false;
    return true;
}

carom_status carom_objects_reserve(host_link *host, object_table *table, uint32_t more) {
    if (more > CAROM_MAX_OBJECTS - table->count) return CAROM_LIMIT_EXCEEDED;
    const bool reserved = carom_table_reserve(host, &table->indices_by_id, table->count + more) &&
                          reserve_pages(host, table, words_for(table->count + more));
    return reserved ? CAROM_OK : CAROM_OUT_OF_MEMORY;
}

static void open_page(object_table *table) {
    const page_buffers before = buffers_for(table, table->page_count),
                       after = buffers_for(table, table->page_count + 1);
    for (uint32_t k = 0; k < PAGE_BUFFERS; k++)
        memset((char *)after.buffers[k]->data + before.sizes[k], 0, (size_t)(after.sizes[k] - before.sizes[k]));
    set_bit(table->has_room.data, table->page_count++);
}

/* The wanted index if it is vacant, which keeps the table in the order in which objects are put; else the first. */
static uint32_t take_index(object_table *table, uint32_t wanted) {
    uint32_t index = wanted;
    if (wanted >= index_limit_of(table) || page_of(table, wanted)->live & bit_at(wanted)) {
        table->first_with_room = next_bit(table->has_room.data, table->first_with_room, table->page_count);
        if (table->first_with_room == table->page_count) open_page(table);
        index = table->first_with_room * PAGE_OBJECTS + lowest_bit(~page_at(table, table->first_with_room)->live);
    }
    page_flags *const flags = page_of(table, index);
    flags->live |= bit_at(index);
    if (flags->live == UINT64_MAX) clear_bit(table->has_room.data, index / PAGE_OBJECTS);
    return index;
}

static void vacate(object_table *table, uint32_t index) {
    page_of(table, index)->live &= ~bit_at(index);
    set_bit(table->has_room.data, index / PAGE_OBJECTS);
    table->first_with_room = min_u32(table->first_with_room, index / PAGE_OBJECTS);
}

static void start_object(object_table *table, uint32_t index, uint32_t id) {
    ((uint32_t *)table->edited_ids.data)[index] = id;
    page_of(table, index)->born |= bit_at(index);

    mark_changed(table, index / PAGE_OBJECTS, bit_at(index));
    table->count++;
}

void carom_objects_add(object_table *table, const uint32_t *ids, const uint32_t *absent, uint32_t count,
                       uint32_t *indices) {
    for (uint32_t first = 0; first < count; first += KEY_BLOCK) {
        const uint32_t length = block_length(first, count), *const positions = absent + first;
        carom_pair keys[KEY_BLOCK];
        uint32_t fresh[KEY_BLOCK], given[KEY_BLOCK];
        for (uint32_t k = 0; k < length; k++) {
            const uint32_t i = positions[k];
            keys[k] = id_key(ids[i]);
            indices[i] = fresh[k] = take_index(table, i > 0 ? indices[i - 1] + 1 : ABSENT);
        }
        const uint32_t added = carom_table_find_or_insert(&table->indices_by_id, keys, length, fresh, given);
        for (uint32_t k = 0, next = 0; k < length; k++) {
            indices[positions[k]] = given[k];
            if (given[k] == fresh[next]) start_object(table, fresh[next++], keys[k].a);
        }
        for (uint32_t k = added; k < length; k++) /* left over because ids were repeated */
            vacate(table, fresh[k]);
    }
}

void carom_objects_remove(object_table *table, const uint32_t *indices, uint32_t count) {
    carom_pair keys[KEY_BLOCK];
    uint32_t removed = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = indices[i];
        if (index == ABSENT || !(page_of(table, index)->live & bit_at(index))) continue;
        keys[removed++] = id_key(((const uint32_t *)table->edited_ids.data)[index]);
        vacate(table, index);
        mark_changed(table, index / PAGE_OBJECTS, bit_at(index));
    }
    if (removed > 0) carom_table_remove(&table->indices_by_id, keys, removed);
    table->count -= removed;
}

/* Makes a page the same in both arrays of records, unless the next put may well write all of it. */
static void copy_changes(object_table *table, uint32_t page) {
    page_flags *const flags = page_at(table, page);
    object_record *const to = (object_record *)table->stepped.data + (size_t)page * PAGE_OBJECTS;
    const object_record *const from = edited_records(table) + (size_t)page * PAGE_OBJECTS;
    if (count_bits_slowly(flags->changed) <= MANY_CHANGES) {
        for (uint64_t left = flags->changed; left; left &= left - 1)
            to[lowest_bit(left)] = from[lowest_bit(left)];
    } else if (flags->awake) {
        flags->is_stale = true;
    } else {
        memcpy(to, from, PAGE_OBJECTS * sizeof *to);
    }
}

/* The two arrays of records trade roles. A new object can rest at once: if its second step finds it unchanged, it is
 * likely to be scenery. */
void carom_objects_commit(object_table *table) {
    uint32_t *const stepped_ids = table->stepped_ids.data;
    const uint32_t *const edited_ids = table->edited_ids.data;
    FOR_EACH_BUSY_PAGE(table, page) {
        page_flags *const flags = page_at(table, page);
        flags->awake = (flags->awake | flags->changed) & flags->live;
        copy_changes(table, page);
        if (flags->born)
            memcpy(stepped_ids + page * PAGE_OBJECTS, edited_ids + page * PAGE_OBJECTS,
                   PAGE_OBJECTS * sizeof(uint32_t));
        flags->resting &= ~flags->changed;
        flags->moved = (flags->moved | flags->changed) & flags->awake;
        flags->can_rest = ((flags->can_rest & ~flags->changed) | flags->born) & flags->awake;
        flags->changed = flags->born = 0;
        if (!flags->awake) clear_bit(table->busy.data, page);
    }
    const buffer edited = table->edited;
    table->edited = table->stepped;
    table->stepped = edited;
}

bool carom_objects_reserve_copy(host_link *host, object_table *to, const object_table *from) {
    return carom_table_reserve_copy(host, &to->indices_by_id, &from->indices_by_id) &&
           reserve_pages(host, to, from->page_count);
}

void carom_objects_copy(object_table *to, const object_table *from) {
    object_table source = *from;
    const page_buffers originals = buffers_for(&source, from->page_count), copies = buffers_for(to, from->page_count);
    for (uint32_t k = 0; k < PAGE_BUFFERS; k++)
        copy_bytes(copies.buffers[k], originals.buffers[k], (size_t)copies.sizes[k]);
    carom_table_copy(&to->indices_by_id, &from->indices_by_id);
    to->page_count = from->page_count;
    to->count = from->count;
    to->first_with_room = from->first_with_room;
    to->layers_used = from->layers_used;
}

void carom_objects_release(host_link *host, object_table *table) {
    const page_buffers all = buffers_for(table, 0);
    for (uint32_t k = 0; k < PAGE_BUFFERS; k++)
        carom_buffer_release(host, all.buffers[k]);
    carom_buffer_release(host, &table->indices_by_id.buckets);
}
