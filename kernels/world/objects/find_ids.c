/* From ids to the indices of their objects, without hashing where they come in the table's own order. */
#include "table.h"

/* Ids that are checked against the table's order at once. */
enum { RUN_IDS = 64 };

/* A run whose last ids were all guessed wrong has lost the table's order, and the next run looks its start up. */
enum { LOST_AFTER = 4 };

/* After this many ids it is clear whether the rest will need the hash table. */
enum { SAMPLE_IDS = 16 * RUN_IDS };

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
    const uint32_t *const stored = edited_ids(table) + first;
    const uint32_t within = min_u32(count, index_limit_of(table) - first);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = first + i;
    const uint64_t vacant = ~live_from(table, first) & low_bits(count);
    return vacant | current_containers_functions()->compare_words(ids, stored, within);
}

/* Ids that wait to be hashed together. */
typedef struct stray_ids {
    uint32_t keys[KEY_BLOCK];
    uint32_t positions[KEY_BLOCK];
    uint32_t count;
} stray_ids;

/* Returns how many were absent. */
static uint32_t look_up_strays(const object_table *table, stray_ids *strays, uint32_t *indices, uint32_t *absent) {
    uint32_t found[KEY_BLOCK];
    const uint32_t absent_count =
        current_containers_functions()->find(&table->indices_by_id, strays->keys, strays->count, found, absent);
    for (uint32_t k = 0, count = strays->count; k < count; k++)
        indices[strays->positions[k]] = found[k];
    for (uint32_t k = 0; k < absent_count; k++)
        absent[k] = strays->positions[absent[k]];
    strays->count = 0;
    return absent_count;
}

/* Engines put the same ids in the same order each frame, which is mostly the order of their indices. */
uint32_t carom_objects_find(const object_table *table, const uint32_t *ids, uint32_t count, uint32_t *indices,
                            uint32_t *absent) {
    stray_ids strays;
    strays.count = 0;
    uint32_t expected = ABSENT, absent_count = 0, stray_count = 0;
    for (uint32_t first = 0, length; first < count; first += length) {
        length = min_u32(count - first, RUN_IDS);
        if (expected == ABSENT && length > 1) expected = index_of_id(table, ids[first]);
        uint64_t wrong = guess_run(table, ids + first, length, expected, indices + first);
        const bool is_lost = wrong >> (length - min_u32(length, LOST_AFTER)) == low_bits(LOST_AFTER);
        expected = is_lost || expected == ABSENT ? ABSENT : expected + length;
        uint32_t waiting = strays.count;
        for (; wrong; wrong &= wrong - 1, waiting++) {
            strays.positions[waiting] = first + lowest_bit(wrong);
            strays.keys[waiting] = ids[first + lowest_bit(wrong)];
        }
        stray_count += waiting - strays.count;
        strays.count = waiting;
        if (first == SAMPLE_IDS) warm_table(&table->indices_by_id, (size_t)stray_count * (count / (first + length)));
        if (waiting > KEY_BLOCK - RUN_IDS || (waiting > 0 && first + length == count))
            absent_count += look_up_strays(table, &strays, indices, absent + absent_count);
    }
    return absent_count;
}

uint32_t carom_find_stepped(const object_table *table, uint32_t id) {
    const uint32_t edited = index_of_id(table, id);
    if (is_stepped_id(table, edited, id)) return edited;
    FOR_EACH_PAGE(table, unsynced, page)
        FOR_EACH_INDEX(page, page_at(table, page)->removed & page_at(table, page)->visible, index)
            if (stepped_ids(table)[index] == id) return index;
    return ABSENT;
}
