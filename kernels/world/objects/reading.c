/* Reading objects back. */
#include "../../batch/calls.h"
#include "../../bvh/queries/ranking.h"
#include "../state.h"

/* NULL if there is no world, nowhere to write, or no such object. */
static const object_record *find_latest(const carom_world *world, uint32_t id, const void *out, uint32_t *index) {
    *index = world && out ? index_of_id(&world->objects, id) : ABSENT;
    return *index == ABSENT ? NULL : latest_record(&world->objects, *index);
}

carom_status carom_world_get_geometry(const carom_world *world, uint32_t id, carom_geometry *out) {
    uint32_t index;
    const object_record *const object = find_latest(world, id, out, &index);
    if (!object) return CAROM_INVALID_ARGUMENT;
    carom_write_geometry(shape_of(object->tag), fields_in(&world->objects, object, index), out);
    return CAROM_OK;
}

carom_status carom_world_get_object(const carom_world *world, uint32_t id, carom_object *out) {
    uint32_t index;
    const object_record *const object = find_latest(world, id, out, &index);
    if (!object) return CAROM_INVALID_ARGUMENT;
    float shape[BOX_FIELDS];
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        shape[k] = float_of_bits(standard_bits(bits_at(&object->shape[k])));
    *out = (carom_object){.shape = shape_of(object->tag), .layer = layer_of(object->tag), .group = object->group};
    if (out->shape == CAROM_SHAPE_SPHERE) {
        memcpy(&out->sphere, shape, sizeof out->sphere);
        const float_mode host = enter_float_mode();
        const kernel_result bounds = call_opaque(SINGLE(spheres_bounds), shape);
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
    ranking lowest;
    start_ranking_ids(&lowest, ids, capacity);
    FOR_EACH_PAGE(table, occupied, page)
        FOR_EACH_INDEX(page, page_at(table, page)->live, index)
            carom_rank(&lowest, edited_ids(table)[index]);
    const float_mode host = enter_float_mode();
    carom_finish_ranking(&lowest);
    leave_float_mode(host);
    return CAROM_OK;
}
