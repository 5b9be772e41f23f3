/* Follows a world's objects from step to step, and marks what happened to each. A step takes time for its edits and for
 * the pairs that began or ended, and otherwise only for a glance at each object's marks. */
#ifndef BENCH_OBJECT_LOG_H
#define BENCH_OBJECT_LOG_H

#include "scenes/playback.h"
#include "shim/id_map.h"

/* The page gets the first six, as MARK in replay/replay_data.js. */
typedef enum object_mark {
    MARK_ENTER = 1,
    MARK_STAY = 2, /* an object with MARK_ENTER may have it, though none of its pairs stayed */
    MARK_EXIT = 4,
    MARK_SPAWNED = 8,
    MARK_MOVED = 16,      /* it was there before, with another shape or place */
    MARK_WOKE = 32,       /* it moved after a rest that was long enough to make it still */
    MARK_REFILTERED = 64, /* it was there before, with another layer, group or mask */
    MARK_REPLACED = 128,  /* its index held another object before, or the origin has shifted */
    MARK_REMOVED = 256    /* only within a step */
} object_mark;

enum { MARKS_OF_EDITS = MARK_SPAWNED | MARK_MOVED | MARK_REFILTERED };

typedef struct logged_object {
    uint32_t id;
    shape_kind shape;
    float fields[FRAME_COLUMNS]; /* 0 where the shape has none */
    object_settings settings;
    uint32_t pairs;
    uint32_t still_from; /* the first step in which a move would wake it */
} logged_object;

/* What a step did. */
typedef struct step_counts {
    uint32_t puts; /* objects with any of MARKS_OF_EDITS */
    uint32_t spawns, moves, wakes, filter_changes, removals;
    uint32_t hub, hub_events; /* the id of the edited or removed object that is in most events, and their number */
} step_counts;

/* An object keeps its index, except that the last ones fill the places of those that are removed. */
typedef struct object_log {
    uint32_t count, steps;
    logged_object *objects;
    uint16_t *marks; /* of the last step */
    size_t object_capacity, mark_capacity;
    id_map *indices;
} object_log;

object_log object_log_make(void);
void object_log_release(object_log *log);

/* Call it after each step of the world. */
step_counts object_log_follow(object_log *log, const carom_world *world, const playback_result *stepped);

#endif
