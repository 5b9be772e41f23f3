/* The separations of pairs of objects. A chunk of pairs is sorted by their shapes, so that like pairs fill vectors. */
#include "../../shapes/distance/separation.h"
#include "../../containers/counting_sort.h"
#include "../state.h"

/* More pairs leave fewer vectors part empty, and take more stack. */
enum { CHUNK_PAIRS = 1024 };

_Static_assert(sizeof(carom_pair) == 2 * sizeof(uint32_t), "a list of pairs is a list of ids");

/* The keys of some pairs, if those lie among the world's own stays and enters, and queries still see the objects at the
 * keys' indices. Else NULL. */
static const carom_pair *keys_of_events(const carom_world *world, carom_pairs ids) {
    const uintptr_t offset = (uintptr_t)ids.items - (uintptr_t)world->pairs.pairs.data;
    const size_t position = offset / sizeof *ids.items;
    const bool are_own = offset % sizeof *ids.items == 0 && position + ids.count <= touching_count(&world->pairs);
    const bool are_current = !world->edits.has_synced_removals && !world->edits.has_dead_keys;
    return are_own && are_current ? keys_of(&world->pairs) + position : NULL;
}

/* A key has the indices that its objects had at the last step, the lower first. */
static void take_indices_from_keys(const object_table *table, const carom_pair *keys, const carom_pair *pairs,
                                   uint32_t count, uint32_t *indices) {
    const uint32_t *const ids = stepped_ids(table);
    for (size_t i = 0; i < count; i++) {
        const uint32_t lower = keys[i].a, higher = keys[i].b;
        const uint32_t swap = (lower ^ higher) & (0U - (ids[lower] != pairs[i].a));
        indices[2 * i] = lower ^ swap;
        indices[2 * i + 1] = higher ^ swap;
    }
}

/* Writes the index under which queries see each id of some pairs. Returns false if one is unknown. */
CAROM_OUTLINE bool look_up_indices(const object_table *table, const carom_pair *pairs, uint32_t count,
                                   uint32_t *indices) {
    const uint32_t *const ids = (const uint32_t *)(const void *)pairs, id_count = 2 * count;
    uint32_t absent[KEY_BLOCK];
    for (uint32_t first = 0; first < id_count; first += KEY_BLOCK)
        (void)current_containers_functions()->find(&table->indices_by_id, ids + first, block_length(first, id_count),
                                                   indices + first, absent);
    for (uint32_t i = 0; i < id_count; i++) {
        if (!CAROM_RARELY(!is_stepped_id(table, indices[i], ids[i]))) continue;
        indices[i] = carom_find_stepped(table, ids[i]);
        if (indices[i] == ABSENT) return false;
    }
    return true;
}

/* Finds the shapes of the chunk's pairs at some places, which are of one kind, and starts to fetch them. */
CAROM_OUTLINE void find_like_pairs(const object_table *table, const uint32_t *handles, const uint16_t *places,
                                   uint32_t count, like_pairs *restrict out) {
    for (uint32_t side = 0; side < 2; side++) {
        out->shapes[side] = shape_of(handles[2 * places[0] + side]);
        for (uint32_t i = 0; i < count; i++) {
            out->fields[side][i] = stepped_fields(table, handles[2 * places[i] + side]);
            prefetch(out->fields[side][i]);
        }
    }
}

/* The indices become handles. Each row of like pairs is found while the row before it still waits to be separated, so
 * that its shapes are in the cache by their turn. */
CAROM_OUTLINE void separate_chunk(const object_table *table, uint32_t *indices, uint32_t count, carom_separation *out) {
    if (count == 0) return;
    uint8_t kinds[CHUNK_PAIRS];
    uint16_t places[CHUNK_PAIRS];
    uint32_t ends[PAIR_KINDS], *const handles = indices;
    const object_record *const records = stepped_records(table);
    for (size_t i = 0; i < count; i++) {
        const uint32_t a = handles[2 * i] = handle_of(&records[indices[2 * i]], indices[2 * i]);
        const uint32_t b = handles[2 * i + 1] = handle_of(&records[indices[2 * i + 1]], indices[2 * i + 1]);
        kinds[i] = kind_of_pair(a, b);
    }
    carom_sort_by_small_keys(kinds, count, PAIR_KINDS, ends, places);

    like_pairs both_rows[2], *row = &both_rows[0], *next_row = &both_rows[1];
    pair_rows measured;
    for (uint32_t first = 0, end = 0; first < count;) {
        const uint32_t next_end = end < count ? min_u32(ends[kinds[places[end]]], end + PAIR_ROW) : end;
        if (next_end > end) find_like_pairs(table, handles, places + end, next_end - end, next_row);
        if (end > first) carom_separate_like_pairs(row, end - first, (separation_options){false, false}, &measured);
        for (uint32_t i = first; i < end; i++)
            out[places[i]] = measured.measured[i - first].separation;
        like_pairs *const done = row;
        row = next_row;
        next_row = done;
        first = end;
        end = next_end;
    }
}

CAROM_INLINE uint32_t chunk_length(size_t first, size_t count) {
    return count - first < CHUNK_PAIRS ? (uint32_t)(count - first) : CHUNK_PAIRS;
}

carom_status carom_world_separation(const carom_world *world, carom_pairs ids, carom_separation *out) {
    if (!world || (ids.count && (!ids.items || !out))) return CAROM_INVALID_ARGUMENT;
    const object_table *const table = &world->objects;
    const carom_pair *const keys = keys_of_events(world, ids);
    uint32_t indices[2 * CHUNK_PAIRS];
    for (size_t first = CHUNK_PAIRS; !keys && first < ids.count; first += CHUNK_PAIRS) /* a later chunk must not fail */
        if (!look_up_indices(table, ids.items + first, chunk_length(first, ids.count), indices))
            return CAROM_INVALID_ARGUMENT;
    for (size_t first = 0; first < ids.count; first += CHUNK_PAIRS) {
        const uint32_t count = chunk_length(first, ids.count);
        if (keys)
            take_indices_from_keys(table, keys + first, ids.items + first, count, indices);
        else if (!look_up_indices(table, ids.items + first, count, indices))
            return CAROM_INVALID_ARGUMENT;
        const float_mode host = enter_float_mode();
        separate_chunk(table, indices, count, out + first);
        leave_float_mode(host);
    }
    return CAROM_OK;
}
