/* Reading objects back, and the digest of them all. */
#include "../containers/hash.h"
#include "state.h"

typedef uint32_t top_k_item;
CAROM_INLINE uint32_t rank_of(uint32_t id) { return id; }
#include "../containers/top_k.h"

/* A value's bits, with -0 as +0 and every NaN as the standard one. */
static uint32_t standard_bits(const float *value) {
    const uint32_t magnitude = bits_at(value) & 0x7FFFFFFF;
    if (magnitude > float_bits(INFINITY)) return float_bits(standard_nan());
    return magnitude ? bits_at(value) : 0;
}

/* NULL if there is no world, nowhere to write, or no such object. */
static const object_record *find_latest(const carom_world *world, uint32_t id, const void *out, uint32_t *index) {
    *index = world && out ? index_of_id(&world->objects, id) : ABSENT;
    return *index == ABSENT ? NULL : latest_record(&world->objects, *index);
}

carom_status carom_world_get_geometry(const carom_world *world, uint32_t id, carom_geometry *out) {
    uint32_t index, words[MAX_SHAPE_FIELDS] = {0};
    const object_record *const object = find_latest(world, id, out, &index);
    if (!object) return CAROM_INVALID_ARGUMENT;
    _Static_assert(sizeof words == sizeof out->as, "the largest shape fills a geometry");
    out->shape = shape_of(object->tag);
    for (uint32_t k = 0; k < carom_shape_kernels[out->shape].fields; k++)
        words[k] = standard_bits(fields_in(&world->objects, object, index) + k);
    memcpy(&out->as, words, sizeof words);
    return CAROM_OK;
}

carom_status carom_world_get_object(const carom_world *world, uint32_t id, carom_object *out) {
    uint32_t index;
    const object_record *const object = find_latest(world, id, out, &index);
    if (!object) return CAROM_INVALID_ARGUMENT;
    float shape[BOX_FIELDS];
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        shape[k] = float_of_bits(standard_bits(&object->shape[k]));
    *out = (carom_object){.shape = shape_of(object->tag), .layer = object->tag & LAYER_MASK, .group = object->group};
    if (out->shape == CAROM_SHAPE_SPHERE) {
        memcpy(&out->sphere, shape, sizeof out->sphere);
        const float_mode host = enter_float_mode();
        const kernel_result bounds = SINGLE(spheres_bounds)(shape);
        leave_float_mode(host);
        memcpy(shape, bounds.values, sizeof shape);
    }
    memcpy(&out->aabb, shape, sizeof out->aabb);
    return CAROM_OK;
}

carom_status carom_world_get_mask(const carom_world *world, uint32_t id, uint64_t *category, uint64_t *mask) {
    uint32_t index;
    const object_record *const object = mask ? find_latest(world, id, category, &index) : NULL;
    if (!object) return CAROM_INVALID_ARGUMENT;
    *category = mask_entry_of(&world->masks, object->tag)->category;
    *mask = mask_entry_of(&world->masks, object->tag)->mask;
    return CAROM_OK;
}

carom_status carom_world_list(const carom_world *world, uint32_t *ids, uint32_t capacity, uint32_t *found) {
    if (!world || !found || (capacity && !ids)) return CAROM_INVALID_ARGUMENT;
    const object_table *const table = &world->objects;
    *found = table->count;
    if (capacity == 0) return CAROM_OK;
    top_k lowest = {ids, capacity, 0};
    FOR_EACH_PAGE(table, occupied, page)
    for (uint64_t left = page_at(table, page)->live; left; left &= left - 1)
        top_k_add(&lowest, edited_ids(table)[page * PAGE_OBJECTS + lowest_bit(left)]);
    top_k_sort(&lowest);
    return CAROM_OK;
}

static uint64_t hash_words(const uint32_t *words, uint32_t count) {
    uint8_t bytes[CAROM_LAYER_COUNT * sizeof(uint32_t)];
    CAROM_ASSERT(count <= CAROM_LAYER_COUNT);
    for (uint32_t k = 0; k < count; k++)
        store_little_endian(bytes + k * sizeof(uint32_t), words[k], sizeof(uint32_t));
    return XXH3_64bits(bytes, count * sizeof(uint32_t));
}

uint64_t carom_hash_stepped(const carom_world *world, uint32_t index) {
    enum { HEAD = 4, MASK = 4 };
    const object_record *const object = &stepped_records(&world->objects)[index];
    const carom_shape shape = shape_of(object->tag);
    const float *const fields = fields_in(&world->objects, object, index);
    uint32_t words[HEAD + MAX_SHAPE_FIELDS + MASK], count = 0;
    words[count++] = stepped_ids(&world->objects)[index];
    words[count++] = (uint32_t)shape;
    words[count++] = object->tag & LAYER_MASK;
    words[count++] = object->group;
    for (uint32_t k = 0; k < carom_shape_kernels[shape].fields; k++)
        words[count++] = standard_bits(fields + k);
    for (uint32_t shift = 0; shift < 64; shift += 32) {
        words[count++] = (uint32_t)(mask_entry_of(&world->masks, object->tag)->category >> shift);
        words[count++] = (uint32_t)(mask_entry_of(&world->masks, object->tag)->mask >> shift);
    }
    return hash_words(words, count);
}

carom_status carom_world_digest(const carom_world *world, uint64_t *out) {
    if (!world || !out) return CAROM_INVALID_ARGUMENT;
    const object_table *const table = &world->objects;
    uint64_t sum = world->last.digest_offset + hash_words(world->last.matrix.rows, CAROM_LAYER_COUNT) +
                   carom_pairs_digest((carom_pairs){world->pairs.set.pairs.data, touching_count(&world->pairs.set)});
    FOR_EACH_PAGE(table, occupied, page)
    for (uint64_t left = page_at(table, page)->awake | page_at(table, page)->resting; left; left &= left - 1)
        sum += carom_hash_stepped(world, page * PAGE_OBJECTS + lowest_bit(left));
    *out = finish_digest(sum, world->last.objects);
    return CAROM_OK;
}
