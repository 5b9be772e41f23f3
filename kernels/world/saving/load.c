/* Reading a snapshot. Nothing in the bytes is trusted, even behind a good checksum: every count is checked against
 * their size before it sizes an allocation. */
#include "snapshot.h"

typedef struct snapshot_reader {
    const uint8_t *at;
    size_t words_left;
    uint32_t entry_bits; /* that the format may set in an entry's flags */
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

carom_status carom_check_snapshot(const uint8_t *bytes, size_t size) {
    if (size < (AT_FORMAT + 1) * WORD_BYTES + CHECKSUM_BYTES || long_of_bytes(bytes, AT_MAGIC) != SNAPSHOT_MAGIC ||
        long_of_bytes(bytes, AT_SIZE) != size ||
        load_little_endian(bytes + size - CHECKSUM_BYTES) != XXH3_64bits(bytes, size - CHECKSUM_BYTES))
        return CAROM_INVALID_ARGUMENT;
    if (word_of_bytes(bytes, AT_FORMAT) > SNAPSHOT_FORMAT) return CAROM_UNSUPPORTED;
    return size % WORD_BYTES == 0 && word_of_bytes(bytes, AT_FORMAT) > 0 ? CAROM_OK : CAROM_INVALID_ARGUMENT;
}

/* Format 1 also said which objects and pairs slept: in four more bits of each entry's flags, and in these words of its
 * header. Without them it is format 2. */
enum { FORMAT_1_ENTRY_BITS = 255, FORMAT_1_SLEEP_WORDS = 1 << 8 | 1 << 10 | 1 << 11 | 1 << 13 };

/* False if the bytes end first. */
static bool read_header(snapshot_reader *reader, uint32_t header[HEADER_WORDS]) {
    const bool is_format_1 = word_of_bytes(reader->at, AT_FORMAT) == 1;
    reader->entry_bits = is_format_1 ? FORMAT_1_ENTRY_BITS : ALL_ENTRY_BITS;
    for (uint32_t kept = 0, skipped = is_format_1 ? FORMAT_1_SLEEP_WORDS : 0; kept < HEADER_WORDS; skipped >>= 1) {
        const uint8_t *const word = take_words(reader, 1);
        if (!word) return false;
        if (!(skipped & 1)) header[kept++] = word_of_bytes(word, 0);
    }
    return true;
}

/* False unless it is symmetric. */
static bool read_matrix(const uint32_t *rows, layer_matrix *out) {
    memcpy(out->rows, rows, sizeof out->rows);
    for (uint32_t a = 0; a < CAROM_LAYER_COUNT; a++)
        for (uint32_t b = 0; b < a; b++)
            if ((rows[a] >> b ^ rows[b] >> a) & 1) return false;
    return true;
}

/* The record's tag already says which cell a wide shape takes. */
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
    const carom_status status =
        mask_words ? carom_number_mask(world, long_of_bytes(body, 0), long_of_bytes(body, 2), &number) : CAROM_OK;
    if (status != CAROM_OK) return status;

    *id = word_of_bytes(head, 0);
    record->group = word_of_bytes(head, 2);
    record->tag |= shape << SHAPE_SHIFT | number << LAYER_BITS | layer;
    if (!is_wide(record->tag)) record->tag &= ~SECOND_CELL;
    if (!(table->shapes_used >> shape & 1) && !carom_objects_allow_shapes(&world->host, table, 1U << shape))
        return CAROM_OUT_OF_MEMORY;
    float *const fields =
        is_wide(record->tag) ? memset(cell_at(table, handle_of(record, index)), 0, sizeof(shape_cell)) : record->shape;
    for (uint32_t k = 0; k < field_count; k++)
        memcpy(&fields[k], &(uint32_t){word_of_bytes(body, mask_words + k)}, sizeof(float));
    if (is_wide(record->tag))
        memcpy(record->shape, carom_shape_kernels[shape].bounds.single(fields).values, sizeof record->shape);
    table->layers_used |= 1U << layer;
    table->has_groups |= record->group != 0;
    return CAROM_OK;
}

/* Only an edit adds or removes an object, and only an edit or a shift makes the two versions differ. */
static bool is_possible_state(uint32_t state, bool is_shifted) {
    const bool stepped = state & ENTRY_STEPPED, live = state & ENTRY_LIVE, unsynced = state & ENTRY_UNSYNCED;
    if (stepped != live) return unsynced && state & ENTRY_CHANGED;
    return live && (!unsynced || state & ENTRY_CHANGED || is_shifted);
}

CAROM_INLINE void set_flag(uint64_t *flags, uint32_t index, bool is_set) { *flags |= is_set ? bit_at(index) : 0; }

/* The stepped object is flagged before the edited one is read. Otherwise the mask table might reuse its entry. */
static carom_status read_entry(carom_world *world, snapshot_reader *reader, uint32_t index) {
    object_table *const table = &world->objects;
    const uint8_t *const word = take_words(reader, 1);
    const uint32_t state = word ? word_of_bytes(word, 0) : 0;
    if (state > reader->entry_bits || !is_possible_state(state, world->edits.is_shifted)) return CAROM_INVALID_ARGUMENT;
    page_flags *const flags = page_of(table, index);
    object_record *const stepped = (object_record *)table->stepped.data + index;
    object_record *const edited = edited_records(table) + index;
    carom_status status =
        state & ENTRY_STEPPED ? load_object(world, reader, index, stepped, &stepped_ids(table)[index]) : CAROM_OK;
    if (status != CAROM_OK) return status;
    set_flag(&flags->visible, index, state & ENTRY_STEPPED);
    set_flag(&flags->unsynced, index, state & ENTRY_UNSYNCED);
    if (state & ENTRY_LIVE && state & ENTRY_UNSYNCED) {
        edited->tag = SECOND_CELL;
        status = load_object(world, reader, index, edited, &edited_ids(table)[index]);
        if (status != CAROM_OK) return status;
        flags->has_new_ids = true;
    } else {
        *edited = *stepped;
        edited_ids(table)[index] = stepped_ids(table)[index];
    }
    set_flag(&flags->live, index, state & ENTRY_LIVE);
    set_flag(&flags->changed, index, state & ENTRY_CHANGED);
    table->layer_counts[layer_of(edited->tag)] += (state & ENTRY_LIVE) != 0;
    return CAROM_OK;
}

/* Fills the hash table with the stepped or the edited ids. False if one comes twice. */
static bool index_ids(object_table *table, bool as_stepped) {
    clear_table(&table->indices_by_id);
    for (uint32_t page = 0; page < table->page_count; page++) {
        const page_flags *const flags = page_at(table, page);
        uint32_t ids[PAGE_OBJECTS], indices[PAGE_OBJECTS], given[PAGE_OBJECTS];
        const uint32_t count = list_in_page(page, as_stepped ? flags->visible : flags->live, indices);
        for (uint32_t i = 0; i < count; i++)
            ids[i] = (as_stepped ? stepped_ids(table) : edited_ids(table))[indices[i]];
        if (count > 0 &&
            current_containers_functions()->find_or_insert(&table->indices_by_id, ids, count, indices, given) < count)
            return false;
    }
    return true;
}

/* Every object is free, and those that the next step finds unchanged become still. Returns whether any is unsynced. */
static bool summarize_pages(object_table *table) {
    uint64_t unsynced = 0;
    for (uint32_t page = 0; page < table->page_count; page++) {
        page_flags *const flags = page_at(table, page);
        flags->dormant = flags->visible;
        set_bit(table->busy.data, page);
        if (flags->unsynced) note_unsynced_page(table, page);
        if (flags->live == UINT64_MAX) clear_bit(table->has_room.data, page);
        table->count += count_flags(flags->live);
        table->visible_count += count_flags(flags->visible);
        unsynced |= flags->unsynced;
    }
    return unsynced != 0;
}

static carom_status read_entries(carom_world *world, snapshot_reader *reader, uint32_t count) {
    object_table *const table = &world->objects;
    if (count > reader->words_left / (1 + OBJECT_HEAD_WORDS + SPHERE_FIELDS) || count > CAROM_MAX_OBJECTS)
        return CAROM_INVALID_ARGUMENT;
    if (!carom_objects_reserve(&world->host, table, count)) return CAROM_OUT_OF_MEMORY;
    while (index_limit_of(table) < count)
        carom_objects_open_page(table);
    for (uint32_t index = 0; index < count; index++) {
        const carom_status status = read_entry(world, reader, index);
        if (status != CAROM_OK) return status;
    }
    const bool ids_may_differ = summarize_pages(table);
    return (!ids_may_differ || index_ids(table, true)) && index_ids(table, false) ? CAROM_OK : CAROM_INVALID_ARGUMENT;
}

static bool read_pair_block(carom_world *world, const uint8_t *bytes, uint32_t first, uint32_t count) {
    pair_set *const set = &world->pairs;
    carom_pair *const pairs = (carom_pair *)set->pairs.data + first, *const keys = keys_of(set) + first;
    uint32_t *const slots = (uint32_t *)set->slots.data + first;
    uint32_t ids[2][KEY_BLOCK], indices[2][KEY_BLOCK], absent[KEY_BLOCK];
    for (size_t i = 0; i < count; i++) {
        ids[0][i] = pairs[i].a = word_of_bytes(bytes, PAIR_WORDS * i);
        ids[1][i] = pairs[i].b = word_of_bytes(bytes, PAIR_WORDS * i + 1);
        slots[i] = word_of_bytes(bytes, PAIR_WORDS * i + 2);
    }
    for (uint32_t side = 0; side < 2; side++)
        current_containers_functions()->find(&world->objects.indices_by_id, ids[side], count, indices[side], absent);
    for (uint32_t i = 0; i < count; i++) {
        const bool must_exit = slots[i] & PAIR_MUST_EXIT;
        slots[i] &= ~PAIR_MUST_EXIT;
        keys[i] = must_exit ? (carom_pair){UINT32_MAX, first + i} : ordered_pair(indices[0][i], indices[1][i]);
        world->edits.has_dead_keys |= must_exit;
        if (pairs[i].a >= pairs[i].b || slots[i] >= set->last.slot_limit || keys[i].b == ABSENT) return false;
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
    carom_pair *const list = memcpy(world->scratch.data, world->pairs.pairs.data, count * sizeof(carom_pair));
    const buffer room = {(char *)list + list_bytes, room_bytes};
    if (has_repeat(list, count, room)) return CAROM_INVALID_ARGUMENT;
    for (size_t i = 0; i < count; i++)
        list[i] = (carom_pair){0, ((const uint32_t *)world->pairs.slots.data)[i]};
    return has_repeat(list, count, room) ? CAROM_INVALID_ARGUMENT : CAROM_OK;
}

static carom_status read_pairs(carom_world *world, const snapshot_reader *reader, uint32_t count, uint32_t slot_limit) {
    pair_set *const set = &world->pairs;
    if (reader->words_left != (uint64_t)count * PAIR_WORDS || slot_limit > PAIR_MUST_EXIT)
        return CAROM_INVALID_ARGUMENT;
    if (count > world->host.options.max_pairs) return CAROM_LIMIT_EXCEEDED;
    if (!carom_pair_set_reserve(&world->host, set, count)) return CAROM_OUT_OF_MEMORY;
    set->last = (event_counts){.stays = count, .slot_limit = slot_limit};
    for (uint32_t first = 0; first < count; first += KEY_BLOCK)
        if (!read_pair_block(world, reader->at + (size_t)first * PAIR_WORDS * WORD_BYTES, first,
                             block_length(first, count)))
            return CAROM_INVALID_ARGUMENT;
    const carom_status status = check_distinct(world, count);
    if (status != CAROM_OK) return status;
    return cover_slots(&world->host, &set->pool, count, set->slots.data, count) ? CAROM_OK : CAROM_OUT_OF_MEMORY;
}

carom_status carom_read_snapshot(carom_world *world, const uint8_t *bytes, size_t size) {
    snapshot_reader reader = {bytes, (size - CHECKSUM_BYTES) / WORD_BYTES, 0};
    uint32_t header[HEADER_WORDS];
    if (!read_header(&reader, header) || header[AT_LAST_OBJECTS] > CAROM_MAX_OBJECTS || header[AT_IS_SHIFTED] > 1 ||
        !read_matrix(header + AT_STEPPED_MATRIX, &world->last.matrix) ||
        !read_matrix(header + AT_EDITED_MATRIX, &world->edits.matrix))
        return CAROM_INVALID_ARGUMENT;
    world->last.objects = world->last.awake = header[AT_LAST_OBJECTS];
    world->last.digest_offset = (uint64_t)header[AT_DIGEST_OFFSET + 1] << 32 | header[AT_DIGEST_OFFSET];
    world->edits.is_shifted = world->still.needs_refit = header[AT_IS_SHIFTED];

    const carom_status status = read_entries(world, &reader, header[AT_ENTRIES]);
    return status == CAROM_OK ? read_pairs(world, &reader, header[AT_PAIRS], header[AT_SLOT_LIMIT]) : status;
}
