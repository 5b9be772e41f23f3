/* Feeds a scene's frames to a world, as an engine would, and returns the events. */
#ifndef BENCH_PLAYBACK_H
#define BENCH_PLAYBACK_H

#include "scenes/scene.h"
#include "scenes/world_edits.h"

typedef struct playback playback;

typedef struct playback_result {
    carom_events events;               /* pairs of ids; valid until the next step */
    uint64_t started;                  /* by platform_now */
    uint64_t nanoseconds;              /* spent in the library: the edits and the step */
    uint64_t put_nanoseconds;          /* of those, in the edits */
    world_edits edits;                 /* that led to the step; valid until the next frame */
    carom_world_statistics statistics; /* its ticks are nanoseconds */
} playback_result;

/* Lines are refused. options may be NULL. */
playback *playback_create(const scene_facts *facts, const carom_options *options, failure *why);
void playback_destroy(playback *player); /* NULL is allowed */

/* For queries. */
const carom_world *playback_world(const playback *player);

/* Removes the ids that shapes no longer has, puts the others with their settings, and steps. A frame of a recording
 * gets the game's own edits instead. */
bool playback_step(playback *player, const frame *shapes, playback_result *out, failure *why);

#endif
