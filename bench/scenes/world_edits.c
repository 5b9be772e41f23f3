#include "scenes/world_edits.h"

#include "common/memory.h"

#include <string.h>

static carom_status put_changed(const frame *part, carom_world *world) {
    frame changed = *part;
    changed.count = part->changed;
    const carom_geometries shapes = frame_geometries(&changed);
    return carom_world_put(world, part->ids, &shapes);
}

static carom_status change_settings(const settings_change *change, carom_world *world) {
    const object_settings from = change->from, to = change->to;
    carom_status status = to.layer != from.layer ? carom_world_set_layer(world, &change->id, 1, to.layer) : CAROM_OK;
    if (status == CAROM_OK && to.group != from.group) status = carom_world_set_group(world, &change->id, 1, to.group);
    if (status == CAROM_OK && (to.category != from.category || to.mask != from.mask))
        status = carom_world_set_mask(world, &change->id, 1, to.category, to.mask);
    return status;
}

/* A shift along z turns segments into capsules. To keep them, it is made on its own, and they are put back after it. */
carom_status shift_world(carom_world *world, carom_vector offset, bool keeps_segments) {
    if (!keeps_segments || offset.z == 0) return carom_world_shift(world, offset);
    uint32_t count;
    uint32_t *const ids = list_objects(world, &count);
    carom_geometry *const shapes = memory_allocate(count, sizeof *shapes);
    carom_status status = carom_world_shift(world, (carom_vector){offset.x, offset.y, 0});
    for (uint32_t i = 0; i < count; i++)
        carom_world_get_geometry(world, ids[i], &shapes[i]);
    if (status == CAROM_OK) status = carom_world_shift(world, (carom_vector){0, 0, offset.z});
    for (uint32_t i = 0; i < count && status == CAROM_OK; i++)
        if (shapes[i].shape == CAROM_SHAPE_SEGMENT) status = carom_world_put_each(world, &ids[i], &shapes[i], 1);
    free(shapes);
    free(ids);
    return status;
}

carom_status world_edits_apply(const world_edits *edits, carom_world *world) {
    carom_status status = edits->snapshot ? carom_world_load(world, edits->snapshot, edits->snapshot_size) : CAROM_OK;
    for (uint32_t i = 0; i < edits->shift_count && status == CAROM_OK; i++)
        status = shift_world(world, edits->shifts[i], edits->keeps_segments);
    if (status == CAROM_OK) status = carom_world_remove(world, edits->removed, edits->removed_count);
    for (uint32_t i = 0; i < edits->put_count && status == CAROM_OK; i++)
        status = put_changed(&edits->puts[i], world);
    for (uint32_t i = 0; i < edits->change_count && status == CAROM_OK; i++)
        status = change_settings(&edits->changes[i], world);
    for (uint32_t a = 0; edits->collide && a < CAROM_LAYER_COUNT; a++)
        for (uint32_t b = a; b < CAROM_LAYER_COUNT && status == CAROM_OK; b++)
            status = carom_world_set_layers_collide(world, a, b, edits->collide[a] >> b & 1);
    return status;
}

shape_kind shape_in_world(const carom_world *world, uint32_t id, float fields[FRAME_COLUMNS]) {
    carom_geometry geometry = {0};
    _Static_assert(FRAME_COLUMNS * sizeof(float) == sizeof geometry.as, "a frame has a column for each field");
    carom_world_get_geometry(world, id, &geometry);
    const shape_kind shape = kind_of_shape(geometry.shape);
    memset(fields, 0, sizeof geometry.as);
    memcpy(fields, &geometry.as, shape_field_count(shape) * sizeof(float));
    return shape;
}

object_settings settings_in_world(const carom_world *world, uint32_t id) {
    object_settings settings = NEW_OBJECT_SETTINGS;
    carom_object object;
    if (carom_world_get_object(world, id, &object) != CAROM_OK) return settings;
    settings.layer = object.layer;
    settings.group = object.group;
    carom_world_get_mask(world, id, &settings.category, &settings.mask);
    return settings;
}

uint32_t *list_objects(const carom_world *world, uint32_t *count) {
    carom_world_list(world, NULL, 0, count);
    uint32_t *const ids = memory_allocate(*count, sizeof *ids);
    carom_world_list(world, ids, *count, count);
    return ids;
}
