#include "scenes/playback.h"

#include "common/memory.h"
#include "common/stopwatch.h"
#include "scenes/finder.h"

#include <string.h>

/* What the world keeps for an object until it is told otherwise. A new object has 0 for each. */
enum { SETTING_LAYER, SETTING_GROUP, SETTING_COUNT };

/* A copy of a frame's objects, without their shapes. */
typedef struct object_list {
    uint32_t count;
    uint32_t *ids, *settings[SETTING_COUNT]; /* in the frame's order */
    carom_pair *sorted;                      /* (id, index) */
} object_list;

/* The edits that lead from one frame's object list to the next. */
typedef struct edits {
    uint32_t removed_count, change_counts[SETTING_COUNT];
    uint32_t *removed;
    carom_pair *changes[SETTING_COUNT]; /* (id, new value) */
} edits;

struct playback {
    scene_facts facts;
    carom_world *world; /* NULL for a scene that a world cannot hold, which uses the next two */
    finder search;
    carom_pair_cache *cache;
    object_list last;
    carom_pair *spare; /* becomes the sorted array of the next object list */
    edits pending;
};

static uint64_t read_clock(void *unused) {
    (void)unused;
    return stopwatch_now();
}

static carom_status start_world(playback *player, const carom_options *options) {
    carom_status status = carom_world_create(options, &player->world);
    if (status == CAROM_OK) status = carom_world_set_clock(player->world, read_clock, NULL);
    for (uint32_t a = 0; a < CAROM_LAYER_COUNT; a++)
        for (uint32_t b = a; b < CAROM_LAYER_COUNT && status == CAROM_OK; b++)
            status = carom_world_set_layers_collide(player->world, a, b, player->facts.collide[a] >> b & 1);
    return status;
}

static bool start(playback *player, const carom_options *options, failure *why) {
    if (player->facts.shape == SHAPE_LINES)
        return FAIL(why, "%s holds lines, which have no bounds; only 'run' takes a scene of lines", player->facts.name);
    const uint32_t world_kinds = SHAPE_BIT(SHAPE_BOXES) | SHAPE_BIT(SHAPE_SPHERES);
    if (!(player->facts.kind_set & ~world_kinds) && !player->facts.has_masks)
        return library_succeeded(start_world(player, options), "carom_world_create", why);
    return finder_start(&player->search, options, why) &&
           library_succeeded(carom_pair_cache_create(options, &player->cache), "carom_pair_cache_create", why);
}

playback *playback_create(const scene_facts *facts, const carom_options *options, failure *why) {
    playback *player = memory_allocate(1, sizeof *player);
    player->facts = *facts;
    object_list *last = &player->last;
    edits *pending = &player->pending;
    uint32_t **const lists[] = {&last->ids, &last->settings[SETTING_LAYER], &last->settings[SETTING_GROUP],
                                &pending->removed};
    carom_pair **const pair_lists[] = {&last->sorted, &player->spare, &pending->changes[SETTING_LAYER],
                                       &pending->changes[SETTING_GROUP]};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        *lists[list] = memory_allocate(facts->max_count, sizeof(uint32_t));
        *pair_lists[list] = memory_allocate(facts->max_count, sizeof(carom_pair));
    }
    if (start(player, options, why)) return player;
    playback_destroy(player);
    return NULL;
}

void playback_destroy(playback *player) {
    if (!player) return;
    carom_world_destroy(player->world);
    carom_pair_cache_destroy(player->cache);
    finder_release(&player->search);
    for (int setting = 0; setting < SETTING_COUNT; setting++) {
        free(player->last.settings[setting]);
        free(player->pending.changes[setting]);
    }
    free(player->last.ids);
    free(player->last.sorted);
    free(player->spare);
    free(player->pending.removed);
    free(player);
}

const carom_world *playback_world(const playback *player) { return player->world; }

/* NULL if the scene leaves the setting at 0. */
static const uint32_t *settings_of(const frame *shapes, int setting) {
    return setting == SETTING_LAYER ? shapes->layers : shapes->groups;
}

static bool has_same_objects(const object_list *last, const frame *shapes) {
    const size_t bytes = shapes->changed * sizeof(uint32_t);
    bool same = last->count == shapes->count && !memcmp(last->ids, shapes->ids, bytes);
    for (int setting = 0; setting < SETTING_COUNT && same; setting++)
        same = !settings_of(shapes, setting) || !memcmp(last->settings[setting], settings_of(shapes, setting), bytes);
    return same;
}

/* Compares the object at index in the frame with its entry in the last object list, which is NULL for a new object. */
static void plan_changes(playback *player, const frame *shapes, uint32_t index, const carom_pair *entry) {
    edits *pending = &player->pending;
    for (int setting = 0; setting < SETTING_COUNT; setting++) {
        const uint32_t *values = settings_of(shapes, setting);
        if (values && values[index] != (entry ? player->last.settings[setting][entry->b] : 0))
            pending->changes[setting][pending->change_counts[setting]++] =
                (carom_pair){shapes->ids[index], values[index]};
    }
}

/* Finds what was removed or given another layer or group since the last frame. An engine knows that, so this is not
 * timed. */
static void plan_edits(playback *player, const frame *shapes) {
    object_list *last = &player->last;
    edits *pending = &player->pending;
    pending->removed_count = 0;
    memset(pending->change_counts, 0, sizeof pending->change_counts);
    if (has_same_objects(last, shapes)) return;

    carom_pair *now = player->spare;
    for (uint32_t i = 0; i < shapes->count; i++)
        now[i] = (carom_pair){shapes->ids[i], i};
    carom_pairs_sort(now, shapes->count);
    uint32_t old = 0;
    for (uint32_t i = 0; i < shapes->count; i++) {
        while (old < last->count && last->sorted[old].a < now[i].a)
            pending->removed[pending->removed_count++] = last->sorted[old++].a;
        const bool is_known = old < last->count && last->sorted[old].a == now[i].a;
        plan_changes(player, shapes, now[i].b, is_known ? &last->sorted[old++] : NULL);
    }
    while (old < last->count)
        pending->removed[pending->removed_count++] = last->sorted[old++].a;

    player->spare = last->sorted;
    last->sorted = now;
    last->count = shapes->count;
    memcpy(last->ids, shapes->ids, shapes->count * sizeof(uint32_t));
    for (int setting = 0; setting < SETTING_COUNT; setting++)
        if (settings_of(shapes, setting))
            memcpy(last->settings[setting], settings_of(shapes, setting), shapes->count * sizeof(uint32_t));
}

static carom_status put(carom_world *world, const frame *part) {
    carom_aabbs boxes = frame_aabbs(part);
    carom_spheres spheres = frame_spheres(part);
    boxes.count = spheres.count = part->changed;
    return part->shape == SHAPE_BOXES ? carom_world_put_aabbs(world, part->ids, &boxes)
                                      : carom_world_put_spheres(world, part->ids, &spheres);
}

static carom_status edit_world(carom_world *world, const edits *pending, const frame *shapes) {
    carom_status status = carom_world_remove(world, pending->removed, pending->removed_count);
    frame parts[SHAPE_KIND_COUNT];
    const uint32_t part_count = frame_split(shapes, parts);
    for (uint32_t part = 0; part < part_count && status == CAROM_OK; part++)
        status = put(world, &parts[part]);
    for (int setting = 0; setting < SETTING_COUNT; setting++) {
        const carom_pair *changes = pending->changes[setting];
        for (uint32_t i = 0; i < pending->change_counts[setting] && status == CAROM_OK; i++)
            status = (setting == SETTING_LAYER ? carom_world_set_layer : carom_world_set_group)(world, &changes[i].a, 1,
                                                                                                changes[i].b);
    }
    return status;
}

static bool step_world(playback *player, const frame *shapes, playback_result *out, failure *why) {
    plan_edits(player, shapes);
    const uint64_t began = out->started = stopwatch_now();
    if (!library_succeeded(edit_world(player->world, &player->pending, shapes), "editing the world", why)) return false;
    out->put_nanoseconds = stopwatch_now() - began;
    if (!library_succeeded(carom_world_step(player->world, &out->events), "carom_world_step", why)) return false;
    out->nanoseconds = stopwatch_now() - began;
    return library_succeeded(carom_world_get_statistics(player->world, &out->statistics), "reading statistics", why);
}

static bool step_pair_cache(playback *player, const frame *shapes, playback_result *out, failure *why) {
    carom_pairs pairs;
    const uint64_t began = out->started = stopwatch_now();
    if (!finder_id_pairs(&player->search, shapes, player->facts.collide, &pairs, why)) return false;
    out->statistics.find_ticks = stopwatch_now() - began;
    const carom_status status = carom_pair_cache_update(player->cache, pairs, &out->events);
    out->nanoseconds = stopwatch_now() - began;
    out->statistics.events_ticks = out->nanoseconds - out->statistics.find_ticks;
    out->statistics.objects = out->statistics.awake = shapes->count;
    out->statistics.pairs = pairs.count;
    return library_succeeded(status, "carom_pair_cache_update", why);
}

bool playback_step(playback *player, const frame *shapes, playback_result *out, failure *why) {
    *out = (playback_result){.statistics.size = sizeof out->statistics};
    return (player->world ? step_world : step_pair_cache)(player, shapes, out, why);
}
