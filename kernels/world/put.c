/* Putting shapes. It only moves and compares bits, so the floating-point mode does not matter. */
#include "../shapes/kernels.h"
#include "functions.h"
#include "state.h"

/* Structs whose fields are copied to arrays on the stack at once. */
enum { STRUCT_BLOCK = 256 };

/* From this many on, fetching ahead saves more than it costs. */
enum { LARGE_PUT = 1 << 15 };

static bool is_whole_page(const uint32_t *indices, uint32_t count) {
    if (count < PAGE_OBJECTS || indices[0] % PAGE_OBJECTS != 0) return false;
    uint32_t difference = 0;
    for (uint32_t i = 0; i < PAGE_OBJECTS; i++)
        difference |= indices[i] ^ (indices[0] + i);
    return difference == 0;
}

static void write_page(object_table *table, uint32_t index, const given_shapes *given, size_t first) {
    const uint64_t changed =
        current_world_functions()->put_page(latest_record(table, index), edited_records(table) + index, given, first);
    page_of(table, index)->is_stale = false;

    mark_changed(table, index / PAGE_OBJECTS, changed);
}

static void write_scattered(object_table *table, const uint32_t *indices, uint32_t count, const given_shapes *given,
                            size_t first) {
    for (uint32_t i = 0; i < count; i++)
        freshen_page(table, indices[i] / PAGE_OBJECTS);
    uint64_t changed = current_world_functions()->put_scattered(edited_records(table), indices, count, given, first);
    for (; changed; changed &= changed - 1)
        mark_changed(table, indices[lowest_bit(changed)] / PAGE_OBJECTS, bit_at(indices[lowest_bit(changed)]));
}

/* Where the indices come in a row, the first part ends with its page, so that the next can be a whole one. */
static void write_shapes(object_table *table, const uint32_t *indices, uint32_t count, const given_shapes *given) {
    for (uint32_t first = 0, length; first < count; first += length) {
        const uint32_t index = indices[first], rest_of_page = PAGE_OBJECTS - index % PAGE_OBJECTS;
        const bool runs_on = rest_of_page < count - first && indices[first + rest_of_page] == index + rest_of_page;
        length = runs_on ? rest_of_page : min_u32(count - first, PAGE_OBJECTS);
        if (is_whole_page(indices + first, length))
            write_page(table, index, given, first);
        else
            write_scattered(table, indices + first, length, given, first);
    }
}

/* Gives new objects, whose shapes are written, layer 0 and group 0. */
static void finish_new_objects(object_table *table, const uint32_t *indices, const uint32_t *positions, uint32_t count,
                               uint32_t kind) {
    object_record *const edited = edited_records(table);
    const object_record *const stepped = stepped_records(table);
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t index = indices[positions[k]];
        edited[index].tag = (~stepped[index].tag & GENERATION_BIT) | kind;
        edited[index].group = 0;
    }
}

static void write_structs(object_table *table, const uint32_t *indices, const shape_view *set, size_t stride,
                          uint32_t kind) {
    float arrays[BOX_FIELDS][STRUCT_BLOCK];
    float *columns[BOX_FIELDS];
    given_shapes given = {.kind = kind};
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        given.fields[k] = columns[k] = set->arrays[k] ? arrays[k] : NULL;
    for (uint32_t first = 0; first < set->count; first += STRUCT_BLOCK) {
        const uint32_t count = min_u32(set->count - first, STRUCT_BLOCK);
        for (uint32_t k = 0, adjacent; k < BOX_FIELDS; k += adjacent) {
            adjacent = 1;
            if (!columns[k]) continue;
            while (k + adjacent < BOX_FIELDS && set->arrays[k + adjacent] == set->arrays[k] + adjacent)
                adjacent++;
            current_batch_functions()->unpack_structs((const char *)set->arrays[k] + first * stride, stride, count,
                                                      adjacent, columns + k);
        }
        write_shapes(table, indices + first, count, &given);
    }
}

static carom_status put(carom_world *world, const uint32_t *ids, shape_view set, size_t stride, uint32_t kind) {
    if (!world || !set.usable || (set.count && !ids) || stride < sizeof(float)) return CAROM_INVALID_ARGUMENT;
    if (set.count > CAROM_MAX_OBJECTS) return CAROM_LIMIT_EXCEEDED;
    if (set.count == 0) return CAROM_OK;
    const bool is_strided = stride != sizeof(float);
    if (!reserve_bytes(&world->host, &world->scratch, ((size_t)set.count * 3 + GATHER_WIDTH) * sizeof(uint32_t), 0))
        return CAROM_OUT_OF_MEMORY;
    uint32_t *const indices = world->scratch.data, *const absent = indices + set.count + GATHER_WIDTH,
                    *const unpacked = absent + set.count;
    memset(indices + set.count, 0, GATHER_WIDTH * sizeof *indices); /* for whole vectors */
    if (is_strided) {
        for (size_t i = 0; i < set.count; i++)
            memcpy(&unpacked[i], (const char *)ids + i * stride, sizeof(uint32_t));
        ids = unpacked;
    }

    const uint32_t unknown = carom_objects_find(&world->objects, ids, set.count, indices, absent);
    if (unknown > 0) {
        const carom_status status = carom_objects_reserve(&world->host, &world->objects, unknown);
        if (status != CAROM_OK) return status;
        carom_objects_add(&world->objects, ids, absent, unknown, indices);
    }
    given_shapes given = {.kind = kind, .is_large = set.count >= LARGE_PUT};
    memcpy(given.fields, set.arrays, sizeof given.fields);
    if (is_strided)
        write_structs(&world->objects, indices, &set, stride, kind);
    else
        write_shapes(&world->objects, indices, set.count, &given);
    finish_new_objects(&world->objects, indices, absent, unknown, kind);
    return CAROM_OK;
}

carom_status carom_world_put_aabbs(carom_world *world, const uint32_t *ids, const carom_aabbs *boxes) {
    return put(world, ids, view_of_aabbs(boxes), sizeof(float), 0);
}

carom_status carom_world_put_spheres(carom_world *world, const uint32_t *ids, const carom_spheres *spheres) {
    return put(world, ids, view_of_spheres(spheres), sizeof(float), IS_SPHERE);
}

carom_status carom_world_put_aabbs_strided(carom_world *world, const uint32_t *ids, const carom_aabbs *boxes,
                                           size_t stride) {
    return put(world, ids, view_of_aabbs(boxes), stride, 0);
}

carom_status carom_world_put_spheres_strided(carom_world *world, const uint32_t *ids, const carom_spheres *spheres,
                                             size_t stride) {
    return put(world, ids, view_of_spheres(spheres), stride, IS_SPHERE);
}
