#include "scenes/playback.h"

#include "common/memory.h"
#include "common/stopwatch.h"
#include "scenes/handles.h"

#include <inttypes.h>

struct playback {
    const char *name; /* of the scene */
    carom_world *world;
    memory_pool memory;

    /* What the world has been told, for a scene that does not bring its own edits. */
    handle_map objects;
    uint32_t *ids;             /* by handle */
    object_settings *settings; /* by handle */

    uint32_t *removed;
    settings_change *changes;
};

static uint64_t read_clock(void *unused) {
    (void)unused;
    return stopwatch_now();
}

static bool start(playback *player, const scene_facts *facts, const carom_options *options, failure *why) {
    if (facts->shape == SHAPE_LINES)
        return FAIL(why, "%s holds lines, which have no bounds; only 'run' takes a scene of lines", facts->name);
    carom_status status = carom_world_create(options, &player->world);
    if (status == CAROM_OK) status = carom_world_set_clock(player->world, read_clock, NULL);
    if (status == CAROM_OK) status = world_edits_apply(&(world_edits){.collide = facts->collide}, player->world);
    return library_succeeded(status, "carom_world_create", why);
}

playback *playback_create(const scene_facts *facts, const carom_options *options, failure *why) {
    playback *const player = memory_allocate(1, sizeof *player);
    player->name = facts->name;
    player->objects = handle_map_make(&player->memory, facts->max_count);
    player->ids = pool_allocate(&player->memory, handle_limit_for(facts->max_count), sizeof *player->ids);
    player->settings = pool_allocate(&player->memory, handle_limit_for(facts->max_count), sizeof *player->settings);
    player->removed = pool_allocate(&player->memory, facts->max_count, sizeof *player->removed);
    player->changes = pool_allocate(&player->memory, facts->max_count, sizeof *player->changes);
    if (start(player, facts, options, why)) return player;
    playback_destroy(player);
    return NULL;
}

void playback_destroy(playback *player) {
    if (!player) return;
    carom_world_destroy(player->world);
    pool_release(&player->memory);
    free(player);
}

const carom_world *playback_world(const playback *player) { return player->world; }

static object_settings settings_in(const frame *shapes, uint32_t index) {
    object_settings settings = NEW_OBJECT_SETTINGS;
    if (shapes->layers) settings.layer = shapes->layers[index];
    if (shapes->groups) settings.group = shapes->groups[index];
    if (shapes->masks) settings.category = shapes->categories[index];
    if (shapes->masks) settings.mask = shapes->masks[index];
    return settings;
}

/* Lists the objects that have gone since the last frame, and returns how many. */
static uint32_t follow_objects(playback *player, const frame *shapes) {
    handle_map *const objects = &player->objects;
    const uint32_t old_limit = objects->limit;
    if (!handle_map_follow(objects, shapes)) return 0;
    for (uint32_t k = 0; k < objects->removed_count; k++) {
        player->removed[k] = player->ids[handle_map_removed(objects)[k]];
        player->settings[handle_map_removed(objects)[k]] = NEW_OBJECT_SETTINGS;
    }
    for (uint32_t handle = old_limit; handle < objects->limit; handle++)
        player->settings[handle] = NEW_OBJECT_SETTINGS;
    for (uint32_t i = 0; i < shapes->count; i++)
        player->ids[objects->handles[i]] = shapes->ids[i];
    return objects->removed_count;
}

/* Finds the edits that lead from the last frame to this one. An engine knows them, so this is not timed. */
static world_edits plan_edits(playback *player, const frame *shapes) {
    world_edits edits = {.removed = player->removed, .changes = player->changes};
    edits.removed_count = follow_objects(player, shapes);
    edits.put_count = frame_split(shapes, edits.puts);
    for (uint32_t i = 0; (shapes->layers || shapes->groups || shapes->masks) && i < shapes->changed; i++) {
        object_settings *const known = &player->settings[player->objects.handles[i]];
        const object_settings now = settings_in(shapes, i);
        if (!settings_differ(known, &now)) continue;
        player->changes[edits.change_count++] = (settings_change){shapes->ids[i], *known, now};
        *known = now;
    }
    return edits;
}

bool playback_step(playback *player, const frame *shapes, playback_result *out, failure *why) {
    *out = (playback_result){.edits = shapes->edits ? *shapes->edits : plan_edits(player, shapes),
                             .statistics.size = sizeof out->statistics};
    out->started = stopwatch_now();
    carom_status status = world_edits_apply(&out->edits, player->world);
    out->put_nanoseconds = stopwatch_now() - out->started;
    if (status == CAROM_OK) status = carom_world_step(player->world, &out->events);
    out->nanoseconds = stopwatch_now() - out->started;
    if (status == CAROM_OK) status = carom_world_get_statistics(player->world, &out->statistics);
    return library_succeeded(status, "playing it", why) ||
           FAIL(why, "%s, frame %" PRIu32 ": %s", player->name, shapes->number, why->text);
}
