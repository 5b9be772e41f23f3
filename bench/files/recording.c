#include "files/recording.h"

#include "common/memory.h"
#include "common/text.h"
#include "files/recording_reader.h"
#include "files/scene_file.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

struct recording {
    gzFile stream;
    char *path;
    recording_reader *reader; /* NULL before the first frame */
    failure damage;           /* empty if there is none */
    bool skips_objects;
    uint32_t next;
    world_edits edits;
    scene_file objects; /* those of the frame, by kind of shape, and within a kind by id */
};

bool recording_is_named(const char *path) { return ends_with(path, ".carom") || ends_with(path, ".carom.gz"); }

/* Whether the value is other than a 2D shape has in a column that it leaves out. That is 0, except that an oriented
 * box's third axis points along z. */
static bool is_depth(shape_kind shape, uint32_t column, float value) {
    const bool is_axis2_z = shape == SHAPE_ORIENTED_BOXES && column == FRAME_COLUMNS - 1;
    return is_axis2_z ? !isnormal(value) : value != 0;
}

static bool has_depth(const frame *part) {
    for (uint32_t column = 0; column < FRAME_COLUMNS; column++) {
        if (!part->columns[column] || frame_column_name(part->shape, 2, column)) continue;
        for (uint32_t i = 0; i < part->count; i++)
            if (is_depth(part->shape, column, part->columns[column][i])) return true;
    }
    return false;
}

static void note_shapes(const frame *part, scene_facts *facts) {
    facts->shape = facts->kind_set & ~SHAPE_BIT(part->shape) ? SHAPE_MIXED : part->shape;
    facts->kind_set |= SHAPE_BIT(part->shape);
    if (facts->dimensions == 2 && has_depth(part)) facts->dimensions = 3;
}

static void note_settings(object_settings settings, scene_facts *facts) {
    facts->has_layers |= settings.layer != NEW_OBJECT_SETTINGS.layer;
    facts->has_groups |= settings.group != NEW_OBJECT_SETTINGS.group;
    facts->has_masks |= settings.category != NEW_OBJECT_SETTINGS.category || settings.mask != NEW_OBJECT_SETTINGS.mask;
}

static void note_all_objects(const carom_world *world, scene_facts *facts) {
    uint32_t count;
    uint32_t *const ids = list_objects(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        float fields[FRAME_COLUMNS];
        frame one = {shape_in_world(world, ids[i], fields), .count = 1};
        for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
            one.columns[column] = &fields[column];
        note_shapes(&one, facts);
        note_settings(settings_in_world(world, ids[i]), facts);
    }
    free(ids);
}

static void add_to_summary(const world_edits *edits, const carom_world *world, scene_facts *facts) {
    if (edits->snapshot) note_all_objects(world, facts);
    for (uint32_t i = 0; i < edits->shift_count; i++) {
        if (edits->shifts[i].z == 0) continue;
        facts->dimensions = 3;
        if (facts->kind_set & SHAPE_BIT(SHAPE_SEGMENTS) && !edits->keeps_segments)
            note_shapes(&(frame){.shape = SHAPE_CAPSULES}, facts); /* they leave the plane */
    }
    for (uint32_t i = 0; i < edits->put_count; i++)
        note_shapes(&edits->puts[i], facts);
    for (uint32_t i = 0; i < edits->change_count; i++)
        note_settings(edits->changes[i].to, facts);
    if (edits->collide && facts->frames == 0) memcpy(facts->collide, edits->collide, sizeof facts->collide);
    facts->matrix_varies |= edits->collide && memcmp(facts->collide, edits->collide, sizeof facts->collide) != 0;

    uint32_t count;
    carom_world_list(world, NULL, 0, &count);
    facts->count_varies |= facts->frames > 0 && count != facts->max_count;
    if (count > facts->max_count) facts->max_count = count;
    facts->frames++;
}

static bool summarize(recording *source, uint32_t max_frames, failure *why) {
    scene_facts *const facts = &source->objects.facts;
    facts->dimensions = 2;
    memset(facts->collide, 0xFF, sizeof facts->collide);
    recording_reader *const reader = recording_reader_create(source->stream, source->path, true, why);
    if (!reader) return false;
    step_outcome outcome = STEP_READ;
    while (outcome == STEP_READ && facts->frames < max_frames) {
        world_edits edits;
        outcome = recording_reader_step(reader, &edits, why);
        if (outcome == STEP_READ) add_to_summary(&edits, recording_reader_world(reader), facts);
    }
    recording_reader_destroy(reader);
    if (facts->frames > SCENE_MAX_FRAMES)
        return FAIL(why, "%s: it has more than %" PRIu32 " steps; --frames takes the first ones", source->path,
                    SCENE_MAX_FRAMES);
    if (outcome == STEP_DAMAGED) source->damage = *why;
    if (facts->shape == SHAPE_SEGMENTS) facts->dimensions = 2; /* no shift has lifted them */
    if (outcome == STEP_FAILED) return FAIL(why, "%s: %s", source->path, why->text);
    if (facts->max_count > 0) return true;
    const char *const lack = facts->frames == 0 ? "there is no whole step" : "there are no shapes";
    if (outcome == STEP_DAMAGED) return FAIL(why, "%s: %s; %s before that", source->path, why->text, lack);
    return FAIL(why, "%s: %s in it", source->path, lack);
}

recording *recording_open(gzFile stream, const char *path, uint32_t max_frames, scene_facts *out, failure *why) {
    recording *const source = memory_allocate(1, sizeof *source);
    source->stream = stream;
    source->path = memory_copy_text(path);
    if (!summarize(source, max_frames, why)) {
        recording_close(source);
        return NULL;
    }
    *out = source->objects.facts;
    scene_file_allocate(&source->objects, out->max_count);
    return source;
}

void recording_close(recording *source) {
    if (!source) return;
    recording_reader_destroy(source->reader);
    gzclose(source->stream);
    scene_file_release(&source->objects);
    free(source->path);
    free(source);
}

const char *recording_damage(const recording *source) { return *source->damage.text ? source->damage.text : NULL; }

void recording_skip_objects(recording *source) { source->skips_objects = true; }

void recording_rewind(recording *source) {
    recording_reader_destroy(source->reader);
    source->reader = NULL;
    source->next = 0;
}

static void copy_object(recording *source, const carom_world *world, uint32_t id, uint32_t index) {
    const object_settings settings = settings_in_world(world, id);
    scene_file_row row = {.id = id,
                          .layer = settings.layer,
                          .group = settings.group,
                          .category = settings.category,
                          .mask = settings.mask};
    row.shape = shape_in_world(world, id, row.values);
    scene_file_set(&source->objects, index, &row);
}

/* Fails if the frame's arrays have no room for the objects. */
static bool copy_all_objects(recording *source, const carom_world *world) {
    uint32_t count;
    carom_world_list(world, NULL, 0, &count);
    if (count > source->objects.capacity) return false;
    uint32_t *const ids = list_objects(world, &count);
    carom_pair *const order = memory_allocate(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        float fields[FRAME_COLUMNS];
        order[i] = (carom_pair){source->objects.kinds ? shape_in_world(world, ids[i], fields) : 0, ids[i]};
    }
    if (source->objects.kinds) carom_pairs_sort(order, count);
    for (uint32_t i = 0; i < count; i++)
        copy_object(source, world, order[i].b, i);
    source->objects.rows = count;
    free(order);
    free(ids);
    return true;
}

/* The index in the frame of the object with that kind and id, or the frame's count if there is none. */
static uint32_t find_object(const recording *source, shape_kind kind, uint32_t id) {
    uint32_t low = 0, high = source->objects.rows;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const shape_kind found = source->objects.kinds ? (shape_kind)source->objects.kinds[middle] : kind;
        if (found == kind && source->objects.ids[middle] == id) return middle;
        if (found != kind ? found < kind : source->objects.ids[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    return source->objects.rows;
}

/* Most steps only move objects. Copying just those lets an unchanged object cost no time. Fails for any other step. */
static bool copy_moved_objects(recording *source, const carom_world *world) {
    const world_edits *const edits = &source->edits;
    if (source->next == 0 || edits->snapshot || edits->shift_count > 0 || edits->removed_count > 0) return false;
    for (const frame *part = edits->puts; part < edits->puts + edits->put_count; part++) {
        for (uint32_t i = 0; i < part->count; i++) {
            const uint32_t index = find_object(source, part->shape, part->ids[i]);
            if (index == source->objects.rows) return false;
            copy_object(source, world, part->ids[i], index);
        }
    }
    return true;
}

bool recording_next(recording *source, frame *out, failure *why) {
    if (!source->reader) source->reader = recording_reader_create(source->stream, source->path, false, why);
    const bool has_step = source->reader && recording_reader_step(source->reader, &source->edits, why) == STEP_READ;
    const carom_world *const world = has_step ? recording_reader_world(source->reader) : NULL;
    const bool is_read =
        has_step && (source->skips_objects || copy_moved_objects(source, world) || copy_all_objects(source, world));
    if (!is_read) return FAIL(why, "%s has changed while it was being read", source->path);
    *out = scene_file_rows(&source->objects, 0, source->objects.rows);
    out->number = source->next++;
    out->edits = &source->edits;
    return true;
}
