#include "scenes/handles.h"

#include <string.h>

handle_map handle_map_make(memory_pool *memory, uint32_t max_count) {
    return (handle_map){.handles = pool_allocate(memory, max_count, sizeof(uint32_t)),
                        .indices = pool_allocate(memory, handle_limit_for(max_count), sizeof(uint32_t)),
                        .unused = pool_allocate(memory, handle_limit_for(max_count), sizeof(uint32_t)),
                        .ids = pool_allocate(memory, max_count, sizeof(uint32_t)),
                        .by_id = pool_allocate(memory, max_count, sizeof(carom_pair)),
                        .spare = pool_allocate(memory, max_count, sizeof(carom_pair))};
}

/* Gives each object that the last frame had its old handle, and each new object NO_INDEX. now is (id, index), sorted.
 */
static void keep_old_handles(handle_map *map, const carom_pair *now, uint32_t count) {
    for (uint32_t old = 0; old < map->count; old++)
        map->indices[map->by_id[old].b] = NO_INDEX;
    for (uint32_t i = 0, old = 0; i < count; i++) {
        while (old < map->count && map->by_id[old].a < now[i].a)
            old++;
        map->handles[now[i].b] = old < map->count && map->by_id[old].a == now[i].a ? map->by_id[old].b : NO_INDEX;
    }
}

bool handle_map_follow(handle_map *map, const frame *shapes) {
    const uint32_t count = shapes->count;
    map->removed_count = 0;
    if (count == map->count && !memcmp(map->ids, shapes->ids, shapes->changed * sizeof(uint32_t))) return false;

    carom_pair *const now = map->spare;
    for (uint32_t i = 0; i < count; i++)
        now[i] = (carom_pair){shapes->ids[i], i};
    carom_pairs_sort(now, count);
    keep_old_handles(map, now, count);
    for (uint32_t i = 0; i < count; i++) {
        if (map->handles[i] == NO_INDEX)
            map->handles[i] = map->unused_count ? map->unused[--map->unused_count] : map->limit++;
        map->indices[map->handles[i]] = i;
    }
    for (uint32_t old = 0; old < map->count; old++) {
        if (map->indices[map->by_id[old].b] != NO_INDEX) continue;
        map->unused[map->unused_count++] = map->by_id[old].b;
        map->removed_count++;
    }
    for (uint32_t i = 0; i < count; i++) {
        map->ids[i] = shapes->ids[i];
        now[i].b = map->handles[now[i].b];
    }
    map->spare = map->by_id;
    map->by_id = now;
    map->count = count;
    return true;
}
