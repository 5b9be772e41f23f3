#include "profile/profile.h"

#include "common/memory.h"
#include "results/statistics.h"
#include "shim/thread_pool.h"

#include <math.h>
#include <string.h>

const char *measure_name(frame_measure measure) {
    static const char *const names[MEASURE_COUNT] = {
        "total_ns", "edits_ns",  "prepare_ns", "find_ns", "events_ns",     "objects", "puts",
        "spawns",   "removals",  "awake",      "wakes",   "candidates",    "pairs",   "enters",
        "exits",    "hub_pairs", "bytes",      "moves",   "filter_changes"};
    return names[measure];
}

const char *measure_label(frame_measure measure) {
    static const char *const time_labels[TIME_MEASURES] = {"total", "edits", "prepare", "find", "events"};
    return is_time(measure) ? time_labels[measure] : measure_name(measure);
}

const frame_measure shown_measures[SHOWN_MEASURES] = {
    MEASURE_TIME,        MEASURE_EDIT_TIME, MEASURE_PREPARE_TIME,   MEASURE_FIND_TIME,
    MEASURE_EVENTS_TIME, MEASURE_OBJECTS,   MEASURE_SPAWNS,         MEASURE_REMOVALS,
    MEASURE_MOVES,       MEASURE_WAKES,     MEASURE_FILTER_CHANGES, MEASURE_AWAKE,
    MEASURE_CANDIDATES,  MEASURE_PAIRS,     MEASURE_ENTERS,         MEASURE_EXITS};

static frame_record count_work(uint32_t number, const playback_result *stepped, step_counts counts) {
    const carom_world_statistics *const statistics = &stepped->statistics;
    const world_edits *const edits = &stepped->edits;
    return (frame_record){.number = number,
                          .hub = counts.hub,
                          .is_shifted = edits->shift_count > 0,
                          .is_restored = edits->snapshot != NULL,
                          .has_new_matrix = edits->collide && !edits->snapshot,
                          .values = {[MEASURE_TIME] = UINT64_MAX,
                                     [MEASURE_OBJECTS] = statistics->objects,
                                     [MEASURE_PUTS] = counts.puts,
                                     [MEASURE_SPAWNS] = counts.spawns,
                                     [MEASURE_REMOVALS] = counts.removals,
                                     [MEASURE_AWAKE] = statistics->awake,
                                     [MEASURE_WAKES] = counts.wakes,
                                     [MEASURE_CANDIDATES] = statistics->candidates,
                                     [MEASURE_PAIRS] = statistics->pairs,
                                     [MEASURE_ENTERS] = stepped->events.enter.count,
                                     [MEASURE_EXITS] = stepped->events.exit.count,
                                     [MEASURE_HUB_PAIRS] = counts.hub_events,
                                     [MEASURE_BYTES] = statistics->bytes,
                                     [MEASURE_MOVES] = counts.moves,
                                     [MEASURE_FILTER_CHANGES] = counts.filter_changes}};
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

/* The first pass is given a log of objects, and also counts each frame's work. */
static bool play(profiler *self, object_log *objects, failure *why) {
    frame_log *const log = &self->log;
    const carom_options *const options = self->tasks.pool ? task_log_restart(&self->tasks) : NULL;
    playback *const player = playback_create(scene_describe(self->source), options, why);
    bool going = player != NULL;
    scene_rewind(self->source);
    frame shapes;
    for (log->count = 0; going && scene_next(self->source, &shapes); log->count++) {
        frame_record *const record = &log->frames[log->count];
        playback_result stepped;
        going = playback_step(player, &shapes, &stepped, why);
        if (!going) break;
        if (objects) {
            *record = count_work(shapes.number, &stepped, object_log_follow(objects, playback_world(player), &stepped));
            if (self->watch) self->watch(self->watcher, record, objects, &stepped.events);
        }
        note_times(&stepped, record);
    }
    playback_destroy(player);
    return going;
}

bool profiler_open(profiler *self, failure *why) {
    self->pool.size = sizeof self->pool;
    if (self->workers > 1) {
        if (!thread_pool_start(&self->pool, self->workers)) return FAIL(why, "cannot start the threads");
        self->tasks.pool = &self->pool;
    }
    self->request.needs_only_edits = true;
    self->source = scene_open(&self->request, why);
    return self->source != NULL;
}

bool profiler_run(profiler *self, failure *why) {
    const scene_facts *const facts = scene_describe(self->source);
    self->log.frames = memory_allocate(facts->frames, sizeof *self->log.frames);
    object_log objects = object_log_make();
    bool going = play(self, &objects, why);
    object_log_release(&objects);
    for (uint32_t pass = 1; pass < self->passes && going; pass++)
        going = play(self, NULL, why);
    return going && (self->log.count > 0 || FAIL(why, "%s has no frames", facts->name));
}

void profiler_close(profiler *self) {
    thread_pool_stop(&self->pool);
    scene_close(self->source);
    free(self->log.frames);
    free(self->tasks.tasks);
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

uint32_t frame_log_slowest(const frame_log *log, uint32_t first, uint32_t end, uint32_t most,
                           const frame_record **slowest) {
    uint32_t count = 0;
    if (first == 0 && end > 1) first = 1;
    for (const frame_record *record = log->frames + first; record < log->frames + end; record++) {
        uint32_t place = count < most ? count++ : most;
        for (; place > 0 && slowest[place - 1]->values[MEASURE_TIME] < record->values[MEASURE_TIME]; place--)
            if (place < most) slowest[place] = slowest[place - 1];
        if (place < most) slowest[place] = record;
    }
    return count;
}
