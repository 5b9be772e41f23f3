/* Reading an object back, and the digest of them all. */
#include "../containers/hash.h"
#include "state.h"

/* The bits that the library writes for a value. */
static uint32_t standard_bits(float value) {
    const uint32_t magnitude = float_bits(value) & 0x7FFFFFFF;
    if (magnitude > float_bits(INFINITY)) return float_bits(standard_nan());
    return magnitude ? float_bits(value) : 0;
}

carom_status carom_world_get_object(const carom_world *world, uint32_t id, carom_object *out) {
    const uint32_t index = world && out ? carom_objects_index(&world->objects, id) : ABSENT;
    if (index == ABSENT) return CAROM_INVALID_ARGUMENT;
    const object_record *const object = latest_record(&world->objects, index);
    float shape[BOX_FIELDS];
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        shape[k] = float_of_bits(standard_bits(object->shape[k]));
    *out = (carom_object){.shape = CAROM_SHAPE_AABB, .layer = object->tag & LAYER_MASK, .group = object->group};
    if (object->tag & IS_SPHERE) {
        out->shape = CAROM_SHAPE_SPHERE;
        memcpy(&out->sphere, shape, sizeof out->sphere);
        const float_mode host = enter_float_mode();
        const kernel_result bounds = SINGLE(spheres_bounds)(shape);
        leave_float_mode(host);
        memcpy(shape, bounds.values, sizeof shape);
    }
    memcpy(&out->aabb, shape, sizeof out->aabb);
    return CAROM_OK;
}

static uint64_t hash_words(const uint32_t *words, uint32_t count) {
    uint8_t bytes[CAROM_LAYER_COUNT * sizeof(uint32_t)];
    for (uint32_t k = 0; k < count; k++)
        store_little_endian(bytes + k * sizeof(uint32_t), words[k], sizeof(uint32_t));
    return XXH3_64bits(bytes, count * sizeof(uint32_t));
}

static uint64_t hash_object(uint32_t id, const object_record *object) {
    enum { HEAD = 4 };
    uint32_t words[HEAD + BOX_FIELDS] = {id, (object->tag & IS_SPHERE) != 0, object->tag & LAYER_MASK, object->group};
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        words[HEAD + k] = standard_bits(object->shape[k]);
    return hash_words(words, HEAD + BOX_FIELDS);
}

carom_status carom_world_digest(const carom_world *world, uint64_t *out) {
    if (!world || !out) return CAROM_INVALID_ARGUMENT;
    const object_table *const table = &world->objects;
    const uint32_t *const ids = table->stepped_ids.data;
    uint64_t sum = hash_words(world->last.matrix.rows, CAROM_LAYER_COUNT) +
                   carom_pairs_digest((carom_pairs){world->pairs.set.pairs.data, touching_count(&world->pairs.set)});
    for (uint32_t page = 0; page < table->page_count; page++) {
        for (uint64_t left = page_at(table, page)->awake | page_at(table, page)->resting; left; left &= left - 1) {
            const uint32_t index = page * PAGE_OBJECTS + lowest_bit(left);
            sum += hash_object(ids[index], &stepped_records(table)[index]);
        }
    }
    *out = finish_digest(sum, world->last.awake + world->last.resting);
    return CAROM_OK;
}
