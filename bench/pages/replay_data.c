/* The figures of each frame are JSON. Its objects and pairs are packed numbers, in this order: the origins of the
 * objects, the tracks, and the pairs. The class Unpacker in replay/unpacking.js reads them. */
#include "pages/replay_data.h"

#include "common/memory.h"
#include "pages/replay_tracks.h"
#include "scenes/answer.h"

#include <inttypes.h>
#include <string.h>

enum {
    TRACK_IDS,
    TRACK_KINDS,
    TRACK_LAYERS,
    TRACK_GROUPS,
    TRACK_EVENT_BITS, /* a bit for each kind of event that the object takes part in */
    TRACK_CATEGORIES, /* the low halves, and then the high ones */
    TRACK_MASKS = TRACK_CATEGORIES + 2,
    TRACK_COLUMNS = TRACK_MASKS + 2,
    TRACK_COUNT = TRACK_COLUMNS + FRAME_COLUMNS
};

/* A column tends to move with the one three before it: the same axis of the shape's previous point. */
enum { LEADER_DISTANCE = 3 };

typedef enum event_kind { EVENT_ENTER, EVENT_STAY, EVENT_EXIT, EVENT_KINDS } event_kind;

/* The drawn objects of a frame, as sorted (id, index) pairs. */
typedef struct id_index {
    uint32_t count;
    carom_pair entries[REPLAY_MAX_OBJECTS];
} id_index;

typedef struct pair_list {
    size_t count;
    carom_pair items[REPLAY_MAX_PAIRS];
} pair_list;

struct replay_data {
    json_object *json, *frames, *names;
    const char *const *id_names;
    packer *packed;
    size_t name_bytes, words;
    track tracks[TRACK_COUNT];
    id_index indices[2]; /* of the even and of the odd frames */

    /* The listed pairs that entered or stayed in the last frame, sorted. */
    carom_pair touching[2 * REPLAY_MAX_PAIRS];
    size_t touching_count;

    /* Scratch space for the frame that is being added. */
    uint32_t sources[REPLAY_MAX_OBJECTS], event_bits[REPLAY_MAX_OBJECTS], halves[REPLAY_MAX_OBJECTS];
    bool is_new[REPLAY_MAX_OBJECTS];
    pair_list listed[EVENT_KINDS];
};

replay_data *replay_data_create(const scene_facts *facts) {
    replay_data *replay = memory_allocate(1, sizeof *replay);
    replay->packed = packer_create();
    replay->id_names = facts->id_names;

    json_object *json = replay->json = json_object_new_object();
    json_add_text(json, "name", facts->name);
    json_add_count(json, "kindSet", facts->kind_set);
    json_add_count(json, "dimensions", facts->dimensions);
    json_add_text(json, "target", carom_target_name());
    json_add_number(json, "frameRate", facts->frame_rate);
    json_add_count(json, "sceneFrames", facts->frames);
    json_add_count(json, "maxObjects", REPLAY_MAX_OBJECTS);
    json_add_count(json, "maxPairs", REPLAY_MAX_PAIRS);
    if (facts->id_names) replay->names = json_add_object(json, "idNames");
    replay->frames = json_add_array(json, "frames");
    return replay;
}

void replay_data_destroy(replay_data *replay) {
    if (!replay) return;
    json_object_put(replay->json);
    packer_destroy(replay->packed);
    for (size_t index = 0; index < TRACK_COUNT; index++)
        free(replay->tracks[index].history);
    free(replay);
}

json_object *replay_data_finish(replay_data *replay) {
    char *text = packer_finish(replay->packed);
    json_add_text(replay->json, "packed", text);
    free(text);
    return replay->json;
}

bool replay_data_is_full(const replay_data *replay) {
    return json_object_array_length(replay->frames) >= REPLAY_MAX_FRAMES ||
           packer_length(replay->packed) + replay->name_bytes >= REPLAY_MAX_BYTES || replay->words >= REPLAY_MAX_WORDS;
}

/* The page gets the names of only those ids that it can show. */
static void add_name(replay_data *replay, uint32_t id) {
    if (!replay->names) return;
    char key[sizeof "4294967295"];
    snprintf(key, sizeof key, "%" PRIu32, id);
    if (json_object_object_get_ex(replay->names, key, NULL)) return;
    json_add_text(replay->names, key, replay->id_names[id]);
    replay->name_bytes += strlen(key) + strlen(replay->id_names[id]) + sizeof "\"\":\"\"";
}

static int compare_id(const void *id, const void *entry) {
    const uint32_t wanted = *(const uint32_t *)id, found = ((const carom_pair *)entry)->a;
    return (wanted > found) - (wanted < found);
}

/* The (id, index) of a drawn object, or NULL. */
static const carom_pair *find_object(const id_index *objects, uint32_t id) {
    return bsearch(&id, objects->entries, objects->count, sizeof(carom_pair), compare_id);
}

/* Writes for each object whether it is new, and else how far it is from the index that follows the previous object's.
 */
static object_origins pack_origins(replay_data *replay, const uint32_t *ids, uint32_t count, const id_index *last) {
    object_origins origins = {count, replay->sources, replay->is_new, count == last->count};
    packer_add(replay->packed, count);
    for (uint32_t index = 0, expected = 0; index < count; index++) {
        const carom_pair *entry = find_object(last, ids[index]);
        const uint32_t source = replay->sources[index] = entry ? entry->b : expected;
        replay->is_new[index] = !entry;
        packer_add(replay->packed, entry ? zigzag(source - expected) << 1 : 1);
        if (!entry) add_name(replay, ids[index]);
        if (source != index) origins.in_place = false;
        expected = source + 1;
    }
    return origins;
}

/* Sets the event bits of the drawn objects in the pairs, and lists the pairs. If only some objects are drawn, it
 * lists only their pairs. */
static void list_events(replay_data *replay, const id_index *drawn, carom_pairs pairs, event_kind kind) {
    pair_list *listed = &replay->listed[kind];
    const bool draws_all = drawn->count < REPLAY_MAX_OBJECTS;
    listed->count = 0;
    for (size_t index = 0; index < pairs.count; index++) {
        const carom_pair pair = pairs.items[index];
        const carom_pair *first = find_object(drawn, pair.a), *second = find_object(drawn, pair.b);
        if (first) replay->event_bits[first->b] |= 1U << kind;
        if (second) replay->event_bits[second->b] |= 1U << kind;
        if ((first || second || draws_all) && listed->count < REPLAY_MAX_PAIRS) listed->items[listed->count++] = pair;
    }
    carom_pairs_sort(listed->items, listed->count);
}

static void pack_track(replay_data *replay, const object_origins *origins, size_t index, const void *words) {
    const track_values values = {words, index >= TRACK_COLUMNS,
                                 index >= TRACK_COLUMNS + LEADER_DISTANCE ? &replay->tracks[index - LEADER_DISTANCE]
                                                                          : NULL};
    if (track_pack(&replay->tracks[index], replay->packed, origins, values)) replay->words += origins->count;
}

static void pack_bit_sets(replay_data *replay, const object_origins *origins, size_t first_track,
                          const uint64_t *sets) {
    for (uint32_t half = 0; half < 2; half++) {
        for (uint32_t index = 0; sets && index < origins->count; index++)
            replay->halves[index] = (uint32_t)(sets[index] >> 32 * half);
        pack_track(replay, origins, first_track + half, sets ? replay->halves : NULL);
    }
}

static void pack_tracks(replay_data *replay, const object_origins *origins, const frame *shapes) {
    pack_track(replay, origins, TRACK_IDS, shapes->ids);
    pack_track(replay, origins, TRACK_KINDS, shapes->kinds);
    pack_track(replay, origins, TRACK_LAYERS, shapes->layers);
    pack_track(replay, origins, TRACK_GROUPS, shapes->groups);
    pack_track(replay, origins, TRACK_EVENT_BITS, replay->event_bits);
    pack_bit_sets(replay, origins, TRACK_CATEGORIES, shapes->categories);
    pack_bit_sets(replay, origins, TRACK_MASKS, shapes->masks);
    for (size_t column = 0; column < FRAME_COLUMNS; column++)
        pack_track(replay, origins, TRACK_COLUMNS + column, shapes->columns[column]);
}

static bool precedes(carom_pair first, carom_pair second) {
    return first.a != second.a ? first.a < second.a : first.b < second.b;
}

/* Walks along a sorted list, and moves the pairs that it passes over to the front. */
typedef struct list_cursor {
    pair_list *list;
    size_t next, passed;
} list_cursor;

static void pass_over(list_cursor *cursor) {
    cursor->list->items[cursor->passed++] = cursor->list->items[cursor->next++];
}

/* Whether the list has the pair. Pairs are asked for in ascending order. */
static bool take(list_cursor *cursor, carom_pair pair) {
    const pair_list *list = cursor->list;
    while (cursor->next < list->count && precedes(list->items[cursor->next], pair))
        pass_over(cursor);
    const bool found = cursor->next < list->count && !precedes(pair, list->items[cursor->next]);
    cursor->next += found;
    return found;
}

/* Writes the pairs of the list that were not taken: each a less the a before, and b less a. */
static void pack_rest(replay_data *replay, list_cursor *cursor) {
    while (cursor->next < cursor->list->count)
        pass_over(cursor);
    packer_add(replay->packed, (uint32_t)cursor->passed);
    const carom_pair *pairs = cursor->list->items;
    for (size_t index = 0; index < cursor->passed; index++) {
        packer_add(replay->packed, pairs[index].a - (index ? pairs[index - 1].a : 0));
        add_name(replay, pairs[index].a);
    }
    for (size_t index = 0; index < cursor->passed; index++) {
        packer_add(replay->packed, pairs[index].b - pairs[index].a);
        add_name(replay, pairs[index].b);
    }
}

/* A pair that touched in the last frame nearly always stays or exits, so one number for each says which: 0 for stay, 1
 * for exit, and 2 if it is no longer listed. Only the other pairs are written out. A frame in which every pair stays
 * is a single 0. */
static void pack_pairs(replay_data *replay) {
    const pair_list *enter = &replay->listed[EVENT_ENTER], *stay = &replay->listed[EVENT_STAY];
    const bool all_stay = !enter->count && !replay->listed[EVENT_EXIT].count && stay->count == replay->touching_count &&
                          !memcmp(stay->items, replay->touching, stay->count * sizeof(carom_pair));
    packer_add(replay->packed, !all_stay);
    if (all_stay) return;

    const size_t count = enter->count + stay->count;
    carom_pair *touching =
        pairs_join((carom_pairs){enter->items, enter->count}, (carom_pairs){stay->items, stay->count});
    carom_pairs_sort(touching, count);
    replay->words += 2 * (count + replay->listed[EVENT_EXIT].count);

    list_cursor cursors[EVENT_KINDS];
    for (event_kind kind = 0; kind < EVENT_KINDS; kind++)
        cursors[kind] = (list_cursor){.list = &replay->listed[kind]};
    for (size_t index = 0; index < replay->touching_count; index++) {
        const carom_pair pair = replay->touching[index];
        packer_add(replay->packed, take(&cursors[EVENT_STAY], pair) ? 0 : take(&cursors[EVENT_EXIT], pair) ? 1 : 2);
    }
    for (event_kind kind = 0; kind < EVENT_KINDS; kind++)
        pack_rest(replay, &cursors[kind]);
    memcpy(replay->touching, touching, count * sizeof *touching);
    replay->touching_count = count;
    free(touching);
}

static void add_figures(json_object *json, const frame *shapes, const playback_result *stepped) {
    const carom_world_statistics *statistics = &stepped->statistics;
    json_add_count(json, "number", shapes->number);
    json_add_count(json, "objects", shapes->count);
    json_add_count(json, "awake", statistics->awake);
    json_add_count(json, "enter", stepped->events.enter.count);
    json_add_count(json, "stay", stepped->events.stay.count);
    json_add_count(json, "exit", stepped->events.exit.count);
    json_add_count(json, "nanoseconds", stepped->nanoseconds);
    json_object *stages = json_add_object(json, "stages");
    json_add_count(stages, "put", stepped->put_nanoseconds);
    json_add_count(stages, "prepare", statistics->prepare_ticks);
    json_add_count(stages, "find", statistics->find_ticks);
    json_add_count(stages, "events", statistics->events_ticks);
}

void replay_data_add(replay_data *replay, const frame *shapes, const playback_result *stepped) {
    const size_t parity = json_object_array_length(replay->frames) % 2;
    add_figures(json_append_object(replay->frames), shapes, stepped);

    id_index *drawn = &replay->indices[parity];
    drawn->count = shapes->count < REPLAY_MAX_OBJECTS ? shapes->count : REPLAY_MAX_OBJECTS;
    for (uint32_t index = 0; index < drawn->count; index++)
        drawn->entries[index] = (carom_pair){shapes->ids[index], index};
    carom_pairs_sort(drawn->entries, drawn->count);

    memset(replay->event_bits, 0, drawn->count * sizeof *replay->event_bits);
    list_events(replay, drawn, stepped->events.enter, EVENT_ENTER);
    list_events(replay, drawn, stepped->events.stay, EVENT_STAY);
    list_events(replay, drawn, stepped->events.exit, EVENT_EXIT);

    const object_origins origins = pack_origins(replay, shapes->ids, drawn->count, &replay->indices[1 - parity]);
    pack_tracks(replay, &origins, shapes);
    pack_pairs(replay);
}
