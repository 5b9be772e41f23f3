/* The separations of pairs of objects. A chunk of pairs is sorted by their shapes, so that like pairs fill vectors. */
#include "../../shapes/distance/separation.h"
#include "../state.h"

/* More pairs leave fewer vectors part empty, and take more stack. */
enum { CHUNK_PAIRS = 1024, PAIR_KINDS = SHAPE_COUNT * SHAPE_COUNT };

_Static_assert(sizeof(carom_pair) == 2 * sizeof(uint32_t), "a list of pairs is a list of ids");

/* The keys of some pairs, if those lie among the world's own stays and enters. Else NULL. */
static const carom_pair *keys_of_events(const carom_world *world, const carom_pair *pairs, uint32_t count) {
    const uintptr_t offset = (uintptr_t)pairs - (uintptr_t)world->pairs.pairs.data;
    const size_t position = offset / sizeof *pairs;
    const bool are_own = offset % sizeof *pairs == 0 && position + count <= touching_count(&world->pairs);
    return are_own ? keys_of(&world->pairs) + position : NULL;
}

/* A key has the indices that its objects had at the last step, the lower first. */
static void take_indices_from_keys(const object_table *table, const carom_pair *keys, const carom_pair *pairs,
                                   uint32_t count, uint32_t *indices) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t lower = index_of(keys[i].a), higher = index_of(keys[i].b);
        const uint32_t swap = (lower ^ higher) & (0U - (stepped_ids(table)[lower] != pairs[i].a));
        indices[2 * i] = lower ^ swap;
        indices[2 * i + 1] = higher ^ swap;
    }
}

/* Writes the index under which queries see each id of some pairs. Returns false if one is unknown. */
CAROM_OUTLINE bool find_indices(const carom_world *world, const carom_pair *pairs, uint32_t count, uint32_t *indices) {
    const object_table *const table = &world->objects;
    const carom_pair *const keys = keys_of_events(world, pairs, count);
    const uint32_t *const ids = (const uint32_t *)(const void *)pairs, id_count = 2 * count;
    if (keys) {
        take_indices_from_keys(table, keys, pairs, count, indices);
    } else {
        uint32_t absent[KEY_BLOCK];
        for (uint32_t first = 0; first < id_count; first += KEY_BLOCK)
            (void)current_containers_functions()->find(&table->indices_by_id, ids + first,
                                                       block_length(first, id_count), indices + first, absent);
    }
    for (uint32_t i = 0; i < id_count; i++) {
        if (!CAROM_RARELY(!is_stepped_id(table, indices[i], ids[i]))) continue;
        indices[i] = carom_find_stepped(table, ids[i]);
        if (indices[i] == ABSENT) return false;
    }
    return true;
}

CAROM_INLINE uint32_t kind_of_pair(const uint32_t handles[2]) {
    return (uint32_t)shape_of(handles[0]) * SHAPE_COUNT + (uint32_t)shape_of(handles[1]);
}

/* Separates the chunk's pairs at some places, which are of one kind. The shapes at the places after those are fetched
 * meanwhile. */
CAROM_OUTLINE void separate_places(const object_table *table, const uint32_t *handles, const uint16_t *places,
                                   uint32_t count, uint32_t next_count, carom_separation *out) {
    like_pairs pairs;
    pair_rows rows;
    for (uint32_t side = 0; side < 2; side++) {
        pairs.shapes[side] = shape_of(handles[2 * places[0] + side]);
        for (uint32_t i = 0; i < count; i++)
            pairs.fields[side][i] = stepped_fields(table, handles[2 * places[i] + side]);
        for (uint32_t i = count; i < count + next_count; i++)
            prefetch(stepped_fields(table, handles[2 * places[i] + side]));
    }
    carom_separate_like_pairs(&pairs, count, (separation_options){false, false}, &rows);
    for (uint32_t i = 0; i < count; i++)
        out[places[i]] = rows.measured[i].separation;
}

/* The indices become handles. */
static void separate_chunk(const object_table *table, uint32_t *indices, uint32_t count, carom_separation *out) {
    uint16_t ends[PAIR_KINDS + 1] = {0}; /* a counting sort: the starts, which the scatter turns into ends */
    uint16_t places[CHUNK_PAIRS];
    uint32_t *const handles = indices;
    for (uint32_t i = 0; i < 2 * count; i++)
        handles[i] = handle_of(&stepped_records(table)[indices[i]], indices[i]);
    for (size_t i = 0; i < count; i++)
        ends[kind_of_pair(handles + 2 * i) + 1]++;
    for (uint32_t kind = 1; kind < PAIR_KINDS; kind++)
        ends[kind] = (uint16_t)(ends[kind] + ends[kind - 1]);
    for (size_t i = 0; i < count; i++)
        places[ends[kind_of_pair(handles + 2 * i)]++] = (uint16_t)i;
    for (uint32_t done = 0, some; done < count; done += some) {
        some = min_u32(ends[kind_of_pair(handles + (size_t)2 * places[done])] - done, PAIR_ROW);
        separate_places(table, handles, places + done, some, min_u32(count - done - some, PAIR_ROW), out);
    }
}

CAROM_INLINE uint32_t chunk_length(size_t first, size_t count) {
    return count - first < CHUNK_PAIRS ? (uint32_t)(count - first) : CHUNK_PAIRS;
}

carom_status carom_world_separation(const carom_world *world, carom_pairs ids, carom_separation *out) {
    if (!world || (ids.count && (!ids.items || !out))) return CAROM_INVALID_ARGUMENT;
    const object_table *const table = &world->objects;
    uint32_t indices[2 * CHUNK_PAIRS];
    for (size_t first = CHUNK_PAIRS; first < ids.count; first += CHUNK_PAIRS) /* a later chunk must not fail */
        if (!find_indices(world, ids.items + first, chunk_length(first, ids.count), indices))
            return CAROM_INVALID_ARGUMENT;
    for (size_t first = 0; first < ids.count; first += CHUNK_PAIRS) {
        const uint32_t count = chunk_length(first, ids.count);
        if (!find_indices(world, ids.items + first, count, indices)) return CAROM_INVALID_ARGUMENT;
        const float_mode host = enter_float_mode();
        separate_chunk(table, indices, count, out + first);
        leave_float_mode(host);
    }
    return CAROM_OK;
}
