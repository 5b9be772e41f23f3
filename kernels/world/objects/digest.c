/* The world's digest: the sum of a hash of each object, of the matrix and of the pairs, which no order changes. */
#include "../../containers/hash.h"
#include "../state.h"

/* It puts the words in little-endian order first, where they lie. */
CAROM_INLINE uint64_t hash_words(uint32_t *words, size_t count, uint64_t seed) {
    for (size_t k = 0; k < count; k++)
        store_little_endian((uint8_t *)&words[k], words[k], sizeof(uint32_t));
    return XXH3_64bits_withSeed(words, count * sizeof(uint32_t), seed);
}

/* What only some objects have goes into the seed of the hash of the rest. */
CAROM_OUTLINE uint64_t hash_extras(const carom_world *world, const object_record *record, uint32_t index,
                                   uint64_t seed) {
    if (mask_number_of(record->tag) != 0) {
        const mask_entry own = *mask_entry_of(&world->masks, record->tag);
        uint32_t halves[] = {(uint32_t)own.category, (uint32_t)(own.category >> 32), (uint32_t)own.mask,
                             (uint32_t)(own.mask >> 32)};
        seed = hash_words(halves, 4, seed);
    }
    if (!is_wide(record->tag)) return seed;
    uint32_t words[CELL_FLOATS];
    current_world_functions()->standardize(fields_in(&world->objects, record, index), CELL_FLOATS, words);
    return hash_words(words, CELL_FLOATS, seed);
}

uint64_t carom_hash_stepped(const carom_world *world, uint32_t page, uint64_t bits) {
    const object_table *const table = &world->objects;
    const object_record *const records = stepped_records(table) + (size_t)page * PAGE_OBJECTS;
    const uint32_t *const ids = stepped_ids(table) + (size_t)page * PAGE_OBJECTS;
    if (!bits) return 0;

    /* An object's words are its record, with its id in place of its tag. Were each hashed as soon as it is written, the
     * CPU would stall on reading two words at once. */
    uint32_t words[PAGE_OBJECTS][ROW_WORDS];
    const uint32_t first = lowest_bit(bits) & ~1U, end = (highest_bit(bits) | 1) + 1;
    current_world_functions()->standardize(records + first, (end - first) * ROW_WORDS, words[first]);
    for (size_t i = first; i < end; i++) {
        words[i][ROW_GROUP] = records[i].group;
        words[i][ROW_TAG] = ids[i];
    }
    uint64_t sum = 0;
    FOR_EACH_INDEX(0, bits, i) {
        const uint32_t tag = records[i].tag;
        uint64_t seed = tag & (SHAPE_BITS | LAYER_MASK);
        if (is_wide(tag) || mask_number_of(tag) != 0)
            seed = hash_extras(world, &records[i], page * PAGE_OBJECTS + i, seed);
        sum += hash_words(words[i], ROW_WORDS, seed);
    }
    return sum;
}

carom_status carom_world_digest(const carom_world *world, uint64_t *out) {
    if (!world || !out) return CAROM_INVALID_ARGUMENT;
    layer_matrix matrix = world->last.matrix;
    uint64_t sum = world->last.digest_offset + hash_words(matrix.rows, CAROM_LAYER_COUNT, 0) +
                   carom_pairs_digest((carom_pairs){world->pairs.pairs.data, touching_count(&world->pairs)});
    FOR_EACH_PAGE(&world->objects, occupied, page)
        sum += carom_hash_stepped(world, page, page_at(&world->objects, page)->visible);
    *out = finish_digest(sum, world->last.objects);
    return CAROM_OK;
}
