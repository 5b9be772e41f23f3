/* Reading a snapshot into a new world, which replaces the old one only if all is well. Nothing in the bytes is trusted,
 * even behind a good checksum: every count is checked against their size before it sizes an allocation. */
#include "resting_links.h"
#include "snapshot.h"

typedef struct snapshot_reader {
    const uint8_t *at;
    size_t words_left;
} snapshot_reader;

CAROM_INLINE uint32_t word_of_bytes(const uint8_t *bytes, size_t word) {
    bytes += word * WORD_BYTES;
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

CAROM_INLINE uint64_t long_of_bytes(const uint8_t *bytes, size_t word) {
    return load_little_endian(bytes + word * WORD_BYTES);
}

/* NULL if there are not that many words left. */
CAROM_INLINE const uint8_t *take_words(snapshot_reader *reader, size_t count) {
    if (count > reader->words_left) return NULL;
    reader->words_left -= count;
    reader->at += count * WORD_BYTES;
    return reader->at - count * WORD_BYTES;
}

static carom_status check_frame(const uint8_t *bytes, size_t size) {
    if (size < (AT_FORMAT + 1) * WORD_BYTES + CHECKSUM_BYTES || long_of_bytes(bytes, AT_MAGIC) != SNAPSHOT_MAGIC ||
        long_of_bytes(bytes, AT_SIZE) != size ||
        load_little_endian(bytes + size - CHECKSUM_BYTES) != XXH3_64bits(bytes, size - CHECKSUM_BYTES))
        return CAROM_INVALID_ARGUMENT;
    if (word_of_bytes(bytes, AT_FORMAT) > SNAPSHOT_FORMAT) return CAROM_UNSUPPORTED;
    const bool is_whole = size % WORD_BYTES == 0 && size >= HEADER_WORDS * WORD_BYTES + CHECKSUM_BYTES;
    return is_whole && word_of_bytes(bytes, AT_FORMAT) == SNAPSHOT_FORMAT ? CAROM_OK : CAROM_INVALID_ARGUMENT;
}

/* False unless it is symmetric. */
static bool read_matrix(const uint8_t *header, uint32_t first, layer_matrix *out) {
    for (uint32_t a = 0; a < CAROM_LAYER_COUNT; a++) {
        out->rows[a] = word_of_bytes(header, first + a);
        for (uint32_t b = 0; b < a; b++)
            if (layers_collide(out, a, b) != layers_collide(out, b, a)) return false;
    }
    return true;
}

/* The record's tag already has its generation and its cell. */
static carom_status load_object(carom_world *world, snapshot_reader *reader, uint32_t index, object_record *record,
                                uint32_t *id) {
    object_table *const table = &world->objects;
    const uint8_t *const head = take_words(reader, OBJECT_HEAD_WORDS);
    if (!head) return CAROM_INVALID_ARGUMENT;
    const uint32_t description = word_of_bytes(head, 1), shape = description & DESCRIBES_SHAPE;
    const uint32_t layer = (description & ~(uint32_t)DESCRIBES_MASK) >> DESCRIBES_LAYER_SHIFT;
    if (shape >= SHAPE_COUNT || layer >= CAROM_LAYER_COUNT) return CAROM_INVALID_ARGUMENT;
    const uint32_t mask_words = description & DESCRIBES_MASK ? MASK_WORDS : 0,
                   field_count = carom_shape_kernels[shape].fields;
    const uint8_t *const body = take_words(reader, mask_words + field_count);
    if (!body) return CAROM_INVALID_ARGUMENT;
    uint32_t number = 0;
    const carom_status status = mask_words ? carom_masks_number(&world->host, &world->masks, table,
                                                                long_of_bytes(body, 0), long_of_bytes(body, 2), &number)
                                           : CAROM_OK;
    if (status != CAROM_OK) return status;

    *id = word_of_bytes(head, 0);
    record->group = word_of_bytes(head, 2);
    record->tag |= shape << SHAPE_SHIFT | (record->group ? IS_GROUPED : 0) | number << LAYER_BITS | layer;
    if (!is_wide(record->tag)) record->tag &= ~SECOND_CELL;
    if (is_wide(record->tag) && !carom_objects_add_cells(&world->host, table)) return CAROM_OUT_OF_MEMORY;
    float *const fields = is_wide(record->tag) ? cell_at(table, handle_of(record, index)) : record->shape;
    for (uint32_t k = 0; k < field_count; k++)
        memcpy(&fields[k], &(uint32_t){word_of_bytes(body, mask_words + k)}, sizeof(float));
    if (is_wide(record->tag))
        memcpy(record->shape, carom_shape_kernels[shape].bounds.single(fields).values, sizeof record->shape);
    table->layers_used |= 1U << layer;
    return CAROM_OK;
}

static bool is_possible_state(uint32_t state, bool is_shifted) {
    const bool stepped = state & ENTRY_STEPPED, live = state & ENTRY_LIVE, unsynced = state & ENTRY_UNSYNCED;
    if (state > ALL_ENTRY_BITS || !(stepped || live) || (stepped != live && !unsynced) ||
        (state & ENTRY_RESTING && !stepped))
        return false;
    if (state & ENTRY_CHANGED) return stepped || state & ENTRY_BORN;
    return stepped && live && !(state & ENTRY_BORN) && (is_shifted || !unsynced) &&
           (state & ENTRY_DORMANT || !(state & ENTRY_RESTING));
}

CAROM_INLINE void set_flag(uint64_t *flags, uint32_t index, bool is_set) { *flags |= is_set ? bit_at(index) : 0; }

/* The stepped object is flagged before the edited one is read. Otherwise the mask table might reuse its entry. */
static carom_status read_entry(carom_world *world, snapshot_reader *reader, uint32_t index) {
    object_table *const table = &world->objects;
    const uint8_t *const word = take_words(reader, 1);
    const uint32_t state = word ? word_of_bytes(word, 0) : 0;
    if (!is_possible_state(state, world->edits.is_shifted)) return CAROM_INVALID_ARGUMENT;
    page_flags *const flags = page_of(table, index);
    object_record *const stepped = (object_record *)table->stepped.data + index, *const edited =
                                                                                     edited_records(table) + index;
    stepped->tag = state & ENTRY_BORN ? GENERATION_BIT : 0;
    edited->tag = stepped->tag | SECOND_CELL;
    carom_status status =
        state & ENTRY_STEPPED ? load_object(world, reader, index, stepped, &stepped_ids(table)[index]) : CAROM_OK;
    if (status != CAROM_OK) return status;
    set_flag(state & ENTRY_RESTING ? &flags->resting : &flags->awake, index, state & ENTRY_STEPPED);
    set_flag(&flags->unsynced, index, state & ENTRY_UNSYNCED);
    if (state & ENTRY_LIVE && state & ENTRY_UNSYNCED) {
        status = load_object(world, reader, index, edited, &edited_ids(table)[index]);
        if (status != CAROM_OK) return status;
        if (!(state & ENTRY_BORN) && edited_ids(table)[index] != stepped_ids(table)[index])
            return CAROM_INVALID_ARGUMENT;
        if (!(state & ENTRY_CHANGED) && (edited->tag ^ stepped->tag) & LAYER_MASK) return CAROM_INVALID_ARGUMENT;
    } else {
        *edited = *stepped;
        edited_ids(table)[index] = stepped_ids(table)[index];
    }
    set_flag(&flags->live, index, state & ENTRY_LIVE);
    set_flag(&flags->changed, index, state & ENTRY_CHANGED);
    set_flag(&flags->born, index, state & ENTRY_BORN);
    set_flag(&flags->moved, index, state & ENTRY_MOVED);
    set_flag(&flags->dormant, index, state & ENTRY_DORMANT);
    table->layer_counts[edited->tag & LAYER_MASK] += (state & ENTRY_LIVE) != 0;
    return CAROM_OK;
}

/* Fills the hash table with the stepped or the edited ids. False if one comes twice. */
static bool index_ids(object_table *table, bool as_stepped) {
    clear_table(&table->indices_by_id);
    for (uint32_t page = 0; page < table->page_count; page++) {
        const page_flags *const flags = page_at(table, page);
        uint32_t ids[PAGE_OBJECTS], indices[PAGE_OBJECTS], given[PAGE_OBJECTS], count = 0;
        for (uint64_t left = as_stepped ? flags->awake | flags->resting : flags->live; left;
             left &= left - 1, count++) {
            indices[count] = page * PAGE_OBJECTS + lowest_bit(left);
            ids[count] = (as_stepped ? stepped_ids(table) : edited_ids(table))[indices[count]];
        }
        if (count > 0 &&
            current_containers_functions()->find_or_insert(&table->indices_by_id, ids, count, indices, given) < count)
            return false;
    }
    return true;
}

/* Returns whether any object is unsynced. */
static bool summarize_pages(carom_world *world) {
    object_table *const table = &world->objects;
    uint64_t unsynced = 0;
    for (uint32_t page = 0; page < table->page_count; page++) {
        const page_flags *const flags = page_at(table, page);
        if (flags->awake | flags->changed | flags->unsynced || !flags->live || world->edits.is_shifted)
            set_bit(table->busy.data, page);
        if (flags->unsynced) note_unsynced_page(table, page);
        if (flags->live == UINT64_MAX) clear_bit(table->has_room.data, page);
        table->count += count_flags(flags->live);
        world->stepped.awake += count_flags(flags->awake);
        world->stepped.resting += count_flags(flags->resting);
        unsynced |= flags->unsynced;
    }
    world->stepped.awake_layers = table->layers_used;
    return unsynced != 0;
}

/* The pairs of removed objects refer to an index that has no object of the last step, and exit when the next step does
 * not find them there. That is the index after the entries. A full world has no such index, but then it has such pairs
 * only if it has an entry for an object that was removed or replaced. ABSENT if it has none. */
static uint32_t pick_index_for_removed(object_table *table, uint32_t entries) {
    uint32_t index = entries < CAROM_MAX_OBJECTS ? entries : ABSENT;
    for (uint32_t page = 0; index == ABSENT && page < table->page_count; page++)
        if (gone_in(page_at(table, page))) index = page * PAGE_OBJECTS + lowest_bit(gone_in(page_at(table, page)));
    if (index == ABSENT) return ABSENT;
    page_of(table, index)->changed |= bit_at(index);
    page_of(table, index)->dormant |= bit_at(index);
    return index;
}

static carom_status read_entries(carom_world *world, snapshot_reader *reader, uint32_t count, uint32_t *removed) {
    object_table *const table = &world->objects;
    if (count > reader->words_left / (1 + OBJECT_HEAD_WORDS + SPHERE_FIELDS) || count > CAROM_MAX_OBJECTS)
        return CAROM_INVALID_ARGUMENT;
    const uint32_t indices = min_u32(count + 1, CAROM_MAX_OBJECTS);
    if (!carom_objects_reserve(&world->host, table, indices)) return CAROM_OUT_OF_MEMORY;
    while (index_limit_of(table) < indices)
        carom_objects_open_page(table);
    for (uint32_t index = 0; index < count; index++) {
        const carom_status status = read_entry(world, reader, index);
        if (status != CAROM_OK) return status;
    }
    *removed = pick_index_for_removed(table, count);
    world->edits.needs_refit = world->edits.is_shifted;
    const bool ids_differ = summarize_pages(world);
    return (!ids_differ || index_ids(table, true)) && index_ids(table, false) ? CAROM_OK : CAROM_INVALID_ARGUMENT;
}

/* Whether an object can be in a pair that is not marked PAIR_MUST_EXIT. */
CAROM_INLINE bool can_have_pair(const object_table *table, uint32_t index, bool rests) {
    return index != ABSENT && !(page_of(table, index)->born & bit_at(index)) &&
           (!rests || page_of(table, index)->dormant & bit_at(index));
}

static bool read_pair_block(carom_world *world, const uint8_t *bytes, uint32_t first, uint32_t count,
                            uint32_t removed) {
    pair_set *const set = &world->pairs.set;
    carom_pair *const pairs = (carom_pair *)set->pairs.data + first, *const keys = keys_of(set) + first;
    uint32_t *const slots = (uint32_t *)set->slots.data + first, ids[2][KEY_BLOCK], indices[2][KEY_BLOCK],
                    absent[KEY_BLOCK];
    for (size_t i = 0; i < count; i++) {
        ids[0][i] = pairs[i].a = word_of_bytes(bytes, PAIR_WORDS * i);
        ids[1][i] = pairs[i].b = word_of_bytes(bytes, PAIR_WORDS * i + 1);
        slots[i] = word_of_bytes(bytes, PAIR_WORDS * i + 2);
    }
    for (uint32_t side = 0; side < 2; side++)
        current_containers_functions()->find(&world->objects.indices_by_id, ids[side], count, indices[side], absent);
    for (uint32_t i = 0; i < count; i++) {
        const bool must_exit = slots[i] & PAIR_MUST_EXIT, rests = first + i < world->pairs.resting;
        slots[i] &= ~PAIR_MUST_EXIT;
        keys[i] = must_exit ? (carom_pair){removed, removed} : ordered_pair(indices[0][i], indices[1][i]);
        if (pairs[i].a >= pairs[i].b || slots[i] >= set->last.slot_limit || keys[i].a == ABSENT) return false;
        if (!must_exit &&
            !(can_have_pair(&world->objects, keys[i].a, rests) && can_have_pair(&world->objects, keys[i].b, rests)))
            return false;
    }
    return true;
}

static bool has_repeat(carom_pair *items, uint32_t count, buffer room) {
    carom_sort_tagged_pairs(items, NULL, count, room);
    for (size_t i = 1; i < count; i++)
        if (items[i].a == items[i - 1].a && items[i].b == items[i - 1].b) return true;
    return false;
}

/* No pair and no slot may come twice. Both are sorted to check that, since a slot may be far higher than their number.
 */
static carom_status check_distinct(carom_world *world, uint32_t count) {
    const size_t list_bytes = (size_t)whole_lines((uint64_t)count * sizeof(carom_pair)),
                 room_bytes = carom_sort_room(count);
    if (count == 0) return CAROM_OK;
    if (!reserve_bytes(&world->host, &world->scratch, (uint64_t)list_bytes + room_bytes, 0)) return CAROM_OUT_OF_MEMORY;
    carom_pair *const list = memcpy(world->scratch.data, world->pairs.set.pairs.data, count * sizeof(carom_pair));
    const buffer room = {(char *)list + list_bytes, room_bytes};
    if (has_repeat(list, count, room)) return CAROM_INVALID_ARGUMENT;
    for (size_t i = 0; i < count; i++)
        list[i] = (carom_pair){0, ((const uint32_t *)world->pairs.set.slots.data)[i]};
    return has_repeat(list, count, room) ? CAROM_INVALID_ARGUMENT : CAROM_OK;
}

static carom_status read_pairs(carom_world *world, const snapshot_reader *reader, const uint8_t *header,
                               uint32_t removed) {
    const uint32_t count = word_of_bytes(header, AT_PAIRS), resting = word_of_bytes(header, AT_RESTING_PAIRS);
    if (reader->words_left != (uint64_t)count * PAIR_WORDS || resting > count) return CAROM_INVALID_ARGUMENT;
    if (count > world->host.options.max_pairs) return CAROM_LIMIT_EXCEEDED;
    if (!carom_world_pairs_reserve(&world->host, &world->pairs, count, resting)) return CAROM_OUT_OF_MEMORY;
    world->pairs.set.last = (event_counts){.stays = count, .slot_limit = word_of_bytes(header, AT_SLOT_LIMIT)};
    world->pairs.resting = resting;
    world->pairs.hint = CHECK_ALL_PAIRS;
    for (uint32_t first = 0; first < count; first += KEY_BLOCK) {
        const uint32_t length = block_length(first, count);
        if (!read_pair_block(world, reader->at + (size_t)first * PAIR_WORDS * WORD_BYTES, first, length, removed))
            return CAROM_INVALID_ARGUMENT;
    }
    link_pairs(lists_of(&world->pairs, &world->objects), 0, resting);
    const carom_status status = check_distinct(world, count);
    if (status != CAROM_OK) return status;
    return cover_slots(&world->host, &world->pairs.set.pool, count, world->pairs.set.slots.data, count)
               ? CAROM_OK
               : CAROM_OUT_OF_MEMORY;
}

static carom_status read_snapshot(carom_world *world, const uint8_t *header, size_t size) {
    snapshot_reader reader = {header + HEADER_WORDS * WORD_BYTES, (size - CHECKSUM_BYTES) / WORD_BYTES - HEADER_WORDS};
    world->last = (step_summary){.objects = word_of_bytes(header, AT_LAST_OBJECTS),
                                 .awake = word_of_bytes(header, AT_LAST_AWAKE),
                                 .number = word_of_bytes(header, AT_STEP_NUMBER),
                                 .digest_offset = long_of_bytes(header, AT_DIGEST_OFFSET)};
    world->edits.woken_layers = word_of_bytes(header, AT_WOKEN_LAYERS);
    world->edits.is_shifted = word_of_bytes(header, AT_IS_SHIFTED);
    if (world->last.objects > CAROM_MAX_OBJECTS || world->last.awake > world->last.objects ||
        word_of_bytes(header, AT_SLOT_LIMIT) > PAIR_MUST_EXIT || word_of_bytes(header, AT_IS_SHIFTED) > 1 ||
        !read_matrix(header, AT_STEPPED_MATRIX, &world->last.matrix) ||
        !read_matrix(header, AT_EDITED_MATRIX, &world->edits.matrix))
        return CAROM_INVALID_ARGUMENT;
    uint32_t removed = ABSENT;
    carom_status status = read_entries(world, &reader, word_of_bytes(header, AT_ENTRIES), &removed);
    if (status == CAROM_OK) status = read_pairs(world, &reader, header, removed);
    if (status != CAROM_OK) return status;

    if (!carom_reserve_rebuild(world, world->stepped.resting, world->stepped.awake)) return CAROM_OUT_OF_MEMORY;
    carom_rebuild_resting(world);
    return CAROM_OK;
}

carom_status carom_world_load(carom_world *world, const void *bytes, size_t size) {
    if (!world || !bytes) return CAROM_INVALID_ARGUMENT;
    carom_world *loaded = NULL;
    carom_status status = check_frame(bytes, size);
    if (status == CAROM_OK) status = carom_world_create(&world->host.options, &loaded);
    if (status != CAROM_OK) return status;
    enter_library(&loaded->host);
    status = read_snapshot(loaded, bytes, size);
    leave_library(&loaded->host);
    if (status == CAROM_OK)
        carom_world_take_over(world, loaded);
    else
        carom_world_destroy(loaded);
    return status;
}
