#ifndef TESTS_BENCH_FRESH_WORLD_H
#define TESTS_BENCH_FRESH_WORLD_H

#include "scenes/playback.h"

/* The pairs of a new world that gets a frame's objects, and not its edits. SIZE_MAX if that fails. */
static inline size_t count_pairs_afresh(const scene_facts *facts, frame shapes) {
    shapes.edits = NULL;
    shapes.changed = shapes.count;
    failure why;
    playback_result stepped;
    playback *const player = playback_create(facts, NULL, &why);
    const size_t count =
        player && playback_step(player, &shapes, &stepped, &why) ? stepped.events.enter.count : SIZE_MAX;
    playback_destroy(player);
    return count;
}

#endif
