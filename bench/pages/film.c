#include "pages/film.h"

#include "common/memory.h"
#include "pages/packing.h"

#include <string.h>

/* Each frame's tracks, in the order in which the page expects them. The shape's columns follow. */
enum { TRACK_IDS, TRACK_LAYERS, TRACK_STATES, TRACK_COLUMNS, TRACK_COUNT = TRACK_COLUMNS + FRAME_COLUMNS };

/* An object's state has a bit for each kind of event that names it. */
enum { STATE_ENTER = 1, STATE_STAY = 2, STATE_EXIT = 4 };

struct film {
    json_object *data, *frames;
    size_t bytes, words;
    track tracks[TRACK_COUNT];
    uint32_t history[TRACK_COUNT][2][FILM_MAX_OBJECTS];

    /* Of the frame in hand. */
    uint32_t drawn;
    carom_pair places[FILM_MAX_OBJECTS]; /* (id, index), sorted */
    uint32_t states[FILM_MAX_OBJECTS];
    carom_pair listed[FILM_MAX_PAIRS];
    char text[2 * FILM_MAX_PAIRS * PACKED_BYTES_PER_WORD];
};

_Static_assert(FILM_MAX_OBJECTS <= 2 * FILM_MAX_PAIRS, "text has room for a track");

film *film_create(const scene_facts *facts, double frame_rate) {
    film *kept = memory_allocate(1, sizeof *kept);
    for (size_t index = 0; index < TRACK_COUNT; index++)
        kept->tracks[index] = (track){.last = kept->history[index][0], .step = kept->history[index][1]};

    kept->data = json_object_new_object();
    json_add_text(kept->data, "name", facts->name);
    json_add_text(kept->data, "shape", shape_name(facts->shape));
    json_add_count(kept->data, "dimensions", facts->dimensions);
    json_add_text(kept->data, "target", carom_target_name());
    json_add_number(kept->data, "frameRate", frame_rate);
    json_add_count(kept->data, "sceneFrames", facts->frames);
    json_add_count(kept->data, "maxObjects", FILM_MAX_OBJECTS);
    json_add_count(kept->data, "maxPairs", FILM_MAX_PAIRS);
    kept->frames = json_add_array(kept->data, "frames");
    return kept;
}

void film_destroy(film *kept) {
    if (kept) json_object_put(kept->data);
    free(kept);
}

json_object *film_data(const film *kept) { return kept->data; }

bool film_is_full(const film *kept) {
    return json_object_array_length(kept->frames) >= FILM_MAX_FRAMES || kept->bytes >= FILM_MAX_BYTES ||
           kept->words >= FILM_MAX_WORDS;
}

static json_object *take_text(film *kept, const char *end) {
    kept->bytes += (size_t)(end - kept->text);
    return json_object_new_string_len(kept->text, (int)(end - kept->text));
}

static int id_order(const void *id, const void *place) {
    const uint32_t wanted = *(const uint32_t *)id, found = ((const carom_pair *)place)->a;
    return (wanted > found) - (wanted < found);
}

/* Returns whether the object is drawn. */
static bool mark(film *kept, uint32_t id, uint32_t state) {
    const carom_pair *place = bsearch(&id, kept->places, kept->drawn, sizeof *place, id_order);
    if (place) kept->states[place->b] |= state;
    return place != NULL;
}

/* Marks the drawn objects that the pairs name, and lists those pairs. */
static void add_events(film *kept, json_object *json, carom_pairs pairs, uint32_t state) {
    size_t listed = 0;
    for (size_t index = 0; index < pairs.count; index++) {
        const carom_pair pair = pairs.items[index];
        const bool first_drawn = mark(kept, pair.a, state), second_drawn = mark(kept, pair.b, state);
        if ((first_drawn || second_drawn) && listed < FILM_MAX_PAIRS) kept->listed[listed++] = pair;
    }
    carom_pairs_sort(kept->listed, listed);
    json_add_count(json, "count", pairs.count);
    json_add_count(json, "listed", listed);
    json_object_object_add(json, "pairs", take_text(kept, pack_pairs(kept->text, (carom_pairs){kept->listed, listed})));
}

/* null stands for the track as it was in the frame before. An absent array is packed as an empty one. */
static void add_track(film *kept, json_object *tracks, size_t index, const void *words) {
    track *history = &kept->tracks[index];
    const uint32_t count = words ? kept->drawn : 0;
    json_object *packed = NULL;
    if (!track_repeats(history, words, count)) {
        packed = take_text(kept, pack_track(kept->text, history, words, count));
        kept->words += count;
    }
    json_object_array_add(tracks, packed);
}

void film_add(film *kept, const frame *shapes, const playback_result *stepped) {
    kept->drawn = shapes->count < FILM_MAX_OBJECTS ? shapes->count : FILM_MAX_OBJECTS;
    for (uint32_t index = 0; index < kept->drawn; index++)
        kept->places[index] = (carom_pair){shapes->ids[index], index};
    carom_pairs_sort(kept->places, kept->drawn);
    memset(kept->states, 0, kept->drawn * sizeof *kept->states);

    json_object *json = json_append_object(kept->frames);
    json_add_count(json, "number", shapes->number);
    json_add_count(json, "objects", shapes->count);
    json_add_count(json, "nanoseconds", stepped->nanoseconds);
    add_events(kept, json_add_object(json, "enter"), stepped->events.enter, STATE_ENTER);
    add_events(kept, json_add_object(json, "stay"), stepped->events.stay, STATE_STAY);
    add_events(kept, json_add_object(json, "exit"), stepped->events.exit, STATE_EXIT);

    json_object *tracks = json_add_array(json, "tracks");
    add_track(kept, tracks, TRACK_IDS, shapes->ids);
    add_track(kept, tracks, TRACK_LAYERS, shapes->layers);
    add_track(kept, tracks, TRACK_STATES, kept->states);
    for (size_t column = 0; column < FRAME_COLUMNS; column++)
        add_track(kept, tracks, TRACK_COLUMNS + column, shapes->columns[column]);
}
