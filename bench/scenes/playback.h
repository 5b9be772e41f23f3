/* Feeds a scene's frames to the library, as an engine would, and returns the events. */
#ifndef BENCH_PLAYBACK_H
#define BENCH_PLAYBACK_H

#include "scenes/scene.h"

typedef struct playback playback;

typedef struct playback_result {
    carom_events events;               /* pairs of ids; valid until the next step */
    uint64_t started;                  /* by platform_now */
    uint64_t nanoseconds;              /* spent in the library: the edits and the step */
    uint64_t put_nanoseconds;          /* of those, in the edits */
    carom_world_statistics statistics; /* its ticks are nanoseconds */
} playback_result;

/* Boxes and spheres go through a world. A scene with any other shape, or with masks, goes through the broadphase and
 * a pair cache. Lines are refused. options may be NULL. */
playback *playback_create(const scene_facts *facts, const carom_options *options, failure *why);
void playback_destroy(playback *player); /* NULL is allowed */

/* For queries. NULL if the scene does not go through a world. */
const carom_world *playback_world(const playback *player);

/* Removes the ids that shapes no longer has, puts the others with their layers and groups, and steps. */
bool playback_step(playback *player, const frame *shapes, playback_result *out, failure *why);

#endif
