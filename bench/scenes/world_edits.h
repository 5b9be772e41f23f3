/* What an engine tells its world between two steps. */
#ifndef BENCH_WORLD_EDITS_H
#define BENCH_WORLD_EDITS_H

#include "scenes/frame.h"

/* What the world keeps for an object until it is told otherwise. */
typedef struct object_settings {
    uint32_t layer, group;
    uint64_t category, mask;
} object_settings;

static const object_settings NEW_OBJECT_SETTINGS = {0, 0, 1, UINT64_MAX};

static inline bool settings_differ(const object_settings *a, const object_settings *b) {
    return a->layer != b->layer || a->group != b->group || a->category != b->category || a->mask != b->mask;
}

typedef struct settings_change {
    uint32_t id;
    object_settings from, to;
} settings_change;

/* They are applied in the order of the fields. */
typedef struct world_edits {
    const void *snapshot; /* to load, or NULL */
    size_t snapshot_size;
    const carom_vector *shifts;
    uint32_t shift_count;
    bool keeps_segments; /* the shifts leave segments at z = 0, as in a recording of format 1 */
    const uint32_t *removed;
    uint32_t removed_count;
    frame puts[SHAPE_KIND_COUNT]; /* of each, the changed shapes are put */
    uint32_t put_count;
    const settings_change *changes;
    uint32_t change_count;
    const uint32_t *collide; /* the new matrix of layers, or NULL */
} world_edits;

carom_status shift_world(carom_world *world, carom_vector offset, bool keeps_segments);
carom_status world_edits_apply(const world_edits *edits, carom_world *world);

/* Writes the floats of an object's shape, and then zeros. Returns its kind. */
shape_kind shape_in_world(const carom_world *world, uint32_t id, float fields[FRAME_COLUMNS]);

/* Those of a new object if the world does not have the id. */
object_settings settings_in_world(const carom_world *world, uint32_t id);

/* The ids of the world's objects, ascending. The caller frees them. */
uint32_t *list_objects(const carom_world *world, uint32_t *count);

#endif
