/* A frame is packed as its differences from the frame before, so an object that does not change takes no room. Its
 * numbers are: the count of drawn objects, those that changed with their tracks, those whose marks changed with the
 * marks, and the pairs. The class Unpacker in replay/unpacking.js reads them. */
#include "pages/replay_data.h"

#include "common/memory.h"

#include <inttypes.h>
#include <string.h>

enum {
    TRACK_IDS,
    TRACK_KINDS,
    TRACK_LAYERS,
    TRACK_GROUPS,
    TRACK_CATEGORIES, /* the low halves, and then the high ones */
    TRACK_MASKS = TRACK_CATEGORIES + 2,
    TRACK_COLUMNS = TRACK_MASKS + 2,
    TRACK_COUNT = TRACK_COLUMNS + FRAME_COLUMNS
};

/* A column tends to move with the one three before it: the same axis of the shape's previous point. */
enum { LEADER_DISTANCE = 3 };

enum { SHOWN_MARKS = MARK_ENTER | MARK_STAY | MARK_EXIT | MARK_SPAWNED | MARK_MOVED | MARK_WOKE };

struct replay_data {
    json_object *json, *names;
    const char *const *id_names;
    uint32_t first_number;
    frame_range frames; /* until the first is added, both count those that were passed over */
    packer *packed;
    size_t name_bytes, words;
    bool has_cut_pairs;
    track tracks[TRACK_COUNT], marks;

    /* Scratch space for the frame that is being added. */
    changed_object changed[REPLAY_MAX_OBJECTS];
    uint32_t values[TRACK_COUNT][REPLAY_MAX_OBJECTS];
    carom_pair listed[REPLAY_MAX_PAIRS];
};

replay_data *replay_data_create(const scene_facts *facts, uint32_t first_number) {
    replay_data *replay = memory_allocate(1, sizeof *replay);
    replay->packed = packer_create();
    replay->id_names = facts->id_names;
    replay->first_number = first_number;
    const uint32_t most_drawn = facts->max_count < REPLAY_MAX_OBJECTS ? facts->max_count : REPLAY_MAX_OBJECTS;
    for (size_t index = 0; index < TRACK_COUNT; index++)
        replay->tracks[index] =
            (track){memory_allocate(REPLAY_MAX_OBJECTS, sizeof(value_history)), index >= TRACK_COLUMNS,
                    index >= TRACK_COLUMNS + LEADER_DISTANCE ? &replay->tracks[index - LEADER_DISTANCE] : NULL};
    replay->marks.history = memory_allocate(REPLAY_MAX_OBJECTS, sizeof(value_history));

    json_object *json = replay->json = json_object_new_object();
    json_add_text(json, "name", facts->name);
    json_add_count(json, "kindSet", facts->kind_set);
    json_add_count(json, "dimensions", facts->dimensions);
    json_add_count(json, "hasMasks", facts->has_masks);
    json_add_text(json, "target", carom_target_name());
    json_add_number(json, "frameRate", facts->frame_rate);
    json_add_count(json, "maxObjects", most_drawn);
    if (facts->id_names) replay->names = json_add_object(json, "idNames");
    return replay;
}

void replay_data_destroy(replay_data *replay) {
    if (!replay) return;
    json_object_put(replay->json);
    packer_destroy(replay->packed);
    for (size_t index = 0; index < TRACK_COUNT; index++)
        free(replay->tracks[index].history);
    free(replay->marks.history);
    free(replay);
}

frame_range replay_data_frames(const replay_data *replay) { return replay->frames; }

/* The page gets the names of only those ids that it can show. */
static void add_name(replay_data *replay, uint32_t id) {
    if (!replay->names) return;
    char key[sizeof "4294967295"];
    snprintf(key, sizeof key, "%" PRIu32, id);
    if (json_object_object_get_ex(replay->names, key, NULL)) return;
    json_add_text(replay->names, key, replay->id_names[id]);
    replay->name_bytes += strlen(key) + strlen(replay->id_names[id]) + sizeof "\"\":\"\"";
}

static void gather_values(replay_data *replay, uint32_t at, const logged_object *object) {
    const object_settings *const settings = &object->settings;
    uint32_t words[TRACK_COUNT] = {[TRACK_IDS] = object->id,
                                   [TRACK_KINDS] = object->shape,
                                   [TRACK_LAYERS] = settings->layer,
                                   [TRACK_GROUPS] = settings->group,
                                   [TRACK_CATEGORIES] = (uint32_t)settings->category,
                                   (uint32_t)(settings->category >> 32),
                                   [TRACK_MASKS] = (uint32_t)settings->mask,
                                   (uint32_t)(settings->mask >> 32)};
    memcpy(words + TRACK_COLUMNS, object->fields, sizeof object->fields);
    for (size_t index = 0; index < TRACK_COUNT; index++)
        replay->values[index][at] = words[index];
}

static void pack_objects(replay_data *replay, const object_log *log, uint32_t drawn, bool is_first) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < drawn; index++) {
        const bool is_new = is_first || log->marks[index] & (MARK_SPAWNED | MARK_REPLACED);
        if (!is_new && !(log->marks[index] & MARKS_OF_EDITS)) continue;
        if (is_new) add_name(replay, log->objects[index].id);
        gather_values(replay, count, &log->objects[index]);
        replay->changed[count++] = (changed_object){index, is_new};
    }
    replay->words += tracks_pack(replay->tracks, TRACK_COUNT, replay->packed, replay->changed, count, replay->values);
}

static void pack_marks(replay_data *replay, const object_log *log, uint32_t drawn) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < drawn; index++) {
        const uint32_t marks = log->marks[index] & SHOWN_MARKS;
        if (marks == replay->marks.history[index].bits) continue;
        replay->values[0][count] = marks;
        replay->changed[count++] = (changed_object){index, false};
    }
    replay->words += tracks_pack(&replay->marks, 1, replay->packed, replay->changed, count, replay->values);
}

static bool is_drawn(const object_log *log, uint32_t id) { return id_map_find(log->indices, id) < REPLAY_MAX_OBJECTS; }

/* Writes the pairs sorted: each a less the a before, and then each b less its a. If only some objects are drawn, it
 * writes only their pairs. */
static void pack_pairs(replay_data *replay, const object_log *log, carom_pairs pairs) {
    carom_pair *const listed = replay->listed;
    uint32_t count = 0;
    for (size_t i = 0; i < pairs.count; i++) {
        const carom_pair pair = pairs.items[i];
        if (log->count > REPLAY_MAX_OBJECTS && !is_drawn(log, pair.a) && !is_drawn(log, pair.b)) continue;
        if (count == REPLAY_MAX_PAIRS) {
            replay->has_cut_pairs = true;
            break;
        }
        listed[count++] = pair;
    }
    carom_pairs_sort(listed, count);
    packer_add(replay->packed, count);
    for (uint32_t i = 0; i < count; i++) {
        packer_add(replay->packed, listed[i].a - (i ? listed[i - 1].a : 0));
        add_name(replay, listed[i].a);
    }
    for (uint32_t i = 0; i < count; i++) {
        packer_add(replay->packed, listed[i].b - listed[i].a);
        add_name(replay, listed[i].b);
    }
    replay->words += 2 * (size_t)count;
}

static bool is_full(const replay_data *replay) {
    return replay->frames.end - replay->frames.first >= REPLAY_MAX_FRAMES ||
           packer_length(replay->packed) + replay->name_bytes >= REPLAY_MAX_BYTES || replay->words >= REPLAY_MAX_WORDS;
}

void replay_data_add(replay_data *replay, const frame_record *record, const object_log *objects,
                     const carom_events *events) {
    if (record->number < replay->first_number) {
        replay->frames.first = ++replay->frames.end;
        return;
    }
    if (is_full(replay)) return;
    const bool is_first = replay->frames.end++ == replay->frames.first;
    const uint32_t drawn = objects->count < REPLAY_MAX_OBJECTS ? objects->count : REPLAY_MAX_OBJECTS;
    packer_add(replay->packed, drawn);
    pack_objects(replay, objects, drawn, is_first);
    pack_marks(replay, objects, drawn);
    pack_pairs(replay, objects, events->enter);
    pack_pairs(replay, objects, events->exit);

    /* Elsewhere the pairs that stay follow from the earlier enters and exits. */
    const bool lists_stays = is_first || record->is_restored;
    packer_add(replay->packed, lists_stays);
    if (lists_stays) pack_pairs(replay, objects, events->stay);
}

static void append_count(json_object *array, uint64_t count) {
    json_object_array_add(array, json_object_new_uint64(count));
}

static void add_measures(replay_data *replay, const frame_log *log, const frame_record *median) {
    json_object *const numbers = json_add_array(replay->json, "numbers");
    for (uint32_t i = replay->frames.first; i < replay->frames.end; i++)
        append_count(numbers, log->frames[i].number);
    json_object *const measures = json_add_object(replay->json, "measures");
    for (const frame_measure *measure = shown_measures; measure < shown_measures + SHOWN_MEASURES; measure++) {
        json_object *const series = json_add_object(measures, measure_label(*measure));
        json_add_count(series, "isTime", is_time(*measure));
        json_add_count(series, "median", median->values[*measure]);
        json_object *const values = json_add_array(series, "values");
        for (uint32_t i = replay->frames.first; i < replay->frames.end; i++)
            append_count(values, log->frames[i].values[*measure]);
    }
}

static void add_causes(replay_data *replay, const frame_log *log, const frame_record *median) {
    json_object *const causes = json_add_array(replay->json, "causes");
    for (uint32_t i = replay->frames.first; i < replay->frames.end; i++) {
        const diagnosis found = diagnose(log, &log->frames[i], median);
        for (const cause *each = found.causes; each < found.causes + found.count; each++) {
            json_object *const json = json_append_object(causes);
            json_add_count(json, "index", i - replay->frames.first);
            json_add_text(json, "name", each->name);
            json_add_text(json, "detail", each->detail);
            if (!each->has_culprit) continue;
            json_add_count(json, "culprit", each->culprit);
            add_name(replay, each->culprit);
        }
    }
}

json_object *replay_data_finish(replay_data *replay, const frame_log *log) {
    json_object *const json = replay->json;
    const frame_range held = replay->frames;
    const frame_record median = frame_log_quantile(log, 0.5), *slowest = log->frames + held.first;
    frame_log_slowest(log, held.first, held.end, 1, &slowest);
    json_add_count(json, "slowest", (uint64_t)(slowest - log->frames) - held.first);
    json_add_count(json, "framesBefore", held.first);
    json_add_count(json, "sceneFrames", log->count);
    if (held.end < log->count) json_add_count(json, "nextNumber", log->frames[held.end].number);
    if (replay->has_cut_pairs) json_add_count(json, "maxPairs", REPLAY_MAX_PAIRS);
    add_measures(replay, log, &median);
    add_causes(replay, log, &median);
    char *text = packer_finish(replay->packed);
    json_add_text(json, "packed", text);
    free(text);
    return json;
}
