#include "shim/id_map.h"

#include <cstdlib>
#include <unordered_map>

CAROM_BEGIN
#include "common/failure.h"
CAROM_END

struct id_map {
    std::unordered_map<uint32_t, uint32_t> indices;
};

id_map *id_map_create() { return new id_map; }
void id_map_destroy(id_map *map) { delete map; }

uint32_t id_map_find(const id_map *map, uint32_t id) {
    const auto entry = map->indices.find(id);
    return entry == map->indices.end() ? UINT32_MAX : entry->second;
}

void id_map_set(id_map *map, uint32_t id, uint32_t index) try {
    map->indices[id] = index;
} catch (const std::bad_alloc &) {
    complain("out of memory; try a smaller scene");
    exit(EXIT_BAD_INPUT);
}

void id_map_erase(id_map *map, uint32_t id) { map->indices.erase(id); }
