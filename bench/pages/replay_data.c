#include "pages/replay_data.h"

#include "common/memory.h"
#include "pages/packing.h"

#include <string.h>

/* Each frame's tracks, in the order in which the page expects them. The shape's columns follow. */
enum { TRACK_IDS, TRACK_LAYERS, TRACK_EVENT_BITS, TRACK_COLUMNS, TRACK_COUNT = TRACK_COLUMNS + FRAME_COLUMNS };

/* An object has a bit set for each kind of event that it takes part in. */
enum { EVENT_ENTER = 1, EVENT_STAY = 2, EVENT_EXIT = 4 };

struct replay_data {
    json_object *json, *frames;
    size_t bytes, words;
    track tracks[TRACK_COUNT];
    uint32_t history[TRACK_COUNT][2][REPLAY_MAX_OBJECTS];

    /* Scratch space for the frame that is being added. */
    uint32_t drawn;
    carom_pair indices_by_id[REPLAY_MAX_OBJECTS]; /* (id, index), sorted */
    uint32_t event_bits[REPLAY_MAX_OBJECTS];
    carom_pair listed[REPLAY_MAX_PAIRS];
    char text[2 * REPLAY_MAX_PAIRS * PACKED_BYTES_PER_WORD];
};

_Static_assert(REPLAY_MAX_OBJECTS <= 2 * REPLAY_MAX_PAIRS, "text has room for a track");

replay_data *replay_data_create(const scene_facts *facts, double frame_rate) {
    replay_data *replay = memory_allocate(1, sizeof *replay);
    for (size_t index = 0; index < TRACK_COUNT; index++)
        replay->tracks[index] = (track){.last = replay->history[index][0], .step = replay->history[index][1]};

    replay->json = json_object_new_object();
    json_add_text(replay->json, "name", facts->name);
    json_add_text(replay->json, "shape", shape_name(facts->shape));
    json_add_count(replay->json, "dimensions", facts->dimensions);
    json_add_text(replay->json, "target", carom_target_name());
    json_add_number(replay->json, "frameRate", frame_rate);
    json_add_count(replay->json, "sceneFrames", facts->frames);
    json_add_count(replay->json, "maxObjects", REPLAY_MAX_OBJECTS);
    json_add_count(replay->json, "maxPairs", REPLAY_MAX_PAIRS);
    replay->frames = json_add_array(replay->json, "frames");
    return replay;
}

void replay_data_destroy(replay_data *replay) {
    if (replay) json_object_put(replay->json);
    free(replay);
}

json_object *replay_data_json(const replay_data *replay) { return replay->json; }

bool replay_data_is_full(const replay_data *replay) {
    return json_object_array_length(replay->frames) >= REPLAY_MAX_FRAMES || replay->bytes >= REPLAY_MAX_BYTES ||
           replay->words >= REPLAY_MAX_WORDS;
}

static json_object *take_text(replay_data *replay, const char *end) {
    replay->bytes += (size_t)(end - replay->text);
    return json_object_new_string_len(replay->text, (int)(end - replay->text));
}

static int id_order(const void *id, const void *entry) {
    const uint32_t wanted = *(const uint32_t *)id, found = ((const carom_pair *)entry)->a;
    return (wanted > found) - (wanted < found);
}

/* Returns whether the object is drawn. */
static bool mark(replay_data *replay, uint32_t id, uint32_t event_bit) {
    const carom_pair *entry = bsearch(&id, replay->indices_by_id, replay->drawn, sizeof *entry, id_order);
    if (entry) replay->event_bits[entry->b] |= event_bit;
    return entry != NULL;
}

/* Marks the drawn objects that the pairs name, and lists those pairs. */
static void add_events(replay_data *replay, json_object *json, carom_pairs pairs, uint32_t event_bit) {
    size_t listed = 0;
    for (size_t index = 0; index < pairs.count; index++) {
        const carom_pair pair = pairs.items[index];
        const bool first_drawn = mark(replay, pair.a, event_bit), second_drawn = mark(replay, pair.b, event_bit);
        if ((first_drawn || second_drawn) && listed < REPLAY_MAX_PAIRS) replay->listed[listed++] = pair;
    }
    carom_pairs_sort(replay->listed, listed);
    json_add_count(json, "count", pairs.count);
    json_add_count(json, "listed", listed);
    json_object_object_add(json, "pairs",
                           take_text(replay, pack_pairs(replay->text, (carom_pairs){replay->listed, listed})));
}

/* null stands for the track as it was in the frame before. An absent array is packed as an empty one. */
static void add_track(replay_data *replay, json_object *tracks, size_t index, const void *words) {
    track *history = &replay->tracks[index];
    const uint32_t count = words ? replay->drawn : 0;
    json_object *packed = NULL;
    if (!track_repeats(history, words, count)) {
        packed = take_text(replay, pack_track(replay->text, history, words, count));
        replay->words += count;
    }
    json_object_array_add(tracks, packed);
}

void replay_data_add(replay_data *replay, const frame *shapes, const playback_result *stepped) {
    replay->drawn = shapes->count < REPLAY_MAX_OBJECTS ? shapes->count : REPLAY_MAX_OBJECTS;
    for (uint32_t index = 0; index < replay->drawn; index++)
        replay->indices_by_id[index] = (carom_pair){shapes->ids[index], index};
    carom_pairs_sort(replay->indices_by_id, replay->drawn);
    memset(replay->event_bits, 0, replay->drawn * sizeof *replay->event_bits);

    json_object *json = json_append_object(replay->frames);
    json_add_count(json, "number", shapes->number);
    json_add_count(json, "objects", shapes->count);
    json_add_count(json, "nanoseconds", stepped->nanoseconds);
    add_events(replay, json_add_object(json, "enter"), stepped->events.enter, EVENT_ENTER);
    add_events(replay, json_add_object(json, "stay"), stepped->events.stay, EVENT_STAY);
    add_events(replay, json_add_object(json, "exit"), stepped->events.exit, EVENT_EXIT);

    json_object *tracks = json_add_array(json, "tracks");
    add_track(replay, tracks, TRACK_IDS, shapes->ids);
    add_track(replay, tracks, TRACK_LAYERS, shapes->layers);
    add_track(replay, tracks, TRACK_EVENT_BITS, replay->event_bits);
    for (size_t column = 0; column < FRAME_COLUMNS; column++)
        add_track(replay, tracks, TRACK_COLUMNS + column, shapes->columns[column]);
}
