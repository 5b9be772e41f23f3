/* A hash table from the ids of objects to their indices. */
#ifndef BENCH_ID_MAP_H
#define BENCH_ID_MAP_H

#include <carom/base.h>

CAROM_BEGIN

typedef struct id_map id_map;

id_map *id_map_create(void);
void id_map_destroy(id_map *map); /* NULL is allowed */

/* UINT32_MAX if the id is not there. */
uint32_t id_map_find(const id_map *map, uint32_t id);

void id_map_set(id_map *map, uint32_t id, uint32_t index);
void id_map_erase(id_map *map, uint32_t id);

CAROM_END

#endif
