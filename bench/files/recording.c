#include "files/recording.h"

#include "common/memory.h"
#include "common/paths.h"
#include "files/recording_reader.h"

#include <inttypes.h>
#include <string.h>

struct recording {
    gzFile stream;
    char *path;
    scene_summary summary;
    recording_reader *reader; /* NULL before the first frame */
    uint32_t next;
    world_edits edits;

    /* The frame's objects, by kind of shape, and within a kind by id. */
    memory_pool memory;
    uint32_t count;
    uint32_t *ids, *kinds, *layers, *groups;
    uint64_t *categories, *masks;
    float *columns[FRAME_COLUMNS];
};

bool recording_is_named(const char *path) { return ends_with(path, ".carom") || ends_with(path, ".carom.gz"); }

/* Oriented boxes always count as 3D. */
static bool has_depth(const frame *part) {
    if (part->shape == SHAPE_ORIENTED_BOXES) return true;
    for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
        for (uint32_t i = 0; part->columns[column] && !frame_has_column(part->shape, 2, column) && i < part->count; i++)
            if (part->columns[column][i] != 0) return true;
    return false;
}

static void note_shapes(const frame *part, scene_facts *facts) {
    facts->shape = facts->kind_set & ~SHAPE_BIT(part->shape) ? SHAPE_MIXED : part->shape;
    facts->kind_set |= SHAPE_BIT(part->shape);
    if (facts->dimensions == 2 && has_depth(part)) facts->dimensions = 3;
}

static void note_settings(object_settings settings, scene_summary *summary) {
    summary->has_layers |= settings.layer != NEW_OBJECT_SETTINGS.layer;
    summary->has_groups |= settings.group != NEW_OBJECT_SETTINGS.group;
    summary->facts.has_masks |=
        settings.category != NEW_OBJECT_SETTINGS.category || settings.mask != NEW_OBJECT_SETTINGS.mask;
}

static shape_kind read_object(const carom_world *world, uint32_t id, float fields[FRAME_COLUMNS]) {
    carom_geometry geometry = {0};
    _Static_assert(FRAME_COLUMNS * sizeof(float) == sizeof geometry.as, "a frame has a column for each field");
    carom_world_get_geometry(world, id, &geometry);
    memcpy(fields, &geometry.as, sizeof geometry.as);
    return kind_of_shape(geometry.shape);
}

static void note_all_objects(const carom_world *world, scene_summary *summary) {
    uint32_t count;
    uint32_t *const ids = list_objects(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        float fields[FRAME_COLUMNS];
        frame one = {read_object(world, ids[i], fields), .count = 1};
        for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
            one.columns[column] = &fields[column];
        note_shapes(&one, &summary->facts);
        note_settings(settings_in_world(world, ids[i]), summary);
    }
    free(ids);
}

static void add_to_summary(const world_edits *edits, const carom_world *world, scene_summary *summary) {
    scene_facts *const facts = &summary->facts;
    if (edits->snapshot) note_all_objects(world, summary);
    for (uint32_t i = 0; i < edits->shift_count; i++) {
        if (edits->shifts[i].z == 0) continue;
        facts->dimensions = 3;
        if (facts->kind_set & SHAPE_BIT(SHAPE_SEGMENTS) && !edits->keeps_segments)
            note_shapes(&(frame){.shape = SHAPE_CAPSULES}, facts); /* they leave the plane */
    }
    for (uint32_t i = 0; i < edits->put_count; i++)
        note_shapes(&edits->puts[i], facts);
    for (uint32_t i = 0; i < edits->change_count; i++)
        note_settings(edits->changes[i].to, summary);
    if (edits->collide && facts->frames == 0) memcpy(facts->collide, edits->collide, sizeof facts->collide);
    summary->matrix_varies |= edits->collide && memcmp(facts->collide, edits->collide, sizeof facts->collide) != 0;

    uint32_t count;
    carom_world_list(world, NULL, 0, &count);
    summary->count_varies |= facts->frames > 0 && count != facts->max_count;
    if (count > facts->max_count) facts->max_count = count;
    facts->frames++;
}

static bool summarize(recording *source, uint32_t max_frames, failure *why) {
    scene_summary *const summary = &source->summary;
    summary->facts.dimensions = 2;
    memset(summary->facts.collide, 0xFF, sizeof summary->facts.collide);
    recording_reader *const reader = recording_reader_create(source->stream, source->path, true, why);
    step_outcome outcome = reader ? STEP_READ : STEP_FAILED;
    while (outcome == STEP_READ && summary->facts.frames < max_frames) {
        world_edits edits;
        outcome = recording_reader_step(reader, &edits, why);
        if (outcome == STEP_READ) add_to_summary(&edits, recording_reader_world(reader), summary);
    }
    recording_reader_destroy(reader);
    if (summary->facts.frames > SCENE_MAX_FRAMES)
        return FAIL(why, "%s: it has more than %" PRIu32 " steps; --frames takes the first ones", source->path,
                    SCENE_MAX_FRAMES);
    summary->is_cut_short = outcome == STEP_CUT_SHORT;
    if (summary->facts.shape == SHAPE_SEGMENTS) summary->facts.dimensions = 2; /* no shift has lifted them */
    if (outcome == STEP_FAILED) return false;
    if (summary->facts.frames == 0) return FAIL(why, "%s: there is no whole step in it", source->path);
    return summary->facts.max_count > 0 || FAIL(why, "%s: there are no shapes in it", source->path);
}

static void *array_if(recording *source, bool is_needed, size_t size) {
    return is_needed ? pool_allocate(&source->memory, source->summary.facts.max_count, size) : NULL;
}

static void allocate_frame(recording *source) {
    const scene_facts *const facts = &source->summary.facts;
    source->ids = array_if(source, true, sizeof(uint32_t));
    source->kinds = array_if(source, facts->shape == SHAPE_MIXED, sizeof(uint32_t));
    source->layers = array_if(source, source->summary.has_layers, sizeof(uint32_t));
    source->groups = array_if(source, source->summary.has_groups, sizeof(uint32_t));
    source->categories = array_if(source, facts->has_masks, sizeof(uint64_t));
    source->masks = array_if(source, facts->has_masks, sizeof(uint64_t));
    for (uint32_t column = 0; column < FRAME_COLUMNS; column++) {
        bool is_needed = false;
        for (shape_kind kind = 0; kind < SHAPE_KIND_COUNT; kind++)
            is_needed |= facts->kind_set & SHAPE_BIT(kind) && frame_has_column(kind, facts->dimensions, column);
        source->columns[column] = array_if(source, is_needed, sizeof(float));
    }
}

recording *recording_open(gzFile stream, const char *path, uint32_t max_frames, scene_summary *out, failure *why) {
    recording *const source = memory_allocate(1, sizeof *source);
    source->stream = stream;
    source->path = memory_copy_text(path);
    if (!summarize(source, max_frames, why)) {
        recording_close(source);
        return NULL;
    }
    allocate_frame(source);
    *out = source->summary;
    return source;
}

void recording_close(recording *source) {
    if (!source) return;
    recording_reader_destroy(source->reader);
    gzclose(source->stream);
    pool_release(&source->memory);
    free(source->path);
    free(source);
}

void recording_rewind(recording *source) {
    recording_reader_destroy(source->reader);
    source->reader = NULL;
    source->next = 0;
}

static void copy_object(recording *source, const carom_world *world, uint32_t id, uint32_t index) {
    float fields[FRAME_COLUMNS];
    const shape_kind kind = read_object(world, id, fields);
    for (uint32_t column = 0; column < FRAME_COLUMNS; column++)
        if (source->columns[column]) source->columns[column][index] = fields[column];
    source->ids[index] = id;
    if (source->kinds) source->kinds[index] = kind;
    if (!source->layers && !source->groups && !source->masks) return;
    const object_settings settings = settings_in_world(world, id);
    if (source->layers) source->layers[index] = settings.layer;
    if (source->groups) source->groups[index] = settings.group;
    if (source->masks) source->categories[index] = settings.category;
    if (source->masks) source->masks[index] = settings.mask;
}

/* Fails if the frame's arrays have no room for the objects. */
static bool copy_all_objects(recording *source, const carom_world *world) {
    uint32_t count;
    carom_world_list(world, NULL, 0, &count);
    if (count > source->summary.facts.max_count) return false;
    uint32_t *const ids = list_objects(world, &count);
    carom_pair *const order = memory_allocate(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        float fields[FRAME_COLUMNS];
        order[i] = (carom_pair){source->kinds ? read_object(world, ids[i], fields) : 0, ids[i]};
    }
    if (source->kinds) carom_pairs_sort(order, count);
    for (uint32_t i = 0; i < count; i++)
        copy_object(source, world, order[i].b, i);
    source->count = count;
    free(order);
    free(ids);
    return true;
}

/* The index in the frame of the object with that kind and id, or the frame's count if there is none. */
static uint32_t find_object(const recording *source, shape_kind kind, uint32_t id) {
    uint32_t low = 0, high = source->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const shape_kind found = source->kinds ? (shape_kind)source->kinds[middle] : kind;
        if (found == kind && source->ids[middle] == id) return middle;
        if (found != kind ? found < kind : source->ids[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    return source->count;
}

/* Most steps only move objects. Copying just those lets a resting object cost no time. Fails for any other step. */
static bool copy_moved_objects(recording *source, const carom_world *world) {
    const world_edits *const edits = &source->edits;
    if (source->next == 0 || edits->snapshot || edits->shift_count > 0 || edits->removed_count > 0) return false;
    for (const frame *part = edits->puts; part < edits->puts + edits->put_count; part++) {
        for (uint32_t i = 0; i < part->count; i++) {
            const uint32_t index = find_object(source, part->shape, part->ids[i]);
            if (index == source->count) return false;
            copy_object(source, world, part->ids[i], index);
        }
    }
    return true;
}

bool recording_next(recording *source, frame *out, failure *why) {
    const scene_facts *const facts = &source->summary.facts;
    if (!source->reader) source->reader = recording_reader_create(source->stream, source->path, false, why);
    const bool has_step = source->reader && recording_reader_step(source->reader, &source->edits, why) == STEP_READ;
    const carom_world *const world = has_step ? recording_reader_world(source->reader) : NULL;
    if (!has_step || !(copy_moved_objects(source, world) || copy_all_objects(source, world)))
        return FAIL(why, "%s has changed while it was being read", source->path);
    *out = (frame){.shape = facts->shape,
                   .dimensions = facts->dimensions,
                   .number = source->next++,
                   .count = source->count,
                   .changed = source->count,
                   .ids = source->ids,
                   .layers = source->layers,
                   .groups = source->groups,
                   .categories = source->categories,
                   .masks = source->masks,
                   .kinds = source->kinds,
                   .edits = &source->edits};
    memcpy((void *)out->columns, (const void *)source->columns, sizeof out->columns);
    return true;
}
