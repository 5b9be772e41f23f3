#include "profile/profile.h"

#include "common/memory.h"
#include "results/statistics.h"
#include "scenes/handles.h"
#include "scenes/playback.h"
#include "scenes/world_edits.h"

#include <math.h>
#include <string.h>

const char *measure_name(frame_measure measure) {
    static const char *const names[MEASURE_COUNT] = {
        "total_ns", "edits_ns", "prepare_ns", "find_ns", "events_ns", "objects", "puts",      "spawns", "removals",
        "awake",    "wakes",    "candidates", "pairs",   "enters",    "exits",   "hub_pairs", "bytes"};
    return names[measure];
}

/* The scene's objects as the last frame left them. */
typedef struct tracked_objects {
    handle_map objects;
    uint64_t *shape_hashes; /* by handle */
    uint64_t count, awake;
} tracked_objects;

static uint64_t hash_shape(const frame *shapes, uint32_t index) {
    uint64_t hash = shapes->kinds ? shapes->kinds[index] : 0;
    for (uint32_t column = 0; column < FRAME_COLUMNS; column++) {
        uint32_t bits = 0;
        if (shapes->columns[column]) memcpy(&bits, &shapes->columns[column][index], sizeof bits);
        hash = (hash ^ hash >> 29 ^ bits) * UINT64_C(0x9E3779B97F4A7C15);
    }
    return hash | 1; /* 0 stands for no object */
}

/* Only a recording says which shapes changed. In any other scene they are found by comparing with the last frame. */
static uint64_t count_puts(tracked_objects *last, const frame *shapes) {
    uint64_t puts = 0;
    for (uint32_t k = 0; shapes->edits && k < shapes->edits->put_count; k++)
        puts += shapes->edits->puts[k].count;
    if (shapes->edits) return puts;

    handle_map *const objects = &last->objects;
    handle_map_follow(objects, shapes);
    for (uint32_t k = 0; k < objects->removed_count; k++)
        last->shape_hashes[handle_map_removed(objects)[k]] = 0;
    for (uint32_t i = 0; i < shapes->changed; i++) {
        const uint64_t hash = hash_shape(shapes, i);
        puts += hash != last->shape_hashes[objects->handles[i]];
        last->shape_hashes[objects->handles[i]] = hash;
    }
    return puts;
}

static void count_edits(tracked_objects *last, const frame *shapes, const playback_result *stepped, frame_record *out) {
    uint64_t *const values = out->values;
    values[MEASURE_PUTS] = count_puts(last, shapes);
    values[MEASURE_REMOVALS] = stepped->removals;
    values[MEASURE_SPAWNS] = excess(values[MEASURE_OBJECTS] + stepped->removals, last->count);
    values[MEASURE_WAKES] = excess(values[MEASURE_AWAKE], last->awake + values[MEASURE_SPAWNS]);
    out->settings_changes = (uint32_t)excess(stepped->settings_changes, values[MEASURE_SPAWNS]);
    out->is_shifted = shapes->edits && shapes->edits->shift_count > 0;
    out->is_restored = shapes->edits && shapes->edits->snapshot;
    out->has_new_matrix = shapes->edits && shapes->edits->collide && !out->is_restored;
    last->count = values[MEASURE_OBJECTS];
    last->awake = values[MEASURE_AWAKE];
}

/* Misra and Gries' frequent items: with this many counters, an id that is over an eighth of all ends of pairs keeps
 * one. */
enum { HUB_COUNTERS = 7 };

typedef struct hub_search {
    uint32_t ids[HUB_COUNTERS];
    uint64_t counts[HUB_COUNTERS];
} hub_search;

/* Adds to the id's counter, or else gives it a free one, or else takes one off every counter. */
static void nominate(hub_search *search, uint32_t id) {
    int chosen = -1;
    for (int k = 0; k < HUB_COUNTERS; k++)
        if (search->counts[k] ? search->ids[k] == id : chosen < 0) chosen = k;
    if (chosen >= 0) {
        search->ids[chosen] = id;
        search->counts[chosen]++;
        return;
    }
    for (int k = 0; k < HUB_COUNTERS; k++)
        search->counts[k]--;
}

static void find_hub(const carom_events *events, frame_record *out) {
    const carom_pairs lists[] = {events->enter, events->stay, events->exit};
    hub_search search = {{0}, {0}};
    for (const carom_pairs *list = lists; list < lists + COUNT_OF(lists); list++) {
        for (size_t i = 0; i < list->count; i++) {
            nominate(&search, list->items[i].a);
            nominate(&search, list->items[i].b);
        }
    }
    for (int k = 0; k < HUB_COUNTERS; k++) {
        uint64_t count = 0;
        for (const carom_pairs *list = lists; search.counts[k] && list < lists + COUNT_OF(lists); list++)
            for (size_t i = 0; i < list->count; i++)
                count += list->items[i].a == search.ids[k] || list->items[i].b == search.ids[k];
        if (4 * count <= lists[0].count + lists[1].count + lists[2].count || count <= out->values[MEASURE_HUB_PAIRS])
            continue;
        out->hub = search.ids[k];
        out->values[MEASURE_HUB_PAIRS] = count;
    }
}

static void count_work(tracked_objects *last, const frame *shapes, const playback_result *stepped, frame_record *out) {
    const carom_world_statistics *const statistics = &stepped->statistics;
    *out = (frame_record){.number = shapes->number,
                          .values = {[MEASURE_TIME] = UINT64_MAX,
                                     [MEASURE_OBJECTS] = statistics->objects,
                                     [MEASURE_AWAKE] = statistics->awake,
                                     [MEASURE_CANDIDATES] = statistics->candidates,
                                     [MEASURE_PAIRS] = statistics->pairs,
                                     [MEASURE_ENTERS] = stepped->events.enter.count,
                                     [MEASURE_EXITS] = stepped->events.exit.count,
                                     [MEASURE_BYTES] = statistics->bytes}};
    count_edits(last, shapes, stepped, out);
    find_hub(&stepped->events, out);
}

static void note_times(const playback_result *stepped, frame_record *out) {
    out->started = stepped->started;
    out->edited = stepped->started + stepped->put_nanoseconds;
    out->ended = stepped->started + stepped->nanoseconds;
    const uint64_t times[TIME_MEASURES] = {stepped->nanoseconds, stepped->put_nanoseconds,
                                           stepped->statistics.prepare_ticks, stepped->statistics.find_ticks,
                                           stepped->statistics.events_ticks};
    if (times[MEASURE_TIME] < out->values[MEASURE_TIME]) memcpy(out->values, times, sizeof times);
}

/* The first pass is given objects to track, and also counts each frame's work. */
static bool play(scene *source, task_log *tasks, tracked_objects *last, frame_log *log, failure *why) {
    playback *const player = playback_create(scene_describe(source), tasks ? task_log_restart(tasks) : NULL, why);
    bool going = player != NULL;
    scene_rewind(source);
    frame shapes;
    for (log->count = 0; going && scene_next(source, &shapes); log->count++) {
        playback_result stepped;
        going = playback_step(player, &shapes, &stepped, why);
        if (going && last) count_work(last, &shapes, &stepped, &log->frames[log->count]);
        if (going) note_times(&stepped, &log->frames[log->count]);
    }
    playback_destroy(player);
    return going;
}

bool frame_log_record(scene *source, uint32_t passes, task_log *tasks, frame_log *out, failure *why) {
    const scene_facts *const facts = scene_describe(source);
    out->frames = memory_allocate(facts->frames, sizeof *out->frames);
    memory_pool memory = {0};
    tracked_objects last = {handle_map_make(&memory, facts->max_count),
                            pool_allocate(&memory, handle_limit_for(facts->max_count), sizeof(uint64_t)), 0, 0};
    bool going = true;
    for (uint32_t pass = 0; pass < passes && going; pass++)
        going = play(source, tasks, pass ? NULL : &last, out, why);
    pool_release(&memory);
    return going && (out->count > 0 || FAIL(why, "%s has no frames", facts->name));
}

frame_record frame_log_quantile(const frame_log *log, double share) {
    frame_record result = {0};
    double *const values = memory_allocate(log->count, sizeof *values);
    for (uint32_t measure = 0; measure < MEASURE_COUNT; measure++) {
        for (uint32_t i = 0; i < log->count; i++)
            values[i] = (double)log->frames[i].values[measure];
        result.values[measure] = (uint64_t)sample_sort(values, log->count).values[(size_t)ceil(share * log->count) - 1];
    }
    free(values);
    return result;
}
