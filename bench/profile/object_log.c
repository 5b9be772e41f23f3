#include "profile/object_log.h"

#include "common/memory.h"
#include "scenes/handles.h"

#include <string.h>

/* The unchanged steps after which an object may be counted on to be still, by docs/world.md. */
enum { REST_OF_NEW = 1, REST_OF_CHANGED = 16 };

object_log object_log_make(void) { return (object_log){.indices = id_map_create()}; }

void object_log_release(object_log *log) {
    id_map_destroy(log->indices);
    free(log->objects);
    free(log->marks);
}

static uint32_t append_object(object_log *log, uint32_t id) {
    const uint32_t index = log->count++;
    log->objects = memory_reserve(log->objects, &log->object_capacity, log->count, sizeof *log->objects);
    log->marks = memory_reserve(log->marks, &log->mark_capacity, log->count, sizeof *log->marks);
    log->objects[index] = (logged_object){.id = id};
    log->marks[index] = 0;
    id_map_set(log->indices, id, index);
    return index;
}

static void mark_change(object_log *log, uint32_t index, object_mark mark) {
    if (log->marks[index] & MARK_SPAWNED) return;
    logged_object *const object = &log->objects[index];
    log->marks[index] |= (uint16_t)(mark | (mark == MARK_MOVED && log->steps >= object->still_from ? MARK_WOKE : 0));
    object->still_from = log->steps + REST_OF_CHANGED + 1;
}

/* An id that was removed in this step is a new object, but its old pairs have yet to exit. */
static void put_object(object_log *log, uint32_t id, shape_kind shape, const float fields[FRAME_COLUMNS]) {
    uint32_t index = id_map_find(log->indices, id);
    const bool is_new = index == NO_INDEX || log->marks[index] & MARK_REMOVED;
    if (index == NO_INDEX) index = append_object(log, id);
    logged_object *const object = &log->objects[index];
    if (is_new) {
        log->marks[index] = MARK_SPAWNED;
        object->settings = NEW_OBJECT_SETTINGS;
        object->still_from = log->steps + REST_OF_NEW + 1;
    }
    if (shape != object->shape || memcmp(fields, object->fields, sizeof object->fields) != 0)
        mark_change(log, index, MARK_MOVED);
    object->shape = shape;
    memcpy(object->fields, fields, sizeof object->fields);
}

static void set_settings(object_log *log, uint32_t id, object_settings settings) {
    const uint32_t index = id_map_find(log->indices, id);
    if (settings_differ(&settings, &log->objects[index].settings)) mark_change(log, index, MARK_REFILTERED);
    log->objects[index].settings = settings;
}

static void apply_edits(object_log *log, const world_edits *edits) {
    for (uint32_t i = 0; i < edits->removed_count; i++)
        log->marks[id_map_find(log->indices, edits->removed[i])] = MARK_REMOVED;
    for (const frame *part = edits->puts; part < edits->puts + edits->put_count; part++) {
        for (uint32_t i = 0; i < part->changed; i++) {
            float fields[FRAME_COLUMNS];
            for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
                fields[column] = part->columns[column] ? part->columns[column][i] : 0;
            put_object(log, part->ids[i], part->shape, fields);
        }
    }
    for (uint32_t i = 0; i < edits->change_count; i++)
        set_settings(log, edits->changes[i].id, edits->changes[i].to);
}

/* After a shift of the origin, which counts as no move. */
static void read_shifted_shapes(object_log *log, const carom_world *world) {
    for (uint32_t index = 0; index < log->count; index++) {
        logged_object *const object = &log->objects[index];
        object->shape = shape_in_world(world, object->id, object->fields);
        log->marks[index] |= MARK_REPLACED;
    }
}

/* Adds change to the pairs of each object in the list, and marks it. The exits after a snapshot may name objects that
 * were never seen. */
static void count_pairs(object_log *log, carom_pairs pairs, int32_t change, object_mark mark) {
    for (size_t i = 0; i < 2 * pairs.count; i++) {
        const uint32_t index = id_map_find(log->indices, i % 2 ? pairs.items[i / 2].b : pairs.items[i / 2].a);
        if (index == NO_INDEX) continue;
        log->objects[index].pairs += (uint32_t)change;
        log->marks[index] |= (uint16_t)mark;
        if (log->objects[index].pairs == 0) log->marks[index] &= (uint16_t)~MARK_STAY;
    }
}

/* After a snapshot, which replaces the objects and the pairs that the events start from. */
static void read_world(object_log *log, const carom_world *world, const carom_events *events) {
    for (uint32_t index = 0; index < log->count; index++) {
        const bool is_there = carom_world_get_object(world, log->objects[index].id, &(carom_object){0}) == CAROM_OK;
        log->marks[index] = is_there ? 0 : MARK_REMOVED;
        log->objects[index].pairs = 0;
    }
    uint32_t count;
    uint32_t *const ids = list_objects(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        float fields[FRAME_COLUMNS];
        const shape_kind shape = shape_in_world(world, ids[i], fields);
        put_object(log, ids[i], shape, fields);
        set_settings(log, ids[i], settings_in_world(world, ids[i]));
    }
    free(ids);
    count_pairs(log, events->stay, 1, MARK_STAY);
    count_pairs(log, events->exit, 1, MARK_STAY);
}

/* Between the enters and the exits, an object has a pair for each of its events. */
static step_counts count_marks(const object_log *log) {
    step_counts counts = {0};
    for (uint32_t index = 0; index < log->count; index++) {
        const uint32_t marks = log->marks[index];
        if (!(marks & (MARKS_OF_EDITS | MARK_REMOVED))) continue;
        counts.puts += (marks & MARKS_OF_EDITS) != 0;
        counts.spawns += (marks & MARK_SPAWNED) != 0;
        counts.moves += (marks & MARK_MOVED) != 0;
        counts.wakes += (marks & MARK_WOKE) != 0;
        counts.filter_changes += (marks & MARK_REFILTERED) != 0;
        if (log->objects[index].pairs <= counts.hub_events) continue;
        counts.hub = log->objects[index].id;
        counts.hub_events = log->objects[index].pairs;
    }
    return counts;
}

static void drop_removed(object_log *log) {
    for (uint32_t index = log->count; index-- > 0;) {
        if (!(log->marks[index] & MARK_REMOVED)) continue;
        id_map_erase(log->indices, log->objects[index].id);
        if (index == --log->count) continue;
        log->objects[index] = log->objects[log->count];
        log->marks[index] = log->marks[log->count] | MARK_REPLACED;
        id_map_set(log->indices, log->objects[index].id, index);
    }
}

step_counts object_log_follow(object_log *log, const carom_world *world, const playback_result *stepped) {
    const world_edits *const edits = &stepped->edits;
    const uint32_t count_before = log->count;
    for (uint32_t index = 0; index < count_before; index++)
        log->marks[index] = log->marks[index] & (MARK_ENTER | MARK_STAY) ? MARK_STAY : 0;
    if (edits->snapshot) {
        read_world(log, world, &stepped->events);
    } else {
        apply_edits(log, edits);
        if (edits->shift_count > 0) read_shifted_shapes(log, world);
    }
    count_pairs(log, stepped->events.enter, 1, MARK_ENTER);
    step_counts counts = count_marks(log);
    count_pairs(log, stepped->events.exit, -1, MARK_EXIT);
    if (edits->snapshot || edits->removed_count > 0) drop_removed(log);
    counts.removals = count_before + counts.spawns - log->count;
    log->steps++;
    return counts;
}
