/* Writing a snapshot. */
#include "object_bytes.h"

static uint64_t with_edited_object(const page_flags *flags) { return flags->live & flags->unsynced; }
static uint64_t with_entry(const page_flags *flags) { return flags->visible | flags->live; }

static uint64_t words_of_objects(const object_record *page, uint64_t bits) {
    uint64_t words = 0;
    for (; bits; bits &= bits - 1) {
        const uint32_t tag = page[lowest_bit(bits)].tag;
        words +=
            OBJECT_HEAD_WORDS + (mask_number_of(tag) ? MASK_WORDS : 0U) + carom_shape_kernels[shape_of(tag)].fields;
    }
    return words;
}

static uint64_t measure_snapshot(const carom_world *world, uint32_t *entries) {
    const object_table *const table = &world->objects;
    uint64_t words = HEADER_WORDS + (uint64_t)touching_count(&world->pairs) * PAIR_WORDS;
    *entries = 0;
    FOR_EACH_PAGE(table, occupied, page) {
        const page_flags *const flags = page_at(table, page);
        *entries += count_flags(with_entry(flags));
        words += words_of_objects(stepped_records(table) + (size_t)page * PAGE_OBJECTS, flags->visible) +
                 words_of_objects(edited_records(table) + (size_t)page * PAGE_OBJECTS, with_edited_object(flags));
    }
    return (words + *entries) * WORD_BYTES + CHECKSUM_BYTES;
}

static uint8_t *write_header(uint8_t *to, const carom_world *world, uint64_t size, uint32_t entries) {
    const uint32_t words[AT_DIGEST_OFFSET] = {[AT_FORMAT] = SNAPSHOT_FORMAT,
                                              [AT_IS_SHIFTED] = world->edits.is_shifted,
                                              [AT_ENTRIES] = entries,
                                              [AT_PAIRS] = touching_count(&world->pairs),
                                              [AT_SLOT_LIMIT] = world->pairs.last.slot_limit,
                                              [AT_LAST_OBJECTS] = world->last.objects};
    to = write_long(write_long(to, SNAPSHOT_MAGIC), size);
    for (uint32_t at = AT_FORMAT; at < AT_DIGEST_OFFSET; at++)
        to = write_word(to, words[at]);
    to = write_long(to, world->last.digest_offset);
    for (uint32_t layer = 0; layer < CAROM_LAYER_COUNT; layer++)
        to = write_word(to, world->last.matrix.rows[layer]);
    for (uint32_t layer = 0; layer < CAROM_LAYER_COUNT; layer++)
        to = write_word(to, world->edits.matrix.rows[layer]);
    return to;
}

CAROM_INLINE uint32_t entry_bit(uint64_t flags, uint32_t at, uint32_t bit) { return (uint32_t)(flags >> at & 1) * bit; }

static uint8_t *write_entries(uint8_t *to, const carom_world *world, uint32_t page) {
    const object_table *const table = &world->objects;
    const page_flags flags = *page_at(table, page);
    for (uint64_t left = with_entry(&flags); left; left &= left - 1) {
        const uint32_t at = lowest_bit(left), index = page * PAGE_OBJECTS + at;
        const uint32_t state = entry_bit(flags.visible, at, ENTRY_STEPPED) | entry_bit(flags.live, at, ENTRY_LIVE) |
                               entry_bit(flags.unsynced, at, ENTRY_UNSYNCED) |
                               entry_bit(flags.changed, at, ENTRY_CHANGED);
        to = write_word(to, state);
        if (state & ENTRY_STEPPED)
            to = write_object(to, world, &stepped_records(table)[index], index, stepped_ids(table)[index]);
        if (with_edited_object(&flags) >> at & 1)
            to = write_object(to, world, &edited_records(table)[index], index, edited_ids(table)[index]);
    }
    return to;
}

static uint8_t *write_pairs(uint8_t *to, const carom_world *world) {
    const object_table *const table = &world->objects;
    const pair_set *const set = &world->pairs;
    const carom_pair *const pairs = set->pairs.data, *const keys = keys_of(set);
    const uint32_t *const slots = set->slots.data;
    uint64_t any_removed = 0;
    FOR_EACH_PAGE(table, busy, page)
        any_removed |= page_at(table, page)->removed;
    for (size_t i = 0, count = touching_count(set); i < count; i++) {
        const bool must_exit =
            keys[i].a & DEAD_KEY ||
            (any_removed && (HAS_FLAG(table, removed, keys[i].a) | HAS_FLAG(table, removed, keys[i].b)));
        to =
            write_word(write_word(write_word(to, pairs[i].a), pairs[i].b), slots[i] | (must_exit ? PAIR_MUST_EXIT : 0));
    }
    return to;
}

carom_status carom_world_save(const carom_world *world, void *bytes, size_t capacity, size_t *size) {
    if (!world || !size || (capacity && !bytes)) return CAROM_INVALID_ARGUMENT;
    uint32_t entries;
    const uint64_t needed = measure_snapshot(world, &entries);
    *size = (size_t)needed; /* the world itself takes more memory than this */
    if (!bytes || needed > capacity) return CAROM_LIMIT_EXCEEDED;
    uint8_t *to = write_header(bytes, world, needed, entries);
    FOR_EACH_PAGE(&world->objects, occupied, page)
        to = write_entries(to, world, page);
    to = write_pairs(to, world);
    CAROM_ASSERT(to == (uint8_t *)bytes + *size - CHECKSUM_BYTES);
    write_long(to, XXH3_64bits(bytes, *size - CHECKSUM_BYTES));
    return CAROM_OK;
}

bool carom_take_snapshot(const carom_world *world, owned_snapshot *out) {
    out->host = world->host;
    carom_world_save(world, NULL, 0, &out->size);
    out->bytes = carom_host_allocate(&out->host, out->size);
    return out->bytes && carom_world_save(world, out->bytes, out->size, &out->size) == CAROM_OK;
}

void carom_release_snapshot(owned_snapshot *snapshot) {
    carom_host_release(&snapshot->host, snapshot->bytes, snapshot->size);
}
