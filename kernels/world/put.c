/* Putting shapes. It only moves and compares bits, so the floating-point mode does not matter. */
#include "../batch/shapes.h"
#include "../targets/target.h"
#include "state.h"

/* Structs whose fields are copied to arrays on the stack at once. */
enum { STRUCT_BLOCK = 256 };

/* How many of the places lie in a row, within the first one's page. */
static uint32_t run_length(const uint32_t *places, uint32_t count) {
    const uint32_t most = smaller(count, PAGE_PLACES - places[0] % PAGE_PLACES);
    if (places[most - 1] == places[0] + most - 1) {
        uint32_t difference = 0;
        for (uint32_t i = 0; i < most; i++)
            difference |= places[i] ^ (places[0] + i);
        if (difference == 0) return most;
    }
    uint32_t length = 1;
    while (length < most && places[length] == places[0] + length)
        length++;
    return length;
}

static void write_shapes(object_table *table, const uint32_t *places, uint32_t count, const float *const *fields,
                         uint32_t kind) {
    const world_kernels *const kernels = carom_current_target()->world;
    object_record *const records = edited_records(table);
    for (uint32_t first = 0, length; first < count; first += length) {
        const uint32_t place = places[first];
        length = run_length(places + first, count - first);
        prefetch(&records[places[smaller(first + NODE_WIDTH, count - 1)]]);
        const uint64_t changed = kernels->put_records(records + place, fields, first, length, kind);
        mark_changed(table, place / PAGE_PLACES, changed << place % PAGE_PLACES);
    }
}

static void write_structs(object_table *table, const uint32_t *places, const shapes *set, size_t stride,
                          uint32_t kind) {
    const target *const cpu = carom_current_target();
    float arrays[BOX_FIELDS][STRUCT_BLOCK];
    float *columns[BOX_FIELDS];
    const float *fields[BOX_FIELDS];
    for (uint32_t k = 0; k < BOX_FIELDS; k++)
        fields[k] = columns[k] = set->arrays[k] ? arrays[k] : NULL;
    for (uint32_t first = 0; first < set->count; first += STRUCT_BLOCK) {
        const uint32_t count = smaller(set->count - first, STRUCT_BLOCK);
        for (uint32_t k = 0, adjacent; k < BOX_FIELDS; k += adjacent) {
            adjacent = 1;
            if (!fields[k]) continue;
            while (k + adjacent < BOX_FIELDS && set->arrays[k + adjacent] == set->arrays[k] + adjacent)
                adjacent++;
            cpu->unpack_structs((const char *)set->arrays[k] + first * stride, stride, count, adjacent, columns + k);
        }
        write_shapes(table, places + first, count, fields, kind);
    }
}

static carom_status put(carom_world *world, const uint32_t *ids, shapes set, size_t stride, uint32_t kind) {
    if (!world || !set.usable || (set.count && !ids) || stride < sizeof(float)) return CAROM_INVALID_ARGUMENT;
    if (set.count > CAROM_MAX_OBJECTS) return CAROM_LIMIT_EXCEEDED;
    if (set.count == 0) return CAROM_OK;
    const bool is_strided = stride != sizeof(float);
    if (!reserve_bytes(&world->host, &world->scratch, (size_t)set.count * 3 * sizeof(uint32_t), 0))
        return CAROM_OUT_OF_MEMORY;
    uint32_t *const places = world->scratch.data, *const absent = places + set.count,
                    *const unpacked = absent + set.count;
    if (is_strided) {
        for (size_t i = 0; i < set.count; i++)
            memcpy(&unpacked[i], (const char *)ids + i * stride, sizeof(uint32_t));
        ids = unpacked;
    }

    const uint32_t unknown = carom_objects_find(&world->objects, ids, set.count, places, absent);
    if (unknown > 0) {
        const carom_status status = carom_objects_reserve(&world->host, &world->objects, unknown);
        if (status != CAROM_OK) return status;
        carom_objects_add(&world->objects, ids, absent, unknown, places);
    }
    if (is_strided)
        write_structs(&world->objects, places, &set, stride, kind);
    else
        write_shapes(&world->objects, places, set.count, set.arrays, kind);
    return CAROM_OK;
}

carom_status carom_world_put_aabbs(carom_world *world, const uint32_t *ids, const carom_aabbs *boxes) {
    return put(world, ids, shapes_of_aabbs(boxes), sizeof(float), 0);
}

carom_status carom_world_put_spheres(carom_world *world, const uint32_t *ids, const carom_spheres *spheres) {
    return put(world, ids, shapes_of_spheres(spheres), sizeof(float), IS_SPHERE);
}

carom_status carom_world_put_aabbs_strided(carom_world *world, const uint32_t *ids, const carom_aabbs *boxes,
                                           size_t stride) {
    return put(world, ids, shapes_of_aabbs(boxes), stride, 0);
}

carom_status carom_world_put_spheres_strided(carom_world *world, const uint32_t *ids, const carom_spheres *spheres,
                                             size_t stride) {
    return put(world, ids, shapes_of_spheres(spheres), stride, IS_SPHERE);
}
