/* The edits other than of shapes: removing, layers, groups, masks and the matrix. */

#include "../state.h"

typedef void edit_function(object_table *table, const uint32_t *indices, uint32_t count, uint32_t value);

/* An edit checks every id before it changes the first. The indices are kept in the scratch if they fit there, and else
 * are looked up twice. */
static bool indices_fit(const carom_world *world, uint32_t count) {
    return count <= world->scratch.size / sizeof(uint32_t);
}

static bool find_all(carom_world *world, const uint32_t *ids, uint32_t count) {
    if (count && !ids) return false;
    uint32_t block[KEY_BLOCK], absent[KEY_BLOCK], *const scratch = world->scratch.data;
    for (size_t first = 0; first < count; first += KEY_BLOCK)
        if (carom_objects_find(&world->objects, ids + first, block_length(first, count),
                               indices_fit(world, count) ? scratch + first : block, absent) > 0)
            return false;
    return true;
}

static void edit_found(carom_world *world, const uint32_t *ids, uint32_t count, edit_function *apply, uint32_t value) {
    const bool fits = indices_fit(world, count);
    uint32_t block[KEY_BLOCK], absent[KEY_BLOCK], *const scratch = world->scratch.data;
    for (size_t first = 0; first < count; first += KEY_BLOCK) {
        if (!fits) carom_objects_find(&world->objects, ids + first, block_length(first, count), block, absent);
        apply(&world->objects, fits ? scratch + first : block, block_length(first, count), value);
    }
}

static carom_status edit(carom_world *world, const uint32_t *ids, uint32_t count, edit_function *apply,
                         uint32_t value) {
    if (!world || !find_all(world, ids, count)) return CAROM_INVALID_ARGUMENT;
    edit_found(world, ids, count, apply, value);
    return CAROM_OK;
}

static void apply_removal(object_table *table, const uint32_t *indices, uint32_t count, uint32_t unused) {
    (void)unused;
    carom_objects_remove(table, indices, count);
}

static object_record *begin_change(object_table *table, uint32_t index) {
    freshen_page(table, index / PAGE_OBJECTS);
    mark_edited(table, index);
    return &edited_records(table)[index];
}

static void apply_layer(object_table *table, const uint32_t *indices, uint32_t count, uint32_t layer) {
    table->layers_used |= 1U << layer;
    for (uint32_t i = 0; i < count; i++) {
        if (layer_of(latest_record(table, indices[i])->tag) == layer) continue;
        object_record *const object = begin_change(table, indices[i]);
        table->layer_counts[layer_of(object->tag)]--;
        table->layer_counts[layer]++;
        object->tag = (object->tag & ~LAYER_MASK) | layer;
    }
}

static void apply_group(object_table *table, const uint32_t *indices, uint32_t count, uint32_t group) {
    for (uint32_t i = 0; i < count; i++) {
        if (latest_record(table, indices[i])->group == group) continue;
        begin_change(table, indices[i])->group = group;
        table->has_groups = true;
    }
}

static void apply_mask(object_table *table, const uint32_t *indices, uint32_t count, uint32_t number) {
    for (uint32_t i = 0; i < count; i++) {
        if (mask_number_of(latest_record(table, indices[i])->tag) == number) continue;
        object_record *const object = begin_change(table, indices[i]);
        object->tag = (object->tag & (HANDLE_BITS | LAYER_MASK)) | number << LAYER_BITS;
    }
}

/* A fat box keeps its number too, or a held object could get another mask under the same number and not escape. */
static void mark_masks_in_use(const void *owner, uint32_t *in_use) {
    const carom_world *const world = owner;
    const object_table *const table = &world->objects;
    FOR_EACH_PAGE(table, occupied, page) {
        const page_flags *const flags = page_at(table, page);
        FOR_EACH_INDEX(page, flags->live, index)
            in_use[mask_number_of(latest_record(table, index)->tag)] = ABSENT;
        FOR_EACH_INDEX(page, flags->visible & flags->unsynced, index)
            in_use[mask_number_of(stepped_records(table)[index].tag)] = ABSENT;
        FOR_EACH_INDEX(page, flags->held, index)
            in_use[mask_number_of(((const box_row *)world->holds.boxes.data)[index].tag)] = ABSENT;
    }
}

carom_status carom_number_mask(carom_world *world, uint64_t category, uint64_t mask, uint32_t *number) {
    const mask_users users = {mark_masks_in_use, world, world->objects.count};
    return carom_masks_number(&world->host, &world->masks, users, category, mask, number);
}

carom_status carom_world_remove(carom_world *world, const uint32_t *ids, uint32_t count) {
    if (world) warm_table(&world->objects.indices_by_id, 2 * (size_t)count); /* as many are likely to be added */
    const carom_status status = edit(world, ids, count, apply_removal, 0);
    if (status == CAROM_OK) carom_record_removal(&world->recorder, ids, count);
    return status;
}

carom_status carom_world_set_layer(carom_world *world, const uint32_t *ids, uint32_t count, uint32_t layer) {
    return layer < CAROM_LAYER_COUNT ? edit(world, ids, count, apply_layer, layer) : CAROM_INVALID_ARGUMENT;
}

carom_status carom_world_set_group(carom_world *world, const uint32_t *ids, uint32_t count, uint32_t group) {
    return edit(world, ids, count, apply_group, group);
}

carom_status carom_world_set_mask(carom_world *world, const uint32_t *ids, uint32_t count, uint64_t category,
                                  uint64_t mask) {
    if (!world || !find_all(world, ids, count)) return CAROM_INVALID_ARGUMENT;
    uint32_t number = 0;
    const carom_status status = count ? carom_number_mask(world, category, mask, &number) : CAROM_OK;
    if (status == CAROM_OK) edit_found(world, ids, count, apply_mask, number);
    return status;
}

carom_status carom_world_get_layers_collide(const carom_world *world, uint32_t layer_a, uint32_t layer_b,
                                            bool *collide) {
    if (!world || !collide || max_u32(layer_a, layer_b) >= CAROM_LAYER_COUNT) return CAROM_INVALID_ARGUMENT;
    *collide = world->edits.matrix.rows[layer_a] >> layer_b & 1;
    return CAROM_OK;
}

carom_status carom_world_toggle_layers_collide(carom_world *world, uint32_t layer_a, uint32_t layer_b) {
    if (!world || max_u32(layer_a, layer_b) >= CAROM_LAYER_COUNT) return CAROM_INVALID_ARGUMENT;
    world->edits.matrix.rows[layer_a] ^= 1U << layer_b;
    if (layer_a != layer_b) world->edits.matrix.rows[layer_b] ^= 1U << layer_a;
    return CAROM_OK;
}

carom_status carom_world_set_layers_collide(carom_world *world, uint32_t layer_a, uint32_t layer_b, bool collide) {
    bool collides;
    const carom_status status = carom_world_get_layers_collide(world, layer_a, layer_b, &collides);
    return status != CAROM_OK || collides == collide ? status
                                                     : carom_world_toggle_layers_collide(world, layer_a, layer_b);
}
