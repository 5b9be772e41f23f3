#include "scenes/playback.h"

#include "common/memory.h"
#include "common/platform.h"
#include "scenes/finder.h"

#include <string.h>

/* The objects of a frame, and the layer of each. */
typedef struct object_list {
    uint32_t count;
    uint32_t *ids, *layers; /* in the frame's order */
    carom_pair *sorted;     /* (id, layer) */
} object_list;

/* The edits that lead from one frame's object list to the next. */
typedef struct edits {
    uint32_t removed_count, layer_count;
    uint32_t *removed;
    carom_pair *layers; /* (id, new layer) */
} edits;

struct playback {
    scene_facts facts;
    carom_world *world; /* NULL for segments, which use the next two */
    finder search;
    carom_pair_cache *cache;
    object_list last;
    carom_pair *spare; /* becomes the sorted array of the next object list */
    edits pending;
};

static uint64_t read_clock(void *unused) {
    (void)unused;
    return platform_now();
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
    if (player->facts.shape != SHAPE_SEGMENTS)
        return library_succeeded(start_world(player, options), "carom_world_create", why);
    return finder_start(&player->search, options, why) &&
           library_succeeded(carom_pair_cache_create(options, &player->cache), "carom_pair_cache_create", why);
}

playback *playback_create(const scene_facts *facts, const carom_options *options, failure *why) {
    playback *player = memory_allocate(1, sizeof *player);
    player->facts = *facts;
    uint32_t **const lists[] = {&player->last.ids, &player->last.layers, &player->pending.removed};
    carom_pair **const pair_lists[] = {&player->last.sorted, &player->spare, &player->pending.layers};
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
    void *const lists[] = {player->last.ids, player->last.layers,     player->last.sorted,
                           player->spare,    player->pending.removed, player->pending.layers};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        free(lists[list]);
    free(player);
}

const carom_world *playback_world(const playback *player) { return player->world; }

static bool has_same_objects(const object_list *last, const frame *shapes) {
    const size_t bytes = shapes->changed * sizeof(uint32_t);
    return last->count == shapes->count && !memcmp(last->ids, shapes->ids, bytes) &&
           (!shapes->layers || !memcmp(last->layers, shapes->layers, bytes));
}

/* Compares the frame with the last one, to find removals and changes of layer. An engine knows these, so it is not
 * timed. */
static void plan_edits(playback *player, const frame *shapes) {
    object_list *last = &player->last;
    edits *pending = &player->pending;
    pending->removed_count = pending->layer_count = 0;
    if (has_same_objects(last, shapes)) return;

    carom_pair *now = player->spare;
    for (uint32_t i = 0; i < shapes->count; i++) {
        last->ids[i] = shapes->ids[i];
        last->layers[i] = shapes->layers ? shapes->layers[i] : 0;
        now[i] = (carom_pair){last->ids[i], last->layers[i]};
    }
    carom_pairs_sort(now, shapes->count);
    uint32_t old = 0;
    for (uint32_t i = 0; i < shapes->count; i++) {
        while (old < last->count && last->sorted[old].a < now[i].a)
            pending->removed[pending->removed_count++] = last->sorted[old++].a;
        const uint32_t layer = old < last->count && last->sorted[old].a == now[i].a ? last->sorted[old++].b : 0;
        if (layer != now[i].b) pending->layers[pending->layer_count++] = now[i];
    }
    while (old < last->count)
        pending->removed[pending->removed_count++] = last->sorted[old++].a;
    player->spare = last->sorted;
    last->sorted = now;
    last->count = shapes->count;
}

static carom_status edit_world(carom_world *world, const edits *pending, const frame *shapes) {
    carom_aabbs boxes = frame_aabbs(shapes);
    carom_spheres spheres = frame_spheres(shapes);
    boxes.count = spheres.count = shapes->changed;
    carom_status status = carom_world_remove(world, pending->removed, pending->removed_count);
    if (status != CAROM_OK) return status;
    status = shapes->shape == SHAPE_BOXES ? carom_world_put_aabbs(world, shapes->ids, &boxes)
                                          : carom_world_put_spheres(world, shapes->ids, &spheres);
    for (uint32_t i = 0; i < pending->layer_count && status == CAROM_OK; i++)
        status = carom_world_set_layer(world, &pending->layers[i].a, 1, pending->layers[i].b);
    return status;
}

static bool step_world(playback *player, const frame *shapes, playback_result *out, failure *why) {
    plan_edits(player, shapes);
    const uint64_t began = platform_now();
    if (!library_succeeded(edit_world(player->world, &player->pending, shapes), "editing the world", why)) return false;
    out->put_nanoseconds = platform_now() - began;
    if (!library_succeeded(carom_world_step(player->world, &out->events), "carom_world_step", why)) return false;
    out->nanoseconds = platform_now() - began;
    return library_succeeded(carom_world_get_statistics(player->world, &out->statistics), "reading statistics", why);
}

static bool step_segments(playback *player, const frame *shapes, playback_result *out, failure *why) {
    carom_pairs pairs;
    const uint64_t began = platform_now();
    if (!finder_id_pairs(&player->search, shapes, player->facts.collide, &pairs, why)) return false;
    out->statistics.find_ticks = platform_now() - began;
    const carom_status status = carom_pair_cache_update(player->cache, pairs, &out->events);
    out->nanoseconds = platform_now() - began;
    out->statistics.events_ticks = out->nanoseconds - out->statistics.find_ticks;
    out->statistics.objects = out->statistics.awake = shapes->count;
    out->statistics.pairs = pairs.count;
    return library_succeeded(status, "carom_pair_cache_update", why);
}

bool playback_step(playback *player, const frame *shapes, playback_result *out, failure *why) {
    *out = (playback_result){.statistics.size = sizeof out->statistics};
    return (player->world ? step_world : step_segments)(player, shapes, out, why);
}
