/* Follows a scene's objects from frame to frame: which have come and gone, and a small handle for each while it lives.
 */
#ifndef BENCH_HANDLES_H
#define BENCH_HANDLES_H

#include "common/memory.h"
#include "scenes/frame.h"

#define NO_INDEX UINT32_MAX

typedef struct handle_map {
    uint32_t count;    /* of the last frame's objects */
    uint32_t *handles; /* for each of them, in the frame's order. Those of a first frame are its indices */
    uint32_t *indices; /* for each handle below the limit, its object's index in that frame, or NO_INDEX */
    uint32_t limit;

    /* The handles that are not in use. The last removed_count of them were in use in the frame before. */
    uint32_t *unused, unused_count, removed_count;

    uint32_t *ids;
    carom_pair *by_id, *spare; /* (id, handle), sorted */
} handle_map;

/* A handle is not given out in the frame that frees it, so two frames' objects may hold handles at once. */
static inline size_t handle_limit_for(uint32_t max_count) { return 2 * (size_t)max_count; }

/* For frames of up to max_count objects. */
handle_map handle_map_make(memory_pool *memory, uint32_t max_count);

/* Returns whether the frame has other objects than the last one, or has them in another order. */
bool handle_map_follow(handle_map *map, const frame *shapes);

static inline const uint32_t *handle_map_removed(const handle_map *map) {
    return map->unused + map->unused_count - map->removed_count;
}

#endif
